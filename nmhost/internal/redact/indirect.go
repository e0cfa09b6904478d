package redact

import "strings"

// This file handles the values that no colon or equals sign ties to their names.

// label notes a string that names another value.
func (s *scanner) label(start int) int {
	from := skip(s.text, start, isBackslash) + 1
	to := skip(s.text, from, func(c byte) bool { return isWord(c) || isOneOf(c, " .[]") })
	spelled := kindOf(s.text[from:to])
	s.labelled = harmless
	if strings.HasSuffix(s.text[:start], "form-data; name=") {
		return s.part(spelled, start)
	}
	if spelled.isSecret() {
		s.labelled = spelled
	}
	return start
}

// part handles a field of a multipart form, from within its headers.
func (s *scanner) part(kind kind, start int) int {
	const longestHeaders = 300
	if !kind.isSecret() && kind != ambiguous && (kind != code || !s.isOAuth()) {
		return start
	}
	for i := start; i < min(len(s.text), start+longestHeaders); i++ {
		if s.text[i] != '\n' {
			continue
		}
		if rest, blank := strings.CutPrefix(strings.TrimPrefix(s.text[i+1:], "\r"), "\n"); blank {
			value, _, _ := strings.Cut(rest, "\n--")
			value = strings.TrimSuffix(value, "\r")
			from := len(s.text) - len(rest)
			if kind == code || kind.covers(value) {
				s.replace(from, from+len(value), kind.hide(value))
			}
			return from + len(value)
		}
	}
	return start
}

// setters take a name and its value.
const setters = " set append setitem setheader setrequestheader setcookie "

// tuple handles the entries of a Map or of Headers: [["name", "value"], …], and calls such as setItem("name", "value").
func (s *scanner) tuple(comma int) int {
	if !isQuote(at(s.text, comma-1)) {
		return comma + 1
	}
	name := s.nameBefore(comma)
	open := skipBack(s.text, max(0, name.start-len(name.quote)), isSpace) - 1
	entry := at(s.text, open) == '[' && isOneOf(at(s.text, skipBack(s.text, open, isSpace)-1), "[,")
	call := at(s.text, open) == '(' && listed(setters, s.text[skipBack(s.text, open, isLetter):open])
	if !entry && !call {
		return comma + 1
	}
	if kind := kindOf(name.text); kind.isSecret() {
		return s.namedString(kind, skip(s.text, comma+1, isSpace))
	}
	return comma + 1
}

// argument handles console.log("token", value), where only a space follows the name.
func (s *scanner) argument(space int) int {
	const shortest = 7
	if s.syntax != freeText || !isLetter(at(s.text, space-1)) {
		return space + 1
	}
	word := strings.TrimRight(s.text[space+1:skip(s.text, space+1, isWord)], "-")
	if len(word) < shortest || !some(word, isDigit) || !some(word, isLetter) {
		return space + 1
	}
	if kind := kindOf(s.nameBefore(space).text); kind != password && kind != token {
		return space + 1
	}
	end := s.wordEnd(space+1, ",;")
	s.replace(space+1, end, Mark)
	return end
}

// element handles <password>value</password>.
func (s *scanner) element(closing int) int {
	start, from := skipBack(s.text, closing, func(c byte) bool { return isWord(c) || c == ':' }), closing+1
	if at(s.text, start-1) != '<' {
		return from
	}
	kind := kindOf(s.text[start:closing])
	if !kind.isSecret() {
		return from
	}
	to := skip(s.text, from, func(c byte) bool { return c != '<' })
	value := s.text[from:to]
	cutShort := to >= len(s.text)-1 && !some(value, isSpace)
	if !cutShort && at(s.text, to+1) != '/' || all(value, isSpace) || !kind.covers(value) {
		return from
	}
	s.replace(from, to, kind.hide(value))
	return to
}
