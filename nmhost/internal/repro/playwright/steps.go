package playwright

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"tabwire/nmhost/internal/api"
)

// step writes anything but a dialog's answer, which is known before the dialog opens.
func (w *writer) step(step api.Step) {
	t := targetOf(step)
	timeout := object("timeout", numberIfGiven(step.TimeoutMs))
	switch step.Action {
	case "click", "hover":
		w.point(step)
	case "fill":
		if step.Typed {
			w.await(w.locate(t).then("selectText", timeout))
			w.await(w.locate(t).then("pressSequentially", w.text(*step.Text)))
			return
		}
		w.await(w.locate(t).then("fill", w.text(*step.Text), timeout))
	case "type":
		w.typeText(t, *step.Text)
	case "press":
		w.press(t, w.chord(step.Key), timeout)
	case "select":
		w.await(w.helper("selectOptions", w.document(t).String(), w.locate(t).String(), list(mapped(step.Options, quote))))
	case "check":
		w.await(w.helper("setChecked", w.locate(t).String(), fmt.Sprint(step.Checked == nil || *step.Checked)))
	case "scroll":
		w.scroll(step, timeout)
	case "drag":
		w.drag(step)
	case "upload":
		files := slices.Concat(mapped(step.Paths, w.path), mapped(step.Files, func(file api.Upload) string {
			return object("name", quote(file.Name), "mimeType", quote(file.MimeType), "buffer", buffer(file.Data))
		}))
		w.await(w.helper("uploadFiles", w.locate(t).String(), list(files)))
	case "wait":
		w.wait(step, timeout)
	case "reload":
		w.await(call("page.reload", timeout))
	default:
		w.refuse("it has no counterpart in Playwright")
	}
}

func buffer(data []byte) string {
	return call("Buffer.from", quote(base64.StdEncoding.EncodeToString(data)), `"base64"`)
}

func position(x, y *float64) string {
	spell := func(value *float64) string {
		if value == nil {
			return ""
		}
		return number(*value)
	}
	return object("x", spell(x), "y", spell(y))
}

// point writes a click or a hover.
func (w *writer) point(step api.Step) {
	t, method := targetOf(step), string(step.Action)
	modifiers := mapped(step.Modifiers, func(name string) string { return quote(w.key(name)) })
	button, count := when(step.Button != "left", quoteIfGiven(step.Button)), when(step.Count > 2, numberIfGiven(step.Count))
	if step.Count == 2 {
		method = "dblclick"
	} else if method == "click" && w.touches() && button+count == "" && len(modifiers) == 0 {
		method = "tap"
	}
	if t.isGiven() && (step.X == nil) == (step.Y == nil) {
		w.await(w.locate(t).then(method, object("button", button, "clickCount", count,
			"modifiers", when(len(modifiers) > 0, list(modifiers)), "position", position(step.X, step.Y), "timeout", numberIfGiven(step.TimeoutMs))))
		return
	}
	place := w.coordinates(t, step.X, step.Y)
	if t.isGiven() {
		place = "...(" + place + ")"
	} else {
		place = strings.Trim(place, "[]")
	}
	for _, key := range modifiers {
		w.await(call("page.keyboard.down", key))
	}
	device := cmp.Or(map[string]string{"hover": "mouse.move", "tap": "touchscreen.tap"}[method], "mouse."+method)
	w.await(call("page."+device, place, object("button", button, "clickCount", count)))
	for _, key := range slices.Backward(modifiers) {
		w.await(call("page.keyboard.up", key))
	}
}

// coordinates gives a point of the viewport as a pair.
func (w *writer) coordinates(t target, x, y *float64) string {
	if t.isGiven() {
		return "await " + w.helper("pointIn", w.locate(t).String(), position(x, y))
	}
	return fmt.Sprintf("[%s, %s]", number(*x), number(*y))
}

func (w *writer) drag(step api.Step) {
	to, end := step.To, ""
	if t := (target{api.Element{Selector: to.Selector, Role: to.Role, Name: to.Name}, to.Within, to.Nth}); t.isGiven() || to.X != nil {
		end = "async () => " + strings.TrimPrefix(w.coordinates(t, to.X, to.Y), "await ")
	}
	way := cmp.Or(object("to", end, "dx", numberIfGiven(to.DX), "dy", numberIfGiven(to.DY)), "{}")
	w.await(w.helper("dragMouse", "page", w.coordinates(targetOf(step), step.X, step.Y), way))
}

// typeText presses Tab itself, which Playwright would insert as a character.
func (w *writer) typeText(t target, text string) {
	for i, part := range strings.Split(strings.ReplaceAll(text, "\r\n", "\n"), "\t") {
		if i > 0 {
			w.await(`page.keyboard.press("Tab")`)
		}
		if i == 0 && t.isGiven() {
			w.await(w.helper("typeAtEnd", w.locate(t).String(), w.text(part)))
		} else if part != "" {
			w.await(call("page.keyboard.type", w.text(part)))
		}
	}
}

func (w *writer) press(t target, chord, timeout string) {
	switch isCharacter := []rune(chord + " ")[0] > unicode.MaxASCII; {
	case isCharacter && t.isGiven(): // Playwright presses only the keys of a US keyboard.
		w.await(w.locate(t).then("pressSequentially", quote(chord), timeout))
	case isCharacter:
		w.await(call("page.keyboard.type", quote(chord)))
	case t.isGiven():
		w.await(w.locate(t).then("press", quote(chord), timeout))
	default:
		w.await(call("page.keyboard.press", quote(chord)))
	}
}

func (w *writer) scroll(step api.Step, timeout string) {
	element := locator{`page.locator(":root")`}
	if t := targetOf(step); t.isGiven() {
		element = w.locate(t)
	}
	if step.Direction == "" {
		w.await(element.then("scrollIntoViewIfNeeded", timeout))
		return
	}
	side, unit, distance := "top", "pages", cmp.Or(step.Pages, 1)
	if step.Pixels != 0 {
		unit, distance = "pixels", float64(step.Pixels)
	}
	if step.Direction == "left" || step.Direction == "right" {
		side = "left"
	}
	if step.Direction == "left" || step.Direction == "up" {
		distance = -distance
	}
	w.await(w.helper("scrollPane", element.String(), object(side, number(distance), "unit", quote(unit))))
}

// wait asserts each of a step's conditions.
func (w *writer) wait(step api.Step, timeout string) {
	if step.URL != "" {
		address := w.addressPattern(step.URL, func(text string) []string { return api.SecretReference().Split(text, -1) })
		w.await(call("expect(page)."+when(step.Gone, "not.")+"toHaveURL", address, timeout))
	}
	if step.Text != nil {
		w.expectShown(step.Gone, timeout, func(root string) string { return w.helper("shownText", root, w.text(*step.Text)) })
	}
	if t := targetOf(step); t.isGiven() {
		locate := func(root string) string {
			return w.locateIn(root, t, false).then("filter", "{ visible: true }").then("first").String()
		}
		if len(t.within) > 0 { // They say which frame it is in.
			w.await(assertion(locate("page"), step.Gone, timeout))
		} else {
			w.expectShown(step.Gone, timeout, locate)
		}
	}
}

// expectShown looks in every frame where a miss would pass, or where the steps lead into one.
func (w *writer) expectShown(gone bool, timeout string, locate func(root string) string) {
	switch {
	case gone:
		w.line("for (const frame of page.frames()) {\n" + indent("await "+assertion(locate("frame"), true, timeout)+";") + "\n}")
	case w.entersFrames():
		w.await(w.helper("expectInAnyFrame", "page", "(frame) => "+locate("frame"), timeout))
	default:
		w.await(assertion(locate("page"), false, timeout))
	}
}

func assertion(locator string, gone bool, timeout string) string {
	if strings.Contains(locator, "\n") {
		locator = "\n" + indent(locator) + ",\n"
	}
	return call(call("expect", locator)+"."+cmp.Or(when(gone, "toBeHidden"), "toBeVisible"), timeout)
}

func (w *writer) entersFrames() bool {
	return slices.ContainsFunc(slices.Concat(w.Steps, w.Expect), func(step api.Step) bool {
		return slices.ContainsFunc(step.Within, func(ancestor api.Ancestor) bool { return ancestor.Frame })
	})
}
