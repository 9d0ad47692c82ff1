package finding

import "slices"

// A Setup is the part of an environment that decides a case's result.
type Setup struct {
	IGC        string `json:"igc"` // its version; empty on a device with another compiler
	Target     string `json:"target"`
	Translator string `json:"translator"`
}

// Setup returns what decides a case's result in e.
func (e Environment) Setup() Setup {
	setup := Setup{Target: e.Device.Target, Translator: e.Translator}
	if e.Device.IGC != nil {
		setup.IGC = e.Device.IGC.Version
	}
	return setup
}

// An Observation is what a case did in one setup.
type Observation struct {
	Setup
	Off Outcome `json:"off"`
	On  Outcome `json:"on"`
}

// Verdict returns the verdict that the two outcomes lead to.
func (o Observation) Verdict() Verdict {
	return Judge(Side{Outcome: o.Off}, Side{Outcome: o.On}).Verdict
}

// Observations holds at most one observation for each setup.
type Observations []Observation

// In returns the observation made in a setup.
func (list Observations) In(setup Setup) (Observation, bool) {
	i := slices.IndexFunc(list, func(o Observation) bool { return o.Setup == setup })
	if i < 0 {
		return Observation{}, false
	}
	return list[i], true
}

// With returns a new list in which result stands for its setup.
func (list Observations) With(setup Setup, result Result) Observations {
	others := slices.DeleteFunc(slices.Clone(list), func(o Observation) bool { return o.Setup == setup })
	return append(others, Observation{Setup: setup, Off: result.Off.Outcome, On: result.On.Outcome})
}
