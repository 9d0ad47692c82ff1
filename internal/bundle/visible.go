package bundle

import (
	"context"
	"errors"
	"regexp"
	"slices"

	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/internal/bundle/manifest"
	"github.com/igcfuzz/igcfuzz/internal/describe"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/ir"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/oracle"
	"github.com/igcfuzz/igcfuzz/passes"
)

var strayPrivateStore = regexp.MustCompile(`write outside .* private memory`)

// addVisible is for a finding that only the emulator's checks have seen, so that its output may well be right on
// a GPU. A stray store to private memory shows if there is a variable for it to hit, which the kernel then writes out.
func (d *assembly) addVisible(ctx context.Context) error {
	if d.shown == nil || !describe.OnlyEmulatorSees(d.f) || !strayPrivateStore.MatchString(d.shownSide.Message) {
		return nil
	}
	// IGC orders private variables by their alignment, so that decides which one the canary follows.
	for align := 1; align <= canaryBytes && d.Visible == nil; align *= 2 {
		if c := withCanary(d.shown, align); c != nil {
			if err := d.tryVisible(ctx, c); err != nil {
				return err
			}
		}
	}
	return nil
}

// tryVisible adds a variant if its canary comes out wrong, by the finding's own fault.
func (d *assembly) tryVisible(ctx context.Context, c *kernel.Case) error {
	side, err := d.Tester.Confirm(ctx, c)
	if err != nil || !slices.ContainsFunc(side.Diffs, func(d finding.Diff) bool { return d.Buffer == canaryName }) {
		return err
	}
	if err = d.sameBlame(ctx, c, nil, side); err == nil {
		err = d.sameCures(ctx, c)
	}
	if _, ok := errors.AsType[miss](err); ok {
		return nil
	} else if err != nil {
		return err
	}
	module, err := d.Tester.Translator.Translate(ctx, []byte(c.Module.String()), c.Build)
	if err == nil {
		d.files[manifest.VisibleStem+".ll"], d.files[manifest.VisibleStem+".spv"] = c.Marshal(), module
		d.shown, d.shownSide, d.Visible = c, side, &side
	}
	return err
}

// sameCures checks that what cures the finding cures a variant too.
func (d *assembly) sameCures(ctx context.Context, c *kernel.Case) error {
	for _, name := range d.f.Cures {
		if cure, ok := passes.Find(name); ok {
			side, err := d.Tester.Confirm(ctx, difftest.Apply(c, cure))
			if err != nil {
				return err
			}
			if side.Outcome != finding.OK {
				return missed("%s does not cure it", name)
			}
		}
	}
	return nil
}

const (
	canaryName  = "canary"
	canaryBytes = 8
	canaryValue = 0x5a
)

// withCanary returns a case whose kernel fills one more private array first, and copies it to a new buffer
// last. It returns nil if there can be no such case.
func withCanary(c *kernel.Case, align int) *kernel.Case {
	size := canaryBytes * c.WorkItems()
	if size > kernel.MaxBytes {
		return nil
	}
	c = c.Clone()
	c.Args = append(c.Args, kernel.Arg{Kind: kernel.ArgBuffer, Buffer: len(c.Buffers)})
	c.Buffers = append(c.Buffers, kernel.Buffer{Name: canaryName, Data: make([]byte, size)})
	f, array := c.Func(), ir.Array(canaryBytes, ir.I8)
	out, entry := f.NewParam(canaryName, ir.Pointer(ir.SpaceGlobal)), f.Blocks[0].Values
	at := ir.Before(entry[slices.IndexFunc(entry, func(v *ir.Value) bool { return v.Op != ir.OpAlloca })])
	canary := at.Alloca(array)
	canary.Align = align
	for i := range canaryBytes {
		at.Store(ir.ConstInt(ir.I8, canaryValue), at.MemberAddr(array, canary, i), 1).Flags |= ir.Volatile
	}
	for _, b := range f.Blocks {
		if b.Terminator().Op != ir.OpRet {
			continue
		}
		at := ir.Before(b.Terminator())
		row := at.Binary(ir.OpMul, linearID(at, c), ir.ConstInt(ir.I64, canaryBytes))
		for i := range canaryBytes {
			held := at.Load(ir.I8, at.MemberAddr(array, canary, i), 1)
			held.Flags |= ir.Volatile
			at.Store(held, at.GEP(ir.I8, out, at.Binary(ir.OpAdd, row, ir.ConstInt(ir.I64, uint64(i)))), 1)
		}
	}
	if c.Validate() != nil {
		return nil
	}
	if _, err := oracle.Fill(c); err != nil {
		return nil
	}
	return c
}

func linearID(at ir.Builder, c *kernel.Case) (id *ir.Value) {
	query := c.Module.Declare(ops.Mangle("get_global_id", "j"), ir.SPIRFunc, ir.I64, ir.I32)
	for dim := c.Dims - 1; dim >= 0; dim-- {
		place := at.Call(query, ir.ConstInt(ir.I32, uint64(dim)))
		if c.Offset[dim] != 0 {
			place = at.Binary(ir.OpSub, place, ir.ConstInt(ir.I64, uint64(c.Offset[dim])))
		}
		if id != nil {
			place = at.Binary(ir.OpAdd, at.Binary(ir.OpMul, id, ir.ConstInt(ir.I64, uint64(c.Global[dim]))), place)
		}
		id = place
	}
	return id
}
