package redact

import "strings"

// This file handles an object or a list that has a secret's name, and whose strings may hold the secret or tell about it.

func (s *scanner) enter(name name, kind kind, open int) int {
	isPackage := strings.Contains(s.before(name.start), `"node_modules/`) && at(s.text, name.start-1) == '/'
	if s.depth > 0 {
		s.depth++
	} else if s.sent || !isPackage && !isRules(name, shortValue(s.after(open+1))) {
		s.depth, s.within, s.reports, s.explains = 1, kind, s.isInReport(name), s.isFailure(name)
	}
	return s.item(open)
}

// list judges each item as the name's own value, since a parsed form or query holds every value in a list.
func (s *scanner) list(name name, kind kind, open int) int {
	if s.depth > 0 {
		s.depth++
	}
	for end := open; ; {
		start := skip(s.text, end+1, isSpace)
		if s.containerAt(start) >= 0 {
			return start
		}
		if end = s.value(name, kind, start); end == start {
			l, isString := s.literalAt(start)
			if !isString {
				return start
			}
			end = s.rewrite(l, s.nested)
		}
		if at(s.text, end) != ',' {
			return end
		}
	}
}

// containerAt finds the bracket of the object or list at i, which the console may precede with a class and a size.
func (s *scanner) containerAt(i int) int {
	if s.syntax != jsonText && isUpper(at(s.text, i)) {
		if i = skip(s.text, i, isAlnum); at(s.text, i) == '(' {
			i = skip(s.text, i+1, isDigit) + 1
		}
		if at(s.text, i) != ' ' {
			return -1
		}
		i++
	}
	// Braces that open with a variable hold an expression, as in JSX's token={read("token")}.
	if text := s.after(min(i+1, len(s.text))); s.syntax == freeText && at(s.text, i) == '{' && pathEnd(text, 0) > 0 && !isOneOf(at(text, pathEnd(text, 0)), ":=") {
		return -1
	}
	if isOneOf(at(s.text, i), "{[") {
		return i
	}
	return -1
}

// unnamedString handles a string that no name has claimed: a key, an item, or the value of a harmless key.
func (s *scanner) unnamedString(start int) int {
	l, ok := s.literalAt(start)
	if !ok {
		return max(start+1, skip(s.text, start, isBackslash))
	}
	after, before := skip(s.text, l.next, isSpace), skipBack(s.text, start, isSpace)-1
	isKey := at(s.text, after) == ':' || at(s.text, after) == '='
	value := s.text[l.from:l.to]
	switch lead := at(s.text, before); {
	case s.depth == 0 || isKey || lead == '(' || lead == '[' && isIdentifier(at(s.text, before-1)): // An argument or an index.
	case s.reports && s.isMessage(value):
	case lead != ':':
		if s.within.covers(value) {
			return s.rewrite(l, func(value string) string { return s.hide(s.within, value) })
		}
	case s.holdsSecret(strings.TrimSpace(s.nameBefore(before).text), value):
		return s.rewrite(l, func(value string) string { return s.hide(token, value) })
	}
	return s.rewrite(l, s.nested)
}

// holdsSecret judges a field of an object that has a secret's name.
func (s *scanner) holdsSecret(field, value string) bool {
	switch _, word := lastWord(field); {
	case s.explains && listed(" id url method ", word):
		return false
	case field == "id":
		return len(value) >= longKey && IsMadeUp(value) && !isUUID(value)
	case s.explains && listed(" code body data response ", word):
		return !isErrorCode(value) && !s.isMessage(value)
	case !s.sent && listed(" reason cause detail details description msg state kind symbol ", word):
		return IsMadeUp(value) && !isErrorCode(value)
	}
	return !describes(field)
}

// bracketedValue masks a value without quotes in an object or a list that has a secret's name. An item has no field.
// It may be a variable or a count, so a plain word or a number counts only where the secret itself belongs.
func (s *scanner) bracketedValue(field name, start int) int {
	text := s.after(start)
	value := text[:skip(text, 0, func(c byte) bool { return !isSpace(c) && !isQuote(c) && !isOneOf(c, `,:()[]{}\`) })]
	if !isOneOf(at(text, skip(text, len(value), isSpace)), ",]}") || !isData(value) || !s.within.covers(value) || isSetting(field.text) {
		return start
	}
	belongs := isHolder(field.text) || field.text == "" && s.within == password
	isPlain := belongs && all(value, isLower) && kindOf(value) == harmless && !listed(types, value) && !s.isCode(field, start)
	isWord := s.syntax == freeText && (isPlain || IsMadeUp(value) && !strings.Contains(value, ".")) && !s.isAmidCode(start)
	if !isWord && (!belongs || !all(value, isDigit)) {
		return start
	}
	if s.syntax == jsonText {
		s.replace(start, start+len(value), `"`+Mark+`"`)
	} else {
		s.replace(start, start+len(value), s.hide(token, value))
	}
	return start + len(value)
}

// item masks what follows the bracket or the comma at i, if bracketedValue does, and returns where to go on.
func (s *scanner) item(i int) int {
	if s.depth > 0 && (s.text[i] == ',' || !isIdentifier(at(s.text, i-1))) { // Not an index.
		start := skip(s.text, i+1, isSpace)
		if end := s.bracketedValue(name{}, start); end > start {
			return end
		}
	}
	return i + 1
}
