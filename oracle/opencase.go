package oracle

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/params"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// An openCase is a case whose inputs are still partly open.
type openCase struct {
	*kernel.Case
	drawn        map[int]bool // the by-value arguments that each trial makes up
	fixedBuffers map[int]bool // the buffers that may not grow
	fixedLocals  map[int]bool // likewise the local-memory arguments
	sizeGiven    bool
	fields       []givenField // of by-value arguments, which no draw changes
}

// A givenField is the bytes of one field of a by-value argument.
type givenField struct {
	arg, offset int
	bytes       []byte
}

const digits = "0123456789"

// declareArgs gives each parameter an empty argument, unless the launch's own are kept.
func (d *openCase) declareArgs(kept bool) error {
	d.drawn, d.fixedBuffers, d.fixedLocals = map[int]bool{}, map[int]bool{}, map[int]bool{}
	if kept {
		d.Launch = d.Clone().Launch
		return d.Validate()
	}
	for i, param := range d.Func().Params {
		var arg kernel.Arg
		switch t := params.ValueType(param); {
		case t.Size() > maxValueBytes:
			return fmt.Errorf("parameter %s has %d bytes, more than the limit of %d", params.Name(param, i), t.Size(), maxValueBytes)
		case t != param.Type || t.Kind != ir.KindPointer:
			arg, d.drawn[i] = d.newValue(t, params.Name(param, i)), true
		case t.Space == ir.SpaceLocal:
			arg = kernel.Arg{Kind: kernel.ArgLocal, Size: sizeStep}
		default:
			arg = kernel.Arg{Kind: kernel.ArgBuffer, Buffer: d.newBuffer(params.Name(param, i))}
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

// An argPlace is a whole argument, a field of one, or the buffer behind a pointer in one.
type argPlace struct {
	arg     int
	pointer int      // an index into the argument's Pointers, or -1
	field   *ir.Type // nil unless it is a field
	offset  int
}

func (d *openCase) applyArgs(given map[string]ArgText) error {
	setBy := map[argPlace]string{}
	for _, key := range slices.Sorted(maps.Keys(given)) {
		place, err := d.findArg(key)
		if err != nil {
			return err
		}
		if other, ok := setBy[place]; ok {
			return fmt.Errorf("%s and %s are the same argument", other, key)
		}
		setBy[place] = key
		if err := d.applyArg(place, given[key]); err != nil {
			return fmt.Errorf("argument %s: %w", key, err)
		}
	}
	d.setFields(d.Args)
	return nil
}

func (d *openCase) setFields(args []kernel.Arg) {
	for _, f := range d.fields {
		copy(args[f.arg].Bytes[f.offset:], f.bytes)
	}
}

// findArg returns the place that key names. A parameter's own name may hold dots, so the longest wins.
func (d *openCase) findArg(key string) (argPlace, error) {
	names := make([]string, len(d.Args))
	for i, param := range d.Func().Params {
		names[i] = params.Name(param, i)
	}
	key = strings.TrimPrefix(key, "%")
	for end := len(key); end > 0; end = strings.LastIndexAny(key[:end], ".[") {
		index := slices.Index(names, key[:end])
		if i, err := strconv.Atoi(key[:end]); err == nil && i < len(names) {
			index = i
		}
		if index >= 0 {
			return d.follow(index, key[:end], key[end:])
		}
	}
	return argPlace{}, fmt.Errorf("kernel %s has no parameter %q; it has %s", d.Kernel, key, cmp.Or(strings.Join(names, ", "), "none"))
}

// follow takes a path such as .1.0 or [0].1.0 into an argument. A lone .N is its Nth pointer, if it has one.
func (d *openCase) follow(index int, name, path string) (argPlace, error) {
	arg, place := d.Args[index], argPlace{arg: index, pointer: -1}
	if path == "" {
		return place, nil
	}
	if n, err := strconv.Atoi(path[1:]); err == nil && path[0] == '.' && n >= 0 && n < len(arg.Pointers) {
		return argPlace{arg: index, pointer: n}, nil
	}
	place.field = params.ValueType(d.Func().Params[index])
	for step := range strings.SplitSeq(strings.TrimPrefix(strings.TrimPrefix(path, "[0]"), "."), ".") {
		i, err := strconv.Atoi(step)
		if t := place.field; err != nil || i < 0 || !t.IsAggregate() && t.Kind != ir.KindVector || i >= t.NumMembers() {
			return place, fmt.Errorf("argument %s holds %d pointers, and %s has no field %q, so there is no %s%s", name, len(arg.Pointers), t, step, name, path)
		}
		place.offset, place.field = place.offset+memberOffset(place.field, i), place.field.Member(i)
	}
	if n := slices.IndexFunc(arg.Pointers, func(p kernel.Pointer) bool { return p.At == place.offset }); n >= 0 && place.field.Kind == ir.KindPointer {
		return argPlace{arg: index, pointer: n}, nil
	}
	return place, nil
}

func (d *openCase) applyArg(place argPlace, given ArgText) (err error) {
	arg, param := &d.Args[place.arg], d.Func().Params[place.arg]
	switch {
	case place.pointer >= 0:
		arg.Pointers[place.pointer].Offset = 0
		return d.setBuffer(arg.Pointers[place.pointer].Buffer, given, nil)
	case place.field != nil:
		field := givenField{arg: place.arg, offset: place.offset}
		if field.bytes, err = given.value(place.field); err == nil {
			field.bytes = field.bytes[:place.field.StoreSize()]
			d.fields = append(d.fields, field)
		}
	case arg.Kind == kernel.ArgBuffer:
		return d.setBuffer(arg.Buffer, given, params.ElementType(d.Func(), param))
	case arg.Kind == kernel.ArgLocal:
		d.fixedLocals[place.arg] = true
		arg.Size, err = given.localSize()
	default:
		delete(d.drawn, place.arg)
		arg.Bytes, err = given.value(params.ValueType(param))
	}
	return err
}

func (d *openCase) setBuffer(index int, given ArgText, element *ir.Type) (err error) {
	d.fixedBuffers[index] = true
	d.Buffers[index].Data, err = given.buffer(element)
	return err
}
