package redact

import (
	"strings"
	"sync"
)

// ellipsis ends text that was cut.
const ellipsis = "…"

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isUpper(c byte) bool  { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool  { return 'a' <= c && c <= 'z' }
func isLetter(c byte) bool { return isLower(c | 0x20) }
func isAlnum(c byte) bool  { return isLetter(c) || isDigit(c) }
func isSpace(c byte) bool  { return c == ' ' || c == '\n' || c == '\t' || c == '\r' }
func isBlank(c byte) bool  { return c == ' ' || c == '\t' }
func isQuote(c byte) bool  { return c == '"' || c == '\'' || c == '`' }

// isForeign is true of each byte of a character beyond ASCII.
func isForeign(c byte) bool { return c >= 0x80 }

// isWord is also the alphabet of base64url.
func isWord(c byte) bool { return isAlnum(c) || c == '_' || c == '-' }

// isToken is the alphabet of a bearer token (RFC 6750), without its padding.
func isToken(c byte) bool { return isWord(c) || c == '.' || c == '~' || c == '+' || c == '/' }

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// at is text[i], and 0 outside the text.
func at(text string, i int) byte {
	if uint(i) < uint(len(text)) {
		return text[i]
	}
	return 0
}

// skip returns where the run that starts at i ends.
func skip(text string, i int, is func(byte) bool) int {
	for i < len(text) && is(text[i]) {
		i++
	}
	return i
}

// skipBack returns where the run that ends before i starts.
func skipBack(text string, i int, is func(byte) bool) int {
	for i > 0 && is(text[i-1]) {
		i--
	}
	return i
}

func all(text string, is func(byte) bool) bool { return skip(text, 0, is) == len(text) }

func some(text string, is func(byte) bool) bool {
	return !all(text, func(c byte) bool { return !is(c) })
}

func count(text string, is func(byte) bool) (n int) {
	for i := range len(text) {
		if is(text[i]) {
			n++
		}
	}
	return n
}

// indexBy lazily groups a table by one byte of each row, so that most words meet no row at all.
func indexBy[T any](rows []T, byteOf func(T) byte) func() *[256][]T {
	return sync.OnceValue(func() *[256][]T {
		var index [256][]T
		for _, row := range rows {
			index[byteOf(row)] = append(index[byteOf(row)], row)
		}
		return &index
	})
}

// listed reports whether a list of lower-case words, with a space around each, holds word in any case.
func listed(list, word string) bool {
	return word != "" && len(word) < 32 && !strings.Contains(word, " ") && strings.Contains(list, " "+strings.ToLower(word)+" ")
}
