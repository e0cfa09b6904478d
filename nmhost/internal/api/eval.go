package api

import (
	"encoding/json"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"tabwire/internal/errs"
	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api/codec"
	"tabwire/nmhost/internal/api/render"
)

// Eval runs code in a page.
var Eval = declare(&Op[EvalInput, EvalResult]{
	Spec: Spec{
		Name: "eval", Rank: 2, Summary: "Run JavaScript in the page and get its value (3 s unless timeoutMs)",
		Tool: debugWeb, Set: setDebug, Args: []string{"code"}, Timeout: 3 * time.Second,
	},
	Check:    checkEval,
	UseFiles: useEvalFiles,
	Render:   renderEval,
})

// EvalInput is the input of Eval.
type EvalInput struct {
	Target
	Code   string `json:"code,omitempty" help:"An expression, or statements ending in one or in return; await works"`
	File   string `json:"file,omitempty" path:"true" help:"In place of code"`
	Frame  int    `json:"frame,omitempty" help:"A frameId from pages"`
	SaveTo string `json:"saveTo,omitempty" path:"true" help:"Write the value to this file"`
	Large  bool   `json:"large,omitempty" wire:"true" help:"Cut the value at 32 MB instead of 1 MB, as saveTo does"`
	Conditional
}

// EvalResult is the result of Eval.
type EvalResult struct {
	PageRef
	Value     json.RawMessage `json:"value,omitempty" help:"JSON values as themselves, anything else as readable text; absent with saveTo"`
	Type      string          `json:"type" help:"What typeof says, or null, array, element, node, error, date, regexp, map or set"`
	Logs      []Entry         `json:"logs" help:"What the page logged while the code ran, at most the first 300"`
	MoreLogs  int             `json:"moreLogs,omitempty" help:"How many more it logged; logs has them"`
	Truncated bool            `json:"truncated,omitempty"`
	Path      string          `json:"path,omitempty" help:"The file that saveTo wrote: a string as it is, anything else as JSON"`
}

func checkEval(in *EvalInput) error {
	switch {
	case in.Code == "" && in.File == "":
		return errs.Errorf(errs.InvalidInput, "code is required").WithHint("Give code, or on the CLI and over `nmhost mcp` a file that holds it.")
	case in.Code != "" && in.File != "":
		return errs.Errorf(errs.InvalidInput, "give code or file, not both")
	case len(in.Code) > MaxCodeBytes:
		return errs.Errorf(errs.TooLarge, "code has %d bytes, and may have at most %d", len(in.Code), MaxCodeBytes).
			WithHint("Serve the script and load it with import().")
	}
	return nil
}

func useEvalFiles(files Files, in *EvalInput) (func(*EvalResult) error, error) {
	if in.File != "" {
		data, err := files.Read(in.File, MaxCodeBytes)
		switch {
		case err != nil:
			return nil, err
		case len(data) == 0:
			return nil, errs.Errorf(errs.InvalidInput, "%s is empty", in.File)
		case !utf8.Valid(data):
			return nil, errs.Errorf(errs.InvalidInput, "%s is not UTF-8 text", in.File).WithHint("Save it as UTF-8.")
		}
		in.Code, in.File = string(data), ""
	}
	return saveValue(files, in)
}

func saveValue(files Files, in *EvalInput) (func(*EvalResult) error, error) {
	if in.SaveTo == "" {
		return nil, nil
	}
	path, err := files.Writable(in.SaveTo)
	in.SaveTo, in.Large = "", true
	return func(out *EvalResult) error {
		if err := files.Write(path, []byte(out.plain())); err != nil {
			return out.Failure(err).WithHint("The code did run. Only saving its value failed.")
		}
		out.Path, out.Value = path, nil
		return nil
	}, err
}

// plain gives a string without its quotes, and anything else as JSON.
func (r *EvalResult) plain() string {
	var text string
	if len(r.Value) > 0 && r.Value[0] == '"' && json.Unmarshal(r.Value, &text) == nil {
		return text
	}
	return string(r.Value)
}

// needsQuotes reports whether a string would pass for a value of another type, or hide its blanks.
func needsQuotes(text string) bool {
	return slices.Contains([]string{"undefined", "NaN", "Infinity", "-Infinity"}, text) ||
		strings.TrimSpace(text) == "" || json.Valid([]byte(text))
}

func renderEval(text *render.Text, _ *EvalInput, out *EvalResult) {
	if text.Agent {
		text.Header(out.PageID, out.URL)
	}
	if out.Path != "" {
		text.Line("Saved the %s to %s", plaintext.Printable(out.Type), plaintext.Printable(out.Path))
	} else {
		value := out.plain()
		if out.Type == "string" && needsQuotes(value) {
			value = string(out.Value)
		}
		value = plaintext.Printable(value)
		room := text.Room() - 1
		if len(out.Logs) > 0 {
			room -= room / 4
		}
		if cut := text.Cut(value, room); cut != value {
			value, out.Truncated = cut, true
			out.Value, _ = codec.Marshal(cut)
		}
		text.FromPage(value)
	}
	if out.Truncated && out.Path == "" {
		text.Note("The value is cut. Return less, or use %s for up to 32 MB.", text.Arg("saveTo", "FILE"))
	} else if out.Truncated {
		text.Note("The value is cut. Save it in parts.")
	}
	out.Logs, out.MoreLogs = renderCaused(text, out.Logs, out.MoreLogs)
}
