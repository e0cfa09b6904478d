package plaintext

import (
	"strings"
	"unicode"
)

var (
	// escapes are ECMA-48's control sequences, control strings and short escapes.
	escapes = Pattern(`\x1b(?:\[[0-?]*[ -/]*[@-~]?|[\]PX^_][^\x07\x1b]*(?:\x07|\x1b\\)?|[ -/]*[0-~]?)`)
	// toLineStart moves the cursor as a carriage return does.
	toLineStart = strings.NewReplacer("\x1b[G", "\r", "\x1b[0G", "\r", "\x1b[1G", "\r")
)

// Drawn gives the text that a line of a program's output leaves on a terminal.
func Drawn(line string) string {
	if strings.Contains(line, "\x1b") {
		line = escapes().ReplaceAllString(toLineStart.Replace(line), "")
	}
	line = strings.TrimRightFunc(line, unicode.IsSpace)
	return strings.Map(func(r rune) rune {
		if r != '\t' && unicode.IsControl(r) {
			return -1
		}
		return r
	}, line[strings.LastIndexByte(line, '\r')+1:])
}
