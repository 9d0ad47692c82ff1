package visa

import "fmt"

func (m *machine) noteUnpredictable(in *instruction, what string) {
	if m.unpredictable == "" {
		m.unpredictable = fmt.Sprintf("`%s` %s", in.text, what)
	}
}

// checkBounds notes an operand that reaches end bytes from the start of v, if that is in a register
// which the finalizer is free to give to another variable.
func (t *thread) checkBounds(in *instruction, v *variable, end int) {
	for end += v.offset; v.base != nil; {
		v = v.base
	}
	if v.class == 'G' && !v.shared && end > v.offset+roundUp(v.size, t.frame().unit.registerSize) {
		t.machine.noteUnpredictable(in, "reaches past the end of "+v.name)
	}
}

// checkWritten notes an instruction that unwritten bytes steer in an active lane. The origins of
// values do not show what comes of that.
func (t *thread) checkWritten(in *instruction, lane int, from origin, part string) {
	if from != 0 && t.active>>(in.first+lane)&1 != 0 {
		t.machine.noteUnpredictable(in, fmt.Sprintf("takes %s from bytes of %s that nothing has written", part, t.machine.unwritten[from]))
	}
}
