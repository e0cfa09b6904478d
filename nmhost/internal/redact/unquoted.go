package redact

import (
	"net/url"
	"strings"
)

// bare handles a value without quotes.
func (s *scanner) bare(name name, kind kind, start int) int {
	if s.isCode(name, start) {
		return start
	}
	end := s.digitsEnd(kind, start, s.wordEnd(start, ",;}]"))
	word := s.text[start:end]
	switch {
	case word == "" || kind == tokens || at(s.text, start+markLength(word)) == '@':
		return end
	case kind.goesByValue():
		if !kind.covers(word) {
			return s.rescanFrom(start, end)
		}
	case kind == cookie && strings.Contains(word, "="):
		end = s.cookiesEnd(start)
	case kind != password && listed(schemes, word):
		end = s.credentialEnd(word, end)
	case s.syntax == jsonText && !isNumber(word[0]), len(word) <= reach && kind.isProse(word, s.text[end:]),
		s.isFailure(name) && isReason(word, s.text[end:]):
		return start
	}
	hidden := s.hide(kind, s.text[start:end])
	if hidden != s.text[start:end] && strings.HasSuffix(name.quote, `"`) {
		hidden = name.quote + hidden + name.quote // A number of JSON's becomes a string.
	}
	s.replace(start, end, hidden)
	return end
}

// rescanFrom says where to go on after a word that stays. One that is scanned again needs a bound.
func (s *scanner) rescanFrom(start, end int) int {
	if end-start <= reach {
		return start
	}
	s.replace(start, end, s.nested(s.text[start:end]))
	return end
}

// digitsEnd takes in the further groups of a number such as "123 456".
func (s *scanner) digitsEnd(kind kind, start, end int) int {
	for (kind == pin || kind == card) && end-start < len("0000 0000 0000 0000") && isDigitGroups(s.text[start:end]) && at(s.text, end) == ' ' {
		next := skip(s.text, end+1, isDigit)
		if next-end <= len(" 00") || isWord(at(s.text, next)) {
			break
		}
		end = next
	}
	return end
}

// wordEnd finds the end of an unquoted value, and leaves out the punctuation of the text around it.
func (s *scanner) wordEnd(start int, stops string) int {
	if s.syntax == jsonText {
		return skip(s.text, start, func(c byte) bool { return isAlnum(c) || isNumber(c) })
	}
	if s.syntax == query {
		return skip(s.text, start, func(c byte) bool { return c != '&' && c != '#' })
	}
	floor := start + markLength(s.text[start:])
	end := floor
	for ; end < len(s.text); end++ {
		c := s.text[end]
		apostrophe := c == '\'' && isAlnum(at(s.text, end+1)) && isAlnum(at(s.text, end-1))
		if !isWord(c) && !apostrophe && (isSpace(c) || isQuote(c) || isOneOf(c, `<>\`) || isOneOf(c, stops)) {
			break
		}
	}
	word := strings.TrimRight(s.text[floor:end], ".,:)]}")
	if closing := strings.IndexByte(")]}", at(s.text, floor+len(word))); closing >= 0 && isOneOf("([{"[closing], word) {
		return floor + len(word) + 1
	}
	return floor + len(withoutPosition(word))
}

// withoutPosition takes the line and column off the end of a URL in a stack.
func withoutPosition(word string) string {
	column := skipBack(word, len(word), isDigit) - 1
	line := skipBack(word, max(0, column), isDigit) - 1
	if at(word, column) == ':' && at(word, line) == ':' {
		return word[:line]
	}
	return word
}

func (s *scanner) cookiesEnd(start int) int {
	for {
		end := s.wordEnd(start, ";")
		if strings.EqualFold(s.text[start:min(end, start+len("expires="))], "expires=") {
			end = skip(s.text, end, func(c byte) bool { return isWord(c) || isOneOf(c, " ,:") })
		}
		if start = skip(s.text, min(end+1, len(s.text)), isBlank); at(s.text, end) != ';' || !isWord(at(s.text, start)) {
			return end
		}
	}
}

// credentialEnd finds the end of what follows an authentication scheme.
func (s *scanner) credentialEnd(scheme string, end int) int {
	start := skip(s.text, end, isBlank)
	wordEnd := s.wordEnd(start, ",;")
	switch word := s.text[start:wordEnd]; {
	case word == "" || isVerdict(word) || listed(schemes, word):
		return end
	case listed(listSchemes, scheme) && strings.Contains(word, "="):
		return skip(s.text, start, func(c byte) bool { return !isOneOf(c, "\r\n'") })
	}
	return wordEnd
}

// parameter handles name=value, as in a query, a form, a cookie or a line of a log.
func (s *scanner) parameter(name name, start int) int {
	kind := s.kindOfName(name)
	leads := name.start == 0 && !strings.Contains(name.text, " ")
	inQuery := isOneOf(at(s.text, name.start-1), "?&#") && !strings.Contains(name.text, " ") ||
		strings.HasSuffix(s.text[:name.start], "&amp;") || strings.HasPrefix(name.text, "u0026")
	if kind == harmless && name.text == "u0026code" {
		kind = code
	}
	isKey := kind == label && inQuery && strings.EqualFold(name.text, "key")
	if kind == content && !inQuery && s.syntax == freeText {
		kind = s.kindOfContent(name, start)
	}
	if kind == harmless || kind == content || kind == label && !isKey {
		if inQuery || leads {
			return s.encoded(start)
		}
		return start
	}
	if s.isCode(name, start) && (!inQuery || isOneOf(at(s.text, start), "${%#")) {
		return start
	}
	end := s.wordEnd(start, "&;")
	if comma := strings.IndexByte(s.text[start:end], ','); kind.goesByValue() && comma >= 0 {
		end = start + comma
	}
	if s.syntax == freeText && kind != cookie && listed(schemes, s.text[start:end]) {
		end = s.credentialEnd(s.text[start:end], end)
	} else if s.syntax == freeText && kind == cookie && !inQuery {
		end = s.cookiesEnd(start)
	}
	value := s.text[start:end]
	secret := kind.covers(value)
	switch kind {
	case code:
		secret = s.isSignInCode(name, value, end, inQuery || leads || s.syntax == query)
	case key: // In an environment, such a name has no other use.
		secret = secret || !some(name.text[skipBack(name.text, len(name.text), isWord):], isLower) && (IsMadeUp(value) || longestRun(value) >= longKey)
	case signature, label:
		secret = len(value) >= longKey && (kind == signature || all(value, isWord))
	}
	if secret {
		s.replace(start, end, s.hide(kind, value))
	} else if strings.ContainsAny(value, "=%") {
		s.replace(start, end, s.nested(value))
	}
	return end
}

// encoded looks into a percent-encoded parameter, such as a return address or JSON in a form.
func (s *scanner) encoded(start int) int {
	end := skip(s.text, start, func(c byte) bool { return isToken(c) || isOneOf(c, "%*!():,") })
	raw := s.text[start:end]
	last := strings.LastIndexByte(raw, '%')
	if last < 0 {
		return start
	}
	if last > len(raw)-len("%00") {
		raw = raw[:last] // Cut within an escape.
	}
	masked := throughEscapes(raw, percentUnit, url.QueryEscape, s.nested)
	if masked == raw {
		return start
	}
	s.replace(start, end, masked)
	return end
}
