package kernel

import (
	"bytes"
	"cmp"
	"encoding/hex"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	groupBytes    = 4 // how many bytes are written without a space
	groupsPerLine = 8
	shortestRun   = 3 // groups; fewer are written out
)

type headerWriter struct{ bytes.Buffer }

func (w *headerWriter) header(c *Case) {
	fmt.Fprintf(w, "; %s %s\n", headerStart, c.version())
	for _, note := range c.Notes {
		for line := range strings.SplitSeq(note, "\n") {
			w.WriteString(strings.TrimSpace("; note: "+quoteText(line)) + "\n")
		}
	}
	if c.HasLaunch() {
		w.setting("kernel", c.Kernel)
		w.sizes("global", c.Global[:min(c.Dims, len(c.Global))])
		w.sizes("local", c.Local[:min(c.Dims, len(c.Local))])
		if c.Offset != [3]int{} {
			w.sizes("offset", c.Offset[:min(c.Dims, len(c.Offset))])
		}
	}
	w.setting("spirv-version", c.Build.SPIRVVersion)
	w.setting("spirv-extensions", c.Build.SPIRVExtensions)
	if c.Build.LLCOptLevel != 0 {
		w.setting("llc-opt-level", strconv.Itoa(c.Build.LLCOptLevel))
	}
	w.setting("options", c.Build.Options)
	if c.Build.SIMD != 0 {
		w.setting("simd", strconv.Itoa(c.Build.SIMD))
	}
	if c.Build.FP64Emulation {
		w.setting("fp64", "emulated")
	}
	if c.HasLaunch() {
		w.arguments(&c.Launch)
	}
	fmt.Fprintf(w, "; %s\n\n", headerEnd)
}

func (w *headerWriter) setting(key, value string) {
	if value != "" {
		fmt.Fprintf(w, "; %s: %s\n", key, quoteText(value))
	}
}

func (w *headerWriter) sizes(key string, sizes []int) {
	w.setting(key, strings.Trim(fmt.Sprint(sizes), "[]"))
}

func (w *headerWriter) arguments(l *Launch) {
	names := bufferNames(l.Buffers)
	for i, buffer := range l.Buffers {
		fmt.Fprintf(w, "; buffer: %s ", names[i])
		w.data(buffer.Data)
	}
	for _, arg := range l.Args {
		switch arg.Kind {
		case ArgBuffer:
			fmt.Fprintf(w, "; arg: buffer %s\n", names[arg.Buffer])
		case ArgLocal:
			fmt.Fprintf(w, "; arg: local %d\n", arg.Size)
		case ArgNull:
			w.WriteString("; arg: null\n")
		case ArgValue:
			w.WriteString("; arg: value ")
			w.data(arg.Bytes)
			for _, p := range arg.Pointers {
				fmt.Fprintf(w, "; pointer: at %d to %s + %d\n", p.At, names[p.Buffer], p.Offset)
			}
		}
	}
}

// bufferNames returns a distinct word for each buffer, by index.
func bufferNames(buffers []Buffer) map[int]string {
	names, taken := map[int]string{}, map[string]bool{}
	for i, buffer := range buffers {
		name := cmp.Or(buffer.Name, "buffer"+strconv.Itoa(i))
		for taken[name] {
			name += "." + strconv.Itoa(i)
		}
		taken[name], names[i] = true, quoteText(name)
		if strings.Contains(name, " ") {
			names[i] = strconv.Quote(name)
		}
	}
	return names
}

// quoteText leaves text as it is wherever reading it back gives the same text.
func quoteText(text string) string {
	if strings.HasPrefix(text, `"`) || strings.TrimSpace(text) != text || !utf8.ValidString(text) ||
		strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }) {
		return strconv.Quote(text)
	}
	return text
}

// data writes a size and that many bytes: on the same line if they are few, and otherwise below it.
func (w *headerWriter) data(data []byte) {
	fmt.Fprintf(w, "%d =", len(data))
	groups := hexGroups(data)
	for i, group := range groups {
		if len(groups) > groupsPerLine && i%groupsPerLine == 0 {
			w.WriteString("\n;  ")
		}
		w.WriteByte(' ')
		w.WriteString(group)
	}
	w.WriteByte('\n')
}

func hexGroups(data []byte) []string {
	var groups []string
	for len(data) > 0 {
		group, run := data[:min(groupBytes, len(data))], 1
		for bytes.HasPrefix(data[run*len(group):], group) {
			run++
		}
		text := hex.EncodeToString(group)
		if run >= shortestRun {
			text += "*" + strconv.Itoa(run)
		} else {
			run = 1
		}
		groups, data = append(groups, text), data[run*len(group):]
	}
	return groups
}
