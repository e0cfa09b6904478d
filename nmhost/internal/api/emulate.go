package api

import (
	"encoding/json"
	"math"

	"tabwire/internal/errs"
	"tabwire/nmhost/internal/api/render"
)

// Emulate changes what a tab takes its device, its user and its network for.
var Emulate = declare(&Op[EmulateInput, EmulateResult]{
	Spec: Spec{
		Name: "emulate", Rank: 12, Summary: "Emulate in this tab; calls add up until reset",
		Tool: "emulate", Set: SetExperiment, Alters: true,
	},
	Check:  (*EmulateInput).check,
	Render: renderEmulate,
})

// The limits of Emulate.
const (
	MaxViewportSide = 5000
	MaxSlowdown     = 20
	maxNameBytes    = 100
)

// EmulateInput is the input of Emulate.
type EmulateInput struct {
	Target
	Emulation
	Reset bool `json:"reset,omitempty"`
}

// Emulation is the conditions of a tab, as far as they are not the browser's own. The first value of each enum is
// the browser's own, since a model that must fill in every field tends to take that one.
type Emulation struct {
	Device        string         `json:"device,omitempty" help:"iPhone 16, Pixel 9, iPad, …"`
	Viewport      *Viewport      `json:"viewport,omitempty"`
	ColorScheme   ColorScheme    `json:"colorScheme,omitempty"`
	ReducedMotion *ReducedMotion `json:"reducedMotion,omitempty"`
	Media         Medium         `json:"media,omitempty"`
	Locale        string         `json:"locale,omitempty"`
	Timezone      string         `json:"timezone,omitempty"`
	Geolocation   *Geolocation   `json:"geolocation,omitempty"`
	Network       NetworkPreset  `json:"network,omitempty"`
	CPU           float64        `json:"cpu,omitempty" help:"Times slower"`
	Shown         bool           `json:"shown,omitempty" wire:"true" help:"A hidden tab acts as if it were shown and had the focus"`
}

// ColorScheme is a value of prefers-color-scheme.
type ColorScheme string

// Enum lists the values.
func (ColorScheme) Enum() []string { return []string{"system", "light", "dark"} }

// Medium is a CSS media type.
type Medium string

// Enum lists the values.
func (Medium) Enum() []string { return []string{"screen", "print"} }

// NetworkPreset is a quality of the network.
type NetworkPreset string

// Enum lists the values.
func (NetworkPreset) Enum() []string {
	return []string{"online", "offline", "slow-3g", "fast-3g", "4g"}
}

// Throttlings has the slow links: a round trip in milliseconds, and bytes a second down and up.
var Throttlings = map[NetworkPreset][3]int{"slow-3g": {2000, 50_000, 50_000}, "fast-3g": {560, 180_000, 84_375}, "4g": {165, 1_012_500, 168_750}}

// ReducedMotion is a boolean that also takes the words of CSS.
type ReducedMotion bool

// UnmarshalJSON implements json.Unmarshaler.
func (r *ReducedMotion) UnmarshalJSON(data []byte) error {
	if word := string(data); word == `"reduce"` || word == `"no-preference"` {
		*r = word == `"reduce"`
		return nil
	}
	return json.Unmarshal(data, (*bool)(r))
}

// Geolocation is a place, in degrees.
type Geolocation struct {
	Latitude  *float64 `json:"latitude" signed:"true"`
	Longitude *float64 `json:"longitude" signed:"true"`
}

// EmulateResult is the result of Emulate.
type EmulateResult struct {
	PageRef
	Emulation Emulation `json:"emulation" help:"All that is in force"`
	Notes     []string  `json:"notes,omitempty" help:"Where it falls short in this page"`
}

func (in *Emulation) check() error {
	if in.Device != "" {
		device, err := FindDevice(in.Device)
		if err != nil {
			return err
		}
		in.Device = device.Name
	}
	switch size, place := in.Viewport, in.Geolocation; {
	case size != nil && max(size.Width, size.Height) > MaxViewportSide:
		return errs.Errorf(errs.InvalidInput, "viewport is %d×%d, and a side may be at most %d", size.Width, size.Height, MaxViewportSide)
	case place != nil && (math.Abs(*place.Latitude) > 90 || math.Abs(*place.Longitude) > 180):
		return errs.Errorf(errs.InvalidInput, "latitude must be from -90 to 90, and longitude from -180 to 180")
	case in.CPU != 0 && (in.CPU < 1 || in.CPU > MaxSlowdown):
		return errs.Errorf(errs.InvalidInput, "cpu is %g, and must be from 1, for full speed, to %d", in.CPU, MaxSlowdown)
	case max(len(in.Locale), len(in.Timezone)) > maxNameBytes:
		return errs.Errorf(errs.InvalidInput, "locale and timezone are names, such as de-DE and Europe/Berlin, of at most %d bytes", maxNameBytes)
	}
	return nil
}

func renderEmulate(text *render.Text, in *EmulateInput, out *EmulateResult) {
	text.Header(out.PageID, out.URL)
	if out.Emulation == (Emulation{}) {
		text.Line("Nothing is emulated.")
	} else if in.Device != "" || in.Locale != "" || in.Timezone != "" {
		text.Note("Reload for the server and the page's start-up code to see it.")
	}
	if in.Reset {
		text.Note(keepsLoaded)
	}
	for _, note := range out.Notes {
		text.Note("%s", note)
	}
}
