package redact

import "strings"

// This file judges the values whose own name says too little, by the fields next to them.

// siblings calls visit with the fields before and after a value in its object, tag or query, as far as those are flat.
func (s *scanner) siblings(name name, valueEnd int, visit func(name, value string)) {
	const most = 8
	for _, way := range [...]struct{ from, step int }{{name.start + len(name.text) - 1, -1}, {valueEnd, 1}} {
		for i, n, seen := way.from, 0, 0; n < reach && seen < most && at(s.text, i) != 0; i, n = i+way.step, n+1 {
			c := s.text[i]
			if isOneOf(c, "{}<") || c == '-' && at(s.text, i+1) == ' ' { // The dash starts an item of YAML's.
				break
			}
			if c == ':' || c == '=' {
				seen++
				other := strings.TrimSpace(s.nameBefore(i).text)
				visit(strings.TrimPrefix(other[strings.LastIndexByte(other, ' ')+1:], "u0026"), shortValue(s.after(i+1)))
			}
		}
	}
}

// shortValue reads the string or the word that text starts with.
func shortValue(text string) string {
	start := skip(text, 0, isBlank)
	if l, ok := looseLiteralAt(text, start); ok {
		return text[l.from:max(l.from, l.to)]
	}
	return text[start:skip(text, start, isWord)]
}

// valueEnd finds the end of the string or the word at start, as far as it is within reach.
func (s *scanner) valueEnd(start int) int {
	text := s.after(start)
	if l, ok := looseLiteralAt(text, 0); ok {
		return start + l.next
	}
	return start + skip(text, 0, isWord)
}

// kindOfContent judges a value or a text by what names it: {name: "password", value}, {selector: "#pw", text}, pw.value.
func (s *scanner) kindOfContent(name name, start int) kind {
	if owner, isMember := strings.CutSuffix(name.text, ".value"); isMember && name.separator == '=' {
		return s.kindOfReceiver(name.start + len(owner))
	}
	found, isTyped, isNamed := harmless, false, false
	s.siblings(name, s.valueEnd(start), func(other, value string) {
		switch {
		case other == "action" || other == "uid":
			isTyped = other == "uid" || value == "fill" || value == "type"
		case other == "type" && value == "password" && strings.HasSuffix(name.text, "value"):
			found = password
		case found == harmless && kindOf(other) == label:
			found, isNamed = kindOfField(value), !strings.HasSuffix(value, ")") // Not by :nth-child(2).
		}
	})
	if found == harmless && isTyped && !isNamed && mayBePassword(shortValue(s.after(start))) {
		return password // A step that goes by a ref does not say what it types into.
	}
	return found
}

func mayBePassword(text string) bool {
	const shortest = 6
	return len(text) >= shortest && !some(text, isSpace) && !isAddress(text) || pin.covers(text)
}

// kindOfReceiver judges the element that the code before end stands for: a call that finds it, or a variable.
func (s *scanner) kindOfReceiver(end int) kind {
	before := s.before(end)
	start := skipBack(before, len(before), isIdentifier)
	if k := kindOfField(before); k != harmless || start == len(before) {
		return k
	}
	variable := before[start:]
	declared := max(strings.LastIndex(before[:start], variable+" = "), strings.LastIndex(before[:start], variable+"="))
	if declared < 0 || isIdentifier(at(before, declared-1)) {
		return harmless
	}
	return kindOfField(before[declared:skip(before, declared, func(c byte) bool { return c != ';' && c != '\n' })])
}

// isSignInCode tells OAuth's code and a one-time code from a coupon's, a product's or an error's.
func (s *scanner) isSignInCode(name name, value string, end int, isParameter bool) bool {
	const (
		exchange = " grant_type granttype redirect_uri redirecturi client_id clientid client_secret code_verifier codeverifier "
		long     = 16
	)
	if isConstant(value) || some(value, isSpace) {
		return false
	}
	isOneTime := len(value) == len("123456") && all(value, isDigit)
	if hasRandomRun(value, long) && count(value, isDigit) > 1 && all(value, func(c byte) bool { return isToken(c) || isOneOf(c, "%=!*$") }) ||
		isParameter && (isOneTime || isUUID(value) || len(value) >= long/2 && isMixed(value)) {
		return true
	}
	isExchanged, hasState, hasRecipient := false, false, false
	s.siblings(name, end, func(other, _ string) {
		isExchanged, hasState = isExchanged || listed(exchange, other), hasState || other == "state"
		hasRecipient = hasRecipient || listed(" email phone ", other)
	})
	// SAVE10 and E1042 are capitals and then a number.
	isReadable := all(value[:skipBack(value, len(value), isDigit)], func(c byte) bool { return isUpper(c) || isOneOf(c, "_-") })
	if isParameter {
		return isExchanged || !isReadable && (hasState || isSignInAddress(s.before(name.start)))
	}
	return isOneTime && hasRecipient || !isReadable && (isExchanged || hasState && (isMixed(value) || hasRandomRun(value, long/2)))
}

func isMixed(value string) bool {
	return some(value, isUpper) && some(value, isLower) && some(value, isDigit) && (!isUpper(value[0]) || count(value, isUpper) > 1)
}

func isSignInAddress(before string) bool {
	address := strings.ToLower(before[skipBack(before, len(before), func(c byte) bool { return !isSpace(c) && !isQuote(c) }):])
	for _, part := range [...]string{"callback", "/cb", "oauth", "auth/", "auth?", "login", "signin", "sign-in", "verify", "confirm", "reset"} {
		if strings.Contains(address, part) {
			return true
		}
	}
	return false
}

// isConstant reports whether a value reads like ERR_NETWORK, invalid_grant or 404.
func isConstant(value string) bool {
	return len(value) <= 3 ||
		all(value, func(c byte) bool { return isUpper(c) || c == '_' }) && longestRun(value) < 16 ||
		strings.ContainsAny(value, "_/") && all(value, func(c byte) bool { return isLower(c) || isOneOf(c, "_/-") })
}
