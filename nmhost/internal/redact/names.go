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
	// tokens is a count or a lexer's output as often as it is a list of credentials.
	tokens
	cookie
	// ambiguous is also an everyday word, so it counts only with a string or a parameter as its value.
	ambiguous
	// pin is a row of digits: a PIN, a one-time code, or what is printed on a payment card.
	pin
	// card may be any number, so it counts only with a payment card's.
	card
	// key ends in that word after one that says nothing, and counts with a value that a machine made.
	key
	// session counts as a parameter or a cookie, and as a string that looks like a session's key.
	session
	// signature counts as a long parameter.
	signature
	// code is OAuth's, a coupon's or an error's. See isSignInCode.
	code
	// label and content are the halves of {name: "password", value: "…"} and of its like.
	label
	content
)

const maxName = 48

type ending struct {
	text string
	kind kind
}

// endings are matched against a name without its case, digits and punctuation. The first match wins.
var endings = endingsOf([]ending{
	{"unexpectedtoken pagetoken nexttoken continuationtoken synctoken canceltoken cancellationtoken", harmless},
	{"password passwords passwd pwd passphrase passcode secret secrets secretword mnemonic seedphrase recoveryphrase", password},
	{"recoverycode recoverycodes backupcode backupcodes", password},
	{"passwort kennwort motdepasse contraseña contrasena wachtwoord пароль Пароль 密码 密碼 口令 パスワード 비밀번호", password},
	{"token jwt csrf xsrf authorization authorisation credential credentials clientassertion samlresponse 令牌 密钥", token},
	{"apikey apikeys accesskey secretkey privatekey authkey appkey masterkey signingkey sessionkey encryptionkey", token},
	{"subscriptionkey licensekey rolekey servicekey adminkey accountkey consumerkey", token},
	{"authcode authorizationcode devicecode codeverifier oobcode resetcode authheader", token},
	{"tokens", tokens}, {"cookie cookies", cookie}, {"authentication", ambiguous},
	{"cardnumber cardnum cardno ccnumber ccnum creditcard cardcode securitycode cvccode cvvcode cvcnumber cvvnumber securitynumber", pin},
	{"pincode otpcode mfacode twofactorcode verificationcode verifycode smscode onetimecode 验证码", pin},
	{"sessionid sessid", session}, {"signature", signature}, {"servicerole", key},
})

func endingsOf(groups []ending) func() *[256][]ending {
	var rows []ending
	for _, group := range groups {
		for text := range strings.FieldsSeq(group.text) {
			rows = append(rows, ending{text, group.kind})
		}
	}
	return indexBy(rows, func(e ending) byte { return e.text[len(e.text)-1] })
}

// qualifiers may follow an ending, as in password_confirmation. Any other word makes the name one of
// something else, as in token_type.
var qualifiers = [...]string{
	"confirmation", "confirm", "repeat", "again", "new", "old", "value", "string", "hash", "header", "base",
	"prod", "dev", "test", "live",
}

// openKeys are the words before "key" that make it no credential.
const openKeys = " public pub publishable site cache query primary foreign sort partition row idempotency object file item node websocket "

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
		} else if isForeign(c) {
			letters[n] = c
			n++
		}
	}
	for name := letters[:n]; len(name) > 0; name = withoutQualifier(name) {
		for _, ending := range endings()[name[len(name)-1]] {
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

// lastWord splits a name before its last word, however that is set off: card[cvc], cardCvc, CARD_CVC2.
func lastWord(text string) (before, word string) {
	for _, suffix := range [...]string{"[]", "%5B%5D", "%5D"} { // A form's list is named otp[].
		text = strings.TrimSuffix(text, suffix)
	}
	end := skipBack(text, len(text), func(c byte) bool { return isDigit(c) || isOneOf(c, "]_- ") })
	start := skipBack(text, end, isLower)
	if start == end {
		start = skipBack(text, start, isUpper)
	} else if isUpper(at(text, start-1)) {
		start--
	}
	if strings.HasSuffix(text[:start], "%5") && start < end {
		return text[:start-len("%5")] + "[", text[start+1 : end]
	}
	return text[:start], text[start:end]
}

// kindOfName also knows the names that go on after a secret's, such as API_KEY_OPENAI and passwordInput, and the postal "pincode".
func (s *scanner) kindOfName(name name) kind {
	k := kindOf(name.text)
	if k == pin && strings.HasSuffix(strings.ToLower(name.text), "code") && strings.Contains(strings.ToLower(s.ownerOf(name).text), "address") {
		return harmless
	}
	before, word := lastWord(name.text[skipBack(name.text, len(name.text), isWord):])
	if k != harmless || before == "" {
		return k
	}
	switch k = kindOf(before); {
	case k != password && k != token, describes(word), listed(" address url uri file ", word):
		return harmless
	case k == password && listed(" input plain check verify staging production ", word):
		return ambiguous
	}
	return key
}

// kindOfWord judges the names that are too short to be looked for inside other words.
func kindOfWord(text string) kind {
	before, word := lastWord(text)
	alone := !isWord(at(before, len(before)-1))
	var lower [len("autocomplete")]byte
	if len(word) > len(lower) {
		return harmless
	}
	for i := range len(word) {
		lower[i] = word[i] | 0x20
	}
	switch string(lower[:len(word)]) {
	case "auth", "pass", "pw", "senha":
		return ambiguous
	case "pin", "otp", "totp", "cvv", "cvc", "csc", "cvn", "ssn":
		return pin
	case "salt", "pat", "sk":
		return key
	case "access", "refresh":
		return onlyIf(alone, key)
	case "card", "cc", "pan":
		return card
	case "session", "sid":
		return session
	case "sig", "ticket":
		return signature
	case "key":
		if _, sort := lastWord(before); !alone && !listed(openKeys, sort) {
			return key
		}
		return onlyIf(alone, label)
	case "number":
		return onlyIf(alone, card)
	case "code":
		return onlyIf(alone, code)
	case "name", "selector", "element", "locator", "label", "field", "id", "autocomplete":
		return onlyIf(alone, label)
	case "value", "content", "text", "payload":
		return onlyIf(alone || strings.HasSuffix(before, "default"), content)
	}
	return harmless
}

func onlyIf(holds bool, k kind) kind {
	if holds {
		return k
	}
	return harmless
}

// kindOfField judges what a field is called by its label, a selector or a variable: "Password *", #pw-input.
func kindOfField(text string) kind {
	const trimmings = " input field box textbox el element ref required optional here "
	if strings.Contains(text, "=password") || strings.Contains(text, `="password`) || strings.Contains(text, "='password") {
		return password
	}
	if label, remark, _ := strings.Cut(text, " ("); strings.IndexByte(remark, ')') == len(strings.TrimRight(remark, " *:"))-1 && remark != "" && NamesSecret(label) {
		text = label // As in "Security code (3 digits)".
	}
	for {
		text = strings.TrimSuffix(text[:skipBack(text, len(text), func(c byte) bool { return !isLetter(c) && !isForeign(c) })], "：")
		before, word := lastWord(text)
		if !listed(trimmings, word) {
			break
		}
		text = before
	}
	k := kindOf(text)
	return onlyIf(k.isSecret() || k.goesByValue() || k == ambiguous, k)
}

// NamesSecret reports whether a field with this label takes a password, a key, a PIN or the like.
func NamesSecret(label string) bool {
	k := kindOfField(label)
	return k == password || k == token || k == pin
}

// isSecret reports whether the kind needs no further sign to count.
func (k kind) isSecret() bool { return k == password || k == token || k == tokens || k == cookie }

// goesByValue reports whether the kind counts in any syntax, but only with a value of its own form.
func (k kind) goesByValue() bool { return k == pin || k == card || k == key }

// describes reports whether a field of a secret object tells about the secret, and does not hold it.
func describes(name string) bool {
	name = strings.ToLower(name)
	return name == "id" || name == "user" ||
		containsAny(name, "type", "expir", "scope", "name", "email", "domain", "path", "samesite", "error", "message", "status", "created", "issued")
}
