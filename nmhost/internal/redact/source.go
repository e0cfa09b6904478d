package redact

import (
	"slices"
	"strings"

	"tabwire/internal/plaintext"
)

// This file tells source code from the values that it handles. In code only a literal can be a credential.

// reach bounds every look at the text around a value, and so keeps the time linear.
const reach = 300

const (
	types     = " id string str bytes number int bool boolean any unknown secretstr "
	receivers = " this self process os env req res request response props state config options args data user e event "
)

func isIdentifier(c byte) bool { return isAlnum(c) || c == '_' || c == '$' }

// pathEnd finds the end of a variable and its members.
func pathEnd(text string, start int) int {
	end := skip(text, start, isIdentifier)
	for _, dot := range [...]string{".", ".#", "?.", "!.", "->", "::"} {
		if next := end + len(dot); end > start && strings.HasPrefix(text[end:], dot) && isIdentifier(at(text, next)) && !isDigit(text[next]) {
			return pathEnd(text, next)
		}
	}
	return end
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}

func startsWithAny(text string, starts ...string) bool {
	for _, start := range starts {
		if strings.HasPrefix(text, start) {
			return true
		}
	}
	return false
}

func (s *scanner) before(i int) string { return s.text[max(0, i-reach):i] }
func (s *scanner) after(i int) string  { return s.text[i:min(len(s.text), i+reach)] }

// expression is an unquoted value that has the form of a variable.
type expression struct {
	path, rest string
	// spaced says that a blank follows the separator, and assigns that the separator is also "=".
	spaced, assigns bool
}

// isCode reports whether the unquoted value at start is an expression or a type.
func (s *scanner) isCode(name name, start int) bool {
	if s.syntax != freeText || s.sent && !strings.HasSuffix(s.text[:start], " = ") {
		return false
	}
	text := s.after(start)
	template := text[:skip(text, 0, func(c byte) bool { return isIdentifier(c) || isOneOf(c, "{}(%.:-!") })]
	if startsWithAny(text, "()", "({", "((", "(\n", "/^", "/[", "/(", "/*", "// ", "# ", `f"`, "f'", `r"`, "r'") || isPlaceholder(template) {
		return true
	}
	operand, spaced := strings.TrimLeft(text, "!&*({:@"), isBlank(at(s.text, start-1))
	end := pathEnd(operand, 0)
	e := expression{operand[:end], strings.TrimPrefix(operand[end:], "!"), spaced, spaced && name.separator == '='}
	if e.path == "" || isDigit(e.path[0]) { // Of numbers, only a default is, as in f(session=0).
		return len(e.path) == 1 && isOneOf(at(e.rest, 0), ",)") && text[0] != '{' || startsWithAny(text, "{0}", "-1;", "-1\n")
	}
	isWorded := !some(e.path, isDigit)
	if owner := skip(e.path, 0, isIdentifier); owner < len(e.path) {
		member := kindOf(e.path)
		if listed(receivers, strings.TrimPrefix(e.path[:owner], "$")) && (spaced || isOneOf(at(e.rest, 0), ",;)([")) ||
			isWorded && member != harmless && (spaced || member != label) {
			return true
		}
	}
	if opens := strings.IndexByte("([<{", at(e.rest, 0)); opens >= 0 { // A call, an index, a generic type or a struct.
		closing := strings.IndexByte(e.rest, ")]>}"[opens])
		isWhole := closing > 0 && !isAlnum(at(e.rest, closing+1)) && numbersIn(e.path+e.rest[:closing]) <= 1
		isArgument := isOneOf(at(s.text, name.start-1), "(,;") || at(name.text, skipBack(name.text, len(name.text), isWord)-1) == '.'
		return isWorded && (!isAlnum(at(e.rest, 1)) || spaced && opens == 0) ||
			isWhole && (spaced || isArgument) && (isWorded || isLower(e.path[0])) || s.isAmidCode(start)
	}
	if text[0] == '(' && isWorded { // A group, or a function's parameters.
		return true
	}
	if e.rest != "" && !isSpace(e.rest[0]) && !isOneOf(e.rest[0], ",;)}]=`\"'\\") || at(e.rest, 0) == '=' && name.separator == '=' {
		return false
	}
	if e.assigns && isDeclared(name.text) || (isWorded || len(e.path) <= 2) && s.isVariable(name, e) {
		return true
	}
	// A name in capitals and a value that ends its line are those of settings, which code often quotes.
	isJoined := strings.ContainsAny(e.path, "._")
	goesOn := isOneOf(at(e.rest, 0), ",)") || startsWithAny(e.rest, " | ", "=None", " = ") || e.spaced && at(e.rest, 0) == ';'
	_, named := lastWord(name.text)
	return (isWorded || isJoined && numbersIn(e.path) <= 1) && (e.assigns || goesOn || isJoined && some(named, isLower)) && s.isAmidCode(start)
}

var signOfCode = plaintext.Pattern(`(?:const|let|var) \w+ ?[=:]|(?:function|func|def) \w+\(|(?:self|this)\.\w|(?:interface|class) [A-Z]|\) => | := |(?:  |\t)return |\) \{\n|\):(?:\n| [\w.[\]<>]+(?:;| \{))`)

// isAmidCode reports whether the text around i has phrases that only programs have. An answer serves the values near by too.
func (s *scanner) isAmidCode(i int) bool {
	if i >= s.amidCodeUntil {
		s.amidCode, s.amidCodeUntil = signOfCode().MatchString(s.text[max(0, i-reach):min(len(s.text), i+2*reach)]), i+reach
	}
	return s.amidCode
}

func isDeclared(name string) bool {
	_, keyword := lastWord(name[:skipBack(name, len(name), isIdentifier)])
	return listed(" const let var val mut final ", keyword)
}

// isVariable judges a plain word by the punctuation around it, since `password: swordfish` may be a log's or YAML's.
func (s *scanner) isVariable(name name, e expression) bool {
	_, named := lastWord(name.text)
	_, word := lastWord(e.path)
	echoes, goesOn := strings.EqualFold(word, named), isOneOf(at(e.rest, 0), ",;)}")
	switch {
	case goesOn && (echoes || len(e.path) <= 2): // token=token, in a call; this.token=e, when minified.
		return true
	case !e.spaced:
		return e.path != "password" && strings.HasSuffix(" "+name.text, " "+e.path)
	case startsWithAny(e.rest, " || ", " && ", " ?? ", " ? ", " + ", " as ", " = ", " => ", " }"):
		return true
	case e.assigns:
		isIndented := strings.Contains(name.text, "  ") || at(s.text, name.start-1) == '\t'
		return goesOn || isIndented || name.quote != "" || strings.Contains(name.text, ".") || (echoes || listed(" input value field ", word)) && word != e.path
	case listed(types, e.path), echoes && isUpper(e.path[0]) && (word == e.path || startsWithAny(e.rest, " | ")):
		return true
	case isOneOf(at(e.rest, 0), ",;"):
		before := s.before(name.start)
		brace := strings.LastIndexAny(before, "{}")
		return len(e.rest) == 1 || isOneOf(e.rest[1], "\r\n") || at(before, brace) == '{' && isSpace(at(s.text, name.start-len(before)+brace+1))
	}
	return isSpace(at(e.rest, 0)) && at(e.rest, skip(e.rest, 0, isSpace)) == '}'
}

// literalWithin finds the string in `string = "…"`, `env.TOKEN || "…"` and `b"…"`, or else returns start.
func (s *scanner) literalWithin(start int) int {
	text := s.after(start)
	end := pathEnd(text, 0)
	if end == 1 && isOneOf(text[0], "bu") && isQuote(at(text, 1)) && !closes(text[2:]) {
		return start + 1
	}
	for _, operator := range [...]string{" = ", " || ", " ?? ", " or "} {
		from := start + end + len(operator)
		if strings.HasPrefix(text[end:], operator) && s.opensString(from) && (listed(types, text[:end]) || strings.Contains(text[:end], ".")) {
			return from
		}
	}
	return start
}

// isNoName knows the separators that tie no value to a name: `case "token":`, `shown ? "password" : "text"`, token[1:].
func (s *scanner) isNoName(name name) bool {
	if name.quote == "" {
		isBound := name.separator == '=' && !strings.Contains(name.text, " ") && boundAttribute(s.text[:name.start]) || strings.HasSuffix(name.text, " [value]")
		return isBound && !s.sent && !IsMadeUp(shortValue(s.after(name.start+len(name.text)+1))) || at(name.text, skipBack(name.text, len(name.text), func(c byte) bool { return isDigit(c) || c == '-' })-1) == '['
	}
	before := s.text[:max(0, name.start-len(name.quote))]
	return strings.HasSuffix(before, "? ") || strings.HasSuffix(before, "case ") || name.separator == '=' && strings.HasSuffix(name.text, " ")
}

// boundAttribute reports whether the attribute that follows takes an expression, as Vue's :token="…" does.
func boundAttribute(before string) bool {
	return slices.ContainsFunc([]string{" :", "\t:", " @", "v-bind:", "v-model:", " th:"}, func(lead string) bool { return strings.HasSuffix(before, lead) })
}

var version = plaintext.Pattern(`^[~^]?\d{1,3}\.\d{1,3}\.\d{1,3}$`)

// isSourceLiteral knows the strings that a program keeps under a secret's name: ACCESS_TOKEN = "access_token", a
// package's version, forgotPassword: "/forgot-password", and the rules for a field.
func isSourceLiteral(name name, kind kind, value string) bool {
	last := name.text[skipBack(name.text, len(name.text), isWord):]
	_, word := lastWord(value)
	isRoute := at(value, 0) == '/' && len(word) > 2 && all(value, func(c byte) bool { return isLower(c) || isOneOf(c, "/-_") })
	return isRoute && strings.Contains(strings.ToLower(last), word) || isRules(name, value) ||
		!some(last, isLower) && strings.EqualFold(last, value) && !all(value, isLower) ||
		(kind == token || kind == cookie || at(value, 0) == '^') && version().MatchString(value)
}

// isRules knows 'password' => 'required|min:8'.
func isRules(name name, value string) bool {
	first, _, more := strings.Cut(value, "|")
	return listed(" required nullable sometimes ", first) && (more || name.separator == '=' && name.quote != "")
}

// endsString reports whether the quote at i closes a string that ends in a name, as in `"token: "+token`.
func (s *scanner) endsString(i int) bool {
	if closes(s.text[i+1:]) {
		return true
	}
	before := s.before(i)
	if isTriple(s.text, i) {
		return strings.Count(before[strings.LastIndexByte(before, '\n')+1:], s.text[i:i+3])%2 == 1
	}
	open := strings.LastIndexAny(before, s.text[i:i+1]+"\n")
	return open >= 0 && before[open] != '\n' && !isAlnum(at(s.text, i+1)) &&
		(open == 0 || isOneOf(before[open-1], "([{,=:+ f`\t\n")) && !isOneOf(at(before, open+1), " ,;)]}")
}
