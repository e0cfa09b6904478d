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
	origin
	masker  *Masker
	syntax  syntax
	nesting int

	// depth counts the open brackets of an object or a list that has a secret's name, and within is its kind.
	depth  int
	within kind
	// reports says that it holds messages, and explains that it is the reason for a failure.
	reports, explains bool
	// section is the last mapping or table that has such a name.
	section section
	// amidCode is what isAmidCode found, and holds up to amidCodeUntil.
	amidCode      bool
	amidCodeUntil int
	// decodedUntil is how far belowEscapedBreak has read.
	decodedUntil int
}

// name is what stands before a separator.
type name struct {
	text  string
	start int
	// quote closes the name, with its escapes.
	quote string
	// separator is the character that follows it, and '=' for ":=".
	separator byte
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
			if next = s.item(i); next == i+1 {
				next = s.tuple(i)
			}
		case ' ':
			next = s.sentence(i)
		case '\n':
			next = s.sectionItem(i)
		case '(':
			next = s.call(i)
		case '>':
			next = s.element(i)
		case '{', '[':
			if s.depth > 0 {
				s.depth++
				next = s.item(i)
			} else if c == '[' {
				s.enterTable(i)
			}
		case '}', ']':
			s.depth = max(0, s.depth-1)
		default:
			if s.syntax == jsonText && (isDigit(c) || c == '-') {
				next = s.number(i)
			} else if isForeign(c) && startsWithAny(s.text[i:], wideCopulas[:]...) {
				next = s.sentence(i)
			}
		}
		i = next
	}
	return s.result()
}

func (s *scanner) nameBefore(separator int) name {
	end := skipBack(s.text, separator, isSpace)
	if at(s.text, end-1) == ']' && isQuote(at(s.text, end-2)) && at(s.text, separator) == '=' {
		end-- // As in headers["Authorization"] = ….
	}
	if !isQuote(at(s.text, end-1)) {
		end = skipBack(s.text, separator, isBlank) // Only JSON breaks a line there.
	}
	quoted := end
	if isQuote(at(s.text, end-1)) {
		if end--; s.syntax != jsonText {
			end = skipBack(s.text, end, isBackslash)
		}
	}
	floor := max(0, end-maxName)
	start := floor + skipBack(s.text[floor:], end-floor, func(c byte) bool { return isWord(c) || isForeign(c) || isOneOf(c, " .[]%$") })
	return name{text: s.text[start:end], start: start, quote: s.text[end:quoted], separator: s.text[separator]}
}

func (s *scanner) literalAt(i int) (literal, bool) {
	if s.syntax != jsonText {
		l, ok := looseLiteralAt(s.text, i)
		if line := strings.IndexByte(s.text[l.from:max(l.from, l.to)], '\n'); line >= 0 && !isTriple(s.text, i) && !s.endsAsString(l) {
			l.to, l.next = l.from+line, l.from+line
		}
		return l, ok
	}
	if at(s.text, i) != '"' {
		return literal{}, false
	}
	return jsonLiteralAt(s.text, i), true
}

// endsAsString reports whether a string of several lines ends as one does. Otherwise its quote was a stray one.
func (s *scanner) endsAsString(l literal) bool {
	switch next := at(s.text, l.next); {
	case strings.HasSuffix(s.text[:l.next], ellipsis):
		return true
	case l.next == l.to:
		return false
	case isOneOf(s.text[l.to-1], " ([,="): // So may a string begin, but seldom at the end of a line.
		return isOneOf(next, "\r\n\x00")
	default:
		return isOneOf(next, ",;)]} \r\n\x00")
	}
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
	return s.masker.mask(text, freeText, origin{sent: s.sent, request: s.request}, s.nesting+1)
}

// pair handles the value after ":", "=" or "=>", and returns where to go on.
func (s *scanner) pair(separator int) int {
	name, after := s.nameBefore(separator), separator+1
	if end := s.heldField(name, separator, after); end > after {
		return end
	}
	if next := at(s.text, after); name.separator == '=' {
		if next == '>' && name.quote != "" {
			after++
		} else if s.syntax != query && (next == '>' || next == '=') {
			return s.comparison(name, after)
		} else if name.quote == "" && at(s.text, separator-1) != ' ' && (s.syntax == query || !s.opensValue(after)) {
			return s.parameter(name, after)
		}
	} else if next == ':' && s.syntax == freeText {
		return after + 1 // As in Token::new.
	} else if isSpace(at(s.text, separator-1)) && isLetter(next) && at(s.text, skip(s.text, after, isWord)) == '=' {
		return after // An attribute such as :value="…".
	} else if next == '=' && at(s.text, after+1) == ' ' {
		name.separator, after = '=', after+1
	}
	kind, start := s.kindOfName(name), skip(s.text, after, isBlank)
	if name.quote != "" {
		start = skip(s.text, after, isSpace)
	} else if at(s.text, name.start-1) == '/' && !strings.Contains(name.text, " ") && at(s.text, after) != ' ' {
		return after // A host and its port, or a file and its line.
	}
	switch {
	case kind == content:
		kind = s.kindOfContent(name, start)
	case kind == label && strings.HasSuffix(s.text[:start], "form-data; name="):
		return s.part(start)
	}
	if kind == harmless || kind == label || s.isNoName(name) {
		return after
	}
	if end := s.below(name, kind, after); end > after {
		return end
	}
	end := s.value(name, kind, start)
	if end > start && strings.HasPrefix(s.text[end:], " +") { // A long string goes on below.
		return s.below(name, kind, end)
	}
	return end
}

// comparison handles password === "…", and passes over an arrow function.
func (s *scanner) comparison(name name, after int) int {
	end := skip(s.text, after+1, func(c byte) bool { return c == '=' })
	if start := skip(s.text, end, isBlank); s.text[after] == '=' && IsMadeUp(shortValue(s.after(start))) && kindOf(name.text).isSecret() {
		return s.namedString(name, password, start)
	}
	return end
}

func (s *scanner) opensString(i int) bool { return isQuote(at(s.text, skip(s.text, i, isBackslash))) }

// opensValue reports whether a string, an object or a group of lines starts at i.
func (s *scanner) opensValue(i int) bool {
	return startsWithAny(s.text[i:], "{", "(\n", "(\r") || s.opensString(i)
}

func (s *scanner) value(name name, kind kind, start int) int {
	if s.syntax == freeText {
		start = s.literalWithin(start)
	}
	if s.opensString(start) {
		if name.quote == "" && s.endsString(skip(s.text, start, isBackslash)) {
			return start
		}
		return s.namedString(name, kind, start)
	}
	if open := s.containerAt(start); open >= 0 && kind.isSecret() {
		return s.enter(name, kind, open)
	} else if at(s.text, open) == '[' && (kind.goesByValue() || kind == session) {
		return s.list(name, kind, open)
	}
	if word := shortValue(s.after(start)); kind == ambiguous && IsMadeUp(word) || kind == session && isSessionKey(word) && IsMadeUp(word) {
		kind = token
	}
	if !kind.isSecret() && !kind.goesByValue() {
		return start
	}
	return s.bare(name, kind, start)
}

func (s *scanner) namedString(name name, kind kind, start int) int {
	if kind == harmless || kind == signature {
		return start
	}
	l, ok := s.literalAt(start)
	if !ok {
		return start
	}
	value := s.text[l.from:l.to]
	if !s.sent && isSourceLiteral(name, kind, value) {
		return l.next
	}
	if kind == session && isSessionKey(value) || kind != session && kind.covers(value) || kind == code && s.isSignInCode(name, value, l.next, false) {
		if kind != cookie && (s.isFailure(name) || s.isInReport(name)) && s.isMessage(value) {
			return s.rewrite(l, s.nested)
		}
		return s.rewrite(l, func(value string) string { return s.hide(kind, value) })
	}
	if s.syntax == freeText && s.depth == 0 && len(value) > reach {
		return s.rewrite(l, s.nested) // Going back over a long string for each name in it would take quadratic time.
	}
	return start
}

// number lets the user's patterns see a number of JSON's, such as an account's.
func (s *scanner) number(start int) int {
	end := skip(s.text, start, isNumber)
	if masked := s.masker.maskPatterns(s.text[start:end]); masked != s.text[start:end] {
		s.replace(start, end, `"`+masked+`"`)
	}
	return end
}
