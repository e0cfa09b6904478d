package textfile_test

import (
	"strings"
	"testing"

	"tabwire/internal/jsonedit"
	"tabwire/internal/tomledit"
)

func TestBothParsersNameALookalike(t *testing.T) {
	for value, want := range map[string]string{
		"\u00a01":       "line 2: U+00A0 only looks like a space",
		"\u30001":       "line 2: U+3000 only looks like a space",
		"\u200b1":       "line 2: there is an invisible character, U+200B",
		"“a”":           `line 2: “ (U+201C) only looks like "`,
		`["我的 项目"，"b"]`: "line 2: ， (U+FF0C) only looks like ,",
	} {
		_, inTOML := tomledit.Parse("# 设置\r\nkey = " + value + "\r\n")
		_, inJSON := jsonedit.Parse("{ // 设置\r\n\"key\": " + value + "}")
		for _, err := range []error{inTOML, inJSON} {
			if err == nil || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("%q: %v", value, err)
			}
		}
	}
	if _, err := tomledit.Parse("a = 1\rb = 2\r"); err == nil || !strings.Contains(err.Error(), "LF or CRLF") {
		t.Errorf("carriage returns alone: %v", err)
	}
	if _, err := tomledit.Parse("a = 1\nb = 中文\n"); err == nil || strings.Contains(err.Error(), "looks like") {
		t.Errorf("a word without quotes: %v", err)
	}
}
