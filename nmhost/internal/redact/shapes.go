package redact

import (
	"encoding/base64"
	"encoding/json"
	"strings"
	"time"
	"unicode/utf8"
)

// provider is how one issuer's keys begin.
type provider struct {
	prefix string
	// least is the shortest rest of a whole key.
	least int
	// also lists the characters that the rest may hold besides those of base64url.
	also string
	// common marks a prefix that ordinary names have too, such as npm_config_cache.
	common bool
}

var providers = [...]provider{
	{prefix: "sk-", least: 20, common: true},
	{prefix: "sk_live_", least: 10}, {prefix: "sk_test_", least: 10}, {prefix: "rk_live_", least: 10},
	{prefix: "rk_test_", least: 10}, {prefix: "whsec_", least: 20, also: "+/"},
	{prefix: "ghp_", least: 20}, {prefix: "gho_", least: 20}, {prefix: "ghu_", least: 20}, {prefix: "ghs_", least: 20},
	{prefix: "ghr_", least: 20}, {prefix: "github_pat_", least: 20}, {prefix: "glpat-", least: 20},
	{prefix: "xoxa-", least: 10}, {prefix: "xoxb-", least: 10}, {prefix: "xoxp-", least: 10}, {prefix: "xoxr-", least: 10},
	{prefix: "xoxs-", least: 10}, {prefix: "xapp-", least: 20, common: true},
	{prefix: "AKIA", least: 16}, {prefix: "ASIA", least: 16, common: true},
	{prefix: "AIza", least: 30}, {prefix: "ya29.", least: 20, also: "."}, {prefix: "GOCSPX-", least: 20},
	{prefix: "npm_", least: 30, common: true}, {prefix: "pypi-AgE", least: 30}, {prefix: "hf_", least: 30, common: true},
	{prefix: "gsk_", least: 30}, {prefix: "xai-", least: 30, common: true}, {prefix: "SG.", least: 60, also: "."},
	{prefix: "shpat_", least: 30}, {prefix: "dop_v1_", least: 30}, {prefix: "sb_secret_", least: 20},
	{prefix: "hooks.slack.com/services/", least: 30, also: "/"}, {prefix: "discord.com/api/webhooks/", least: 30, also: "/"},
}

var providersByFirst = indexBy(providers[:], func(p provider) byte { return p.prefix[0] })

// maskShapes masks what is a credential wherever it stands.
func maskShapes(text string) string {
	e, byFirst := editor{text: text}, providersByFirst()
	for i := 0; i < len(text); {
		var from, to int
		with := Mark
		switch c := text[i]; {
		case c == '%' && isDigit(at(text, i+1)):
			i += 3 // An escape ends the word before it, as do the two below.
			continue
		case c == '\\' && at(text, i+1) == 'u':
			i += 6
			continue
		case c == '\\' && isOneOf(at(text, i+1), "nrt"):
			i += 2
			continue
		case c == ':':
			from, to = urlPassword(text[i:])
		case c == '-':
			from, to = privateKey(text[i:])
		case c == 'e':
			if to = jwtLength(text[i:]); to > 0 {
				with = jwtMark(text[i : i+to])
			}
		case c|0x20 == 'b':
			from, to = schemeCredential(text[i:])
		case isDigit(c):
			to = groupedCardLength(text[i:])
		case byFirst[c] != nil:
			to = providerKeyLength(text[i:], byFirst[c])
		}
		if to > from && !isPlaceholder(text[i+from:i+to]) {
			e.replace(i+from, i+to, with)
			i += to
		} else if isAlnum(text[i]) {
			i = skip(text, i, isWord)
		} else {
			i++
		}
	}
	return e.result()
}

func providerKeyLength(text string, candidates []provider) int {
	for _, p := range candidates {
		if p.prefix[1] != at(text, 1) || !strings.HasPrefix(text, p.prefix) {
			continue
		}
		end := skip(text, len(p.prefix), func(c byte) bool { return isWord(c) || isOneOf(c, p.also) })
		rest := text[len(p.prefix):end]
		random := some(rest, isDigit) && some(rest, isUpper)
		cutShort := (end == len(text) || strings.HasPrefix(text[end:], ellipsis)) && len(rest) >= 6 && random
		if cutShort || len(rest) >= p.least && (!p.common || random || longestRun(rest) >= 16) {
			return end
		}
	}
	return 0
}

// groupedCardLength measures a payment card's number that is written in groups. In one piece it could be any id.
func groupedCardLength(text string) int {
	for _, layout := range [...]string{"0000 0000 0000 0000", "0000 000000 00000"} {
		fits := isOneOf(at(text, 4), " -") && !isWord(at(text, len(layout)))
		for i := 0; fits && i < len(layout); i++ {
			fits = layout[i] == '0' && isDigit(at(text, i)) || layout[i] == ' ' && at(text, i) == text[4]
		}
		if fits && isCardNumber(text[:len(layout)]) {
			return len(layout)
		}
	}
	return 0
}

// schemeCredential finds what follows "Bearer" or "Basic", unless that is the next word of a sentence.
func schemeCredential(text string) (from, to int) {
	scheme := text[:skip(text, 0, isLetter)]
	bearer := strings.EqualFold(scheme, "bearer")
	if !bearer && scheme != "Basic" || at(text, len(scheme)) != ' ' {
		return 0, 0
	}
	from = skip(text, len(scheme), isBlank)
	to = skip(text, from, func(c byte) bool { return isToken(c) || c == '|' || c == '%' })
	word := strings.TrimRight(text[from:to], ".")
	to = skip(text, from+len(word), func(c byte) bool { return c == '=' })
	isChallenge := at(text, to-1) == '=' && listed(" realm error scope resource_metadata authorization_uri ", word)
	switch {
	case word == "", isChallenge, jwtLength(word) > 0: // A JWT gets a mark of its own.
		return 0, 0
	case bearer:
		if len(word) < 16 && (all(word[1:], isLower) || all(word, isUpper)) {
			return 0, 0
		}
	default:
		login, _ := base64.RawStdEncoding.DecodeString(word)
		if len(word) < 4 || !utf8.Valid(login) || !strings.Contains(string(login), ":") {
			return 0, 0
		}
	}
	return from, to
}

// urlPassword finds the password in "://user:password@host".
func urlPassword(text string) (from, to int) {
	if !strings.HasPrefix(text, "://") {
		return 0, 0
	}
	authority := text[:skip(text, 3, func(c byte) bool { return !isSpace(c) && !isOneOf(c, `/?#"<>\`) })]
	colon := strings.IndexByte(authority[3:], ':')
	if colon < 0 {
		return 0, 0
	}
	return 3 + colon + 1, strings.LastIndexByte(authority, '@')
}

// privateKey finds the body of a PEM block, whose end may be missing.
func privateKey(text string) (from, to int) {
	const begin, dashes, longestTitle = "-----BEGIN ", "-----", 64
	if !strings.HasPrefix(text, begin) {
		return 0, 0
	}
	title, _, found := strings.Cut(text[len(begin):min(len(text), longestTitle)], dashes)
	if !found || !strings.Contains(title, "PRIVATE KEY") {
		return 0, 0
	}
	from = len(begin) + len(title) + len(dashes)
	for to = from; to < len(text) && !strings.HasPrefix(text[to:], dashes); to++ {
		if strings.HasPrefix(text[to:], "→") { // Agents show a file with its lines' numbers.
			to += len("→") - 1
		} else if c := text[to]; !isToken(c) && !isSpace(c) && !isOneOf(c, `=\:,|`) {
			break
		}
	}
	return from, from + len(strings.TrimRight(text[from:to], `\`))
}

// jwtLength measures the JWT that text starts with, which may be cut after its header.
func jwtLength(text string) int {
	const shortestHeader, mostParts = 10, 5
	if !strings.HasPrefix(text, "eyJ") {
		return 0
	}
	end, parts := skip(text, 0, isWord), 1
	if end < shortestHeader {
		return 0
	}
	for ; parts < mostParts && at(text, end) == '.'; parts++ {
		// An encrypted one may have an empty second part.
		if !isWord(at(text, end+1)) && (parts > 1 || at(text, end+1) != '.' || !isWord(at(text, end+2))) {
			break
		}
		end = skip(text, end+1, isWord)
	}
	if parts == 1 {
		return 0
	}
	return end
}

const (
	plainJWT    = Mark + "(jwt)"
	expiringJWT = Mark + "(jwt-exp-"
	timeLayout  = "2006-01-02T15:04:05Z"
	year10000   = 253402300800
)

func jwtMark(jwt string) string {
	var claims struct{ Exp float64 }
	payload, _ := base64.RawURLEncoding.DecodeString(strings.Split(jwt, ".")[1])
	if json.Unmarshal(payload, &claims) != nil || claims.Exp <= 0 || claims.Exp >= year10000 {
		return plainJWT
	}
	return expiringJWT + time.Unix(int64(claims.Exp), 0).UTC().Format(timeLayout) + ")"
}
