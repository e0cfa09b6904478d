package redact

import "strings"

const (
	// absent is what a bug puts in a credential's place, and what fetch takes as `credentials`.
	absent  = " undefined null nil none nan true false include omit same-origin "
	schemes = " bearer basic token bot apikey api-key key jwt dpop negotiate ntlm" + listSchemes
	// listSchemes are followed by a list of parameters, not by one word.
	listSchemes      = " digest oauth hawk signature aws4-hmac-sha256 "
	cookieAttributes = " path domain expires max-age samesite priority "
	cookieFlags      = " secure httponly partitioned "
	// verdicts are the words with which a message about a credential begins.
	verdicts = " expired invalid missing required revoked malformed incorrect wrong empty unknown unauthorized forbidden" +
		" denied failed error timeout valid ok yes no not set unset present found changed updated refresh refreshed" +
		" must should cannot can't is was has too the this please string number object boolean await new "
)

// covers reports whether a value that is known to belong to a name of this kind is a credential.
func (k kind) covers(value string) bool {
	return k == tokens && !all(value, isDigit) || k != tokens && k.isSecret() || k == ambiguous || k == session
}

// isSessionKey tells a key from a session's name, number or UUID.
func isSessionKey(value string) bool {
	const shortest, uuidLength, uuidDashes = 12, 36, 4
	isUUID := len(value) == uuidLength && strings.Count(value, "-") == uuidDashes
	return len(value) >= shortest && !isUUID && some(value, isDigit) && some(value, isLetter) && !some(value, isSpace)
}

// hide masks a credential, and keeps the parts that explain why it was refused.
func (k kind) hide(value string) string {
	if k == cookie {
		return hideCookies(value)
	}
	if scheme, rest, _ := strings.Cut(value, " "); k != password && listed(schemes, scheme) {
		rest = strings.TrimLeft(rest, " ")
		return value[:len(value)-len(rest)] + hideWhole(rest)
	}
	return hideWhole(value)
}

func hideWhole(value string) string {
	if markLength(value) == len(value) || listed(absent, value) || value == "[object Object]" || value == "[object Promise]" {
		return value
	}
	if jwtLength(value) == len(value) {
		return jwtMark(value)
	}
	return Mark
}

// hideCookies reads a Cookie header, or Set-Cookie headers joined by commas or line breaks.
func hideCookies(text string) string {
	e := editor{text: text}
	for start := 0; start < len(text); {
		start = skip(text, start, isSpace)
		equals := skip(text, start, func(c byte) bool { return !isOneOf(c, "=;,\r\n") })
		name, end := text[start:equals], equals
		switch {
		case at(text, equals) != '=':
			if !listed(cookieFlags, name) {
				e.replace(start, end, hideWhole(name))
			}
		case start > 0 && listed(cookieAttributes, name):
			if strings.EqualFold(name, "expires") && at(text, equals+4) == ',' {
				end += 5 // The comma after the weekday.
			}
			end = skip(text, end, func(c byte) bool { return !isOneOf(c, ";,\r\n") })
		default:
			end = skip(text, equals, func(c byte) bool { return !isOneOf(c, ";\r\n") })
			if value := text[equals+1 : end]; len(name) >= 16 && strings.Trim(value, "=") == "" && (end-start)%4 == 0 {
				e.replace(start, end, Mark) // Base64 with its padding, and no name.
			} else {
				e.replace(equals+1, end, hideWhole(value))
			}
		}
		start = end + 1
	}
	return e.result()
}

// isProse reports whether the unquoted word after a name and a colon goes on with a message or with code.
func (k kind) isProse(word, rest string) bool {
	path := word[:skip(word, 0, func(c byte) bool { return isLetter(c) || isOneOf(c, "._$?") })]
	member := path[strings.LastIndexByte(path, '.')+1:]
	switch {
	case listed(verdicts, strings.TrimRight(word, ":!")), word == "ƒ", strings.Trim(word, ".()-"+ellipsis) == "":
		return true
	case strings.HasPrefix(word, "http://"), strings.HasPrefix(word, "https://"):
		return true
	case strings.HasSuffix(path, "Error"), path != "" && at(word, len(path)) == '(':
		return true
	case path == word && member != path && kindOf(member) != harmless:
		return true
	case k == password:
		return false
	case all(word, isDigit):
		return len(word) <= 3 // A status.
	}
	startsSentence := at(rest, 0) == ' ' && isLetter(at(rest, 1))
	return startsSentence && len(word) <= 14 && isLetter(word[0]) && all(word[1:], isLower)
}

// isConstant reports whether a value reads like ERR_NETWORK, invalid_grant or 404.
func isConstant(value string) bool {
	return len(value) <= 3 ||
		all(value, func(c byte) bool { return isUpper(c) || c == '_' }) ||
		strings.ContainsAny(value, "_/") && all(value, func(c byte) bool { return isLower(c) || isOneOf(c, "_/-") })
}
