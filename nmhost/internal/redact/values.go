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
	// verdicts are the words with which a message about a credential begins. No quoted value is shown for one of them alone.
	verdicts = " expired invalid missing required revoked malformed incorrect wrong empty unknown unauthorized forbidden" +
		" denied failed error timeout valid ok yes no not set unset present found changed updated refresh refreshed" +
		" must should cannot can't is was has too the this please string number object boolean await new raise "
)

func isVerdict(word string) bool { return listed(verdicts, strings.TrimRight(word, ".:!?")) }

// covers reports whether a value that is known to belong to a name of this kind is a credential.
func (k kind) covers(value string) bool {
	const shortestPIN, longWord = 3, 12
	switch k {
	case tokens:
		return (IsMadeUp(value) || longestRun(value) >= longWord && some(value, isLetter)) && all(value, func(c byte) bool { return isToken(c) || isOneOf(c, "=:|") })
	case pin:
		return isDigitGroups(value) && len(value) >= shortestPIN || IsMadeUp(value) && all(value, isWord)
	case card:
		return isCardNumber(value)
	case key:
		if first, _, more := strings.Cut(strings.TrimLeft(value, "\r\n"), "\n"); more {
			value = strings.TrimSpace(first)
		}
		return IsMadeUp(value) && !isUUID(value) && !strings.HasSuffix(value, "Key") && !strings.Contains(value, ",") &&
			(numbersIn(value) != 1 || longestRun(value) >= 2*longWord)
	}
	return k.isSecret() || k == ambiguous || k == session
}

// isSessionKey tells a key from a session's name, number or UUID.
func isSessionKey(value string) bool {
	const shortest = 12
	return len(value) >= shortest && !isUUID(value) && some(value, isDigit) && some(value, isLetter) && !some(value, isSpace)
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

// isProse reports whether the unquoted word after a name and a colon goes on with a message.
func (k kind) isProse(word, rest string) bool {
	startsSentence := at(rest, 0) == ' ' && isLetter(at(rest, 1))
	switch {
	case isVerdict(word), word == "ƒ", strings.Trim(word, ".()-|?=*•"+ellipsis) == "":
		return true
	case strings.HasPrefix(word, "http://"), strings.HasPrefix(word, "https://"), strings.HasSuffix(word, "Error") && all(word, isLetter):
		return true
	case k == password:
		return len(word) <= 2 && (all(word, isDigit) || all(word, isLower) && at(rest, 0) == ' ') || word == "password" && startsSentence
	case all(word, isDigit):
		return len(word) <= 3 // A status.
	}
	return startsSentence && len(word) <= 14 && isLetter(word[0]) && (all(word[1:], isLower) || len(word) <= 4 && all(word, isUpper))
}
