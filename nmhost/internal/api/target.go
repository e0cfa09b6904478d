package api

import (
	"strings"

	"tabwire/internal/errs"
)

// ActiveTab is the pageId that names the tab the user is looking at.
const ActiveTab = "active"

// Target is part of every input.
type Target struct {
	PageID    string `json:"pageId,omitempty" help:"A pageId (one document), a tabId (follows reloads) or \"active\""`
	TimeoutMs int    `json:"timeoutMs,omitempty" max:"120000" help:"Time limit in milliseconds"`
}

func (t Target) target() Target { return t }

// TargetOf returns the Target within an input.
func TargetOf(in any) Target {
	if holder, ok := in.(interface{ target() Target }); ok {
		return holder.target()
	}
	return Target{}
}

// Element chooses one element of a page.
type Element struct {
	Ref      int    `json:"ref,omitempty" help:"From snapshot"`
	Selector string `json:"selector,omitempty" help:"CSS, matching one element"`
	Role     string `json:"role,omitempty"`
	Name     string `json:"name,omitempty" help:"As in snapshot, or visible text"`
}

// check refuses what can name no element. A ref or a selector may narrow a role and a name, but not each other.
func (e Element) check() *errs.Error {
	switch {
	case e.Ref != 0 && e.Selector != "":
		return errs.Errorf(errs.InvalidInput, "give ref or selector, not both")
	case e.Name != "" && strings.TrimSpace(e.Name) == "":
		return errs.Errorf(errs.InvalidInput, "name is empty")
	case e.Role != "" && strings.TrimSpace(e.Role) == "":
		return errs.Errorf(errs.InvalidInput, "role is empty")
	}
	return nil
}

// checkInstead also refuses an element beside the option that stands in for one.
func (e Element) checkInstead(option string, given bool) error {
	if given && e != (Element{}) {
		return errs.Errorf(errs.InvalidInput, "give only one of an element (ref, selector, role, name) and %s", option)
	}
	if failure := e.check(); failure != nil {
		return failure
	}
	return nil
}

// PageRef is part of every result about a page.
type PageRef struct {
	PageID string `json:"pageId" help:"Names the document"`
	TabID  string `json:"tabId" help:"Names its tab"`
	URL    string `json:"url"`
	Active bool   `json:"active" help:"The user is looking at this tab: it is the active one of the window focused last"`
	Alterations
}

// AboutPage is a result that has a PageRef.
type AboutPage interface{ Page() *PageRef }

// Page implements AboutPage.
func (p *PageRef) Page() *PageRef { return p }

// IsTabID tells a tabId from a pageId.
func IsTabID(id string) bool { return strings.HasPrefix(id, "tab-") }

// TabOf gives the tabId for a pageId, and anything else as it is.
func TabOf(id string) string {
	if parts := strings.Split(id, "-"); len(parts) == 4 && parts[0] == "page" {
		return "tab-" + parts[1] + "-" + parts[2]
	}
	return id
}

// ProfileOf returns the browser profile that an id belongs to. Ids are tab-PROFILE-TAB and
// page-PROFILE-TAB-DOCUMENT.
func ProfileOf(id string) (string, bool) {
	parts := strings.Split(id, "-")
	shaped := len(parts) == 3 && parts[0] == "tab" || len(parts) == 4 && parts[0] == "page"
	if !shaped || !ValidProfile(parts[1]) {
		return "", false
	}
	return parts[1], true
}

// ValidProfile reports whether a profile id is safe as the name of a file.
func ValidProfile(profile string) bool {
	return profile != "" && len(profile) <= 16 && strings.Trim(profile, "abcdefghijklmnopqrstuvwxyz0123456789") == ""
}
