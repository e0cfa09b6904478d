package api

import (
	"fmt"

	"tabwire"

	"tabwire/internal/stamp"
)

// hostOperations serve Tabwire's own parts, and are neither commands nor tools.
var hostOperations = []Operation{Status, Reload, Hold, Restore, ServerOutput, Trail}

// Status makes a round trip to the extension, after handing it any change of the settings.
var Status = &Op[StatusInput, HostStatus]{Spec: Spec{Name: "status", ReadOnly: true}}

// StatusInput is the input of Status.
type StatusInput struct {
	Resources bool `json:"resources,omitempty" help:"Also count what the host holds, which takes a garbage collection"`
}

// Reload restarts the extension from its files, and with it the host.
var Reload = &Op[struct{}, struct{}]{Spec: Spec{Name: "reload"}}

// Release identifies the code of one part.
type Release struct {
	Version string `json:"version"`
	Build   string `json:"build"`
}

// ThisRelease is the release of the running binary.
func ThisRelease() Release { return Release{tabwire.Version(), tabwire.Build()} }

func (r Release) String() string { return r.Version + " (" + r.Build + ")" }

// HostStatus describes a live host.
type HostStatus struct {
	Socket    string     `json:"socket"`
	Browser   string     `json:"browser"`
	PID       int        `json:"pid"`
	Profile   string     `json:"profile" help:"The part of an id that names this browser profile"`
	Name      string     `json:"name,omitempty" help:"What the user named it"`
	Host      Release    `json:"host"`
	Extension Release    `json:"extension"`
	FocusedAt stamp.Time `json:"focusedAt" help:"When a window of this profile last had the focus"`
	Paused    bool       `json:"paused"`
	HasModel  bool       `json:"hasModel" help:"A model for tasks is set"`
	Problem   string     `json:"problem,omitempty" help:"What is wrong with the settings file"`

	Resources *Resources `json:"resources,omitempty" help:"With resources"`
}

// Resources counts what a leak would make grow.
type Resources struct {
	Goroutines    int    `json:"goroutines"`
	HeapBytes     uint64 `json:"heapBytes" help:"What is still in use after a garbage collection"`
	DebuggerHolds int    `json:"debuggerHolds" help:"How many calls keep the debugger from detaching"`
}

// HostList is the answer of `nmhost serve` to POST /v1/hosts.
type HostList struct {
	Hosts    []HostStatus `json:"hosts"`
	Warnings []string     `json:"warnings,omitempty"`
}

// Label names the browser profile for a person.
func (s HostStatus) Label() string {
	if s.Name == "" {
		return s.Browser
	}
	return s.Browser + " [" + s.Name + "]"
}

// Mismatch names the parts' releases when they differ, and is empty otherwise.
func (s HostStatus) Mismatch() string {
	if s.Host == ThisRelease() && s.Extension == s.Host {
		return ""
	}
	return fmt.Sprintf("version mismatch in %s: this program is %s, the host %s, the extension %s",
		s.Browser, ThisRelease(), s.Host, s.Extension)
}
