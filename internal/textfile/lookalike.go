package textfile

import (
	"fmt"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"
)

// Lookalike explains a syntax error at a line and a byte column, both from 1, if the character there only
// looks like syntax. Web pages, word processors and Chinese input methods supply those. Otherwise it is empty.
func Lookalike(text string, line, column int) string {
	offset := 0
	for ; line > 1 && offset < len(text); offset++ {
		if text[offset] == '\n' {
			line--
		}
	}
	offset = min(offset+max(column, 1)-1, len(text))
	found, _ := utf8.DecodeRuneInString(text[offset:])
	plain := width.LookupRune(found).Narrow()
	switch {
	case found == '\r' && Newline(text) == "\n":
		return "the lines end in a carriage return alone; save the file with LF or CRLF"
	case found < utf8.RuneSelf:
		return ""
	case unicode.Is(unicode.Zs, found):
		return fmt.Sprintf("%U only looks like a space; type a plain one", found)
	case unicode.Is(unicode.Cf, found):
		return fmt.Sprintf("there is an invisible character, %U; delete it", found)
	case unicode.Is(unicode.Quotation_Mark, found):
		plain = '"'
	case plain == 0 || plain >= utf8.RuneSelf:
		return ""
	}
	return fmt.Sprintf("%c (%U) only looks like %c; type the plain one", found, found, plain)
}
