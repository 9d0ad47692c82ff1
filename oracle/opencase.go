package oracle

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// An openCase is a case whose inputs are still partly open.
type openCase struct {
	*kernel.Case
	drawn        map[int]bool // the by-value arguments that each trial makes up
	fixedBuffers map[int]bool // the buffers that may not grow
	fixedLocals  map[int]bool // likewise the local-memory arguments
}

// valueType returns the type of what the host passes for a parameter.
func valueType(param *ir.Value) *ir.Type {
	if attr, ok := param.Attrs.Find("byval"); ok && attr.Type != nil {
		return attr.Type
	}
	return param.Type
}

const digits = "0123456789"

func paramName(param *ir.Value, index int) string {
	if strings.Trim(param.Name, digits) == "" {
		return "arg" + strconv.Itoa(index)
	}
	return param.Name
}

// declareArgs gives each parameter an empty argument, unless the launch's own are kept.
func (d *openCase) declareArgs(kept bool) error {
	d.drawn, d.fixedBuffers, d.fixedLocals = map[int]bool{}, map[int]bool{}, map[int]bool{}
	if kept {
		d.Launch = d.Clone().Launch
		return d.Validate()
	}
	for i, param := range d.Func().Params {
		var arg kernel.Arg
		switch t := valueType(param); {
		case t.Size() > maxValueBytes:
			return fmt.Errorf("parameter %s has %d bytes, more than the limit of %d", paramName(param, i), t.Size(), maxValueBytes)
		case t != param.Type || t.Kind != ir.KindPointer:
			arg, d.drawn[i] = d.newValue(t, paramName(param, i)), true
		case t.Space == ir.SpaceLocal:
			arg = kernel.Arg{Kind: kernel.ArgLocal, Size: sizeStep}
		default:
			arg = kernel.Arg{Kind: kernel.ArgBuffer, Buffer: d.newBuffer(paramName(param, i))}
		}
		d.Args = append(d.Args, arg)
	}
	return nil
}

// maxValueBytes is far more than any device takes in all its by-value arguments.
const maxValueBytes = 64 << 10

func (d *openCase) newBuffer(name string) int {
	d.Buffers = append(d.Buffers, kernel.Buffer{Name: name})
	return len(d.Buffers) - 1
}

// newValue returns a by-value argument with a new buffer behind each pointer that a host can set.
func (d *openCase) newValue(t *ir.Type, name string) kernel.Arg {
	arg := kernel.Arg{Kind: kernel.ArgValue, Bytes: make([]byte, t.Size())}
	eachField(t, 0, func(scalar *ir.Type, offset int) {
		if scalar.Kind == ir.KindPointer && scalar.Space != ir.SpacePrivate && scalar.Space != ir.SpaceLocal {
			buffer := d.newBuffer(name + "." + strconv.Itoa(len(arg.Pointers)))
			arg.Pointers = append(arg.Pointers, kernel.Pointer{At: offset, Buffer: buffer})
		}
	})
	return arg
}

func (d *openCase) applyArgs(given map[string]ArgText) error {
	setBy := map[[2]int]string{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		index, pointer, err := d.findArg(key)
		if err != nil {
			return err
		}
		if other, ok := setBy[[2]int{index, pointer}]; ok {
			return fmt.Errorf("%s and %s are the same argument", other, key)
		}
		setBy[[2]int{index, pointer}] = key
		if err := d.applyArg(index, pointer, given[key]); err != nil {
			return fmt.Errorf("argument %s: %w", key, err)
		}
	}
	return nil
}

// findArg returns the argument that key names, and which pointer inside it, or -1.
func (d *openCase) findArg(key string) (index, pointer int, err error) {
	params := d.Func().Params
	names := make([]string, len(params))
	for i, param := range params {
		names[i] = paramName(param, i)
	}
	find := func(name string) int {
		if i, err := strconv.Atoi(name); err == nil && i < len(names) {
			return i
		}
		return slices.Index(names, name)
	}
	key = strings.TrimPrefix(key, "%")
	if index = find(key); index >= 0 {
		return index, -1, nil
	}
	if dot := strings.LastIndexByte(key, '.'); dot >= 0 {
		pointer, err = strconv.Atoi(key[dot+1:])
		if index = find(key[:dot]); index >= 0 && err == nil && pointer >= 0 {
			if n := len(d.Args[index].Pointers); pointer >= n {
				return 0, 0, fmt.Errorf("argument %s holds %d pointers, so there is no %s", key[:dot], n, key)
			}
			return index, pointer, nil
		}
	}
	return 0, 0, fmt.Errorf("kernel %s has no parameter %q; it has %s", d.Kernel, key, cmp.Or(strings.Join(names, ", "), "none"))
}

func (d *openCase) applyArg(index, pointer int, given ArgText) (err error) {
	arg, param := &d.Args[index], d.Func().Params[index]
	switch {
	case pointer >= 0:
		arg.Pointers[pointer].Offset = 0
		return d.setBuffer(arg.Pointers[pointer].Buffer, given, nil)
	case arg.Kind == kernel.ArgBuffer:
		return d.setBuffer(arg.Buffer, given, elementType(d.Func(), param))
	case arg.Kind == kernel.ArgLocal:
		d.fixedLocals[index] = true
		arg.Size, err = given.localSize()
	default:
		delete(d.drawn, index)
		arg.Bytes, err = given.value(valueType(param))
	}
	return err
}

func (d *openCase) setBuffer(index int, given ArgText, element *ir.Type) (err error) {
	d.fixedBuffers[index] = true
	d.Buffers[index].Data, err = given.buffer(element)
	return err
}

// elementType returns the type that f accesses through a pointer parameter, or nil if that is
// not plain to see.
func elementType(f *ir.Func, param *ir.Value) *ir.Type {
	// same holds the values that equal the parameter, and slots the variables that it is kept in.
	same, slots := map[*ir.Value]bool{param: true}, map[*ir.Value]bool{}
	for v := range f.Instructions() {
		switch {
		case v.Op == ir.OpStore && same[v.Args[1]]:
			return v.Args[0].Type
		case v.Op == ir.OpStore && same[v.Args[0]]:
			slots[v.Args[1]] = true
		case len(v.Args) == 0:
		case v.Op == ir.OpLoad && slots[v.Args[0]]:
			same[v] = true
		case !same[v.Args[0]]:
		case v.Op == ir.OpLoad:
			return v.Type
		case v.Op == ir.OpGEP && !isBytes(v.Elem):
			return v.Elem
		case v.Op == ir.OpGEP || v.Op == ir.OpBitcast || v.Op == ir.OpAddrSpaceCast:
			same[v] = true
		}
	}
	return nil
}

// isBytes reports whether t is the i8 or [N x i8] that optimisers step over in place of a real type.
func isBytes(t *ir.Type) bool {
	return t.Equal(ir.I8) || t.Kind == ir.KindArray && t.Elem.Equal(ir.I8)
}
