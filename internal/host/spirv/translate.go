package spirv

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/igcfuzz/igcfuzz/internal/host/process"
	"github.com/igcfuzz/igcfuzz/internal/host/toolchain"
	"github.com/igcfuzz/igcfuzz/internal/quote"
	"github.com/igcfuzz/igcfuzz/kernel"
)

// The kinds of translator.
const (
	Khronos = "khronos" // llvm-spirv
	LLVM    = "llvm"    // llc with the SPIR-V target
)

// minBackEnd is the first LLVM release in which the SPIR-V target is not experimental.
const minBackEnd = 20

// A Translator makes SPIR-V of LLVM IR. It is safe for many goroutines.
type Translator struct {
	kind, command string
	needsBitcode  atomic.Bool // as older releases of llvm-spirv do
}

// NewTranslator returns the translator of a kind; "" means Khronos. If command is not empty, that
// shell command does the work instead. It reads bitcode from standard input and writes SPIR-V to
// standard output, or else uses the files that it names as {in} and {out}.
func NewTranslator(kind, command string) (*Translator, error) {
	if kind = cmp.Or(kind, Khronos); kind != Khronos && kind != LLVM {
		return nil, fmt.Errorf("unknown translator %q: choose khronos or llvm", kind)
	}
	return &Translator{kind: kind, command: strings.TrimSpace(command)}, nil
}

// Name returns khronos or llvm, or "command" for a user's own translator.
func (t *Translator) Name() string {
	if t.command != "" {
		return "command"
	}
	return t.kind
}

// Version returns the translator's LLVM version, or "unknown".
func (t *Translator) Version(ctx context.Context) string {
	tool, err := t.tool()
	if err != nil || t.command != "" {
		return "unknown"
	}
	return tool.Version(ctx)
}

func (t *Translator) tool() (*toolchain.Tool, error) {
	if t.kind == LLVM {
		return toolchain.FindTool("llc")
	}
	return toolchain.FindTool("llvm-spirv")
}

var (
	versionSyntax    = regexp.MustCompile(`^1\.[0-6]$`)
	extensionsSyntax = regexp.MustCompile(`^([+-]?\w+(,[+-]?\w+)*)?$`)
	extensionSign    = regexp.MustCompile(`(^|,)(\w)`)
)

// Translate returns a valid module. The error is a *process.Failure or an *InvalidError if the
// translator is to blame, and a plain error if the IR or the build is wrong.
func (t *Translator) Translate(ctx context.Context, llvmText []byte, build kernel.Build) ([]byte, error) {
	if err := checkBuild(build); err != nil {
		return nil, err
	}
	bitcode, err := Assemble(ctx, llvmText)
	if err != nil {
		return nil, err
	}
	run := t.runTool
	if t.command != "" {
		run = t.runCommand
	}
	module, err := run(ctx, bitcode, build)
	if err != nil {
		return nil, reclassify(err)
	}
	module, err = finish(ctx, module, build)
	return module, excuseLanes(err, llvmText)
}

// TranslateTrusted is Translate for IR that is known to be valid. It spares llvm-as, and with it
// LLVM's verifier, where the translator reads text. A failure is always that of Translate.
func (t *Translator) TranslateTrusted(ctx context.Context, llvmText []byte, build kernel.Build) ([]byte, error) {
	if t.Name() != Khronos || t.needsBitcode.Load() || checkBuild(build) != nil {
		return t.Translate(ctx, llvmText, build)
	}
	module, err := t.runTool(ctx, llvmText, build)
	if err == nil {
		return finish(ctx, module, build)
	}
	if module, err = t.Translate(ctx, llvmText, build); err == nil {
		t.needsBitcode.Store(true)
	}
	return module, err
}

func checkBuild(build kernel.Build) error {
	if build.SPIRVVersion != "" && !versionSyntax.MatchString(build.SPIRVVersion) {
		return fmt.Errorf("unknown SPIR-V version %q: choose one from 1.0 to 1.6", build.SPIRVVersion)
	}
	if !extensionsSyntax.MatchString(build.SPIRVExtensions) {
		return fmt.Errorf("%q is not a list of SPIR-V extensions such as +SPV_KHR_a,-SPV_INTEL_b", build.SPIRVExtensions)
	}
	return nil
}

// finish gives the translator's output its version, and validates it.
func finish(ctx context.Context, module []byte, build kernel.Build) ([]byte, error) {
	if err := raiseVersion(module, build.SPIRVVersion); err != nil {
		return nil, err
	}
	if err := Validate(ctx, module); err != nil {
		return nil, err
	}
	if err := checkSaturation(module); err != nil {
		return nil, err
	}
	return module, nil
}

func (t *Translator) runTool(ctx context.Context, input []byte, build kernel.Build) ([]byte, error) {
	tool, err := t.tool()
	if err != nil {
		return nil, err
	}
	if t.kind == LLVM {
		version := tool.Version(ctx)
		first, _, _ := strings.Cut(version, ".")
		if major, err := strconv.Atoi(first); err == nil && major < minBackEnd {
			return nil, fmt.Errorf("llc %s has no SPIR-V target: install the package llvm-N, where N is %d or more", version, minBackEnd)
		}
	}
	return tool.Filter(ctx, input, append(t.flags(build), "-", "-o", "-")...)
}

func (t *Translator) flags(build kernel.Build) []string {
	var flags []string
	level := "-O" + strconv.Itoa(build.LLCOptLevel)
	switch {
	case t.kind == LLVM && build.SPIRVVersion != "":
		flags = []string{level, "-mtriple=spirv64v" + build.SPIRVVersion + "-unknown-unknown", "-filetype=obj"}
	case t.kind == LLVM:
		flags = []string{level, "-mtriple=spirv64-unknown-unknown", "-filetype=obj"}
	case build.SPIRVVersion != "":
		flags = []string{"--spirv-max-version=" + build.SPIRVVersion}
	}
	if extensions := extensionSign.ReplaceAllString(build.SPIRVExtensions, "$1+$2"); extensions != "" {
		if t.kind == LLVM {
			extensions = strings.ReplaceAll(extensions, "+all", "all")
		}
		flags = append(flags, "--spirv-ext="+extensions)
	}
	return flags
}

// CommandLine returns a shell command that translates the text in llvmFile as Translate does.
func (t *Translator) CommandLine(build kernel.Build, llvmFile, spirvFile string) string {
	in, out := quote.Shell(llvmFile), quote.Shell(spirvFile)
	if t.command != "" {
		bitcode := quote.Shell(llvmFile + ".bc")
		return fmt.Sprintf("llvm-as %s -o %s && %s", in, bitcode, t.expand(bitcode, out))
	}
	words := []string{"llvm-spirv"}
	if t.kind == LLVM {
		words[0] = "llc"
	}
	for _, flag := range t.flags(build) {
		words = append(words, quote.Shell(flag))
	}
	assemble := "llvm-as " + in + " -o -"
	if t.kind == Khronos && versionSyntax.MatchString(build.SPIRVVersion) {
		assemble = fmt.Sprintf(`sed '/^target triple/s/"spir64-/"spirv64v%s-/' %s | llvm-as -o -`, build.SPIRVVersion, in)
	}
	return fmt.Sprintf("%s | %s - -o %s", assemble, strings.Join(words, " "), out)
}

var (
	// misuse matches complaints about the command line or the installation, which no kernel causes.
	misuse = regexp.MustCompile(`(?m)^.*(Unknown command line argument|for the --?[\w-]+ option|Unknown extension '|Invalid value of --spirv-ext|` +
		`unable to get target for|Producer: '.*' Reader: |Invalid bitcode signature|[Uu]sage:).*$`)
	// renamed matches llc 22's complaint about an extension that it knows only by a newer name.
	renamed = regexp.MustCompile(`Unknown SPIR-V extension: \+?SPV_INTEL_arbitrary_precision_integers\b`)
	// limitation matches a refusal of what the chosen version and extensions cannot express.
	limitation = regexp.MustCompile(`(?i)RequiresVersion|RequiresExtension|requires? the following SPIR-V extension|SPV_\w+ is required|` +
		`InvalidBitWidth|Cannot translate source of bitcast|Unsupported vector type|` +
		`InvalidFunctionCall: Unexpected llvm intrinsic|InvalidTargetTriple|Unable to meet SPIR-V requirements`)
)

func reclassify(err error) error {
	f, ok := errors.AsType[*process.Failure](err)
	if !ok {
		return err
	}
	if line := misuse.FindString(f.Output); line != "" && !renamed.MatchString(line) {
		return fmt.Errorf("%s: %s", f.Tool, line)
	}
	if limitation.MatchString(f.Output) || renamed.MatchString(f.Output) {
		f.Kind, f.Signal = process.Unsupported, ""
	}
	return f
}

// raiseVersion makes a module declare the version that was asked for. llvm-spirv takes only an
// upper bound, and declares the lowest version that it thinks will do. The result is what it writes
// for a module whose triple names the version.
func raiseVersion(module []byte, want string) error {
	have := Version(module)
	if want == "" || have == "" || have == want {
		return nil
	}
	if have > want {
		return &process.Failure{Tool: "the translator", Kind: process.Unsupported,
			Message: fmt.Sprintf("SPIR-V %s was asked for, and it wrote %s", want, have)}
	}
	byteOrder(module).PutUint32(module[4:], 1<<16|uint32(want[2]-'0')<<8)
	return nil
}
