package redact

import "strings"

// syntax says where a value ends.
type syntax int

const (
	freeText syntax = iota
	// query is a URL or a form.
	query
	jsonText
)

// scanner masks values by their names. It stops at each separator and looks back for the name, which
// needs no grammar and so works on any mix of formats, cut anywhere.
type scanner struct {
	editor
	masker  *Masker
	syntax  syntax
	nesting int

	// depth counts the open brackets of an object or a list that has a secret's name, and within is its kind.
	depth  int
	within kind
	// labelled is the kind that the name field of the current object or tag spelled out.
	labelled kind
	// oauth says whether the text has OAuth's fields, once oauthKnown.
	oauth, oauthKnown bool
}

// name is what stands before a separator.
type name struct {
	text  string
	start int
	// quote closes the name, with its escapes.
	quote string
}

func (s *scanner) run() string {
	for i := 0; i < len(s.text); {
		next := i + 1
		switch c := s.text[i]; c {
		case ':', '=':
			next = s.pair(i)
		case '"', '\'', '\\':
			if s.syntax == jsonText || s.depth > 0 {
				next = s.unnamedString(i)
			}
		case ',':
			next = s.tuple(i)
		case ' ':
			next = s.argument(i)
		case '>':
			s.labelled = harmless
			next = s.element(i)
		case '{', '[':
			if s.depth > 0 {
				s.depth++
			}
		case '}', ']':
			s.depth, s.labelled = max(0, s.depth-1), harmless
		default:
			if s.syntax == jsonText && (isDigit(c) || c == '-') {
				next = s.number(i)
			}
		}
		i = next
	}
	return s.result()
}

func (s *scanner) nameBefore(separator int) name {
	end := skipBack(s.text, separator, isSpace)
	quoted := end
	if isQuote(at(s.text, end-1)) {
		if end--; s.syntax != jsonText {
			end = skipBack(s.text, end, isBackslash)
		}
	}
	floor := max(0, end-maxName)
	start := floor + skipBack(s.text[floor:], end-floor, func(c byte) bool { return isWord(c) || isOneOf(c, " .[]%$") })
	return name{text: s.text[start:end], start: start, quote: s.text[end:quoted]}
}

func (s *scanner) literalAt(i int) (literal, bool) {
	if s.syntax != jsonText {
		return looseLiteralAt(s.text, i)
	}
	if at(s.text, i) != '"' {
		return literal{}, false
	}
	return jsonLiteralAt(s.text, i), true
}

// rewrite changes the content of a string, and returns where the string ends.
func (s *scanner) rewrite(l literal, change func(string) string) int {
	if raw := s.text[l.from:l.to]; s.syntax == jsonText {
		s.replace(l.from, l.to, throughJSON(raw, change))
	} else {
		s.replace(l.from, l.to, change(raw))
	}
	return l.next
}

func (s *scanner) nested(text string) string {
	if s.nesting >= maxNesting {
		return text
	}
	return s.masker.mask(text, freeText, s.nesting+1)
}

// pair handles the value after ":", "=" or "=>", and returns where to go on.
func (s *scanner) pair(separator int) int {
	name, after := s.nameBefore(separator), separator+1
	if next := at(s.text, after); s.text[separator] == '=' {
		if next == '>' && name.quote != "" {
			after++
		} else if s.syntax != query && (next == '>' || next == '=') {
			return after + 1 // An arrow function or a comparison.
		} else if name.quote == "" && at(s.text, separator-1) != ' ' && (s.syntax == query || !s.opensValue(after)) {
			return s.parameter(name, after)
		}
	}
	kind := kindOf(name.text)
	if kind == content {
		kind = s.labelled
	}
	if kind == harmless {
		return after
	}
	if name.quote != "" {
		return s.value(name, kind, skip(s.text, after, isSpace))
	}
	if at(s.text, name.start-1) == '/' && !strings.Contains(name.text, " ") && at(s.text, after) != ' ' {
		return after // A host and its port, or a file and its line.
	}
	return s.value(name, kind, skip(s.text, after, isBlank))
}

// opensValue reports whether a string or an object starts at i.
func (s *scanner) opensValue(i int) bool {
	return at(s.text, i) == '{' || isQuote(at(s.text, skip(s.text, i, isBackslash)))
}

func (s *scanner) value(name name, kind kind, start int) int {
	if open := skip(s.text, start, isBackslash); isQuote(at(s.text, open)) {
		if name.quote == "" && closes(s.text[open+1:]) {
			return start // The name was the end of a string, as in {label: 'Password:', …}.
		}
		return s.namedString(kind, start)
	}
	if !kind.isSecret() {
		return start
	}
	if rest, typed := strings.CutPrefix(s.text[start:], "string = "); typed && s.opensValue(len(s.text)-len(rest)) {
		return s.namedString(kind, len(s.text)-len(rest)) // A declaration in TypeScript.
	}
	if open := s.containerAt(start); open >= 0 {
		if s.depth++; s.depth == 1 {
			s.within = kind
		}
		return open + 1
	}
	return s.bare(name, kind, start)
}

func (s *scanner) namedString(kind kind, start int) int {
	if kind == label {
		return s.label(start)
	}
	if kind == signature || kind == code && !s.isOAuth() {
		return start
	}
	l, ok := s.literalAt(start)
	if !ok {
		return start
	}
	value := s.text[l.from:l.to]
	if kind == session && !isSessionKey(value) {
		return start
	}
	if kind.covers(value) || kind == code && !isConstant(value) {
		return s.rewrite(l, kind.hide)
	}
	return l.next
}

func (s *scanner) isOAuth() bool {
	if !s.oauthKnown {
		s.oauthKnown = true
		for _, sign := range [...]string{
			"grant_type", "grantType", "redirect_uri", "redirectUri", "client_id", "clientId", "code_verifier", "codeVerifier",
			`"state"`, `"state\`, " state: ", "{state: ",
		} {
			s.oauth = s.oauth || strings.Contains(s.text, sign)
		}
	}
	return s.oauth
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
	if s.depth == 0 || isKey {
		return s.rewrite(l, s.nested)
	}
	if at(s.text, before) != ':' {
		return s.rewrite(l, s.within.hide)
	}
	if describes(strings.TrimSpace(s.nameBefore(before).text)) {
		return s.rewrite(l, s.nested)
	}
	return s.rewrite(l, token.hide)
}

// number lets the user's patterns see a number of JSON's, such as an account's.
func (s *scanner) number(start int) int {
	end := skip(s.text, start, isNumber)
	if masked := s.masker.maskPatterns(s.text[start:end]); masked != s.text[start:end] {
		s.replace(start, end, `"`+masked+`"`)
	}
	return end
}
