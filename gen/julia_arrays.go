package gen

import (
	"encoding/binary"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// A juliaStyle says how one kernel reaches the elements of its arrays.
type juliaStyle struct {
	descriptors bool // buffers come inside structs; without them only indices change
	cartesian   bool // an index is split into row and column, as a broadcast does
	checked     bool // an index is held against the length, as without @inbounds
	stepBack    bool // the 1 is taken off the address and not the index, as InstCombine leaves it
}

// The fields of a device array: { ptr, i64, [N x i64], i64 }.
const (
	arrayData = iota
	arrayBytes
	arrayDims
	arrayLength
)

// A juliaEntry is a kernel whose parameters are being changed to Julia's.
type juliaEntry struct {
	*generator
	juliaStyle
	fn      *ir.Func
	unwrap  ir.Builder // in the new first block
	rows    int        // of every matrix
	divisor *ir.Value  // the same number, from an argument of its own
	failure *ir.Block  // where a failed bounds check goes
}

// passAsJulia puts a state argument first, each buffer inside a device array, and each by-value
// argument inside a struct of one member. It returns the features that this adds.
func (g *generator) passAsJulia(style juliaStyle) Features {
	e := &juliaEntry{generator: g, juliaStyle: style, fn: g.kernel.fn, rows: g.launch.Local[0]}
	top, first := e.fn.Blocks[0], e.fn.NewBlock("conversion")
	e.fn.Blocks = slices.Insert(e.fn.Blocks[:len(e.fn.Blocks)-1], 0, first)
	e.unwrap = ir.Before(ir.AtEnd(first).Br(top))
	// The Khronos translator wants variables in the first block, and GPUCompiler sees to that for it.
	for _, v := range slices.Clone(top.Values) {
		if v.Op == ir.OpAlloca {
			top.Remove(v)
			e.unwrap.Add(v)
		}
	}

	params, args := e.fn.Params, g.launch.Args
	e.fn.Params, g.launch.Args = nil, nil
	state := ir.Array(1, ir.I32)
	e.wrapped("state", state, kernel.Arg{Kind: kernel.ArgValue, Bytes: g.randomBytes(state, 1)})
	for i, param := range params {
		byval, isByval := param.Attrs.Find("byval")
		switch {
		case isByval:
			e.fn.ReplaceUses(param, e.wrapped(param.Name, byval.Type, args[i]))
		case args[i].Kind == kernel.ArgBuffer && param.Type.Space == ir.SpaceGlobal:
			e.passArray(param, args[i])
		default:
			e.keep(param, args[i])
		}
	}
	var added Features
	added.addIf(e.descriptors, fPointerArgs)
	added.addIf(e.divisor != nil, fFullDivision)
	added.addIf(e.failure != nil, fPrintf)
	return added
}

func (e *juliaEntry) keep(param *ir.Value, arg kernel.Arg) {
	e.fn.Params, e.launch.Args = append(e.fn.Params, param), append(e.launch.Args, arg)
}

// wrapped adds a by-value parameter of type { t }, and returns the address of its member.
func (e *juliaEntry) wrapped(name string, t *ir.Type, arg kernel.Arg) *ir.Value {
	wrapper := ir.Struct(t)
	param := e.newArgument(name, ir.Pointer(ir.SpacePrivate), arg)
	param.Attrs = pointeeAttrs("byval", wrapper)
	return e.unwrap.MemberAddr(wrapper, param, 0)
}

func words(values ...int) (data []byte) {
	for _, x := range values {
		data = binary.LittleEndian.AppendUint64(data, uint64(x))
	}
	return data
}

// passArray replaces a buffer's parameter by a device array, and respells the accesses to it.
func (e *juliaEntry) passArray(param *ir.Value, arg kernel.Arg) {
	buffer := e.launch.Buffers[arg.Buffer]
	var elements []*ir.Value
	for v := range e.fn.Instructions() {
		// A table is reached through pointers inside aggregates, and not as an array.
		if v.Op == ir.OpGEP && v.Args[0] == param && len(v.Args) == 2 && v.Args[1].Type.Equal(ir.I64) && !strings.HasPrefix(buffer.Name, "table") {
			elements = append(elements, v)
		}
	}
	if !e.descriptors {
		e.keep(param, arg)
		for _, gep := range elements {
			e.index(gep, nil, nil)
		}
		return
	}
	size := 1
	if len(elements) > 0 {
		size = elements[0].Elem.Size()
	}
	length := len(buffer.Data) / size
	dims := []int{length}
	if e.cartesian && length%e.rows == 0 {
		dims = []int{e.rows, length / e.rows}
	}
	t := ir.Struct(param.Type, ir.I64, ir.Array(len(dims), ir.I64), ir.I64)
	array := e.wrapped(param.Name, t, kernel.Arg{
		Kind: kernel.ArgValue, Bytes: slices.Concat(words(0, len(buffer.Data)), words(dims...), words(length)),
		Pointers: []kernel.Pointer{{At: t.Offset(arrayData), Buffer: arg.Buffer}},
	})
	field := func(path ...int) *ir.Value {
		address := array
		if offset := t.Offset(path...); offset > 0 {
			address = e.unwrap.GEP(ir.I8, array, i64(offset))
			address.Flags |= ir.InBounds
		}
		return e.unwrap.Load(t.Member(path...), address, 8)
	}
	e.fn.ReplaceUses(param, field(arrayData))
	for _, gep := range elements {
		var rows, bound *ir.Value
		if len(dims) > 1 && !gep.Args[1].IsConst() {
			rows = field(arrayDims, 0)
		}
		if e.checked && gep.Elem.Size() == size { // a large kernel keeps several types in one buffer
			bound = field(arrayLength)
		}
		e.index(gep, rows, bound)
	}
}

// index makes gep count from 1. With rows, it goes by row and column; with a length, it is checked.
func (e *juliaEntry) index(gep, rows, length *ir.Value) {
	b, i := ir.Before(gep), gep.Args[1]
	if rows != nil {
		if e.divisor == nil {
			axes := ir.Array(1, ir.Array(1, ir.I64))
			e.divisor = e.unwrap.Load(ir.I64, e.wrapped("axes", axes, kernel.Arg{Kind: kernel.ArgValue, Bytes: words(e.rows)}), 8)
		}
		column := b.Binary(ir.OpSDiv, i, e.divisor)
		row := b.Binary(ir.OpSub, i, b.Binary(ir.OpMul, column, e.divisor))
		i = b.Binary(ir.OpAdd, row, b.Binary(ir.OpMul, column, rows))
	}
	switch {
	case i.IsConst():
	case e.stepBack:
		next := b.GEP(gep.Elem, gep.Args[0], b.Binary(ir.OpAdd, i, i64(1)))
		gep.Args, gep.Elem = []*ir.Value{next, i64(-gep.Elem.Size())}, ir.I8
	default:
		i = b.Binary(ir.OpSub, b.Binary(ir.OpAdd, i, i64(1)), i64(1))
		gep.Args[1] = i
	}
	if length != nil {
		inside, before := b.Compare(ir.ULT, i, length), gep.Block
		after := before.SplitBefore(gep, "inbounds")
		before.Remove(before.Terminator())
		ir.AtEnd(before).CondBr(inside, after, e.failureBlock())
	}
}

// failureBlock reports a bounds error and returns, since SPIR-V has no trap. No work-item gets there.
func (e *juliaEntry) failureBlock() *ir.Block {
	if e.failure != nil {
		return e.failure
	}
	var chars []*ir.Value
	for _, char := range []byte("ERROR: Out-of-bounds array access.\n\x00") {
		chars = append(chars, ir.ConstInt(ir.I8, uint64(char)))
	}
	t := ir.Array(len(chars), ir.I8)
	message := e.newGlobal("format", ir.SpaceConstant, t, ir.ConstAggregate(t, chars...))
	message.Constant = true
	printf := e.module.Declare("printf", ir.SPIRFunc, ir.I32, ir.Pointer(ir.SpaceConstant))
	printf.Variadic = true
	e.failure = e.fn.NewBlock("fail")
	b := ir.AtEnd(e.failure)
	b.Call(printf, message.Addr())
	b.Ret()
	return e.failure
}
