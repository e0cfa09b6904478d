package redact

import (
	"strings"

	"tabwire/internal/plaintext"
)

// This file handles the values that an XML element ties to their names.

const (
	// entryTags have their name in an attribute, and nameTags in their text. None of them is HTML's.
	entryTags = " entry property prop parameter setting attribute string "
	nameTags  = " key name param-name "
	cdata     = "<![CDATA["
)

var (
	attributes    = plaintext.Pattern(`^(?:\s+[\w:.-]+=\\?["'][^"']*["'])*\s*$`)
	nameAttribute = plaintext.Pattern(`(?i)\s(?:name|key)=\\?["']([^"'\\]+)`)
	// valueTags may stand between a name and its value.
	valueTags = plaintext.Pattern(`(?i)^(?:\s*<(?:\w+:)?(?:value|string|param-value)(?:\s[^<>]*[^<>/])?>)+`)
)

// element masks what follows the tag that ends at closing, if that names a secret, and returns where to go on.
func (s *scanner) element(closing int) int {
	before := s.before(closing)
	open := strings.LastIndexAny(before, "<>")
	if open < 0 || before[open] != '<' {
		return closing + 1
	}
	tag := before[open+1:]
	kind, from, end := s.kindOfElement(tag, closing+1)
	if !kind.isSecret() && !kind.goesByValue() {
		return closing + 1
	}
	if inner := len(valueTags().FindString(s.after(from))); inner > 0 {
		from, end = from+inner, "</"
	} else if from > closing+1 { // A name without a value.
		return closing + 1
	}
	to := skip(s.text, from, func(c byte) bool { return c != '<' })
	if all(s.text[from:to], isSpace) && strings.HasPrefix(s.text[to:], cdata) {
		rest, _, _ := strings.Cut(s.text[to+len(cdata):], cdata) // Or each of many without an end would read all the text.
		value, _, _ := strings.Cut(rest, "]]>")
		from, to, end = to+len(cdata), to+len(cdata)+len(value), ""
	}
	value := s.text[from:to]
	cutShort := to >= len(s.text)-1 && !some(value, isSpace) && !isIdentifier(at(before, open-1)) // Not Promise<Token>;
	isTranslation := strings.HasPrefix(tag, "string ") && isUpper(at(value, 0)) && !IsMadeUp(value)
	if !cutShort && !strings.HasPrefix(s.text[to:], end) || all(value, isSpace) || !kind.covers(value) || isTranslation {
		return closing + 1
	}
	s.replace(from, to, s.hide(kind, value))
	return to
}

// kindOfElement judges the element whose start tag, without its brackets, ends before content. It also says where the
// value may begin, and what has to follow it.
func (s *scanner) kindOfElement(tag string, content int) (k kind, from int, end string) {
	name := tag[:skip(tag, 0, func(c byte) bool { return isWord(c) || c == ':' })]
	if name == "" {
		return harmless, content, ""
	}
	k, end = kindOf(name), "</"+name
	switch local := name[strings.IndexByte(name, ':')+1:]; {
	case name == tag && listed(nameTags, local):
		if text, _, ends := strings.Cut(s.after(content), end+">"); ends && !strings.Contains(text, "<") {
			if after := content + len(text) + len(end+">"); valueTags().MatchString(s.after(after)) {
				return kindOfField(text), after, end
			}
		}
	case listed(entryTags, local):
		if named := nameAttribute().FindStringSubmatch(tag); named != nil {
			k = kindOf(named[1])
		}
	}
	if k != harmless && !attributes().MatchString(tag[len(name):]) {
		k = harmless
	}
	return k, content, end
}
