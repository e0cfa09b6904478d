package redact

import (
	"strings"

	"tabwire/internal/plaintext"
)

// This file handles what a secret's name holds without brackets, as YAML's mapping, TOML's table and a dotted key do.
// Schemas, translations and settings have the same form, so each field is judged.

// section is the lines under a secret's name, up to end. Its fields have one separator.
type section struct {
	block
	kind      kind
	end       int
	separator byte
}

var (
	tableHeader = plaintext.Pattern(`^\[\[? ?([\w."'-]+) ?\]\]?[ \t]*(?:#.*)?\r?\n`)
	// properties are YAML's tags and anchors before a value.
	properties = plaintext.Pattern(`^(?:(?:!!|&)[\w-]+ +)+`)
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
	s.section = section{block: b, kind: kind, separator: ':'}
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
	s.section = section{block: b, kind: kind, separator: '='}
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
	if s.depth == 0 && separator >= s.section.end && !strings.Contains(path, ".") && !isHolder(path) {
		return after
	}
	if kindOf(field.text).isSecret() || field.separator == ':' && start == after && field.quote == "" && !isSpace(at(s.text, after)) ||
		field.separator == '=' && isOneOf(at(s.text, after), "=>") {
		return after
	}
	end := start
	switch {
	case s.depth > 0:
		end = s.bracketedValue(field, start)
	case separator < s.section.end && field.separator == s.section.separator && s.leadsLine(separator):
		end = s.sectionValue(field, after)
	case isHolder(path): // Names such as "pin" and "auth" say too little for all their fields to count.
		if kind := kindOf(s.ownerOf(field).text); kind.goesByValue() || kind == ambiguous && IsMadeUp(shortValue(s.after(start))) {
			end = s.value(field, kind, start)
		}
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

func isHolder(field string) bool { return listed(holders, strings.Trim(field, " -")) }

func isSetting(field string) bool {
	_, word := lastWord(field)
	field = strings.ToLower(strings.TrimLeft(field, " -"))
	return describes(field) || listed(settings, word) || startsWithAny(field, "min", "max")
}

func (s *scanner) sectionValue(field name, after int) int {
	kind, start := s.section.kind, skip(s.text, after, isBlank)
	start += len(properties().FindString(s.after(start)))
	if !isHolder(field.text) && !kind.isSecret() {
		return after
	}
	if word := shortValue(s.after(start)); isSetting(field.text) &&
		(!IsMadeUp(word) || !all(word, isAlnum) || !s.holdsSecret(strings.Trim(field.text, " -"), word)) {
		return after
	}
	if end := s.below(field, kind, after); end > after {
		return end
	}
	if open := s.containerAt(start); open >= 0 && kind.isSecret() && !strings.HasPrefix(s.text[start:], "{{") {
		return s.enter(field, kind, open)
	}
	hide := func(value string) string { return s.hide(kind.ofField(), value) }
	if l, isString := s.literalAt(start); isString {
		if !kind.coversField(field, s.text[l.from:max(l.from, l.to)]) {
			return after
		}
		return s.rewrite(l, hide)
	}
	value := s.restOfLine(start)
	if value == "" || isOneOf(value[0], "#*&|>") || !kind.coversField(field, value) {
		return after
	}
	if isCode := isOneOf(value[len(value)-1], ",;({[") || s.isCode(field, start); isCode && (!IsMadeUp(value) || s.isAmidCode(start)) {
		return after
	}
	s.replace(start, start+len(value), hide(value))
	return start + len(value)
}

// sectionItem masks a made-up item of any list in the section, on the line after the break at i. It returns where to go on.
func (s *scanner) sectionItem(i int) int {
	if i >= s.section.end || !s.section.kind.isSecret() {
		return i + 1
	}
	dash := s.section.lineAt(i + 1).from
	start := skip(s.text, dash, func(c byte) bool { return c == '-' || c == ' ' })
	item := s.restOfLine(start)
	if start == dash || s.text[start-1] != ' ' || !IsMadeUp(item) || strings.HasSuffix(item, ":") {
		return i + 1
	}
	return s.rewrite(literal{from: start, to: start + len(item), next: start + len(item)}, hideWhole)
}

// restOfLine leaves out a comment.
func (s *scanner) restOfLine(start int) string {
	text, _, _ := strings.Cut(s.text[start:skip(s.text, start, func(c byte) bool { return c != '\n' })], " #")
	return strings.TrimRight(text, " \t\r")
}

// coversField judges the value of a section's field. A sentence there is a translation, unless the field is a holder.
func (k kind) coversField(field name, value string) bool {
	if !k.covers(value) || k == ambiguous && !IsMadeUp(value) {
		return false
	}
	isSentence := isUpper(at(value, 0)) && strings.Contains(value, " ") && !listed(schemes, shortValue(value))
	return isData(value) && !isSentence || isHolder(field.text) && (isSentence || isDigitGroups(value))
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
