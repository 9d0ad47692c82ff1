package clsource

import (
	"fmt"
	"slices"
	"strings"

	"github.com/igcfuzz/igcfuzz/ir"
)

// A statement is a line, a compound statement, or the place of a block's label.
type statement struct {
	text      string // the line, or what comes before the brace
	body      []statement
	otherwise []statement // after "else"
	closing   string      // the line that ends a compound statement
	declares  string
	staysIf   string // for the statement that leaves a loop, the condition on which it does not
	label     *ir.Block
}

func line(format string, args ...any) statement { return statement{text: fmt.Sprintf(format, args...)} }

// A flow turns a function's blocks into loops and conditionals by walking its dominator tree. A block that
// has one way in is written there, and any other after the code that leads to it. What is left over takes a goto.
type flow struct {
	*function
	loops  map[*ir.Block]map[*ir.Block]bool // the blocks of each loop, by its header
	joins  map[*ir.Block][]*ir.Block        // what follows a block's own code
	exits  map[*ir.Block][]*ir.Block        // what follows a header's loop
	placed map[*ir.Block]bool               // in one of those
	labels map[*ir.Block]string
	dom    *ir.DomTree
}

// A place says where control goes from the end of some statements, and on break and continue.
type place struct {
	next, onBreak, onContinue *ir.Block
	atEnd                     bool // of the function
}

func newFlow(f *function) *flow {
	w := &flow{
		function: f, loops: map[*ir.Block]map[*ir.Block]bool{}, joins: map[*ir.Block][]*ir.Block{}, exits: map[*ir.Block][]*ir.Block{},
		placed: map[*ir.Block]bool{}, labels: map[*ir.Block]string{}, dom: ir.Dominators(f.f),
	}
	order, preds := f.f.ReversePostorder(), f.f.Predecessors()
	for i, b := range order {
		entries := 0
		for _, pred := range preds[b.ID] {
			switch {
			case w.dom.Dominates(b, pred):
				w.addToLoop(b, pred, preds)
			case slices.Index(order, pred) > i:
				panic(refuse("a loop with two entries"))
			default:
				entries++
			}
		}
		parent := w.dom.Parent(b)
		if left := slices.IndexFunc(order[:i], func(header *ir.Block) bool { return w.loops[header][parent] && !w.loops[header][b] }); left >= 0 {
			w.exits[order[left]], w.placed[b] = append(w.exits[order[left]], b), true
		} else if entries > 1 {
			w.joins[parent], w.placed[b] = append(w.joins[parent], b), true
		}
	}
	return w
}

func (w *flow) addToLoop(header, b *ir.Block, preds [][]*ir.Block) {
	if w.loops[header] == nil {
		w.loops[header] = map[*ir.Block]bool{header: true}
	}
	if !w.loops[header][b] {
		w.loops[header][b] = true
		for _, pred := range preds[b.ID] {
			w.addToLoop(header, pred, preds)
		}
	}
}

// tree returns a block and all that it dominates.
func (w *flow) tree(b *ir.Block, at place) []statement {
	own := func(at place) []statement {
		return w.sequence(func(at place) []statement { return w.block(b, at) }, w.joins[b], at)
	}
	if w.loops[b] == nil && !w.placed[b] {
		return own(at)
	} else if w.loops[b] == nil {
		return append([]statement{{label: b}}, own(at)...)
	}
	return w.sequence(func(at place) []statement {
		return []statement{{label: b}, loop(own(place{next: b, onBreak: at.next, onContinue: b}))}
	}, w.exits[b], at)
}

// sequence returns some code and then the trees of some blocks, each of which runs on into the next.
func (w *flow) sequence(code func(place) []statement, blocks []*ir.Block, at place) (list []statement) {
	for _, b := range blocks {
		list = append(list, code(place{next: b, onBreak: at.onBreak, onContinue: at.onContinue})...)
		code = func(at place) []statement { return w.tree(b, at) }
	}
	return append(list, code(at)...)
}

func loop(body []statement) statement {
	if last := len(body) - 1; last >= 0 && body[last].staysIf != "" && !slices.ContainsFunc(body, func(s statement) bool {
		return s.continues() || mentions(body[last].staysIf, s.declares)
	}) {
		return statement{text: "do", body: body[:last], closing: "} while (" + body[last].staysIf + ");"}
	}
	return statement{text: "for (;;)", body: body, closing: "}"}
}

func (s statement) mentions(name string) bool {
	return mentions(s.text+" "+s.closing, name) || slices.ContainsFunc(slices.Concat(s.body, s.otherwise), func(s statement) bool { return s.mentions(name) })
}

func (s statement) continues() bool {
	return s.text == "continue;" || slices.ContainsFunc(slices.Concat(s.body, s.otherwise), statement.continues)
}

func (w *flow) block(b *ir.Block, at place) (list []statement) {
	for _, v := range b.Values[len(b.Phis()) : len(b.Values)-1] {
		list = append(list, w.statements(v)...)
	}
	switch end := b.Terminator(); {
	case end.Op == ir.OpBr:
		return append(list, w.jump(b, end.Blocks[0], at)...)
	case end.Op == ir.OpCondBr:
		return append(list, conditional(w.value(end.Args[0]), w.jump(b, end.Blocks[0], at), w.jump(b, end.Blocks[1], at))...)
	case end.Op == ir.OpSwitch:
		return append(list, w.cases(end, at))
	case end.Op == ir.OpUnreachable:
		return append(list, line("__builtin_unreachable();"))
	case len(end.Args) > 0:
		return append(list, line("return %s;", w.value(end.Args[0]).text))
	case at.atEnd:
		return list
	}
	return append(list, line("return;"))
}

func (w *flow) jump(from, to *ir.Block, at place) []statement {
	list := w.copies(from, to)
	switch {
	case !w.placed[to] && !w.dom.Dominates(to, from):
		return append(list, w.tree(to, at)...)
	case to == at.next:
		return list
	case to == at.onContinue:
		return append(list, line("continue;"))
	case to == at.onBreak:
		return append(list, line("break;"))
	}
	if w.labels[to] == "" {
		w.labels[to] = fresh(w.names, "label")
	}
	return append(list, line("goto %s;", w.labels[to]))
}

func leaves(list []statement) bool {
	return len(list) > 0 && slices.Contains([]string{"break", "continue", "goto", "return"}, word.FindString(list[len(list)-1].text))
}

func conditional(cond expr, yes, no []statement) []statement {
	opposite := not(cond)
	if len(yes) == 0 || leaves(no) && (!leaves(yes) || len(no) < len(yes)) {
		cond, opposite, yes, no = opposite, cond, no, yes
	}
	s := statement{text: "if (" + cond.text + ")", body: yes, closing: "}"}
	switch {
	case len(yes) == 0:
		return nil
	case len(yes) == 1 && yes[0].text == "break;":
		s = statement{text: s.text + " break;", staysIf: opposite.text}
	case !leaves(yes):
		s.otherwise, no = no, nil
	}
	return append([]statement{s}, no...)
}

func (w *flow) cases(v *ir.Value, at place) statement {
	if isBool(v.Args[0].Type) {
		panic(refuse("a switch on i1"))
	}
	s := statement{text: "switch (" + w.exact(v.Args[0]).text + ")", closing: "}"}
	for i := range v.Blocks {
		i = (i + 1) % len(v.Blocks) // the default comes last
		label := "default:"
		if i > 0 {
			label = "case " + digits(v.Args[i].Bits) + ":"
		}
		body := w.jump(v.Block, v.Blocks[i], place{onBreak: at.next, onContinue: at.onContinue})
		s.body = append(s.body, statement{text: label, body: body, closing: "}"})
	}
	return s
}

// render returns a function's body. Two short assignments, which is what many reproducers come to, share a line.
func (w *flow) render(body []statement) string {
	const maxShared = 60
	lines := w.lines(body, "  ")
	if len(lines) == 2 && len(lines[0])+len(lines[1]) <= maxShared && !slices.ContainsFunc(body, func(s statement) bool {
		return s.closing != "" || s.declares != ""
	}) {
		return lines[0] + lines[1][1:] + "\n"
	}
	return strings.Join(append(lines, ""), "\n")
}

func (w *flow) lines(list []statement, indent string) (lines []string) {
	for _, s := range list {
		switch {
		case s.label != nil:
			if name := w.labels[s.label]; name != "" {
				lines = append(lines, indent[2:]+name+":;")
			}
		case s.closing == "":
			lines = append(lines, indent+s.text)
		default:
			lines = append(append(lines, indent+s.text+" {"), w.lines(s.body, indent+"  ")...)
			if len(s.otherwise) > 0 {
				lines = append(append(lines, indent+"} else {"), w.lines(s.otherwise, indent+"  ")...)
			}
			lines = append(lines, indent+s.closing)
		}
	}
	return lines
}
