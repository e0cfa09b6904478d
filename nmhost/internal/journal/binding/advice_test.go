package binding_test

import (
	"regexp"
	"strings"
	"testing"
)

func TestWhyNamesTheStepThatBringsInAMissingCommit(t *testing.T) {
	t.Parallel()
	p := newUser(t, "dev")
	fresh := p.sh(`git init -q; export GIT_AUTHOR_DATE=2020-01-01T11:00:00Z GIT_COMMITTER_DATE=2020-01-01T11:00:00Z
		save old old; nmhost why old`)
	if !strings.Contains(fresh, "nmhost journal init") || strings.Contains(fresh, "sync") {
		t.Errorf("in a repository that is off:\n%s", fresh)
	}
	advice := p.sh(`nmhost journal init; nmhost journal sync; nmhost why HEAD`)
	p.sh(regexp.MustCompile("nmhost journal sync [^`]+").FindString(advice))
	if !p.why("HEAD").Commits[0].Recorded {
		t.Errorf("this did not help:\n%s", advice)
	}
	p.says(`nmhost why $(GIT_AUTHOR_EMAIL=mate@example.test git commit-tree -m theirs 'HEAD^{tree}')`, "nmhost journal pull")
}
