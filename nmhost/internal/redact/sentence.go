package redact

import "strings"

// This file handles a value that follows its name in words: "the password is …", "Access token received: …", "--token …".

const (
	// copulas say that the next word is the value.
	copulas = " is was ist es est -> => → "
	// fillers may stand between a name and its value.
	fillers = " now here value set reset changed updated refreshed renewed received obtained acquired retrieved fetched found loaded" +
		" read generated created issued saved stored sent used entered submitted provided successfully has been ok "
	// prepositions bring an object of their own, as in "token for user ada: …".
	prepositions = " for of from "
	determiners  = " the a my your this user account "
	// predicates end a sentence about a password, and give none.
	predicates = " hashed encrypted stored saved sent hidden visible optional correct weak strong case-sensitive authentication grant "
)

// wideCopulas are written without spaces around them.
var wideCopulas = [...]string{"：", "是", "为", "は"}

// sentence starts at the end of a word, which may be a name.
func (s *scanner) sentence(nameEnd int) int {
	if before := skipBack(s.text, nameEnd, func(c byte) bool { return isOneOf(c, "]>") || c == ':' && at(s.text, nameEnd-2) == c }); before < nameEnd && s.syntax == freeText {
		return s.tagged(before, nameEnd+1)
	}
	if last := at(s.text, nameEnd-1); s.syntax != freeText || !isLetter(last) && !isForeign(last) {
		return nameEnd + 1
	}
	const longestEnding = 20 // This runs for every word, so it reads no more than it needs.
	kind := kindOf(s.text[max(0, nameEnd-longestEnding):nameEnd])
	if kind == ambiguous && strings.HasSuffix(s.text[:nameEnd], " pw") {
		kind = password
	}
	if kind != password && kind != token && kind != code && kind != session && !kind.goesByValue() {
		return nameEnd + 1
	}
	name := s.nameBefore(nameEnd)
	start, stated := s.skipLinks(nameEnd)
	if remark := remarkLength(s.after(nameEnd)); nameEnd+remark > start && !isTransaction(name, s.text[nameEnd+remark:]) {
		start, stated = nameEnd+remark, false
	}
	if l, quoted := looseLiteralAt(s.after(start), 0); quoted {
		if value := s.text[start+l.from : start+max(l.from, l.to)]; !s.endsString(start+l.from-1) && kind.follows(value, stated, true) {
			return s.namedString(name, kind, start)
		}
		return nameEnd + 1
	}
	end := s.proseEnd(kind, start)
	word, rest := s.text[start:end], s.text[end:]
	isOption := strings.HasPrefix(name.text[strings.LastIndexByte(name.text, ' ')+1:], "--") && at(word, 0) != '-'
	stated = stated || start == nameEnd+1 && (isOption || strings.HasSuffix(name.text, " with password"))
	isWhole := isOption || endsClause(rest) || strings.HasSuffix(strings.ToLower(name.text), "my password")
	if !kind.follows(word, stated, isWhole) || s.isCode(name, start) && !all(word, isWord) {
		return nameEnd + 1
	}
	s.replace(start, end, s.hide(kind, word))
	return end
}

// tagged handles "[token] …".
func (s *scanner) tagged(nameEnd, start int) int {
	if k := kindOf(s.before(nameEnd)); (k == password || k == token) && isLetter(at(s.text, nameEnd-1)) {
		if end := s.proseEnd(k, start); key.covers(s.text[start:end]) {
			s.replace(start, end, s.hide(k, s.text[start:end]))
			return end
		}
	}
	return start
}

// isTransaction knows the tokens of a blockchain, whose hashes and addresses are public.
func isTransaction(name name, value string) bool {
	return strings.HasPrefix(value, "0x") && strings.HasSuffix(name.text, "oken")
}

// skipLinks finds where the value would start, and reports whether the words before it state that one comes.
func (s *scanner) skipLinks(i int) (start int, stated bool) {
	const mostLinks = 6
	for _, copula := range &wideCopulas {
		if strings.HasPrefix(s.text[i:], copula) {
			i, stated = i+len(copula), true
		}
	}
	wantsObject := false
	for range mostLinks {
		text := s.after(i)
		from := skip(text, 0, isBlank)
		to := skip(text, from, func(c byte) bool { return !isSpace(c) })
		word, hasColon := strings.CutSuffix(text[from:to], ":")
		if word, hasColon = strings.TrimSuffix(word, "："), hasColon || strings.HasSuffix(word, "："); word == "" && !hasColon {
			break
		}
		switch {
		case wantsObject:
			wantsObject, stated = listed(determiners, word), hasColon
		case listed(prepositions, word):
			wantsObject = true
		case listed(copulas, word), word == "", word == "to" && listed(" set reset changed updated ", s.text[skipBack(s.text, i, isLetter):i]):
			stated = true
		case listed(fillers, word), word == "-", word[0] == '(' && word[len(word)-1] == ')' && hasColon:
			stated = hasColon
		default:
			return i + from, stated
		}
		i += to
	}
	return skip(s.text, i, isBlank), stated
}

// remarkLength measures any few words before a colon, as in "token in storage: …", unless they turn to something else.
func remarkLength(text string) int {
	const mostWords = 3
	end := skip(text, 0, func(c byte) bool { return isLetter(c) || c == ' ' })
	if at(text, end) != ':' || at(text, end+1) != ' ' || strings.Count(text[:end], " ") > mostWords {
		return 0
	}
	for word := range strings.FieldsSeq(text[:end]) {
		if describes(word) || listed(" id at url to by account failed denied invalid missing revoked reason ", word) || kindOf(word) != harmless {
			return 0
		}
	}
	return skip(text, end+1, isBlank)
}

// proseEnd finds the end of a value in a sentence.
func (s *scanner) proseEnd(kind kind, start int) int {
	const firstWide = 0xE3 // Chinese and Japanese go on without a space.
	word := scanner{editor: editor{text: s.text[:skip(s.text, start, func(c byte) bool { return c < firstWide && !isSpace(c) })]}}
	end := word.wordEnd(start, ",;")
	return s.digitsEnd(kind, start, end)
}

func endsClause(rest string) bool {
	return rest == "" || rest[0] != ' ' || startsWithAny(rest, " and ", " then ", " (", " - ", " --") || all(rest[:min(len(rest), 2)], isSpace)
}

// follows reports whether the word after a name is its value. A plain word is, only if the sentence both states and ends with it.
func (k kind) follows(word string, stated, isWhole bool) bool {
	const shortestPassword, shortestToken = 4, 9
	switch {
	case isOneOf(at(word, 0), "[({"):
		return false
	case k == code:
		return stated && len(word) == len("123456") && all(word, isDigit)
	case k == session:
		return isSessionKey(word) && IsMadeUp(word)
	case k.goesByValue():
		return k.covers(word) && (stated || k != pin || isDigitGroups(word) && (isWhole || len(word) >= shortestPassword))
	case IsMadeUp(word):
		return true
	case k == password && all(word, isDigit):
		return len(word) >= shortestPassword
	case !stated || !isWhole || len(word) < shortestPassword || !some(word, isLetter) || isTerm(word) ||
		isVerdict(word) || listed(predicates, word) || isAddress(word) && (k != password || strings.Contains(word, "/")):
		return false
	}
	return k == password || len(word) >= shortestToken && all(word, isWord) && (len(word) >= longKey || !all(word, isLower)) &&
		!strings.HasSuffix(word, "Token") && !strings.HasSuffix(word, "Storage")
}
