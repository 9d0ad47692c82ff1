package visa

import (
	"math"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/blame/ieee"
)

// An update is the part of an atomic message that says what it does to each lane's element.
type update struct {
	name    string     // as the load/store cache spells it
	sources [2]operand // for a comparison, what is expected comes first
}

// legacyUpdates gives the names that the older messages spell otherwise.
var legacyUpdates = map[string]string{
	"add": "iadd", "sub": "isub", "inc": "iinc", "dec": "idec", "min": "umin", "max": "umax", "minsint": "smin", "maxsint": "smax",
	"xchg": "store", "cmpxchg": "icas", "fcmpwr": "fcas",
}

func (m *message) useSources(u *Unit, name string, words []string) bool {
	m.update = &update{name: name}
	return u.raw(words[0], "ub", &m.update.sources[0]) && u.raw(words[1], "ub", &m.update.sources[1])
}

// decodeLSCAtomic reads "lsc_atomic_iadd.ugm V:d32 flat[V]:a64 source source".
func decodeLSCAtomic(u *Unit, in *instruction, m *message) bool {
	load := *in
	load.words, m.store = in.words[:min(len(in.words), 2)], false
	return len(in.words) == 4 && decodeLSC(u, &load, m) && m.useSources(u, strings.TrimPrefix(in.opcode, "lsc_atomic_"), in.words[2:])
}

// decodeAtomic reads "dword_atomic.add T addresses source source result" and "svm_atomic.add.64 addresses result source source".
func decodeAtomic(u *Unit, in *instruction, m *message) bool {
	words, addressType, ok := m.useSurface(u, in)
	if !ok || len(words) != 4 {
		return false
	}
	result, sources := words[3], slices.Clone(words[1:3])
	if in.opcode == "svm_atomic" {
		result, sources = words[1], slices.Clone(words[2:])
	}
	if m.size = number(in.suffix(1)) / 8; m.size == 0 {
		m.size = 4
	}
	m.laneStep = max(m.size, 4)
	name, renamed := legacyUpdates[in.suffix(0)]
	if !renamed {
		name = in.suffix(0)
	}
	if name == "icas" {
		slices.Reverse(sources)
	}
	return u.raw(words[0], addressType, &m.addresses) && u.raw(result, "ub", &m.data) && m.useSources(u, name, sources)
}

// apply returns what replaces old, and whether the operation is known.
func (u *update) apply(old, a, b value) (value, bool) {
	result, bits := a, 8*old.typ.size
	switch u.name {
	case "store":
		return a, true
	case "load":
		return old, true
	case "icas", "fcas":
		if u.name == "icas" && old.bits == a.bits || u.name == "fcas" && old.real() == a.real() {
			return b, true
		}
		return old, true
	case "iinc":
		result = value{bits: old.bits + 1}
	case "idec":
		result = value{bits: old.bits - 1}
	case "iadd":
		result.bits = old.bits + a.bits
	case "isub":
		result.bits = old.bits - a.bits
	case "and":
		result.bits &= old.bits
	case "or":
		result.bits |= old.bits
	case "xor":
		result.bits ^= old.bits
	case "smin", "smax", "umin", "umax":
		old.typ.signed, a.typ.signed = u.name[0] == 's', u.name[0] == 's'
		if (compareIntegers(old, a) < 0) == (u.name[1:] == "min") {
			result.bits = old.bits
		}
	case "fadd":
		result.bits = ieee.Format{Bits: bits}.MultiplyAdd(a.real(), 1, old.real())
	case "fsub":
		result.bits = ieee.Format{Bits: bits}.MultiplyAdd(a.real(), -1, old.real())
	case "fmin", "fmax":
		if math.IsNaN(a.real()) || !math.IsNaN(old.real()) && (old.real() < a.real()) == (u.name == "fmin") {
			result.bits = old.bits
		}
	default:
		return old, false
	}
	return value{result.bits, old.typ, max(result.origin, old.origin)}, true
}

// atomic runs one lane of an atomic message.
func (t *thread) atomic(in *instruction, w window, lane int, address uint64) error {
	m := in.message
	old := value{typ: dataType{size: m.size}}
	for i := range m.size {
		c := t.load(w, address+uint64(i))
		old.bits, old.origin = old.bits|uint64(c.value)<<(8*i), max(old.origin, c.origin)
	}
	at := func(o *operand) int { return t.start(o.variable) + o.offset + lane*m.laneStep }
	updated, known := m.update.apply(old, t.read(at(&m.update.sources[0]), old.typ), t.read(at(&m.update.sources[1]), old.typ))
	if !known {
		return unsupported("the atomic operation %s", m.update.name)
	}
	t.write(at(&m.data), value{old.bits, dataType{size: m.laneStep}, old.origin})
	if updated.unsigned() == old.bits {
		t.yields = true
	}
	for i := range m.size {
		if err := t.store(w, address+uint64(i), cell{byte(updated.bits >> (8 * i)), updated.origin}, in); err != nil {
			return err
		}
	}
	return nil
}
