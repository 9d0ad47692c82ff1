package igc

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
)

var oclocChatter = regexp.MustCompile(`(?m)^(Command was:|Build failed|Compilation from IR).*\n?`)

// CompileSource returns the SPIR-V that Intel's front end makes of OpenCL C. Its messages call the source
// name. No error is a *process.Failure: the front end is not under test.
func (c *Compiler) CompileSource(ctx context.Context, name string, source []byte, target, options string, defines, includes []string) ([]byte, error) {
	dir, err := process.TempDir("front-end")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	// ocloc splits its options at spaces, so the definitions go in the source and the directories behind links.
	var text []byte
	for _, define := range defines {
		macro, value, hasValue := strings.Cut(define, "=")
		if !hasValue {
			value = "1"
		}
		text = fmt.Appendf(text, "#define %s %s\n", macro, value)
	}
	text = fmt.Appendf(text, "#line 1 %q\n%s\n", name, strings.TrimPrefix(string(source), "\ufeff"))
	for i, include := range includes {
		link := filepath.Join(dir, "include"+strconv.Itoa(i))
		if include, err = filepath.Abs(include); err == nil {
			err = os.Symlink(include, link)
		}
		if err != nil {
			return nil, err
		}
		options += " -I " + filepath.Base(link)
	}
	if err := os.WriteFile(filepath.Join(dir, "source.cl"), text, 0o600); err != nil {
		return nil, err
	}
	// Of all targets that every release of IGC knows, this one has the most extensions.
	args := []string{"compile", "-file", "source.cl", "-device", cmp.Or(target, "pvc"), "-spv_only", "-output", outputStem, "-output_no_suffix"}
	if options = strings.TrimSpace(options); options != "" {
		args = append(args, "-options", options)
	}
	exit, err := c.Ocloc.Run(ctx, process.Command{Args: args, Dir: dir})
	if err != nil {
		return nil, err
	}
	if failure := exit.Err("ocloc"); failure != nil {
		log := oclocChatter.ReplaceAll(slices.Concat(exit.Stdout, exit.Stderr), nil)
		return nil, fmt.Errorf("the OpenCL C front end refuses it:\n%s", cmp.Or(strings.TrimSpace(string(log)), failure.Error()))
	}
	return os.ReadFile(filepath.Join(dir, outputStem+".spv"))
}
