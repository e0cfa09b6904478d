package sourcemap

import (
	"cmp"
	"errors"
	"slices"
	"sort"
	"strings"
)

const (
	vlqDigits = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	// In a digit, one bit says that more follow. In a number's first digit, another is its sign.
	continuesBit, signBit = 32, 1
	segmentBytes          = 24
	noSource, noName      = -1, -1
)

var errMappings = errors.New("the mappings are malformed")

// segment gives the origin of the generated code from its column to the next segment of its line.
type segment struct{ line, column, source, originalLine, originalColumn, name int32 }

// segments are in the order of the generated code.
type segments []segment

func countSegments(mappings string) int {
	return strings.Count(mappings, ",") + strings.Count(mappings, ";") + 1
}

func parseSegments(mappings string) (segments, error) {
	all := make(segments, 0, countSegments(mappings))
	var last segment // Each field is written as a step from that of the segment before.
	for line := range strings.SplitSeq(mappings, ";") {
		first := len(all)
		for text := range strings.SplitSeq(line, ",") {
			steps, count := decodeVLQ(text)
			last.column += steps[0]
			last.source += steps[1]
			last.originalLine += steps[2]
			last.originalColumn += steps[3]
			last.name += steps[4]
			switch {
			case text == "":
			case count == 1:
				all = append(all, segment{line: last.line, column: last.column, source: noSource})
			case count == 4:
				all = append(all, last)
				all[len(all)-1].name = noName
			case count == 5:
				all = append(all, last)
			default:
				return nil, errMappings
			}
		}
		slices.SortStableFunc(all[first:], func(a, b segment) int { return cmp.Compare(a.column, b.column) })
		last.line, last.column = last.line+1, 0
	}
	return all, nil
}

// decodeVLQ reads the numbers of a segment, and counts none in a malformed one.
func decodeVLQ(text string) (numbers [5]int32, count int) {
	value, shift := 0, 0
	for i := range len(text) {
		digit := strings.IndexByte(vlqDigits, text[i])
		if digit < 0 || count == len(numbers) || shift > 30 {
			return numbers, 0
		}
		value, shift = value|digit&^continuesBit<<shift, shift+5
		if digit&continuesBit == 0 {
			numbers[count] = int32(value >> 1 * (1 - 2*(value&signBit)))
			value, shift, count = 0, 0, count+1
		}
	}
	if shift > 0 {
		return numbers, 0
	}
	return numbers, count
}

// find never looks at an earlier line, whose origin says nothing of this one.
func (all segments) find(at Offset) (segment, bool) {
	after := sort.Search(len(all), func(i int) bool { return at.before(Offset{int(all[i].line), int(all[i].column)}) })
	if after == 0 {
		return segment{}, false
	}
	s := all[after-1]
	return s, int(s.line) == at.Line && s.source >= 0 && s.originalLine >= 0 && s.originalColumn >= 0
}
