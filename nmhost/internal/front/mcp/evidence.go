package mcp

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
	"tabwire/nmhost/internal/api/render"
	"tabwire/nmhost/internal/journal/evidence"
	"tabwire/nmhost/internal/journal/store"
	"tabwire/nmhost/internal/repro"
)

// shownRepeats keeps the notes within the room that a reply has for them.
const shownRepeats = 3

// recording ties one browser call to the journal. It is nil, and does nothing, outside a repository that is switched on.
type recording struct {
	recorder *evidence.Recorder
	worktree store.Worktree
	request  *mcp.CallToolRequest
	call     evidence.Call
}

// startRecording looks at every call, so that `journal init` and `deinit` need no restart.
func (s *Server) startRecording(request *mcp.CallToolRequest, started time.Time) *recording {
	if s.options.Journal == nil {
		return nil
	}
	repository, err := s.journal.fromWorkspace().Repository("")
	if err != nil || !repository.IsOn() {
		return nil
	}
	workspace, _ := filepath.Abs(s.journal.currentWorkspace())
	session := store.Entry{SessionID: s.journal.session(), Workspace: workspace, Source: agentOf(request)}
	return &recording{s.evidence, repository.Worktree, request, evidence.Call{Session: session, Started: started}}
}

// seenBefore returns what writes, under a rendering of logs, which of its errors the journal has seen before.
func (r *recording) seenBefore(result any) func(*render.Text) {
	logs, ok := result.(*api.LogsResult)
	if r == nil || !ok {
		return func(*render.Text) {}
	}
	found := r.recorder.Sightings(r.worktree, r.call.Session.SessionID, evidence.Errors(logs))
	return func(text *render.Text) {
		// Rendering removes the entries that don't fit.
		seqs := slices.DeleteFunc(slices.Sorted(maps.Keys(found)), func(seq int64) bool {
			return !slices.ContainsFunc(logs.Entries, func(entry api.Entry) bool { return entry.Seq == seq })
		})
		for _, seq := range seqs[:min(len(seqs), shownRepeats)] {
			earlier := found[seq]
			text.Note("#%d was seen before: session %s on %.10s, commit %s.", seq, plaintext.OneLine(earlier.SessionID, 64), earlier.Time,
				cmp.Or(fmt.Sprintf("%.12s", earlier.Commit), "none yet"))
		}
		if more := len(seqs) - shownRepeats; more > 0 {
			text.Note("%d more were seen before: narrow with match.", more)
		}
	}
}

// record takes the result as it was rendered, which is what the agent read.
func (r *recording) record(result any) {
	if r == nil {
		return
	}
	if op, input, err := api.Resolve(r.request.Params.Name, r.request.Params.Arguments); err == nil {
		r.call.Operation, r.call.Input, r.call.Result = op.Describe().Name, input, result
		r.recorder.Record(r.call)
	}
}

// recordReplays adds to the agent's session the verdicts that the journal kept.
func (r *recording) recordReplays(report *repro.Report) {
	for _, outcome := range report.Repros {
		if r == nil || outcome.Recorded.Kind == "" {
			continue
		}
		var errors []api.Entry
		for _, finding := range outcome.Findings {
			if finding.Entry != nil {
				errors = append(errors, *finding.Entry)
			}
		}
		r.recorder.RecordReplay(r.call.Session, filepath.Base(outcome.File), outcome.Recorded, errors)
	}
}
