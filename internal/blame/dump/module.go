package dump

import (
	"errors"
	"fmt"
	"strings"
)

// ErrFragment is for the dump of a loop pass or an inliner, which shows only what the pass visited.
var ErrFragment = errors.New("the dump holds only part of the module")

// A Module is the part of a dumped module that bears on one kernel.
type Module struct {
	// Text is LLVM IR: the kernel and what it refers to, without comments, metadata and attribute
	// groups. These are most of a dump, and so is the built-in library just after it is linked in.
	Text   string
	Kernel Kernel
}

// An entity is a type, a global or a function, as the lines that define it.
type entity struct {
	lines []string
	used  bool
}

type reader struct {
	header   []string
	entities []*entity
	byName   map[string]*entity // with the sigil
	metadata metadata
}

// ErrNoKernel is for a dump that lacks the kernel. IGC's second attempt has only those that spilled.
var ErrNoKernel = errors.New("the dump has no kernel")

// Read extracts one kernel from the text of a dump, and any of its neighbours that are named.
func Read(text, kernel string, neighbours ...string) (*Module, error) {
	r := reader{byName: map[string]*entity{}, metadata: metadata{}}
	r.split(text)
	if len(r.header) == 0 {
		return nil, ErrFragment
	}
	symbol := r.symbol(kernel)
	if r.byName[symbol] == nil {
		return nil, fmt.Errorf("%w %s", ErrNoKernel, kernel)
	}
	m := &Module{Kernel: r.metadata.kernel(symbol)}
	r.use(symbol)
	for _, name := range neighbours {
		r.use(r.symbol(name))
	}
	// IGC reaches these through a base address, so the code may no longer name them.
	for _, placed := range m.Kernel.Constants {
		r.use(r.symbol(placed.Name))
	}
	m.Text = r.text()
	return m, nil
}

// symbol returns a global's name as the dump spells it.
func (r *reader) symbol(name string) string {
	if r.byName["@"+name] != nil {
		return "@" + name
	}
	return `@"` + name + `"`
}

func (r *reader) split(text string) {
	var function *entity
	for line := range strings.Lines(text) {
		line = strings.TrimRight(line, "\r\n")
		switch {
		case line == "" || line[0] == ';':
		case function != nil:
			function.lines = append(function.lines, line)
			if line == "}" {
				function = nil
			}
		case line[0] == '!':
			r.metadata.add(line)
		case strings.HasPrefix(line, "target "):
			r.header = append(r.header, line)
		case line[0] == '%' || line[0] == '@':
			r.define(line, 0)
		case strings.HasPrefix(line, "declare "):
			r.define(line, strings.IndexByte(line, '@'))
		case strings.HasPrefix(line, "define "):
			function = r.define(line, strings.IndexByte(line, '@'))
		}
	}
}

func (r *reader) define(line string, nameAt int) *entity {
	e := &entity{lines: []string{line}}
	if nameAt >= 0 {
		r.byName[line[nameAt:nameEnd(line, nameAt)]] = e
		r.entities = append(r.entities, e)
	}
	return e
}

// use marks an entity and all that it refers to, and cleans their lines.
func (r *reader) use(name string) {
	for pending := []string{name}; len(pending) > 0; {
		e := r.byName[pending[len(pending)-1]]
		pending = pending[:len(pending)-1]
		if e == nil || e.used {
			continue
		}
		e.used = true
		for i, line := range e.lines {
			e.lines[i] = clean(line, func(name string) {
				if r.byName[name] != nil {
					pending = append(pending, name)
				}
			})
		}
	}
}

func (r *reader) text() string {
	var b strings.Builder
	b.WriteString(strings.Join(r.header, "\n") + "\n")
	for _, e := range r.entities {
		if !e.used {
			continue
		}
		if len(e.lines) > 1 {
			b.WriteByte('\n')
		}
		for _, line := range e.lines {
			if line != "" {
				b.WriteString(line)
				b.WriteByte('\n')
			}
		}
	}
	return b.String()
}

// clean returns a line without its comment, metadata and attribute groups, and reports the names in it.
// A call that takes metadata, which only informs the optimiser or the debugger, is dropped.
func clean(line string, mention func(name string)) string {
	if strings.Contains(line, "(metadata ") {
		return ""
	}
	kept := make([]byte, 0, len(line))
	for i := 0; i < len(line); {
		end := i + 1
		switch line[i] {
		case ';':
			return strings.TrimRight(string(kept), " ")
		case '!':
			if strings.HasSuffix(line, "{") {
				return string(kept) + "{"
			}
			return strings.TrimRight(string(kept), ", ")
		case '#':
			kept, i = []byte(strings.TrimRight(string(kept), " ")), nameEnd(line, i)
			continue
		case '"':
			end = quoteEnd(line, i)
		case '%', '@':
			end = nameEnd(line, i)
			mention(line[i:end])
		}
		kept, i = append(kept, line[i:end]...), end
	}
	return string(kept)
}

// nameEnd returns where the name whose sigil is at start ends.
func nameEnd(line string, start int) int {
	i := start + 1
	if i < len(line) && line[i] == '"' {
		return quoteEnd(line, i)
	}
	for i < len(line) && isNameByte(line[i]) {
		i++
	}
	return i
}

func quoteEnd(line string, start int) int {
	if n := strings.IndexByte(line[start+1:], '"'); n >= 0 {
		return start + n + 2
	}
	return len(line)
}

func isNameByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '-' || c == '$' || c == '.' || c == '_'
}
