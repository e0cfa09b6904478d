package redact

import "strings"

// This file handles the values that a form's part, a list or a call ties to their names.

// part handles a field of a multipart form, from the quote that opens its name.
func (s *scanner) part(start int) int {
	kind := kindOf(shortValue(s.after(start)))
	if kind == code && strings.Contains(s.before(start)+s.after(start), `name="grant_type"`) {
		kind = token
	}
	for i := start; i < min(len(s.text), start+reach) && kind != harmless; i++ {
		if s.text[i] != '\n' {
			continue
		}
		if rest, blank := strings.CutPrefix(strings.TrimPrefix(s.text[i+1:], "\r"), "\n"); blank {
			value, _, _ := strings.Cut(rest, "\n--")
			value = strings.TrimSuffix(value, "\r")
			from := len(s.text) - len(rest)
			if !kind.covers(value) && (kind != code || !s.isSignInCode(name{start: from}, value, from, true)) {
				return start
			}
			s.replace(from, from+len(value), s.hide(kind, value))
			return from + len(value)
		}
	}
	return start
}

const (
	// setters take a name and its value.
	setters = " set append setitem setheader setrequestheader setcookie "
	// typists put their last argument into a field.
	typists = " fill type val setvalue setnativevalue call sendkeys send_keys presssequentially "
	// signIns take a password as their last argument.
	signIns = " login signin authenticate signinwithemailandpassword createuserwithemailandpassword "
	// fieldNames end the names that stand next to "password" in a list of names.
	fieldNames = " password confirmation confirm hash token email username user name login id at role salt phone text code "
)

// tuple handles a name and its value in a list or a call: ["password", "…"], setItem("token", "…"), fill("#pw", "…").
func (s *scanner) tuple(comma int) int {
	start := skip(s.text, comma+1, isSpace)
	if s.syntax == freeText && s.opensString(start) && at(s.text, s.valueEnd(start)) != ':' && listed(typists, calledIn(s.before(comma))) {
		return s.namedString(name{}, s.kindOfReceiver(comma), start)
	}
	if s.syntax == freeText && s.opensString(start) && at(s.text, s.valueEnd(start)) == ')' && listed(signIns, calledIn(s.before(comma))) {
		return s.namedString(name{}, password, start)
	}
	if !isQuote(at(s.text, comma-1)) {
		return comma + 1
	}
	name := s.nameBefore(comma)
	if call := name.start - len(".setAttribute('"); name.text == "value" && call > 0 && strings.HasPrefix(s.text[call:], ".setAttribute(") {
		return s.namedString(name, s.kindOfReceiver(call), start)
	}
	kind := kindOf(name.text)
	if !kind.isSecret() && !kind.goesByValue() {
		return comma + 1
	}
	open := skipBack(s.text, max(0, name.start-len(name.quote)), isSpace) - 1
	value := shortValue(s.after(start))
	isPair := at(s.text, open) == '[' && isOneOf(at(s.text, skip(s.text, s.valueEnd(start), isSpace)), "]\x00")
	isEntry := at(s.text, open) == '[' && isOneOf(at(s.text, skipBack(s.text, open, isSpace)-1), "[,")
	isSet := at(s.text, open) == '(' && listed(setters, calledIn(s.before(open+1)))
	_, word := lastWord(value)
	isName := listed(fieldNames, word) || value == "secret" && !isEntry
	isKey := at(s.text, s.valueEnd(start)) == ':'
	if isKey || !s.opensString(start) && !all(value, isDigit) || !isSet && !IsMadeUp(value) && (isName || !isPair && !isEntry) {
		return comma + 1
	}
	if at(s.text, skipBack(s.text, max(0, name.start-len(name.quote)), isSpace)-1) == ':' {
		return comma + 1 // The name is itself a field's value.
	}
	return s.value(name, kind, start)
}

// calledIn names the function whose arguments text ends in.
func calledIn(text string) string {
	for i, closed := len(text)-1, 0; i >= 0 && text[i] != ';'; i-- {
		switch text[i] {
		case ')':
			closed++
		case '(':
			if closed--; closed < 0 {
				return text[skipBack(text, i, isLetter):i]
			}
		}
	}
	return ""
}

// call handles getByLabel("Password").fill("…") and setPassword("…").
func (s *scanner) call(open int) int {
	method := skipBack(s.text, open, isIdentifier)
	if setter := s.text[method:open]; strings.HasPrefix(setter, "set") && NamesSecret(setter) && at(s.text, s.valueEnd(open+1)) == ')' {
		return s.namedString(name{}, kindOf(setter), open+1)
	}
	if at(s.text, method-1) != '.' || !s.opensString(open+1) || !listed(typists, s.text[method:open]) ||
		at(s.text, s.valueEnd(open+1)) == ',' && at(s.text, method-2) != ')' {
		return open + 1
	}
	return s.namedString(name{}, s.kindOfReceiver(method-1), open+1)
}
