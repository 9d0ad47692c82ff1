// Package recipe makes a campaign's kernel from its origin: a seed, a feature mask and rewrites.
package recipe

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/corpus"
	"github.com/igcfuzz/igcfuzz/finding"
	"github.com/igcfuzz/igcfuzz/gen"
	"github.com/igcfuzz/igcfuzz/kernel"
	"github.com/igcfuzz/igcfuzz/passes"
	"github.com/igcfuzz/igcfuzz/runner"
)

// Optimizer is the name, among an origin's rewrites, of LLVM's own -O2 pipeline.
const Optimizer = "opt-O2"

// Rebuild returns the kernel that an origin describes.
func Rebuild(ctx context.Context, origin finding.Origin) (*kernel.Case, error) {
	if origin.Mutant != "" {
		c, err := kernel.Parse("the origin's mutant", []byte(origin.Mutant))
		if err == nil {
			err = c.Validate()
		}
		if err != nil {
			return nil, err
		}
		return Rewrite(ctx, c, origin.Rewrites)
	}
	mask, err := gen.ParseFeatures(origin.Features, gen.DefaultFeatures())
	if err != nil {
		return nil, err
	}
	generated, err := gen.Generate(origin.Seed, mask)
	if err != nil {
		return nil, err
	}
	return Rewrite(ctx, generated.Case, origin.Rewrites)
}

// Rewrite applies the named rewrites to a copy of c, in order.
func Rewrite(ctx context.Context, c *kernel.Case, names []string) (*kernel.Case, error) {
	c = c.Clone()
	for _, name := range names {
		if name == Optimizer {
			if !c.HasLaunch() {
				return nil, fmt.Errorf("%s needs a case with a header, so that the oracle can check the result", name)
			}
			optimized, err := Optimize(ctx, []*kernel.Case{c})
			if err != nil {
				return nil, err
			}
			c = optimized[0]
			continue
		}
		pass, ok := passes.Find(name)
		if !ok {
			return nil, fmt.Errorf("no rewrite is named %q: `igcfuzz rewrite --list` names them", name)
		}
		pass.Run(c.Module)
	}
	return c, nil
}

// Entry returns a generated kernel, named by the command that prints it.
func Entry(seed uint64, mask gen.Features) (corpus.Entry, error) {
	generated, err := gen.Generate(seed, mask)
	name := fmt.Sprintf("gen --seed %d", seed)
	if mask != gen.BroadFeatures() {
		name += " --features " + mask.String()
	}
	return corpus.Entry{Name: name, Case: generated.Case}, err
}

// Mask returns a profile's features as a list adjusts them. The profile without a name is the broad one.
func Mask(profile, features string) (gen.Features, error) {
	base, err := gen.Profile(cmp.Or(profile, gen.Broad))
	if err != nil {
		return base, err
	}
	return gen.ParseFeatures(features, base)
}

// ForDevice leaves out the features that a device cannot build or run.
func ForDevice(mask gen.Features, device runner.Info) gen.Features {
	if device.IGC == nil {
		mask = mask.Without("large-grf").Without("stack-call").Without("fp64-emulation").Without("large-buffers")
	}
	if device.IGC == nil || strings.HasPrefix(device.IGC.Version, "1.") {
		mask = mask.Without("sub-group-rotate")
	}
	return WithoutLacking(mask, device.Capabilities)
}

// WithoutLacking leaves out the features that a device cannot run.
func WithoutLacking(mask gen.Features, device runner.Capabilities) gen.Features {
	supported := map[string]bool{
		"half": device.Half, "double": device.Double || mask.Has("fp64-emulation"), "fp64-emulation": !device.Double,
		"sub-groups": len(device.SIMDWidths) > 0, "many-threads": device.MaxGroupSize >= gen.MaxGroupSize,
		"generic": device.GenericPointers, "pointer-args": device.IndirectPointers,
	}
	for _, width := range []int{8, 16, 32} {
		supported[fmt.Sprintf("simd%d", width)] = slices.Contains(device.SIMDWidths, width)
		supported[fmt.Sprintf("required%d", width)] = slices.Contains(device.SIMDWidths, width)
	}
	for feature, has := range supported {
		if !has {
			mask = mask.Without(feature)
		}
	}
	return mask
}

// MaskWarning names the features that spec asks for and that cannot occur under mask, or returns "".
func MaskWarning(spec string, mask gen.Features) string {
	asked := strings.Split(strings.ReplaceAll(spec, "+", ""), ",")
	idle := slices.DeleteFunc(mask.Unusable().Names(), func(name string) bool { return !slices.Contains(asked, name) })
	if len(idle) == 0 {
		return ""
	}
	return "warning: " + strings.Join(idle, ", ") + " cannot occur without other features, which docs/features.md lists under Needs"
}
