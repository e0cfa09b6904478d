package evidence

import (
	"strings"
	"testing"

	"tabwire/nmhost/internal/api"
)

func TestATaskIsRecordedWithItsPasswordsMasked(t *testing.T) {
	call := Call{Operation: api.RunTask.Name, Input: []byte(`{"task":"Sign in with hunter2"}`)}
	if item := describe(call); strings.Contains(item.Text, "hunter2") {
		t.Errorf("without a result: %s", item.Text)
	}
	call.Result = &api.TaskResult{Task: "Sign in with [password]"}
	if item := describe(call); !strings.HasPrefix(item.Text, "Sign in with [password]\n") {
		t.Errorf("with a result: %s", item.Text)
	}
}
