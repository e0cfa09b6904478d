package probe

import (
	"slices"
	"sort"
	"strings"
	"unicode/utf16"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// code is a script's tokens and scopes. The parser's tree has no positions, so scopes are told by their brackets.
type code struct {
	tokens []token
	// scopes are by the index of their first token.
	scopes map[int]scope
}

type token struct {
	text string
	kind js.TokenType
	// line and column count from 1, the latter in UTF-16 units.
	line, column int32
	// partner is the index of the other bracket of a pair.
	partner int32
}

// scope holds indexes of tokens. Its parameters end at paramsEnd, and have values from body on.
type scope struct{ paramsEnd, body, last int }

// word is the mention of a variable.
type word struct {
	token
	isParam bool
}

func scan(text string) *code {
	c := &code{scopes: map[int]scope{}}
	input := parse.NewInputString(text)
	lexer := js.NewLexer(input)
	var open []int
	line, column := int32(1), int32(1)
	for start := 0; start < len(text); start = input.Offset() {
		kind, _ := lexer.Next()
		if (kind == js.DivToken || kind == js.DivEqToken) && c.expectsValue() {
			kind, _ = lexer.RegExp()
		}
		if input.Offset() <= start {
			break
		}
		t := token{text: text[start:min(input.Offset(), len(text))], kind: kind, line: line, column: column}
		for _, char := range t.text {
			if column += int32(utf16.RuneLen(char)); char == '\n' {
				line, column = line+1, 1
			}
		}
		index := len(c.tokens)
		switch {
		case kind == js.WhitespaceToken || kind == js.LineTerminatorToken || kind == js.CommentToken || kind == js.CommentLineTerminatorToken:
			continue
		case opens(kind):
			open = append(open, index)
		case closes(kind) && len(open) > 0:
			t.partner, open = int32(open[len(open)-1]), open[:len(open)-1]
			c.tokens[t.partner].partner = int32(index)
		}
		c.tokens = append(c.tokens, t)
	}
	for i := range c.tokens {
		c.noteScope(i)
	}
	return c
}

func opens(kind js.TokenType) bool {
	return kind == js.OpenBraceToken || kind == js.OpenParenToken || kind == js.OpenBracketToken || kind == js.TemplateStartToken
}

func closes(kind js.TokenType) bool {
	return kind == js.CloseBraceToken || kind == js.CloseParenToken || kind == js.CloseBracketToken || kind == js.TemplateEndToken
}

// is reports whether the token at an index, which may be out of range, is one of the texts.
func (c *code) is(i int, texts ...string) bool {
	return i >= 0 && i < len(c.tokens) && slices.Contains(texts, c.tokens[i].text)
}

// expectsValue reports whether a slash would now open a regular expression.
func (c *code) expectsValue() bool {
	last := len(c.tokens) - 1
	switch {
	case last < 0:
		return true
	case c.is(last, ")"):
		return c.is(int(c.tokens[last].partner)-1, "if", "for", "while")
	case c.is(last, "]", "++", "--", "this") || c.is(last-1, ".", "?."):
		return false
	}
	kind := c.tokens[last].kind
	return js.IsPunctuator(kind) || js.IsOperator(kind) || js.IsReservedWord(kind) || kind == js.TemplateStartToken || kind == js.TemplateMiddleToken
}

// noteScope notes the scope that starts at a token, if one does.
func (c *code) noteScope(i int) {
	end := max(i, int(c.tokens[i].partner))
	switch {
	case c.is(end+1, "=>") && !c.is(i, ")"):
		c.scopes[i] = scope{end + 1, end + 2, c.endOfBody(end+2, ",", ";")}
	case c.is(i, "(") && (c.is(i-1, "for") || c.is(i-2, "for") && c.is(i-1, "await")):
		declared := i
		for declared < end && !c.is(declared, "of", "in", "=", ";") {
			declared++
		}
		c.scopes[i] = scope{declared, end + 1, c.endOfBody(end+1, ";")}
	case c.is(i, "(") && c.is(end+1, "{") && !c.is(i-1, "if", "while", "switch"):
		c.scopes[i] = scope{end, end + 1, c.endOfBody(end + 1)}
	case c.is(i, "{") && c.is(i-1, ")", "=>", "else", "try", "catch", "finally", "do", ";", "{", "}"):
		c.scopes[i] = scope{i, i, end}
	}
}

// endOfBody gives the last token of a block, or else the one that ends an expression or a statement.
func (c *code) endOfBody(i int, ends ...string) int {
	if c.is(i, "{") {
		return max(i, int(c.tokens[i].partner))
	}
	for ; i < len(c.tokens) && !closes(c.tokens[i].kind) && !c.is(i, ends...); i++ {
		i = max(i, int(c.tokens[i].partner))
	}
	return i
}

// scopesAt gives the variables that are mentioned in each scope around a position, the outermost first.
func (c *code) scopesAt(line, column int) [][]word {
	at := sort.Search(len(c.tokens), func(i int) bool {
		t := c.tokens[i]
		return int(t.line) > line || int(t.line) == line && int(t.column) > column
	}) - 1
	words, around := [][]word{nil}, []scope{{last: len(c.tokens)}}
	for i := 0; i < len(c.tokens); i++ {
		for around[len(around)-1].last < i {
			around = around[:len(around)-1]
		}
		if s, starts := c.scopes[i]; starts && (at < i || at > s.last) {
			i = s.last
			continue
		} else if starts {
			words, around = append(words, nil), append(around, s)
		}
		if depth := len(around) - 1; c.isVariable(i) {
			words[depth] = append(words[depth], word{c.tokens[i], i < around[depth].paramsEnd && at >= around[depth].body})
		}
	}
	return words
}

func (c *code) isVariable(i int) bool {
	_, isMethod := c.scopes[i+1]
	isMethod = isMethod && c.is(i+1, "(") && !c.is(i-1, "function", "*")
	isKey := c.is(i+1, ":") && c.is(i-1, "{", ",")
	return js.IsIdentifier(c.tokens[i].kind) && !c.is(i-1, ".", "?.") && !isMethod && !isKey
}

// memberAt reads `a.name` or `a["name"]`.
func (c *code) memberAt(i int) (name, expression string) {
	switch {
	case c.is(i+1, ".") && i+2 < len(c.tokens):
		return c.tokens[i+2].text, c.tokens[i].text + "." + c.tokens[i+2].text
	case c.is(i+1, "[") && c.is(i+3, "]") && c.tokens[i+2].kind == js.StringToken:
		return strings.Trim(c.tokens[i+2].text, `"'`), c.tokens[i].text + "[" + c.tokens[i+2].text + "]"
	}
	return "", ""
}
