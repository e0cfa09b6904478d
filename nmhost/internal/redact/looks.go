package redact

import "strings"

// This file judges a value by its look. A look alone masks nothing: it settles what a name leaves in doubt.

const (
	// faults are a message even when they stand alone.
	faults = " required invalid missing expired revoked malformed incorrect blank mismatch "
	// complaints make a message of the words around them.
	complaints = faults + "must should cannot can't too wrong empty weak match least characters failed denied taken please "
	// captions are what a form says around a password.
	captions = " password passwords enter confirm repeat forgot reset change update show hide new old current your a the "
	// everydayWords go on with a sentence or a statement, where a credential would end it.
	everydayWords = complaints + "unknown unauthorized forbidden error timeout valid ok okay yes no not set unset present found" +
		" changed updated refresh refreshed success is was has the this a an it it's in on at to of for from with without and or" +
		" but if when that what we you use now never always only also still just being sent kept shown hidden stale good bad fine" +
		" correct right strong short long secure insecure safe unsafe same different common mandatory necessary ready skip cancel none reset field fields input form page manager auth login" +
		" string number object boolean await new return raise throw yield typeof function async lambda "
)

// IsMadeUp reports whether a word looks made by a machine or chosen as a password, and like nothing else that is known.
func IsMadeUp(word string) bool {
	const shortest, shortestOfLetters = 6, 12
	if len(word) < shortest || !some(word, isLetter) || some(word, isSpace) || isAddress(word) || isTerm(word) || isPlaceholder(word) {
		return false
	}
	capitals := count(word, isUpper)
	return some(word, isDigit) || strings.ContainsAny(word[1:len(word)-1], "!@#$%^&") ||
		len(word) >= shortestOfLetters && capitals*3 >= len(word) && capitals*3 <= len(word)*2
}

// isAddress knows URLs, e-mail addresses and files.
func isAddress(word string) bool {
	name := withoutPosition(word)
	dot := skipBack(name, len(name), isLower) - 1
	hasEnding := at(name, dot) == '.' && dot < len(name)-1 && (len(name)-dot <= len(".json") || strings.Contains(name, "@"))
	return hasEnding || strings.Contains(word, "://") || isOneOf(word[0], "/.~") && strings.Contains(word, "/") && longestRun(word) < 16
}

// isTerm knows the words with digits that people write: 2030-01-01T00:00Z, 3600s, 32-byte, v1.2.3, base64url, SHA-256.
func isTerm(word string) bool {
	const (
		units     = " ms s sec secs seconds m min mins minutes h hours d days k kb mb px bit bits byte bytes char chars character digit digits "
		sizes     = " 1 2 3 4 5 7 8 16 32 58 62 64 128 256 384 512 2048 25519 "
		standards = " base sha md utf aes rsa hs rs es ed argon pbkdf oauth uuid uuidv http "
	)
	letters := skip(word, 0, isLetter)
	if letters == 0 {
		unit := skip(word, 0, func(c byte) bool { return isDigit(c) || isOneOf(c, ".,-") })
		return listed(units, word[unit:]) || unit == len("2006-01-02") && at(word, 4) == '-' && at(word, unit) == 'T'
	}
	rest := strings.TrimLeft(word[letters:], "-")
	number := skip(rest, 0, func(c byte) bool { return isDigit(c) || c == '.' })
	isVersion := word[:letters] == "v" && strings.Contains(rest[:number], ".")
	return isVersion || listed(standards, word[:letters]) && listed(sizes, rest[:number]) && !some(rest[number:], isDigit)
}

// isPlaceholder knows what stands for a credential in code, a template or a manual, and the masks of other programs.
func isPlaceholder(value string) bool {
	last := at(value, len(value)-1)
	switch first := at(value, 0); {
	case startsWithAny(value, "${", "{{", "#{", "$("), strings.Contains(value, "${") && strings.Contains(value, "}"):
		return !strings.Contains(value, ":-") // A shell's default value may be the real one.
	case first == '$':
		name := value[1:]
		return len(name) == 1 || all(name, func(c byte) bool { return isUpper(c) || c == '_' }) || all(name, isWord) && kindOf(name) != harmless
	case first == '{' && last == '}', first == '<' && last == '>':
		return all(value[1:len(value)-1], func(c byte) bool { return isLetter(c) || isOneOf(c, "_-.! ") })
	}
	return listed(" %s %v %q %r %d {0} {1} [password] [redacted] [filtered] ", value) || strings.HasPrefix(value, "YOUR_") || strings.HasPrefix(value, "%(")
}

// isMessage reports whether the text under a credential's name speaks of it: "is too short", "too_short", "New password".
func isMessage(text string) bool {
	const longest = 300
	if len(text) > longest || text == "" {
		return false
	}
	if !strings.Contains(text, " ") {
		for word := range strings.SplitSeq(text, "_") {
			if (listed(faults, word) || word == "too") && !some(text, isDigit) && (word == text || !some(text, isUpper) || !some(text, isLower)) {
				return true
			}
		}
		return text == "Password" || strings.HasSuffix(text, "。")
	}
	complains, isCaption := false, isUpper(text[0])
	for word := range strings.FieldsSeq(text) {
		if word = strings.Trim(word, `.,:;!?()"'`); IsMadeUp(word) {
			return false
		}
		complains, isCaption = complains || listed(complaints, word), isCaption && listed(captions, word)
	}
	return complains || isCaption
}

// isPhrase knows three or more plain words in any language.
func isPhrase(text string) bool {
	for word := range strings.FieldsSeq(text) {
		if IsMadeUp(word) {
			return false
		}
	}
	return strings.Count(text, " ") >= 2
}

// IsEveryday reports whether a word reads as part of an English sentence: "required", "hashed", "case-sensitive".
func IsEveryday(word string) bool {
	if word == "" || listed(everydayWords, word) {
		return true
	}
	for _, suffix := range [...]string{"ed", "ing", "ly", "ble", "al", "ive", "ous", "less", "tion", "text"} {
		if strings.HasSuffix(word, suffix) {
			return strings.Count(word, "-") <= 1 && all(word[1:], func(c byte) bool { return isLower(c) || c == '-' })
		}
	}
	return false
}

func isDigitGroups(value string) bool {
	return isDigit(at(value, 0)) && all(value, func(c byte) bool { return isDigit(c) || isOneOf(c, " -+") })
}

// isCardNumber checks a payment card's length, network and check digit.
func isCardNumber(value string) bool {
	if !isDigitGroups(value) || value[0] < '2' || value[0] > '6' {
		return false
	}
	digits, sum := 0, 0
	for i := len(value) - 1; i >= 0; i-- {
		if isDigit(value[i]) {
			weighted := int(value[i]-'0') << (digits % 2)
			digits, sum = digits+1, sum+weighted/10+weighted%10
		}
	}
	return digits >= 13 && digits <= 19 && sum%10 == 0
}

func isUUID(value string) bool { return len(value) == 36 && strings.Count(value, "-") == 4 }

// hasRandomRun reports whether so many letters and digits stand together, with both among them.
func hasRandomRun(value string, least int) bool {
	for start := 0; start < len(value); {
		end := skip(value, start, isAlnum)
		if run := value[start:end]; len(run) >= least && some(run, isDigit) && some(run, isLetter) {
			return true
		}
		start = end + 1
	}
	return false
}

func longestRun(text string) (longest int) {
	for start := 0; start < len(text); {
		end := skip(text, start, isAlnum)
		longest, start = max(longest, end-start), end+1
	}
	return longest
}
