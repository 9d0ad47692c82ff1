// Package listing parses the assembly text that iga64 prints. It knows the syntax and nothing of
// what an instruction does.
package listing

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// Flags returns the iga64 options that make it print what Parse reads.
func Flags() []string { return []string{"-d", "-Xprint-hex-floats", "-Xno-print-bfnexprs"} }

// An Instruction is one line, such as
//
//	(W&~f0.1) cmp (16|M16) (lt)f1.0 null<1>:d r4.0<1;1,0>:d 3:w {Compacted}
type Instruction struct {
	Text   string // the line without its comment
	Offset int    // bytes from the start of the code
	Err    error  // why the line could not be read; the fields below then mean nothing

	NoMask    bool // (W)
	Predicate Predicate
	Op        string // such as math
	Function  string // what follows the dot, such as inv
	Size      int    // the number of lanes; 1 where none is printed
	Channel   int    // the first lane's place in the execution mask
	Condition string // such as lt
	Flag      Flag   // where the condition goes
	Operands  []Operand

	EndOfThread bool // {EOT}
	WritesAcc   bool // {AccWrEn}
}

// A Flag names half a flag register or more: f1.0 has index 2.
type Flag int

// A Predicate enables lanes by their flag bits.
type Predicate struct {
	Present bool
	Invert  bool
	Flag    Flag
	Control string // such as any16h
}

// Split cuts the output of one iga64 call for many files into one listing for each.
func Split(output string) []string {
	return strings.Split("\n"+output, "\nL0:")[1:]
}

// Parse reads a listing. A line that it cannot read becomes an instruction with Err set, since
// that only matters if the line is executed.
func Parse(text string) []Instruction {
	code := make([]Instruction, 0, strings.Count(text, "\n"))
	offset := 0
	for line := range strings.Lines(text) {
		line, _, _ = strings.Cut(line, "//")
		line = strings.TrimSpace(line)
		if name, isLabel := strings.CutSuffix(line, ":"); isLabel {
			if at, ok := parseLabel(name); ok {
				offset = at
				continue
			}
		}
		if line == "" {
			continue
		}
		body, options, _ := strings.Cut(line, "{")
		in := Instruction{
			Text: line, Offset: offset, Size: 1,
			EndOfThread: strings.Contains(options, "EOT"), WritesAcc: strings.Contains(options, "AccWrEn"),
		}
		in.Err = in.parse(body)
		code = append(code, in)
		offset += 16
		if strings.Contains(options, "Compacted") {
			offset -= 8
		}
	}
	return code
}

func parseLabel(word string) (offset int, ok bool) {
	digits, ok := strings.CutPrefix(word, "L")
	if !ok {
		return 0, false
	}
	n, err := strconv.ParseUint(digits, 10, 31)
	return int(n), err == nil
}

// nextWord cuts at the first space outside square brackets, as in r[a0.0, 16].
func nextWord(s string) (word, rest string) {
	s = strings.TrimLeft(s, " \t")
	inBrackets := false
	for i := range len(s) {
		switch s[i] {
		case '[', ']':
			inBrackets = s[i] == '['
		case ' ', '\t':
			if !inBrackets {
				return s[:i], s[i:]
			}
		}
	}
	return s, ""
}

func (in *Instruction) parse(body string) error {
	word, rest := nextWord(body)
	if strings.HasPrefix(word, "(") {
		if err := in.parsePredicate(strings.Trim(word, "()")); err != nil {
			return err
		}
		word, rest = nextWord(rest)
	}
	in.Op, in.Function, _ = strings.Cut(word, ".")
	if in.Op == "" {
		return errors.New("no operation")
	}
	if in.Op == "sync" {
		return nil // its operand only concerns the scoreboard
	}
	in.Operands = make([]Operand, 0, 4)
	for word, rest = nextWord(rest); word != ""; word, rest = nextWord(rest) {
		if err := in.parseWord(word); err != nil {
			return err
		}
	}
	return nil
}

func (in *Instruction) parseWord(word string) (err error) {
	if inside, ok := strings.CutPrefix(word, "("); ok {
		inside, after, _ := strings.Cut(inside, ")")
		if size, channel, ok := strings.Cut(inside, "|M"); ok {
			return in.parseSize(size, channel)
		}
		if inside != "sat" && inside != "abs" {
			in.Condition = inside
			in.Flag, _, err = parseFlag(after)
			return err
		}
	}
	operand, err := parseOperand(word)
	in.Operands = append(in.Operands, operand)
	return err
}

func (in *Instruction) parseSize(size, channel string) error {
	s := scanner{rest: size + " " + channel}
	in.Size = s.number()
	s.expect(" ")
	in.Channel = s.number()
	if !s.done() || in.Size == 0 || in.Channel+in.Size > 32 {
		return fmt.Errorf("bad execution size (%s|M%s)", size, channel)
	}
	return nil
}

func (in *Instruction) parsePredicate(text string) (err error) {
	if text, in.NoMask = strings.CutPrefix(text, "W"); text == "" {
		return nil
	}
	p := &in.Predicate
	p.Present = true
	text, p.Invert = strings.CutPrefix(strings.TrimPrefix(text, "&"), "~")
	p.Flag, p.Control, err = parseFlag(text)
	return err
}

func parseFlag(text string) (flag Flag, control string, err error) {
	s := scanner{rest: text}
	s.expect("f")
	register := s.number()
	s.expect(".")
	half := s.number()
	if s.failed || register > 3 || half > 1 {
		return 0, "", fmt.Errorf("bad flag %q", text)
	}
	return Flag(2*register + half), strings.TrimPrefix(s.rest, "."), nil
}
