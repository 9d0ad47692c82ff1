package finding

import "slices"

// A Setup is the part of an environment that decides a case's result.
type Setup struct {
	IGC        string `json:"igc"` // its version; empty on a device with another compiler
	Target     string `json:"target"`
	Translator string `json:"translator"`
	Driver     string `json:"driver,omitempty"` // opencl or level-zero; empty for ocloc
}

// Setup returns what decides a case's result in e.
func (e Environment) Setup() Setup {
	setup := Setup{Target: e.Device.Target, Translator: e.Translator, Driver: e.Device.API}
	if e.predatesAPIs() {
		setup.Driver = "opencl"
	}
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

// In returns the observation made in a setup. For a driver that has none it returns ocloc's, whose
// Setup says so: the two run the same IGC, but not always with the same options.
func (list Observations) In(setup Setup) (Observation, bool) {
	for _, setup.Driver = range []string{setup.Driver, ""} {
		if i := slices.IndexFunc(list, func(o Observation) bool { return o.Setup == setup }); i >= 0 {
			return list[i], true
		}
	}
	return Observation{}, false
}

// With returns a new list in which result stands for its setup.
func (list Observations) With(setup Setup, result Result) Observations {
	others := slices.DeleteFunc(slices.Clone(list), func(o Observation) bool { return o.Setup == setup })
	return append(others, Observation{Setup: setup, Off: result.Off.Outcome, On: result.On.Outcome})
}
