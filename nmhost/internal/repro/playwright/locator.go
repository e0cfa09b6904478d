package playwright

import (
	"cmp"
	"slices"
	"strings"

	"tabwire/internal/plaintext"
	"tabwire/nmhost/internal/api"
)

var (
	// guessedRoles are what a snapshot calls elements that have no role.
	guessedRoles = []string{"clickable", "draggable", "focusable", "scrollable", "text"}
	// tagsOfRoles stand in for the other roles that ARIA lacks.
	tagsOfRoles = map[string]string{
		"date": "input:is([type=date], [type=datetime-local], [type=month], [type=week])", "time": "input[type=time]",
		"color": "input[type=color]", "video": "video", "audio": "audio", "iframe": "iframe, frame",
	}
	// knownByText are the roles that have a text where others have a name.
	knownByText = []string{"alert", "listitem", "log", "status", "timer"}
	testID      = plaintext.Pattern(`^\[data-testid=(?:"([^"\\]*)"|'([^'\\]*)'|([\w-]+))\]$`)
)

// target is an element as a step names it.
type target struct {
	api.Element
	within []api.Ancestor
	nth    int
}

func targetOf(step api.Step) target { return target{step.Element, step.Within, step.Nth} }

func (t target) isGiven() bool { return t.Element != api.Element{} }

// locator is an expression, as the links of its chain.
type locator []string

func (l locator) then(method string, args ...string) locator {
	return append(slices.Clip(l), call(method, args...))
}

func (l locator) String() string {
	if len(l) == 1 && strings.HasPrefix(l[0], "(") { // An await needs its parentheses only before a call.
		return l[0][1 : len(l[0])-1]
	}
	return chain(l...)
}

// locate finds the one element that a step acts on.
func (w *writer) locate(t target) locator { return w.locateIn("page", t, true) }

// locateIn takes any part of a name unless exact, and may then match several elements.
func (w *writer) locateIn(root string, t target, exact bool) locator {
	found := w.find(w.scope(root, t.within), t.Element, exact)
	if t.nth > 0 {
		return found.then("nth", number(float64(t.nth-1)))
	}
	return found
}

func (w *writer) scope(root string, within []api.Ancestor) locator {
	scope := locator{root}
	for _, ancestor := range within {
		if ancestor.Frame {
			scope = scope.then("frameLocator", quote(ancestor.Selector))
			continue
		}
		outer := scope
		scope = w.find(outer, api.Element{Role: ancestor.Role, Name: ancestor.Name, Selector: when(ancestor.Role == "", ancestor.Selector)}, true)
		if ancestor.Role != "" && ancestor.Selector != "" {
			scope = scope.then("and", bySelector(outer, ancestor.Selector).String())
		}
		if ancestor.Text != "" {
			scope = scope.then("filter", object("hasText", quote(ancestor.Text)))
		}
	}
	return scope
}

// document is the page or the frame that holds a target.
func (w *writer) document(t target) locator {
	within := t.within
	for len(within) > 0 && !within[len(within)-1].Frame {
		within = within[:len(within)-1]
	}
	return w.scope("page", within)
}

func (w *writer) find(scope locator, element api.Element, exact bool) locator {
	role, name, selector := strings.ToLower(strings.TrimSpace(element.Role)), element.Name, element.Selector
	if slices.Contains(guessedRoles, role) {
		if name == "" && selector == "" {
			w.refuse("Playwright has no role " + role + ", so it needs a name or a selector")
		}
		role = ""
	}
	if role == "" && name == "" {
		return bySelector(scope, selector)
	}
	// Beside a name, a selector matches the element itself or something around it.
	whole := cmp.Or(when(strings.Contains(selector, ","), ":is("+selector+")"), selector)
	area := when(selector != "", scope.then("locator", quote(whole+", "+whole+" *")).String())
	exactly := when(exact, "true")
	var found locator
	switch {
	case role == "" && exact:
		return locator{"(await " + w.helper("byName", scope.String(), quote(name), area) + ")"}
	case role == "":
		found = scope.then("getByText", quote(name)).then("or", scope.then("getByLabel", quote(name)).String())
	case tagsOfRoles[role] != "" && name == "":
		found = scope.then("locator", quote(tagsOfRoles[role]))
	case role == "iframe":
		found = scope.then("getByTitle", quote(name), object("exact", exactly))
	case tagsOfRoles[role] != "":
		found = scope.then("getByLabel", quote(name), object("exact", exactly))
	case name != "" && slices.Contains(knownByText, role):
		found = scope.then("getByRole", quote(role)).then("filter", object("hasText", quote(name)))
	default:
		// A row's name is all of its cells.
		found = scope.then("getByRole", quote(role), object("name", quoteIfGiven(name), "exact", when(name != "" && role != "row", exactly)))
	}
	if area != "" {
		return found.then("and", area)
	}
	return found
}

func bySelector(scope locator, selector string) locator {
	if id := testID().FindStringSubmatch(selector); id != nil {
		return scope.then("getByTestId", quote(strings.Join(id[1:], "")))
	}
	return scope.then("locator", quote(selector))
}
