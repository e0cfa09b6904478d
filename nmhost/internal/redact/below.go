package redact

import (
	"strings"

	"tabwire/internal/plaintext"
)

// This file handles a value that stands on the lines below its name. Each line gets a mark of its own, so that a
// diff and a numbered listing keep their shape.

var (
	// opener matches what may end a name's line before such a value. It captures the form, a comment and the line break.
	opener = plaintext.Pattern(`^(?:[ \t]+[!&][\w!/-]*)*[ \t]*?( [|>][-+1-9]{0,2}|[(\\+]|<<[-~<]?['"]?[A-Z_]+['"]?|)([ \t]+#.*?)?[ \t]*(\r?\n|(?:\\r)?\\n)`)
	// lineNumber matches what cat -n, grep -n and an agent's reading of a file put before each line.
	lineNumber = plaintext.Pattern(`^ *(?:[\w./-]+?[:-])??\d+(?:→|\t| \||[:-])`)
)

// line is the text of one, without its margin, which is column wide.
type line struct{ from, to, column int }

// block reads the lines below a name, whose own line shows what their margins hold.
type block struct {
	text     string
	numbered bool
	// signs may stand first in a margin, as in a diff.
	signs string
	// column is the name's, and leads says that only a margin is before it.
	column int
	leads  bool
}

func (s *scanner) blockBelow(name name) block {
	key := strings.TrimLeft(name.text, " -")
	end := name.start + len(name.text)
	before := s.before(end)
	start := end - len(before) + strings.LastIndexByte(before, '\n') + 1
	b := block{text: s.text, numbered: true, signs: "+-#>"}
	own := b.lineAt(start)
	b.numbered = own.from-own.column > start
	if sign := s.text[own.from-own.column]; own.column == 0 {
		b.signs = ""
	} else if !isOneOf(sign, "#>") {
		b.signs = "+-"
	}
	lead := strings.TrimLeft(s.text[min(own.from, end):end], "- ")
	b.column, b.leads = own.column, !strings.Contains(strings.TrimSpace(lead), " ") || name.quote != "" && lead == name.quote+key
	if b.leads {
		b.column += max(0, end-len(lead)-own.from) // Past the dash of a list's item.
	} else if isQuote(at(s.text, name.start-1)) && name.quote == "" && !strings.Contains(key, " ") {
		b.column, b.leads = 0, true // A file's text begins in this string.
	}
	return b
}

func (b block) lineAt(start int) line {
	end := skip(b.text, start, func(c byte) bool { return c != '\n' })
	if b.numbered {
		start += len(lineNumber().FindString(b.text[start:min(end, start+reach)]))
	}
	from := start
	if from < end && isOneOf(b.text[from], b.signs) {
		from++
	}
	from = skip(b.text[:end], from, isSpace)
	return line{from, max(from, skipBack(b.text, end, isSpace)), from - start}
}

// after finds the first line with text after the one that holds i. At the end of the text, its column is -1.
func (b block) after(i int) line {
	for {
		if i = skip(b.text, i, func(c byte) bool { return c != '\n' }) + 1; i >= len(b.text) {
			return line{len(b.text), len(b.text), -1}
		}
		if l := b.lineAt(i); l.from < l.to {
			return l
		}
	}
}

// below masks the value under the line that start is in, and returns where it ends, or start if there is none.
func (s *scanner) below(name name, kind kind, start int) int {
	if s.syntax != freeText || !kind.isSecret() && !kind.goesByValue() && kind != ambiguous ||
		!isOneOf(at(s.text, skip(s.text, start, isBlank)), "!&|>(\\+<#\r\n") {
		return start
	}
	parts := opener().FindStringSubmatch(s.after(start))
	if parts == nil {
		return start
	}
	if parts[3][0] == '\\' {
		return s.belowEscapedBreak(name, start)
	}
	b, form := s.blockBelow(name), strings.TrimSpace(parts[1])
	first := b.after(start)
	for at(s.text, first.from) == '#' && form == "" && first.from < start+reach {
		first = b.after(first.from)
	}
	if form == "" && b.leads && name.separator == ':' {
		s.enterMapping(kind, b, first)
	}
	var lines []line
	switch {
	case startsWithAny(form, "|", ">", "<<"):
		if text := s.text[first.from:first.to]; kind.covers(text) {
			lines, kind = b.verbatim(first, form), password
		}
	case s.opensString(first.from):
		return s.stringsBelow(name, kind, b, start, first)
	case form == "" && b.leads && strings.HasPrefix(s.text[first.from:], "- "):
		lines = b.secretItems(name, kind, first)
	case form == "" && b.leads:
		lines = s.plainScalar(name, kind, b, first)
	}
	if len(lines) == 0 {
		return start
	}
	comment := start + strings.Index(parts[0], parts[2])
	s.replace(comment, comment+len(parts[2]), s.nested(parts[2]))
	for i, l := range lines {
		if i > 0 { // The lines between may hold secrets by names of their own.
			s.replace(lines[i-1].to, l.from, s.nested(s.text[lines[i-1].to:l.from]))
		} else if first.from < l.from {
			s.replace(first.from, l.from, s.nested(s.text[first.from:l.from]))
		}
		text := s.text[l.from:l.to]
		if hidden := s.hide(kind, text); hidden != text {
			s.replace(l.from, l.to, hidden)
		} else {
			s.replace(l.from, l.to, s.nested(text))
		}
	}
	return lines[len(lines)-1].to
}

// verbatim lists the lines of YAML's block scalar, or of a heredoc.
func (b block) verbatim(first line, form string) (lines []line) {
	word := strings.Trim(form, `<-~'"`)
	for l := first; l.column >= 0; l = b.after(l.to) {
		if form[0] == '<' && strings.TrimRight(b.text[l.from:l.to], ";,)") == word || form[0] != '<' && l.column <= b.column {
			break
		}
		lines = append(lines, l)
	}
	return lines
}

// stringsBelow handles the strings that a formatter has moved down, or split.
func (s *scanner) stringsBelow(name name, kind kind, b block, end int, first line) int {
	for l := first; l.column > b.column && s.opensString(l.from); l = b.after(end) {
		// A block of Python's can begin with a string too, and a mapping with a key in quotes.
		literal, _ := s.literalAt(l.from)
		if next := at(s.text, literal.next); next == ':' || name.separator == ':' && name.quote == "" && !b.leads && next != ',' {
			break
		}
		next := s.namedString(name, kind, l.from)
		if next == l.from {
			break
		}
		if end = next; !startsWithAny(s.text[end:], "\n", "\r", " +\n", " +\r", " \\", ",\n", ",\r", ";\n", ";\r") {
			break
		}
	}
	return end
}

// secretItems lists the secrets that a list begins with, up to its first mapping. Under "secrets" a plain word is a
// name, as in a Compose file, and several words without quotes are prose.
func (b block) secretItems(name name, kind kind, first line) (items []line) {
	takesWords := (kind == password || kind == token) && !strings.HasSuffix(strings.ToLower(name.text), "secrets")
	for l := first; b.holds(l) && isOneOf(b.text[l.from], "-#"); l = b.after(l.to) {
		text, isItem := strings.CutPrefix(b.text[l.from:l.to], "- ")
		if !isItem {
			continue
		}
		item, _, _ := strings.Cut(strings.TrimLeft(text, " "), " #")
		quoted, isQuoted := looseLiteralAt(item, 0)
		if isQuoted && quoted.next == len(item) {
			item = item[quoted.from:max(quoted.from, quoted.to)]
		} else if strings.Contains(item, ": ") || strings.HasSuffix(item, ":") {
			break
		}
		isWord := takesWords && isData(item) && (isQuoted || !strings.Contains(item, " "))
		if from := l.to - len(text) + strings.Index(text, item); IsMadeUp(item) || isWord || kind == pin && kind.covers(item) {
			items = append(items, line{from: from, to: from + len(item)})
		}
	}
	return items
}

// plainScalar lists the lines of a value without quotes. A mapping, an expression and a sentence give none.
func (s *scanner) plainScalar(name name, kind kind, b block, first line) (lines []line) {
	for l := first; l.column > b.column && s.text[l.from] != '#'; l = b.after(l.to) {
		text, _, commented := strings.Cut(s.text[l.from:l.to], " #")
		if strings.Contains(text, ": ") || isOneOf(text[len(text)-1], ":,;({[") || startsWithAny(text, "| ", "? ", "{", "[", "//") {
			return nil
		}
		if lines = append(lines, line{from: l.from, to: l.from + len(text)}); commented {
			break
		}
	}
	if len(lines) == 0 {
		return nil
	}
	text := s.text[first.from:lines[0].to]
	word, rest, _ := strings.Cut(text, " ")
	isSentence := rest != "" && isUpper(word[0]) && s.text[lines[len(lines)-1].to-1] == '.'
	if !kind.covers(text) || kind == ambiguous && !IsMadeUp(text) || isSentence || s.isCode(name, first.from) ||
		!listed(schemes, word) && kind.isProse(word, text[len(word):]) {
		return nil
	}
	return lines
}

// belowEscapedBreak handles a file's text within a string, whose line breaks are spelled \n.
func (s *scanner) belowEscapedBreak(name name, start int) int {
	if start < s.decodedUntil {
		return start
	}
	end := start
	for end < len(s.text) && !isQuote(s.text[end]) && s.text[end] != '\n' {
		if end++; s.text[end-1] == '\\' {
			end = min(end+1, len(s.text))
		}
	}
	head := name.text + string(name.separator)
	if at(s.text, name.start-1) == '\\' {
		head = strings.TrimPrefix(head, "n")
	}
	masked := throughJSON(s.text[start:end], func(text string) string {
		if rest, kept := strings.CutPrefix(s.nested(head+text), head); kept {
			return rest
		}
		return text
	})
	if s.decodedUntil = end; masked == s.text[start:end] {
		return start
	}
	s.replace(start, end, masked)
	return end
}
