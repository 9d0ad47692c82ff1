package emu

// sources reads every source with its modifiers, before anything is written.
func (t *thread) sources(in *instruction, mask uint32) (a, b, c *lanes) {
	for i := range in.src {
		o := &in.src[i]
		t.read(o, in.Size, &t.operands[i])
		if !o.negate && !o.abs {
			continue
		}
		for lane, v := range t.operands[i][:in.Size] {
			if mask>>lane&1 != 0 && o.overflows(v) && in.seesBeyond(o.size) {
				t.stop(unsupported("%s of a negation that overflows", in.Op))
			}
			if v = o.modify(v); o.float == nil && t.kernel.Reading.wraps(o) {
				v = o.extend(v)
			}
			t.operands[i][lane] = v
		}
	}
	return &t.operands[0], &t.operands[1], &t.operands[2]
}

func (o *operand) modify(v uint64) uint64 {
	switch {
	case o.inverts:
		return ^v
	case o.abs && o.float != nil:
		v &^= o.float.signBit()
	case o.abs && o.isNegative(v):
		v = -v
	}
	switch {
	case o.negate && o.float != nil:
		return v ^ o.float.signBit()
	case o.negate:
		return -v
	}
	return v
}

// overflows reports whether the modifiers turn the lowest integer into a number that its type
// cannot hold. Whether the hardware keeps the extra bit is not known: IGC's finalizer reckons both ways.
func (o *operand) overflows(v uint64) bool {
	return o.float == nil && o.signed && !o.inverts && o.negate != o.abs && v == ^uint64(0)<<(o.bits()-1)
}

// seesBeyond reports whether the result depends on more than so many low bytes of the sources.
func (in *instruction) seesBeyond(size int) bool {
	switch in.Op {
	case "asr", "avg", "cmp", "csel", "fbh", "mach", "math.iqot", "math.irem":
		return true
	case "sel":
		if in.test != 0 {
			return true
		}
	}
	// IGC negates a widened byte or word by a modifier on the narrow source, so there it counts on the extra bit.
	return in.saturate || in.dst.float != nil || size >= 4 && (in.dst.size > size || in.dst.isAccumulator() && in.Op == "mul")
}
