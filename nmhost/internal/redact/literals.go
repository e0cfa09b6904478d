package redact

import (
	"encoding/json"
	"strings"
)

// isJSON reports whether text is made of JSON's tokens alone. The last may be cut.
func isJSON(text string) bool {
	i := skip(text, len(text)-len(strings.TrimPrefix(text, "\uFEFF")), isSpace)
	if !isOneOf(at(text, i), `{["`) {
		return false
	}
	for text = strings.TrimSuffix(text, ellipsis); i < len(text); {
		switch c := text[i]; {
		case c == '"':
			i = jsonLiteralAt(text, i).next
		case isSpace(c) || isOneOf(c, "{}[]:,"):
			i++
		case isDigit(c) || c == '-':
			i = skip(text, i, isNumber)
		default:
			end := skip(text, i, isLower)
			if word := text[i:end]; word != "true" && word != "false" && word != "null" && (end < len(text) || len(word) > 4) {
				return false
			}
			i = end
		}
	}
	return true
}

func isNumber(c byte) bool { return isDigit(c) || isOneOf(c, "+-.eE") }

// literal is a quoted string: its content lies between from and to, and next is past its closing quote.
type literal struct{ from, to, next int }

func jsonLiteralAt(text string, quote int) literal {
	for i := quote + 1; i < len(text); i++ {
		switch text[i] {
		case '\\':
			i++
		case '"':
			return literal{quote + 1, i, i + 1}
		}
	}
	return literal{quote + 1, len(text), len(text)}
}

func isBackslash(c byte) bool { return c == '\\' }

// looseLiteralAt reads a string in any quotes, which are themselves escaped when it lies within another string.
func looseLiteralAt(text string, start int) (found literal, ok bool) {
	open := skip(text, start, isBackslash)
	quote, escapes := at(text, open), open-start
	if !isQuote(quote) {
		return literal{}, false
	}
	for i := open + 1; i < len(text); i++ {
		if !isQuote(text[i]) {
			continue
		}
		if strings.HasSuffix(text[:i], ellipsis) && text[i] != quote {
			return literal{open + 1, i - len(ellipsis), i}, true // The string around this one was cut.
		}
		if text[i] != quote {
			continue
		}
		switch n := i - skipBack(text, i, isBackslash); {
		case n < escapes:
			return literal{open + 1, i - n, i - n}, true
		case n%(2*escapes+2) == escapes:
			return literal{open + 1, i - escapes, i + 1}, true
		case quote == '\'' && closes(text[i+1:]):
			return literal{open + 1, i, i + 1}, true // The console escapes nothing within single quotes.
		}
	}
	return literal{open + 1, len(text), len(text)}, true
}

// closes reports whether the text after a quote shows that it ends a string.
func closes(after string) bool {
	if at(after, 0) == ',' {
		return at(after, 1) == ' ' || at(after, 1) == '"'
	}
	return after == "" || strings.HasPrefix(after, " + ") ||
		isOneOf(after[0], "}])") && (len(after) == 1 || isOneOf(after[1], "}]),; \n"))
}

// throughJSON applies change to what the content of a JSON string stands for.
func throughJSON(raw string, change func(string) string) string {
	last := strings.LastIndexByte(raw, '\\')
	if last < 0 {
		return change(raw)
	}
	var plain string
	if json.Unmarshal([]byte(`"`+raw+`"`), &plain) != nil {
		cutInEscape := len(raw)-last <= len(`\u000`+ellipsis)
		if !cutInEscape || json.Unmarshal([]byte(`"`+raw[:last]+`"`), &plain) != nil {
			return change(raw)
		}
	}
	changed := change(plain)
	if changed == plain {
		return raw
	}
	var out strings.Builder
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(changed) // Any string can be encoded.
	return out.String()[1 : out.Len()-len("\"\n")]
}
