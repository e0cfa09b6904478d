package redact

import (
	"strings"

	"tabwire/internal/plaintext"
)

// This file handles what a secret's name holds without brackets, as YAML's mapping and TOML's table do, and the
// values without quotes within brackets. Schemas, translations and settings have the same form, so each field is judged.

// section is the lines under a secret's name, up to end.
type section struct {
	block
	kind kind
	end  int
}

var (
	tableHeader = plaintext.Pattern(`^\[\[? ?([\w."'-]+) ?\]\]?[ \t]*(?:#.*)?\r?\n`)
	// tableLine matches a key, a comment, and what a list of several lines goes on with.
	tableLine = plaintext.Pattern(`^(?:[\w."'-]+[ \t]*=|[#;"'\]{])`)
)

const (
	// holders are the fields that hold the value itself, whatever it looks like.
	holders = " value values default current previous old new plain plaintext raw prod production staging dev development test live "
	// settings are the last words of the fields that say how a secret is asked for, checked, sent or stored.
	settings = " label title description summary placeholder hint help text format pattern ref in required enum file dir source target from" +
		" env environment provider driver helper store storage backend strategy method mode algorithm encoding scheme prefix header" +
		" url uri endpoint host port region issuer audience kind version length size ttl age timeout lifetime cost rounds uid gid "
)

// enterMapping notes how far the lines below a name belong to it.
func (s *scanner) enterMapping(kind kind, b block, first line) {
	if first.from < s.section.end {
		return
	}
	s.section = section{block: b, kind: kind}
	for l := first; b.holds(l); l = b.after(l.to) {
		s.section.end = l.to
	}
}

// holds reports whether a line is below the name. YAML lets a list's dashes stand in the name's own column.
func (b block) holds(l line) bool {
	return l.column > b.column || l.column >= 0 && b.text[l.from] == '#' || l.column == b.column && strings.HasPrefix(b.text[l.from:], "- ")
}

// enterTable notes how far a table reaches, if the bracket at open begins the header of one with a secret's name.
func (s *scanner) enterTable(open int) {
	if s.syntax != freeText || open < s.section.end || open > 0 && !isOneOf(s.text[open-1], "\n\t +-:|\x92") { // The last ends "→".
		return
	}
	header := tableHeader().FindStringSubmatch(s.after(open))
	if header == nil {
		return
	}
	b := s.blockBelow(name{text: "[", start: open})
	kind := kindOfPath(header[1])
	if kind == harmless || !b.leads {
		return
	}
	s.section = section{block: b, kind: kind}
	for l := b.after(open); l.column >= 0 && tableLine().MatchString(s.text[l.from:l.to]); l = b.after(l.to) {
		s.section.end = l.to
	}
}

// kindOfPath judges a dotted name, such as secrets.db, by the first part that is a secret's.
func kindOfPath(path string) kind {
	for part := range strings.SplitSeq(path, ".") {
		if kind := kindOf(strings.Trim(part, `"'`)); kind.isSecret() || kind == pin {
			return kind
		}
	}
	return harmless
}

// heldField masks the value of a field that is a secret only by what holds it. It returns where that ends, or after.
func (s *scanner) heldField(field name, separator, after int) int {
	start := skip(s.text, after, isBlank)
	path := strings.TrimRight(field.text, " ")
	path = path[strings.LastIndexByte(path, ' ')+1:]
	if s.depth == 0 && separator >= s.section.end && !strings.Contains(path, ".") {
		return after
	}
	if kindOf(field.text).isSecret() || field.separator == ':' && start == after && field.quote == "" && !isSpace(at(s.text, after)) ||
		field.separator == '=' && isOneOf(at(s.text, after), "=>") {
		return after
	}
	end := start
	switch {
	case s.depth > 0:
		end = s.bracketedValue(field.text, start)
	case separator < s.section.end && s.leadsLine(separator):
		end = s.sectionValue(field, after)
	case strings.Contains(path, ".") && s.syntax == freeText && IsMadeUp(shortValue(s.after(start))):
		if kind := kindOfPath(path); kind.isSecret() && kind != tokens && !isSetting(path) && !s.isAmidCode(start) {
			end = s.value(field, kind, start)
		}
	}
	if end <= start {
		return after
	}
	return end
}

// leadsLine reports whether a separator is the first of its line in the section.
func (s *scanner) leadsLine(separator int) bool {
	before := s.before(separator)
	start := separator - len(before) + strings.LastIndexByte(before, '\n') + 1
	b := s.section.block
	b.text = s.text[:separator]
	key := s.text[b.lineAt(start).from:separator]
	return !strings.Contains(key, ": ") && !strings.ContainsAny(key, "=#(")
}

func isSetting(field string) bool {
	_, word := lastWord(field)
	field = strings.ToLower(strings.TrimLeft(field, " -"))
	return describes(field) || listed(settings, word) || startsWithAny(field, "min", "max")
}

func (s *scanner) sectionValue(field name, after int) int {
	kind, start := s.section.kind, skip(s.text, after, isBlank)
	_, word := lastWord(field.text)
	isHolder := listed(holders, word)
	if !isHolder && !kind.isSecret() {
		return start
	}
	if isSetting(field.text) {
		if value := shortValue(s.after(start)); !IsMadeUp(value) || len(value) < longKey || !s.holdsSecret(strings.TrimLeft(field.text, " -"), value) {
			return start
		}
	}
	if end := s.below(field, kind, after); end > after {
		return end
	}
	if open := s.containerAt(start); open >= 0 && kind.isSecret() && !strings.HasPrefix(s.text[start:], "{{") {
		return s.enter(field, kind, open)
	}
	isSecret := func(value string) bool {
		if isSentence := isUpper(at(value, 0)) && strings.Contains(value, " "); isSentence && !isHolder && !listed(schemes, shortValue(value)) {
			return false
		}
		return kind.covers(value) && (kind != ambiguous || IsMadeUp(value)) && isData(value)
	}
	if l, isString := s.literalAt(start); isString {
		if !isSecret(s.text[l.from:max(l.from, l.to)]) {
			return start
		}
		return s.rewrite(l, func(value string) string { return s.hide(kind.ofField(), value) })
	}
	value, _, _ := strings.Cut(s.text[start:skip(s.text, start, func(c byte) bool { return c != '\n' })], " #")
	value = strings.TrimRight(value, " \t\r")
	if value == "" || isOneOf(value[0], "#*&|>") || isOneOf(value[len(value)-1], ",;({[") || s.isCode(field, start) || !isSecret(value) {
		return start
	}
	s.replace(start, start+len(value), s.hide(kind.ofField(), value))
	return start + len(value)
}

// ofField is the kind of one field's value, which for a cookie is no list of cookies.
func (k kind) ofField() kind {
	if k == cookie {
		return token
	}
	return k
}

// isData reports whether a value is anything but a switch, a count, a verdict or an address.
func isData(value string) bool {
	const longestCount = 3
	return value != "" && !isVerdict(value) && !listed(" on off ~ ", value) && !isTerm(value) && !strings.Contains(value, "://") &&
		(len(value) > longestCount || !all(value, isDigit))
}

// bracketedValue masks a value without quotes in an object or a list that has a secret's name. An item has no field.
// A plain word may be a variable there, so only a made-up one counts, and a number where the value itself belongs.
func (s *scanner) bracketedValue(field string, start int) int {
	_, word := lastWord(field)
	text := s.after(start)
	value := text[:skip(text, 0, func(c byte) bool { return !isSpace(c) && !isQuote(c) && !isOneOf(c, `,:()[]{}\`) })]
	if !isOneOf(at(text, skip(text, len(value), isSpace)), ",]}") || !isData(value) || !s.within.covers(value) || isSetting(field) {
		return start
	}
	isNumber := all(value, isDigit) && (listed(holders, word) || field == "" && s.within == password)
	if !isNumber && (s.syntax != freeText || !IsMadeUp(value) || strings.Contains(value, ".") || s.isAmidCode(start)) {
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
		if end := s.bracketedValue("", start); end > start {
			return end
		}
	}
	return i + 1
}
