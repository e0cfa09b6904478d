package repro

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"tabwire/nmhost/internal/front/files"
)

func TestGapsGoOnceEverySymptomCameBack(t *testing.T) {
	const head = "\uFEFF// The cart\r\n{\r\n  \"version\": 1, \"url\": \"localhost\", // local\r\n  \"symptoms\": [\"noise\", \"boom\"]"
	const gaps, tail = ",\r\n  \"gaps\": [\"a paste\"]", "\r\n}\r\n"
	for seen, want := range map[string]string{"noise": head + gaps + tail, "noise boom": head + tail} {
		path, service := filepath.Join(t.TempDir(), "cart.json"), Service{Named: files.Named{}}
		if err := os.WriteFile(path, []byte(head+gaps+tail), 0o600); err != nil {
			t.Fatal(err)
		}
		file, err := Load(service.Named, path)
		if err != nil {
			t.Fatal(err)
		}
		outcome := &Outcome{File: path, Verdict: Fail, Repro: file.Repro}
		for text := range strings.FieldsSeq(seen) {
			outcome.Findings = append(outcome.Findings, Finding{Kind: Symptom, Text: text})
		}
		service.closeGaps(outcome)
		if got, _ := os.ReadFile(path); string(got) != want || len(outcome.Notes) != 1 {
			t.Errorf("after %s: the file is %q, and the notes are %q", seen, got, outcome.Notes)
		}
	}
}

func TestGapsGoFromAFileThatPowerShellSaved(t *testing.T) {
	utf16 := func(text string) []byte {
		data, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(text))
		return data
	}
	path := filepath.Join(t.TempDir(), "cart.json")
	err := errors.Join(os.WriteFile(path, utf16(`{"Gaps": ["a paste"],"version": 1}`), 0o600), Service{Named: files.Named{}}.removeGaps(path))
	if got, _ := os.ReadFile(path); err != nil || !bytes.Equal(got, utf16(`{"version": 1}`)) {
		t.Errorf("the file is %q (%v)", got, err)
	}
}
