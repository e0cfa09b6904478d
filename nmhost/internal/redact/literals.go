package redact

import (
	"encoding/json"
	"net/url"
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
	if isTriple(text, start) {
		from := start + 3*(escapes+1)
		content, rest, _ := strings.Cut(text[from:], text[start:from])
		return literal{from, from + len(content), len(text) - len(rest)}, true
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

// isTriple reports whether the three quotes of TOML and Python stand at i.
func isTriple(text string, i int) bool {
	return startsWithAny(text[i:], `"""`, "'''", `\"\"\"`)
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
	if !strings.Contains(raw, `\`) {
		return change(raw)
	}
	return throughEscapes(raw, jsonUnit, func(text string) string {
		quoted, _ := json.Marshal(text) // Any string can be encoded.
		return string(quoted[1 : len(quoted)-1])
	}, change)
}

// jsonUnit decodes the byte or the escape that raw starts with. One that is cut or invalid stands for itself.
func jsonUnit(raw string) (plain string, size int) {
	if short := strings.IndexByte(`"\/bfnrt`, at(raw, 1)); raw[0] == '\\' && short >= 0 {
		return "\"\\/\b\f\n\r\t"[short : short+1], 2
	}
	if size = len(`\u0000`); startsWithAny(raw, `\ud8`, `\uD8`) && at(raw, size) == '\\' && at(raw, size+1) == 'u' {
		size *= 2
	}
	if strings.HasPrefix(raw, `\u`) && size <= len(raw) {
		var decoded string
		if json.Unmarshal([]byte(`"`+raw[:size]+`"`), &decoded) == nil {
			return decoded, size
		}
	}
	return raw[:1], 1
}

func percentUnit(raw string) (plain string, size int) {
	if size = 1; raw[0] == '%' {
		size = min(len(raw), len("%00"))
	}
	if plain, err := url.QueryUnescape(raw[:size]); err == nil {
		return plain, size
	}
	return raw[:1], 1
}

// throughEscapes masks what an encoded text stands for. What lies between the marks keeps its spelling.
func throughEscapes(raw string, unit func(string) (string, int), encode, mask func(string) string) string {
	var decoded, out strings.Builder
	for i := 0; i < len(raw); {
		plain, size := unit(raw[i:])
		decoded.WriteString(plain)
		i += size
	}
	plain := decoded.String()
	masked := mask(plain)
	if masked == plain {
		return raw
	}
	// pass takes n bytes off plain, and gives their spelling.
	pass := func(n int) string {
		from := raw
		for plain = plain[n:]; n > 0; {
			piece, size := unit(raw)
			raw, n = raw[size:], n-len(piece)
		}
		return from[:len(from)-len(raw)]
	}
	for masked != "" {
		kept, _, more := strings.Cut(masked, Mark)
		start := strings.Index(plain, kept)
		if !more {
			start = strings.LastIndex(plain, kept)
		}
		mark := masked[len(kept):][:markLength(masked[len(kept):])]
		if start < 0 { // A number has become a string.
			out.WriteString(encode(kept) + mark)
			plain = ""
		} else {
			pass(start)
			out.WriteString(pass(len(kept)) + mark)
		}
		masked = masked[len(kept)+len(mark):]
	}
	return out.String()
}
