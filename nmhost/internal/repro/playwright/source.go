package playwright

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
)

const (
	// width is the longest line that can be broken.
	width         = 120
	patternSyntax = `^$.*+?()[]{}|/`
)

// escape spells a text for use between two quotes, in which special characters take a backslash.
func escape(text, special string) string {
	var out strings.Builder
	for _, r := range text {
		switch short := strings.IndexRune("\n\r\t", r); {
		case r == '\\' || strings.ContainsRune(special, r):
			out.WriteString(`\` + string(r))
		case short >= 0:
			out.WriteString(`\` + "nrt"[short:short+1])
		case unicode.IsPrint(r):
			out.WriteRune(r)
		default:
			for _, unit := range utf16.AppendRune(nil, r) {
				fmt.Fprintf(&out, `\u%04x`, unit)
			}
		}
	}
	return out.String()
}

// quote makes a string literal, with the quotes that need fewer escapes.
func quote(text string) string {
	mark := `"`
	if strings.Count(text, `"`) > strings.Count(text, `'`) {
		mark = `'`
	}
	return mark + escape(text, mark) + mark
}

// pattern makes the literal of a regular expression that finds these texts in turn, in any letter case.
func pattern(parts []string) string {
	parts = slices.DeleteFunc(mapped(parts, func(part string) string { return escape(part, patternSyntax) }), isBlank)
	if len(parts) == 0 {
		return "/./"
	}
	return "/" + strings.Join(parts, ".*") + "/i"
}

func number(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }

// call leaves out the arguments that are blank.
func call(function string, args ...string) string {
	return function + "(" + strings.Join(slices.DeleteFunc(args, isBlank), ", ") + ")"
}

// object takes keys and values in turn. It leaves out the blank values, and is blank if all are.
func object(pairs ...string) string {
	var fields []string
	for pair := range slices.Chunk(pairs, 2) {
		if pair[1] != "" {
			fields = append(fields, pair[0]+": "+pair[1])
		}
	}
	if len(fields) == 0 {
		return ""
	}
	return enclose("{ ", fields, " }")
}

func list(items []string) string { return enclose("[", items, "]") }

// enclose gives each item a line if they would take more than half of one.
func enclose(start string, items []string, end string) string {
	if line := strings.Join(items, ", "); len(items) == 1 && !strings.Contains(line, "\n") || len(line) <= width/2 {
		return start + line + end
	}
	return strings.TrimSpace(start) + "\n" + indent(strings.Join(items, ",\n")) + ",\n" + strings.TrimSpace(end)
}

// indent is safe on literals, since none holds a line break.
func indent(code string) string {
	return strings.Join(mapped(strings.Split(code, "\n"), func(line string) string { return when(line != "", "  "+line) }), "\n")
}

// chain joins an object and the calls on it, with a line for each if one would not hold them.
func chain(links ...string) string {
	if line := strings.Join(links, "."); len(links) < 3 || len(line) <= width-len("  await ;") {
		return line
	}
	return links[0] + "\n" + indent("."+strings.Join(links[1:], "\n."))
}

// when is blank unless the condition holds.
func when(condition bool, code string) string {
	if condition {
		return code
	}
	return ""
}

func quoteIfGiven[Text ~string](text Text) string { return when(text != "", quote(string(text))) }

func numberIfGiven[Number int | float64](value Number) string {
	return when(value != 0, number(float64(value)))
}

func isBlank(code string) bool { return code == "" }

func mapped[T any](items []T, spell func(T) string) []string {
	spelled := make([]string, len(items))
	for i, item := range items {
		spelled[i] = spell(item)
	}
	return spelled
}
