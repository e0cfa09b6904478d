package redact

import "strings"

// kind is what a name says about its value.
type kind int

const (
	harmless kind = iota
	// password may be any word or number.
	password
	// token is made by a machine, so a plain word in its place is prose.
	token
	// tokens is a count as often as it is a list of credentials.
	tokens
	// ambiguous is also an everyday word, so it counts only with a string or a parameter as its value.
	ambiguous
	// session counts as a parameter or a cookie, and as a string that looks like a session's key.
	session
	// signature counts as a long parameter.
	signature
	// code counts in a query, and next to other OAuth fields.
	code
	cookie
	// label and content are the halves of {name: "password", value: "…"} and of its forms in HTML.
	label
	content
)

const maxName = 48

type ending struct {
	text string
	kind kind
}

// endings are matched against a name without its case and punctuation. The first match wins.
var endings = [...]ending{
	{"unexpectedtoken", harmless},
	{"password", password}, {"passwords", password}, {"passwd", password}, {"pwd", password},
	{"passphrase", password}, {"passcode", password}, {"secret", password}, {"secrets", password},
	{"token", token}, {"tokens", tokens}, {"jwt", token}, {"csrf", token}, {"xsrf", token},
	{"authorization", token}, {"authorisation", token}, {"authentication", ambiguous},
	{"credential", token}, {"credentials", token},
	{"apikey", token}, {"apikeys", token}, {"accesskey", token}, {"secretkey", token}, {"privatekey", token},
	{"authkey", token}, {"appkey", token}, {"masterkey", token}, {"signingkey", token}, {"sessionkey", token},
	{"encryptionkey", token}, {"subscriptionkey", token}, {"licensekey", token},
	{"authcode", token}, {"authorizationcode", token}, {"devicecode", token}, {"codeverifier", token},
	{"clientassertion", token}, {"samlresponse", token},
	{"cookie", cookie}, {"cookies", cookie},
	{"sessionid", session}, {"sessid", session}, {"signature", signature},
}

var endingsByLast = indexBy(endings[:], func(e ending) byte { return e.text[len(e.text)-1] })

// qualifiers may follow an ending, as in password_confirmation. Any other word makes the name one of
// something else, as in token_type.
var qualifiers = [...]string{
	"confirmation", "confirm", "repeat", "again", "new", "old", "value", "string", "hash", "header", "base",
	"prod", "dev", "test", "live",
}

// kindOf judges the name that text ends in.
func kindOf(text string) kind {
	text = text[max(0, len(text)-maxName):]
	var letters [maxName]byte
	n := 0
	for i := 0; i < len(text); i++ {
		if c := text[i]; c == '%' {
			i += 2 // As in user%5Bpassword%5D.
		} else if isLetter(c) {
			letters[n] = c | 0x20
			n++
		}
	}
	for name := letters[:n]; len(name) > 0; name = withoutQualifier(name) {
		for _, ending := range endingsByLast()[name[len(name)-1]] {
			if endsIn(name, ending.text) {
				return ending.kind
			}
		}
	}
	return kindOfWord(text)
}

func endsIn(name []byte, end string) bool {
	return len(name) >= len(end) && name[len(name)-1] == end[len(end)-1] && string(name[len(name)-len(end):]) == end
}

// withoutQualifier returns nothing for a name that ends in none.
func withoutQualifier(name []byte) []byte {
	for _, qualifier := range &qualifiers {
		if endsIn(name, qualifier) {
			return name[:len(name)-len(qualifier)]
		}
	}
	return nil
}

// kindOfWord judges the names that are too short to be looked for inside other words.
func kindOfWord(text string) kind {
	start := skipBack(text, len(text), isLower)
	if start == len(text) {
		start = skipBack(text, start, isUpper)
	} else if isUpper(at(text, start-1)) {
		start--
	}
	alone := !isWord(at(text, start-1))
	switch word := strings.ToLower(text[start:]); word {
	case "auth", "pass", "pw", "otp", "totp", "cvv", "cvc":
		return ambiguous
	case "session", "sid":
		return session
	case "sig", "ticket":
		return signature
	case "code", "key", "name", "value", "content":
		if alone {
			return kindAlone(word)
		}
	}
	return harmless
}

func kindAlone(word string) kind {
	switch word {
	case "code":
		return code
	case "key", "name":
		return label
	}
	return content
}

// isSecret reports whether the kind needs no further sign to count.
func (k kind) isSecret() bool { return k == password || k == token || k == tokens || k == cookie }

// describes reports whether a field of a secret object says what the secret is, and not the secret.
func describes(name string) bool {
	name = strings.ToLower(name)
	for _, part := range [...]string{
		"type", "expir", "scope", "name", "email", "domain", "path", "samesite", "error", "message", "status", "created", "issued",
	} {
		if strings.Contains(name, part) {
			return true
		}
	}
	return name == "id" || name == "user"
}
