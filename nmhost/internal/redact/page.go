package redact

import "strings"

// Page masks what one reading of a page gives.
type Page struct {
	masker *Masker
	// found holds the words that only their place showed to be secret.
	found map[string]bool
}

// Page starts on a page. Where only some of its lines will be masked, the context has them under those that introduce them.
func (m *Masker) Page(context string) *Page {
	page := &Page{masker: m, found: map[string]bool{}}
	page.Text(context)
	return page
}

// Text masks a snapshot, or a diff of two. Its lines, refs and quotes stay as they are.
func (p *Page) Text(text string) string {
	if p.masker == nil {
		return text
	}
	pass := pass{Page: p, editor: editor{text: text}}
	for start := 0; start < len(text); {
		end := skip(text, start, func(c byte) bool { return c != '\n' })
		pass.line(start, end)
		start = end + 1
	}
	return pass.result()
}

// Name masks the name of a control, as Text has done.
func (p *Page) Name(name string) string {
	if p.found[name] {
		return Mark
	}
	return p.masker.Text(name)
}

// Value masks what a control holds, as Text has done.
func (p *Page) Value(role, name, value string) string {
	if p.masker == nil || value == "" {
		return value
	}
	if p.found[value] {
		return Mark
	}
	if kind := kindOfField(name); TakesText(role) && kind.covers(value) {
		value = kind.hide(value)
	}
	return p.masker.Text(value)
}

// pass masks the pieces of a snapshot one by one: a line, a table's cell, a control's name or value.
type pass struct {
	*Page
	editor
	// caption is the piece before, and headings are the kinds that the table's first row names.
	caption  string
	headings []kind
	// inKey and inWord say that the line before ended within a PEM key, or was broken within a credential.
	inKey, inWord bool
}

// nearlyFull is the length from which a line may have been broken for its length.
const nearlyFull = 1980

func (p *pass) line(start, end int) {
	from := skip(p.text[:end], start, isBlank)
	if startsWithAny(p.text[from:end], "+ ", "- ", "~ ") {
		from += len("+ ")
	}
	line := p.text[from:end]
	word := skip(line, 0, func(c byte) bool { return isToken(c) || c == '=' })
	if word > 0 && (p.inWord || p.inKey && word == len(line)) || word >= len("0123456789abcdef") && p.found[line[:word]] {
		p.found[line[:word]] = true
		p.replace(from, from+word, Mark)
		p.inWord = p.inWord && word >= nearlyFull
		p.pieces(from+word, end)
		return
	}
	if begin := strings.LastIndex(line, "-----BEGIN "); begin >= 0 || strings.Contains(line, "-----END ") {
		body, _ := privateKey(line[max(0, begin):])
		p.inKey = body > 0 && !strings.Contains(line[max(0, begin):], "-----END ")
	} else {
		p.inKey = p.inKey && (line == "" || startsWithAny(line, "Proc-Type:", "DEK-Info:"))
	}
	p.pieces(from, end)
	p.inWord = len(line) >= nearlyFull && !strings.Contains(line, " ") && p.copied >= end
}

// pieces goes through the cells and controls of a line.
func (p *pass) pieces(start, end int) {
	text, cell, isHeading := p.text[:end], 0, len(p.headings) == 0
	for i, from := start, start; i <= end; i++ {
		endsCell := i == end || text[i] == '|' && at(text, i-1) == ' ' && at(text, i+1) == ' '
		if control := refEnd(text, i); control > i {
			p.prose(from, i, cell)
			from = p.control(text, control, cell)
			i = from - 1
		} else if endsCell {
			if p.prose(from, i, cell); isHeading {
				p.headings = append(p.headings, kindOfField(p.caption))
			}
			from, cell = i+1, cell+1
		}
	}
	if cell == 1 {
		p.headings = p.headings[:0] // The table has ended.
	}
}

// refEnd finds the end of the ref at i. The extension escapes whatever a page says that would pass for one.
func refEnd(text string, i int) int {
	if at(text, i) != '[' || !isOneOf(at(text, i-1), " *\n\x00") {
		return i
	}
	if end := skip(text, i+1, isDigit); end > i+1 && at(text, end) == ']' {
		return end + 1
	}
	return i
}

func (p *pass) prose(from, to, cell int) {
	if from = skip(p.text[:to], from, isBlank); strings.HasSuffix(p.text[from:to], " *") || p.text[from:to] == "*" {
		to-- // It marks a new control.
	}
	to = max(from, skipBack(p.text, to, isBlank))
	if state := strings.LastIndex(p.text[from:to], "sort="); state >= 0 && listed(" ascending descending other ", p.text[from+state+len("sort="):to]) {
		to = max(from, skipBack(p.text, from+state, isBlank)) // It is no part of the column's heading.
	}
	piece := p.text[from:to]
	if piece == "" {
		return
	}
	masked := p.masker.Text(piece)
	if masked == piece && p.isSecretHere(piece, cell) {
		masked = Mark
	}
	p.put(from, to, masked)
	p.caption = piece
}

// isSecretHere judges a word by the piece before it and by the heading of its column.
func (p *pass) isSecretHere(word string, cell int) bool {
	const longestCaption = 60
	if !IsMadeUp(word) && !isDigitGroups(word) {
		return false
	}
	kind := harmless
	if len(p.caption) <= longestCaption {
		kind = kindOfField(p.caption)
	}
	if kind == harmless && cell > 0 && cell < len(p.headings) {
		kind = p.headings[cell]
	}
	if kind != cookie && kind != ambiguous && kind.covers(word) && kind.follows(word, true, true) {
		p.found[word] = true
	}
	return p.found[word]
}

// put keeps a mark before a bracket from passing for the star of a new control.
func (p *pass) put(from, to int, masked string) {
	if masked != p.text[from:to] {
		p.replace(from, to, strings.ReplaceAll(masked, "*[", `*\[`))
	}
}

// control masks the quoted parts of `textbox "Name" value="Ann" required`, and returns where the last one ends.
func (p *pass) control(text string, start, cell int) int {
	end := skip(text, min(start+1, len(text)), isLower)
	role, label := text[min(start+1, end):end], ""
	isCell := listed(" gridcell columnheader rowheader ", role)
	for i := end; i < len(text); {
		quote := skip(text, i, func(c byte) bool { return isAlnum(c) || isOneOf(c, " =(),.-") })
		lead := text[i:quote]
		isName, isOption := lead == " " && i == start+1+len(role), strings.HasSuffix(lead, "options=(") || lead == ", " || lead == " (disabled), "
		attribute := lead[strings.LastIndexByte(lead, ' ')+1:]
		if at(text, quote) != '"' || !isName && !isOption && !listed(" value= text= hint= placeholder= ", attribute) {
			break
		}
		l := jsonLiteralAt(text, quote)
		raw, mask := text[l.from:l.to], p.masker.Text
		if isName {
			if label = raw; isCell && p.isSecretHere(raw, cell) && mask(raw) == raw {
				mask = func(string) string { return Mark }
			}
		} else if attribute == "value=" {
			mask = func(value string) string {
				if label == "" && p.masker.Text(value) == value && p.isSecretHere(value, cell) {
					return Mark
				}
				return p.Value(role, label, value)
			}
		}
		p.put(l.from, l.to, throughJSON(raw, mask))
		i, end = l.next, l.next
	}
	if p.caption = ""; isCell {
		p.caption = label // A cell with a ref is a cell still.
	}
	return end
}

// TakesText reports whether a control's value is what was typed into it, and not a choice.
func TakesText(role string) bool { return role == "textbox" || role == "spinbutton" }
