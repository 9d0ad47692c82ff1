package kernel

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
)

var startLine = regexp.MustCompile(`^` + headerStart + `\s+(\d+)$`)

// A headerReader takes a file's lines one by one.
type headerReader struct {
	c            *Case
	inside, done bool
	seen         map[string]bool
	buffers      map[string]int
	localDims    int
	offsetDims   int

	total   int     // the bytes declared so far
	data    *[]byte // what lines of hex go into
	missing int     // how many bytes it still lacks
}

func readHeader(c *Case, filename string, src []byte) error {
	if !bytes.Contains(src, []byte(headerStart)) {
		return nil
	}
	r := &headerReader{c: c, seen: map[string]bool{}, buffers: map[string]int{}}
	number := 0
	for line := range bytes.Lines(bytes.TrimPrefix(src, []byte("\ufeff"))) {
		number++
		err := r.readLine(bytes.TrimSpace(line))
		if newer := (*ir.UnsupportedError)(nil); errors.As(err, &newer) {
			newer.File, newer.Line, newer.Column = filename, number, 1
			return newer
		}
		if err != nil {
			return &ir.SyntaxError{File: filename, Line: number, Column: 1, Message: "case header: " + err.Error()}
		}
	}
	if r.inside {
		return &ir.SyntaxError{File: filename, Line: number, Column: 1, Message: "case header: " + errNoEnd.Error()}
	}
	return nil
}

var errNoEnd = errors.New(`the line "; ` + headerEnd + `" is missing`)

func (r *headerReader) readLine(line []byte) error {
	comment, isComment := bytes.CutPrefix(line, []byte(";"))
	if r.inside && !isComment && len(line) > 0 {
		return fmt.Errorf("this line is no comment, or %w before it", errNoEnd)
	}
	if !isComment || !r.inside && !bytes.Contains(comment, []byte(headerStart)) {
		return nil
	}
	text := string(bytes.TrimSpace(comment))
	switch {
	case text == headerEnd:
		return r.finish()
	case strings.HasPrefix(text, headerStart) && startLine.MatchString(text):
		return r.start(startLine.FindStringSubmatch(text)[1])
	case !r.inside || text == "":
		return nil
	}
	key, value, hasKey := strings.Cut(text, ":")
	if !hasKey {
		return r.readData(text)
	}
	if err := r.closeData(); err != nil {
		return err
	}
	return r.readEntry(key, strings.TrimSpace(value))
}

func (r *headerReader) start(version string) error {
	if r.inside || r.done {
		return errors.New("a file holds one case, but a second header starts here")
	}
	if version != firstVersion && version != secondVersion && version != newestVersion {
		return &ir.UnsupportedError{Construct: fmt.Sprintf(
			"case format version %.20s; this igcfuzz reads up to version %s, so a newer one is needed", version, newestVersion)}
	}
	r.inside = true
	return nil
}

func (r *headerReader) finish() error {
	if !r.inside {
		return fmt.Errorf(`it ends here, but its first line, "; %s %s", is missing or damaged`, headerStart, firstVersion)
	}
	r.inside, r.done = false, true
	if r.seen["kernel"] || r.seen["global"] || r.seen["local"] || r.seen["offset"] || r.seen["buffer"] || r.seen["arg"] {
		for _, key := range []string{"kernel", "global", "local"} {
			if !r.seen[key] {
				return fmt.Errorf("the key %q is missing", key)
			}
		}
	}
	if r.localDims != r.c.Dims {
		return fmt.Errorf("global has %d sizes, but local has %d", r.c.Dims, r.localDims)
	}
	if r.seen["offset"] && r.offsetDims != r.c.Dims {
		return fmt.Errorf("global has %d sizes, but offset has %d", r.c.Dims, r.offsetDims)
	}
	return r.closeData()
}

func (r *headerReader) readEntry(key, value string) error {
	repeatable := key == "note" || key == "buffer" || key == "arg" || key == "pointer"
	if r.seen[key] && !repeatable {
		return fmt.Errorf("the key %q is given twice", key)
	}
	r.seen[key] = true
	c, f := r.c, &fields{rest: value}
	switch key {
	case "note":
		c.Notes = append(c.Notes, f.note())
	case "kernel":
		c.Kernel = f.text()
	case "global":
		c.Global, c.Dims = f.sizes()
	case "local":
		c.Local, r.localDims = f.sizes()
	case "offset":
		c.Offset, r.offsetDims = f.sizes()
		clear(c.Offset[r.offsetDims:])
	case "fp64":
		f.expect("emulated")
		c.Build.FP64Emulation = true
	case "spirv-version":
		c.Build.SPIRVVersion = f.text()
	case "spirv-extensions":
		c.Build.SPIRVExtensions = f.text()
	case "llc-opt-level":
		c.Build.LLCOptLevel = f.number()
	case "options":
		c.Build.Options = f.text()
	case "simd":
		c.Build.SIMD = f.number()
	case "buffer":
		r.readBuffer(f)
	case "arg":
		r.readArg(f)
	case "pointer":
		r.readPointer(f)
	default:
		return fmt.Errorf("unknown key %.40q", key)
	}
	if f.rest != "" {
		f.fail("unexpected %.40q", f.rest)
	}
	if f.err != nil {
		return fmt.Errorf("%s: %w", key, f.err)
	}
	return nil
}

func (r *headerReader) readBuffer(f *fields) {
	name := f.word()
	if _, twice := r.buffers[name]; twice || name == "" {
		f.fail("each buffer needs a name of its own, but this one is called %.40q", name)
	}
	if len(r.c.Buffers) == maxBuffers {
		f.fail("more than %d buffers", maxBuffers)
	}
	r.buffers[name] = len(r.c.Buffers)
	r.c.Buffers = append(r.c.Buffers, Buffer{Name: name})
	r.openData(f, &r.c.Buffers[len(r.c.Buffers)-1].Data)
}

func (r *headerReader) bufferIndex(f *fields) int {
	name := f.word()
	index, ok := r.buffers[name]
	if !ok {
		f.fail("no buffer named %.40q is declared above", name)
	}
	return index
}

func (r *headerReader) readArg(f *fields) {
	if len(r.c.Args) == maxArgs {
		f.fail("more than %d arguments", maxArgs)
	}
	r.c.Args = append(r.c.Args, Arg{})
	arg := &r.c.Args[len(r.c.Args)-1]
	switch kind := f.word(); kind {
	case "buffer":
		arg.Kind, arg.Buffer = ArgBuffer, r.bufferIndex(f)
	case "local":
		arg.Kind, arg.Size = ArgLocal, f.number()
	case "null":
		arg.Kind = ArgNull
	case "value":
		arg.Kind = ArgValue
		r.openData(f, &arg.Bytes)
	default:
		f.fail("expected buffer, value, local or null, found %.40q", kind)
	}
}

func (r *headerReader) readPointer(f *fields) {
	var p Pointer
	f.expect("at")
	p.At = f.number()
	f.expect("to")
	p.Buffer = r.bufferIndex(f)
	f.expect("+")
	p.Offset = f.number()
	args := r.c.Args
	if len(args) == 0 || args[len(args)-1].Kind != ArgValue {
		f.fail(`it must follow an "arg: value"`)
		return
	}
	args[len(args)-1].Pointers = append(args[len(args)-1].Pointers, p)
}

// openData reads "SIZE =" and any bytes on the same line.
func (r *headerReader) openData(f *fields, data *[]byte) {
	size := f.number()
	f.expect("=")
	if r.total += size; r.total > MaxBytes {
		f.fail("%w", errTooManyBytes)
	}
	if f.err == nil {
		*data = make([]byte, 0, size)
		r.data, r.missing = data, size
		f.err, f.rest = r.readData(f.rest), ""
	}
}

func (r *headerReader) readData(text string) error {
	if r.data == nil {
		return fmt.Errorf(`expected "key: value", found %.40q`, text)
	}
	for group := range strings.FieldsSeq(text) {
		digits, times, repeated := strings.Cut(group, "*")
		unit, err := hex.DecodeString(digits)
		count := uint64(1)
		if repeated && err == nil {
			count, err = strconv.ParseUint(times, 10, 31)
		}
		if err != nil || len(unit) == 0 || count == 0 {
			return fmt.Errorf("expected bytes in hex, such as 2a00 or ff*16, found %.40q", group)
		}
		if r.missing -= len(unit) * int(count); r.missing < 0 {
			return fmt.Errorf("more bytes than the stated size of %d", cap(*r.data))
		}
		for range count {
			*r.data = append(*r.data, unit...)
		}
	}
	return nil
}

func (r *headerReader) closeData() error {
	if r.missing > 0 {
		return fmt.Errorf("the bytes above this line are %d short of the stated size of %d", r.missing, cap(*r.data))
	}
	r.data = nil
	return nil
}

// fields reads the parts of a value from left to right, and remembers the first error.
type fields struct {
	rest string
	err  error
}

func (f *fields) fail(format string, args ...any) {
	if f.err == nil {
		f.err = fmt.Errorf(format, args...)
	}
}

// word reads up to the next space, or a quoted string.
func (f *fields) word() string {
	word := f.rest
	if end := strings.IndexAny(word, " \t"); end >= 0 {
		word = word[:end]
	}
	length := len(word)
	if strings.HasPrefix(f.rest, `"`) {
		quoted, err := strconv.QuotedPrefix(f.rest)
		if err != nil {
			f.fail("%.40s is not a valid quoted string", f.rest)
		}
		word, _ = strconv.Unquote(quoted)
		length = len(quoted)
	}
	f.rest = strings.TrimSpace(f.rest[length:])
	return word
}

// text reads all that is left, or a quoted string.
func (f *fields) text() (text string) {
	if strings.HasPrefix(f.rest, `"`) {
		return f.word()
	}
	text, f.rest = f.rest, ""
	return text
}

// note is text that need not be one quoted string just because it starts with a quotation mark.
func (f *fields) note() (text string) {
	text, f.rest = f.rest, ""
	if plain, err := strconv.Unquote(text); err == nil && text[0] == '"' {
		return plain
	}
	return text
}

func (f *fields) expect(want string) {
	if word := f.word(); word != want {
		f.fail("expected %q, found %.40q", want, word)
	}
}

func (f *fields) number() int {
	word := f.word()
	n, err := strconv.ParseUint(word, 10, 31)
	if err != nil {
		f.fail("expected a number below 2^31, found %.40q", word)
	}
	return int(n)
}

func (f *fields) sizes() (sizes [3]int, dims int) {
	sizes = [3]int{1, 1, 1}
	for dims == 0 || dims < len(sizes) && f.rest != "" {
		sizes[dims] = f.number()
		dims++
	}
	return sizes, dims
}
