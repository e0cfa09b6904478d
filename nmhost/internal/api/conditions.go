package api

import (
	"encoding/json"

	"tabwire/internal/errs"
)

// Conditions is all that can be put in force in a tab: for a replay, or for the length of one call.
type Conditions struct {
	Emulate *Emulation   `json:"emulate,omitempty"`
	Mocks   []MockInput  `json:"mocks,omitempty"`
	Probes  []ProbeInput `json:"probes,omitempty" help:"In a repro, set before the load; a run's reply has their entries"`
}

// Conditional is part of the input of each operation that makes a page run.
type Conditional struct {
	With *Conditions `json:"with,omitempty" opaque:"true" help:"For this call only: {emulate:{…},mocks:[…],probes:[…]}"`
}

func (c Conditional) conditions() *Conditions { return c.With }

// ConditionsOf returns what an input wants in force during its call, or nil.
func ConditionsOf(in any) *Conditions {
	if holder, ok := in.(interface{ conditions() *Conditions }); ok {
		if c := holder.conditions(); c != nil && (c.Emulates() || len(c.Mocks)+len(c.Probes) > 0) {
			return c
		}
	}
	return nil
}

// HasConditions is for an input that has yet to be decoded.
func HasConditions(input json.RawMessage) bool {
	var in Conditional
	_ = json.Unmarshal(input, &in) // Its operation names what is wrong with it.
	return ConditionsOf(in) != nil
}

// Emulates reports whether there is any setting.
func (c *Conditions) Emulates() bool { return c.Emulate != nil && *c.Emulate != Emulation{} }

// Check holds each part to the rules of its own operation.
func (c *Conditions) Check() error {
	for i := range c.Mocks {
		mock := &c.Mocks[i]
		if err := checkMock(mock); err != nil {
			return err
		}
		if mock.Match == "" || mock.Target != (Target{}) || mock.Reset {
			return errs.Errorf(errs.InvalidInput, "each of mocks needs match, and takes no pageId, timeoutMs, remove or reset")
		}
	}
	for i := range c.Probes {
		probe := &c.Probes[i]
		if err := checkProbe(probe); err != nil {
			return err
		}
		if probe.At == "" && !probe.Errors || probe.Target != (Target{}) || probe.Reset {
			return errs.Errorf(errs.InvalidInput, "each of probes needs at or errors, and takes no pageId, timeoutMs, remove or reset")
		}
	}
	if c.Emulate == nil {
		return nil
	}
	return c.Emulate.check()
}

func (c *Conditions) readFiles(files Files) error {
	for i := range c.Mocks {
		if _, err := readMockFile(files, &c.Mocks[i]); err != nil {
			return err
		}
	}
	return nil
}
