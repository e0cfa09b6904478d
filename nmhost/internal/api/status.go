package api

import (
	"fmt"

	"tabwire"
)

// hostOperations concern one host, not a page. They are on its socket only.
var hostOperations = []Operation{Status, Reload}

// Status makes a round trip to the extension, after handing it any change of the settings.
var Status = &Op[struct{}, HostStatus]{Spec: Spec{Name: "status", ReadOnly: true}}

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
	Socket    string  `json:"socket"`
	Browser   string  `json:"browser"`
	PID       int     `json:"pid"`
	Profile   string  `json:"profile" help:"The part of an id that names this browser profile"`
	Name      string  `json:"name,omitempty" help:"What the user named it"`
	Host      Release `json:"host"`
	Extension Release `json:"extension"`
	FocusedAt Time    `json:"focusedAt" help:"When a window of this profile last had the focus"`
	Paused    bool    `json:"paused"`
	HasModel  bool    `json:"hasModel" help:"A model for tasks is set"`
	Problem   string  `json:"problem,omitempty" help:"What is wrong with the settings file"`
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
