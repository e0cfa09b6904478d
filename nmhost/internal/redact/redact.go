// Package redact masks credentials in what a page logs, sends and receives. It goes by the name of a
// value, by known shapes and by the user's patterns, never by how random a value looks alone.
//
// Shapes and patterns go first. The scanner then finds each name and its value, in whatever syntax. The name gives a
// kind (names.go), and the kind says which values it covers and what is kept of them (values.go). Such a value is masked
// unless its place shows it to be a message (context.go) or source code (source.go). Its look (looks.go) settles what a
// name leaves in doubt. A new case starts as a line in one of the two tables in testdata.
package redact

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
)

const (
	// maxNesting bounds how often text is decoded in search of more text, and so keeps the time linear.
	maxNesting = 6
	maxRounds  = 8
)

// Masker masks credentials. It is safe for concurrent use, and a nil Masker masks nothing.
type Masker struct{ patterns []*regexp.Regexp }

// New returns a Masker that also masks whatever matches one of the regular expressions.
func New(patterns ...string) (*Masker, error) {
	m := &Masker{}
	for _, pattern := range patterns {
		compiled, err := regexp.Compile(pattern)
		if err == nil && compiled.MatchString("") {
			err = errors.New("it matches empty text")
		}
		if err != nil {
			return nil, fmt.Errorf("cannot use the pattern %#q: %w", pattern, err)
		}
		m.patterns = append(m.patterns, compiled)
	}
	return m, nil
}

// Cache keeps a Masker for as long as its patterns stay the same. It is safe for concurrent use.
type Cache struct {
	mu       sync.Mutex
	patterns []string
	masker   *Masker
}

// For returns the Masker for patterns that New accepts, as those of the settings are.
func (c *Cache) For(patterns []string) *Masker {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.masker == nil || !slices.Equal(c.patterns, patterns) {
		c.patterns = patterns
		c.masker, _ = New(patterns...)
	}
	return c.masker
}

// Text masks prose, code, printed objects or JSON, any of which may be cut short.
func (m *Masker) Text(text string) string { return m.settle(text, freeText, origin{}) }

// URL masks an address.
func (m *Masker) URL(address string) string { return m.settle(address, query, origin{sent: true}) }

// Header masks the value of an HTTP header.
func (m *Masker) Header(name, value string) string {
	if m == nil {
		return value
	}
	if kind := kindOf(name); kind.covers(value) {
		value = kind.hide(value)
	} else if strings.EqualFold(name, "sec-websocket-protocol") {
		value = hideProtocols(value)
	}
	return m.settle(value, freeText, origin{sent: true})
}

// hideProtocols masks what follows a protocol such as "bearer". A browser's WebSocket can set no other header,
// so pages send their credentials there.
func hideProtocols(list string) string {
	protocols := strings.Split(list, ", ")
	for i := 1; i < len(protocols); i++ {
		if listed(schemes, protocols[i-1]) || kindOf(protocols[i-1]).isSecret() {
			protocols[i] = hideWhole(protocols[i])
		}
	}
	return strings.Join(protocols, ", ")
}

// RequestBody masks a body, which may be cut short.
func (m *Masker) RequestBody(contentType, body string) string {
	return m.settle(body, syntaxOf(contentType, body), origin{sent: true})
}

// ResponseBody masks the answer to a request with the given unmasked body.
func (m *Masker) ResponseBody(contentType, body string, status int, request string) string {
	return m.settle(body, syntaxOf(contentType, body), origin{refused: status/100 == 4, request: request})
}

// syntaxOf needs the content type only for a form. The other formats are told by their look, since pages often label them wrongly.
func syntaxOf(contentType, body string) syntax {
	if strings.Contains(strings.ToLower(contentType), "x-www-form-urlencoded") && !strings.ContainsAny(body, "\"\n") {
		return query
	}
	return freeText
}

// settle masks until nothing changes, since a mark can alter how the text next to it reads.
func (m *Masker) settle(text string, syntax syntax, from origin) string {
	if m == nil {
		return text
	}
	for range maxRounds {
		masked := m.mask(text, syntax, from, 0)
		if masked == text {
			break
		}
		text = masked
	}
	return text
}

func (m *Masker) mask(text string, syntax syntax, from origin, nesting int) string {
	if nesting < maxNesting && isJSON(text) {
		syntax = jsonText // Shapes and patterns then get one value at a time, and so cannot break the syntax.
	} else {
		text = m.maskPatterns(maskShapes(maskPasswordOptions(maskCurl(text))))
	}
	s := scanner{editor: editor{text: text}, origin: from, masker: m, syntax: syntax, nesting: nesting}
	return s.run()
}

func (m *Masker) maskPatterns(text string) string {
	for _, pattern := range m.patterns {
		e := editor{text: text}
		searched := 0
		for _, match := range pattern.FindAllStringIndex(text, -1) {
			from, to := match[0], match[1]
			for searched < from {
				searched += max(1, markLength(text[searched:]))
			}
			from = searched // Past any mark that the match begins in.
			for from < to && markLength(text[from:]) > 0 {
				from += markLength(text[from:])
			}
			if from < to {
				e.replace(from, to, Mark)
				searched = to
			}
		}
		text = e.result()
	}
	return text
}

// editor replaces stretches of a text from left to right, and copies nothing until one differs.
type editor struct {
	text   string
	out    []byte
	copied int
}

func (e *editor) replace(from, to int, with string) {
	if e.text[from:to] != with {
		e.out = append(append(e.out, e.text[e.copied:from]...), with...)
		e.copied = to
	}
}

func (e *editor) result() string {
	if e.out == nil {
		return e.text
	}
	return string(append(e.out, e.text[e.copied:]...))
}
