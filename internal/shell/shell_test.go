package shell

import (
	"os/exec"
	"testing"
)

func TestAShellReadsQuotedTextBackAsOneWord(t *testing.T) {
	for _, text := range []string{"", "two words", "it's", "''", `$HOME * \ "a" ~`, "购物车\nline"} {
		got, err := exec.Command("sh", "-c", "printf '[%s]' "+Quote(text)).Output()
		if err != nil || string(got) != "["+text+"]" {
			t.Errorf("%q came back as %q (%v)", text, got, err)
		}
	}
}
