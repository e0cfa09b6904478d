package wire

import "tabwire/nmhost/internal/api"

// The methods for what alters a tab. The browser keeps it, so it outlasts a host.
var (
	Emulate = toBrowser[EmulateParams, api.EmulateResult]("emulate")
	Mock    = toBrowser[MockParams, api.MockResult]("mock")
	Restore = toBrowser[Target, api.RestoreResult]("restore")
	// Release ends what an owner that has gone had in force in a tab.
	Release = toBrowser[Ownership, Nothing]("release")
	// EndTrial is Release for the conditions of one call, whose end is news to nobody else.
	EndTrial = toBrowser[Ownership, TrialEnd]("endTrial")
	// Used says that a call was about a tab, and has told its caller what had ended there.
	Used = toBrowser[Tab, Nothing]("used")
	// Altered comes with each change, ahead of the answer to the call that made it, and anew to each host.
	Altered = toHost[AlteredTab, Nothing]("altered")
)

// Ownership names an api.Session's Owner in a tab.
type Ownership struct {
	TabID string `json:"tabId"`
	Owner string `json:"owner"`
}

// TrialEnd says how the conditions of one call fared.
type TrialEnd struct {
	Mocks []MockEnd `json:"mocks"`
	// Ended has those that ended before the call did, and why.
	Ended []string `json:"ended"`
}

// MockEnd counts the requests that a mock took, and those of them that it was still delaying.
type MockEnd struct {
	ID   int `json:"id"`
	Hits int `json:"hits"`
	Held int `json:"held"`
}

// AlteredTab is all that is in force in a tab, and what has newly ended there by itself.
type AlteredTab struct {
	TabID   string   `json:"tabId"`
	Altered []string `json:"altered"`
	Owners  []string `json:"owners"`
	Ended   []string `json:"ended"`
}

// AlterParams is part of every call that alters a tab.
type AlterParams struct {
	Target
	Owner string `json:"owner"`
	// Reset first ends all of the call's kind.
	Reset bool `json:"reset"`
	// Trial says that it is for one call, and so covers what is in force instead of replacing it.
	Trial bool `json:"trial"`
}

// EmulateParams carries checked settings.
type EmulateParams struct {
	AlterParams
	Emulation api.Emulation `json:"emulation"`
	Device    *api.Device   `json:"device,omitempty"`
}

// MockParams carries a checked mock, whose body is its Data. It has a Status if it answers.
type MockParams struct {
	AlterParams
	Add    *api.MockRule `json:"add,omitempty"`
	Remove int           `json:"remove"`
}
