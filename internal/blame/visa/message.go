package visa

import (
	"regexp"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/blame/dump"
)

// A message is a load, a store or an atomic. Each lane has an address, and moves some elements from there on.
type message struct {
	store  bool
	update *update // nil unless it is an atomic, whose data is what the memory held

	space   string  // for flat addresses "global" or "local"; else "table", "bindless" or "state"
	surface operand // the entry, the handle or the surface variable

	addresses operand
	scale     int
	offset    operand // added to every address

	data      operand // where the first element of the first lane lies
	elements  []int   // the offset of each in memory
	size      int     // of an element in memory
	laneStep  int     // bytes between lanes in the data
	step      int     // bytes between elements in the data
	onlyOnce  bool    // one address, whatever the execution mask
	zeroFills bool    // a load clears the rest of its lane's bytes
}

// A messageDecoder fills in a message, and reports whether the instruction had the form it knows.
type messageDecoder func(u *Unit, in *instruction, m *message) bool

var messageDecoders = map[string]messageDecoder{
	"lsc_load": decodeLSC, "lsc_store": decodeLSC,
	"gather4_scaled": decodeScaled, "scatter4_scaled": decodeScaled,
	"gather_scaled": decodeScaled, "scatter_scaled": decodeScaled,
	"svm_gather4scaled": decodeScaled, "svm_scatter4scaled": decodeScaled,
	"lsc_atomic": decodeLSCAtomic, "dword_atomic": decodeAtomic, "svm_atomic": decodeAtomic,
	"svm_gather": decodeSVM, "svm_scatter": decodeSVM,
	"svm_block_ld": decodeBlock, "svm_block_st": decodeBlock,
	"oword_ld": decodeBlock, "oword_ld_unaligned": decodeBlock, "oword_st": decodeBlock,
}

// raw reads "V.offset" or "V" as one element of the given type for each lane.
func (u *Unit) raw(word, typ string, into *operand) bool {
	name, offset, _ := strings.Cut(word, ".")
	*into = operand{variable: u.variable(name), offset: number(offset), typ: dataTypes[typ], vertical: 1, width: 1}
	return into.variable != nil
}

func (u *Unit) scalar(word string, into *operand) bool {
	var err error
	*into, err = u.parseOperand(word)
	return err == nil
}

// useSurface takes a surface variable from the front of words, unless the message has flat addresses.
func (m *message) useSurface(u *Unit, in *instruction) (rest []string, addressType string, ok bool) {
	if strings.HasPrefix(in.opcode, "svm_") {
		return in.words, "uq", true
	}
	if m.space = "state"; len(in.words) == 0 {
		return nil, "", false
	}
	return in.words[1:], "ud", u.raw(in.words[0], "ud", &m.surface)
}

func (m *message) consecutive(count int) {
	for i := range count {
		m.elements = append(m.elements, i*m.size)
	}
}

var (
	lscData    = regexp.MustCompile(`^([%\w.]+):d(8|16|32|64)([cu]32)?(?:x(\d\d?))?(t?)$`)
	lscAddress = regexp.MustCompile(`^(flat|bti|bss|ss|arg)(?:\((.*)\))?\[(?:(\w+)\*)?([%\w.]+)([-+]\w+)?\]:a(32|64)$`)
	lscSpaces  = map[string]string{"bti": "table", "bss": "bindless", "ss": "scratch"}
)

// decodeLSC reads "lsc_load.ugm V:d32x2 flat[2*V+0x10]:a64", and a store's operands in the other order.
func decodeLSC(u *Unit, in *instruction, m *message) bool {
	if len(in.words) != 2 {
		return false
	}
	data, address := lscData.FindStringSubmatch(in.words[0]), lscAddress.FindStringSubmatch(in.words[1])
	if m.store {
		data, address = lscData.FindStringSubmatch(in.words[1]), lscAddress.FindStringSubmatch(in.words[0])
	}
	if data == nil || address == nil {
		return false
	}
	m.size = number(data[2]) / 8
	m.laneStep, m.zeroFills = max(m.size, 4), true
	m.step = roundUp(in.lanes*m.laneStep, u.registerSize)
	if data[5] == "t" {
		m.step = m.size
	}
	m.consecutive(max(number(data[4]), 1))
	m.scale = max(number(address[3]), 1)
	m.offset = operand{kind: immediate, bits: uint64(number(address[5])), typ: dataTypes["d"]}
	switch {
	case in.suffix(0) == "slm":
		m.space = "local"
	case in.suffix(0) != "ugm" && in.suffix(0) != "ugml":
		return false
	case address[1] == "arg":
		m.offset.bits += dump.PayloadAddress
	case address[1] != "flat":
		m.space = lscSpaces[address[1]]
		if !u.raw(address[2], "ud", &m.surface) && !u.scalar(address[2], &m.surface) && !u.scalar(address[2]+":ud", &m.surface) {
			return false
		}
	}
	addressType := map[string]string{"32": "ud", "64": "uq"}[address[6]]
	return u.raw(data[1], "ub", &m.data) && u.raw(address[4], addressType, &m.addresses)
}

// decodeScaled reads "gather4_scaled.RG T offset addresses data", which moves the named dwords, and
// "gather_scaled.2", which moves that many bytes in a dword.
func decodeScaled(u *Unit, in *instruction, m *message) bool {
	words, addressType, ok := m.useSurface(u, in)
	m.size, m.laneStep, m.step = 4, 4, roundUp(4*in.lanes, u.registerSize)
	if bytes := number(in.suffix(0)); bytes > 0 {
		m.size, m.elements = min(bytes, 4), []int{0}
	}
	for i, channel := range "RGBA" {
		if strings.ContainsRune(in.suffix(0), channel) {
			m.elements = append(m.elements, 4*i)
		}
	}
	return ok && len(words) == 3 && u.scalar(words[0], &m.offset) &&
		u.raw(words[1], addressType, &m.addresses) && u.raw(words[2], "ub", &m.data)
}

// decodeSVM reads "svm_gather.SIZE.COUNT addresses data". Bytes travel together in a lane's dword.
func decodeSVM(u *Unit, in *instruction, m *message) bool {
	size, count := number(in.suffix(0)), number(in.suffix(1))
	if size == 1 {
		size, count = count, 1
	}
	if size < 1 || size > 8 || count > 8 {
		return false
	}
	m.size, m.laneStep = size, max(size, 4)
	m.step = in.lanes * m.laneStep
	m.consecutive(count)
	return len(in.words) == 2 && u.raw(in.words[0], "uq", &m.addresses) && u.raw(in.words[1], "ub", &m.data)
}

// decodeBlock reads "oword_ld (COUNT) T address data", which moves 16-byte units.
func decodeBlock(u *Unit, in *instruction, m *message) bool {
	words, _, ok := m.useSurface(u, in)
	m.size, m.step, m.onlyOnce = 16, 16, true
	m.consecutive(in.lanes)
	if in.opcode == "oword_ld" || in.opcode == "oword_st" {
		m.scale = 16
	}
	return ok && len(words) == 2 && u.scalar(words[0], &m.addresses) && u.raw(words[1], "ub", &m.data)
}

// exchange runs a load or a store.
func (t *thread) exchange(in *instruction, decode messageDecoder) error {
	if in.message == nil {
		m := &message{space: "global", scale: 1, offset: operand{kind: immediate, typ: dataTypes["d"]}}
		m.store = strings.Contains(in.opcode, "scatter") || strings.Contains(in.opcode, "_st")
		if !decode(t.frame().unit, in, m) {
			return unsupported("this form of %s", in.opcode)
		}
		in.message = m
	}
	m := in.message
	window, err := t.window(in)
	if err != nil {
		return err
	}
	// The data may overlay the addresses.
	var addresses [maxLanes]uint64
	lanes := in.lanes
	if m.onlyOnce {
		lanes = 1
	}
	for lane := range lanes {
		address := t.source(in, &m.addresses, lane)
		address.bits = address.unsigned()*uint64(m.scale) + uint64(t.source(in, &m.offset, 0).integer())
		addresses[lane] = address.unsigned()
		if t.holds(in, lane) {
			t.checkWritten(in, lane, address.origin, "its address")
		}
	}
	for lane := range lanes {
		if m.onlyOnce || t.unmasked(in, lane) && t.holds(in, lane) {
			if err := t.transfer(in, window, lane, addresses[lane]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *thread) transfer(in *instruction, w window, lane int, address uint64) error {
	m := in.message
	if m.update != nil {
		return t.atomic(in, w, lane, address)
	}
	for i, offset := range m.elements {
		at := t.start(m.data.variable) + m.data.offset + i*m.step + lane*m.laneStep
		if m.zeroFills && !m.store {
			clear(t.cells(at, m.laneStep))
		}
		t.checkBounds(in, m.data.variable, at-t.start(m.data.variable)+m.size)
		data := t.cells(at, m.size)
		for j := range data {
			place := address + uint64(offset+j)
			if !m.store {
				data[j] = t.load(w, place)
			} else if err := t.store(w, place, data[j], in); err != nil {
				return err
			}
		}
	}
	return nil
}
