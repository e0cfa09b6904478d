// Package lines finds the lines of an edit in a commit, from fingerprints and past a formatter's changes.
package lines

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"tabwire/internal/plaintext"
)

// Line is a line that has more than what formatters change.
type Line struct {
	// Number counts from 1.
	Number int
	// blanks counts the other lines right above, and closers those right below that only close a parenthesis or a string.
	blanks, closers int
	raw             string
	// bare is the line without all that a formatter might change.
	bare string
}

func split(text string) (all []Line) {
	number, blanks := 0, 0
	for raw := range strings.Lines(text) {
		number++
		switch bare := strip(raw); {
		case bare != "":
			all, blanks = append(all, Line{Number: number, blanks: blanks, raw: raw, bare: bare}), 0
		case blanks == 0 && len(all) > 0 && strings.ContainsAny(raw, `)"'`):
			all[len(all)-1].closers++
		default:
			blanks++
		}
	}
	return all
}

// strip drops white space, quotes, parentheses, and commas and semicolons outside quotes.
func strip(raw string) string {
	var open rune
	return strings.Map(func(r rune) rune {
		switch {
		case r == '"' || r == '\'':
			if open == r {
				open = 0
			} else {
				open = cmp.Or(open, r)
			}
			return -1
		case unicode.IsSpace(r), r == '\uFEFF', r == '(', r == ')', open == 0 && (r == ',' || r == ';'):
			return -1
		}
		return r
	}, raw)
}

var (
	// A token is a string, an empty call, or one character.
	token = plaintext.Pattern(`"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|\(\s*\)|[^\s,;\x{FEFF}]`)
	// Formatters differ on the parentheses of a lone parameter, and on the quotes of a key.
	optional = plaintext.Pattern(`\((\w+)\)(\s*=>)|((?:^|[{,])\s*)["'](\w+)["'](:)`)
	quotes   = strings.NewReplacer(`\'`, `"`, `\"`, `"`, `'`, `"`)
)

// says reports whether two lines differ by no more than formatting. It is stricter than bare, which only has to know
// a line again: a space in a string or a parenthesis that has moved is somebody's work.
func (l Line) says(other Line) bool {
	return l.bare == other.bare && (strings.TrimSpace(l.raw) == strings.TrimSpace(other.raw) || slices.Equal(l.tokens(), other.tokens()))
}

// tokens leaves out the parentheses at the line's ends, which come and go with line breaks.
func (l Line) tokens() []string {
	all := token().FindAllString(optional().ReplaceAllString(l.raw, "$1$2$3$4$5"), -1)
	for i := range all {
		all[i] = quotes.Replace(all[i])
	}
	for len(all) > 0 && all[0] == ")" {
		all = all[1:]
	}
	for len(all) > 0 && (all[len(all)-1] == "(" || all[len(all)-1] == ")") {
		all = all[:len(all)-1]
	}
	return all
}

// commonWords make up the lines that anybody writes anywhere.
var commonWords = strings.Fields(`if else elif then fi do done end esac return break continue pass try catch except finally
	default true false True False null nil None undefined err error e ok this self div span li ul`)

func isWordCharacter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// weight says how much a line tells of its author: the length of its uncommon words.
func (l Line) weight() (weight int) {
	for word := range strings.FieldsFuncSeq(l.raw, func(r rune) bool { return !isWordCharacter(r) }) {
		if !slices.Contains(commonWords, word) {
			weight += len(word)
		}
	}
	return weight
}

// Range is the first and the last number of some lines.
type Range [2]int

// Holds reports whether one of the ranges has a line.
func Holds(ranges []Range, number int) bool {
	return slices.ContainsFunc(ranges, func(r Range) bool { return r[0] <= number && number <= r[1] })
}

// rangesOf takes lines in order, and counts in the blank ones between them.
func rangesOf(some []Line) []Range {
	ranges := []Range{}
	for _, line := range some {
		if last := len(ranges) - 1; last >= 0 && ranges[last][1] == line.Number-line.blanks-1 {
			ranges[last][1] = line.Number + line.closers
		} else {
			ranges = append(ranges, Range{line.Number, line.Number + line.closers})
		}
	}
	return ranges
}
