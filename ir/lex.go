package ir

import (
	"fmt"
	"strconv"
	"strings"
)

type tokenKind uint8

const (
	tokenEOF      tokenKind = iota
	tokenPunct              // one of = , * ( ) [ ] { } < > ! and the like
	tokenWord               // a keyword, a number or "..."
	tokenString             // "text"
	tokenLabel              // name: or "name":
	tokenLocal              // %name
	tokenGlobal             // @name
	tokenMetadata           // !name or !12
	tokenHash               // #0 or #dbg_value
)

// A token keeps its sigil, quotes and colon, so its text alone tells a keyword from a name.
type token struct {
	kind tokenKind
	pos  int
	text string
}

// A lexer reads one token ahead. Copy it to remember a place. It reports errors by panicking with a
// *SyntaxError or an *UnsupportedError, which catch recovers.
type lexer struct {
	file, src string
	tok       token
}

var nameBytes = func() (table [256]bool) {
	for c := range table {
		table[c] = isNameByte(byte(c))
	}
	return table
}()

// catch runs parse and returns the error that it gave up with.
func catch(parse func()) (err error) {
	defer func() {
		switch failure := recover().(type) {
		case nil:
		case *SyntaxError:
			err = failure
		case *UnsupportedError:
			err = failure
		default:
			panic(failure)
		}
	}()
	parse()
	return nil
}

func (l *lexer) position(pos int) (line, column int) {
	before := l.src[:pos]
	return strings.Count(before, "\n") + 1, pos - strings.LastIndexByte(before, '\n')
}

func (l *lexer) failAt(pos int, format string, args ...any) {
	line, column := l.position(pos)
	panic(&SyntaxError{File: l.file, Line: line, Column: column, Message: fmt.Sprintf(format, args...)})
}

func (l *lexer) unsupportedAt(pos int, format string, args ...any) {
	line, column := l.position(pos)
	panic(&UnsupportedError{File: l.file, Line: line, Column: column, Construct: fmt.Sprintf(format, args...)})
}

func (l *lexer) expected(what string) {
	if l.tok.kind == tokenEOF {
		l.failAt(l.tok.pos, "expected %s, found the end of the file", what)
	}
	l.failAt(l.tok.pos, "expected %s, found %.40q", what, l.tok.text)
}

// next returns the current token and moves on.
func (l *lexer) next() token {
	tok := l.tok
	l.seek(tok.pos + len(tok.text))
	return tok
}

func (l *lexer) peek() token {
	ahead := *l
	ahead.next()
	return ahead.tok
}

func (l *lexer) is(text string) bool { return l.tok.text == text }

func (l *lexer) accept(text string) bool {
	if l.tok.text != text {
		return false
	}
	l.next()
	return true
}

func (l *lexer) expect(text string) {
	if !l.accept(text) {
		l.expected(strconv.Quote(text))
	}
}

func (l *lexer) expectKind(kind tokenKind, what string) token {
	if l.tok.kind != kind {
		l.expected(what)
	}
	return l.next()
}

// more steps through a comma-separated list that has had n items and ends with closer.
func (l *lexer) more(n int, closer string) bool {
	if l.accept(closer) {
		return false
	}
	if n > 0 && !l.accept(",") {
		l.expected(`"," or ` + strconv.Quote(closer))
	}
	return true
}

// count reads an unsigned decimal number.
func (l *lexer) count(what string, limit int) int {
	if !isDigits(l.tok.text) {
		l.expected(what)
	}
	n, err := strconv.Atoi(l.tok.text)
	if err != nil || n > limit {
		l.unsupportedAt(l.tok.pos, "%s above %d", what, limit)
	}
	l.next()
	return n
}

// seek makes the first token at or after pos the current one.
func (l *lexer) seek(pos int) {
	pos = l.skipSpace(pos)
	kind, end := tokenEOF, pos
	if pos < len(l.src) {
		kind, end = l.scan(pos)
	}
	l.tok = token{kind: kind, pos: pos, text: l.src[pos:end]}
}

func (l *lexer) skipSpace(pos int) int {
	for pos < len(l.src) {
		switch l.src[pos] {
		case ' ', '\t', '\n', '\r':
			pos++
		case ';':
			length := strings.IndexByte(l.src[pos:], '\n')
			if length < 0 {
				return len(l.src)
			}
			pos += length
		case '/':
			if !strings.HasPrefix(l.src[pos:], "/*") {
				return pos
			}
			length := strings.Index(l.src[pos+2:], "*/")
			if length < 0 {
				l.failAt(pos, "this comment is never closed")
			}
			pos += length + len("/**/")
		default:
			return pos
		}
	}
	return pos
}

func (l *lexer) scan(pos int) (tokenKind, int) {
	kind, end := tokenWord, 0
	switch c := l.src[pos]; {
	case nameBytes[c] || c == '+':
		end = l.wordEnd(pos)
	case c == '"':
		kind, end = tokenString, l.stringEnd(pos)
	case c == '%':
		return tokenLocal, l.nameEnd(pos + 1)
	case c == '@':
		return tokenGlobal, l.nameEnd(pos + 1)
	case c == '#':
		return tokenHash, l.nameEnd(pos + 1)
	case c == '!':
		for end = pos + 1; nameBytes[l.byteAt(end)] || l.byteAt(end) == '\\'; end++ {
			kind = tokenMetadata
		}
		if kind == tokenMetadata {
			return kind, end
		}
		fallthrough
	default:
		return tokenPunct, pos + 1
	}
	if l.byteAt(end) == ':' {
		return tokenLabel, end + 1
	}
	return kind, end
}

func (l *lexer) byteAt(pos int) byte {
	if pos < len(l.src) {
		return l.src[pos]
	}
	return 0
}

func (l *lexer) wordEnd(start int) int {
	end := start + 1
	for {
		c := l.byteAt(end)
		if !nameBytes[c] && (c != '+' || l.src[end-1]|0x20 != 'e') { // the sign of an exponent
			return end
		}
		end++
	}
}

func (l *lexer) nameEnd(start int) int {
	if l.byteAt(start) == '"' {
		return l.stringEnd(start)
	}
	end := start
	for nameBytes[l.byteAt(end)] {
		end++
	}
	if end == start {
		l.failAt(start-1, "expected a name after %q", l.src[start-1:start])
	}
	return end
}

func (l *lexer) stringEnd(start int) int {
	length := strings.IndexByte(l.src[start+1:], '"')
	if length < 0 {
		l.failAt(start, "this string is never closed")
	}
	return start + length + 2
}

// bracketed moves past the current token, an opening bracket, and all up to its match, and returns that text.
func (l *lexer) bracketed() string {
	start, depth := l.tok.pos, 0
	for pos := start; pos < len(l.src); pos++ {
		switch l.src[pos] {
		case '(', '[', '{', '<':
			if depth++; depth > 2*maxDepth { // a packed struct opens two
				l.unsupportedAt(pos, "nesting deeper than %d levels", maxDepth)
			}
		case ')', ']', '}', '>':
			if depth--; depth == 0 {
				l.seek(pos + 1)
				return l.src[start : pos+1]
			}
		case '"':
			pos = l.stringEnd(pos) - 1
		case ';', '/':
			pos = max(pos, l.skipSpace(pos)-1)
		}
	}
	l.failAt(start, "this %q is never closed", l.src[start:start+1])
	return ""
}

// parenthesised is bracketed for a place where only "(" will do.
func (l *lexer) parenthesised() string {
	if !l.is("(") {
		l.expected(`"("`)
	}
	return l.bracketed()
}

// str reads a string.
func (l *lexer) str() string { return unquote(l.expectKind(tokenString, "a string").text) }

// name returns what a %name, an @name or a label is called.
func (l *lexer) name(tok token) string {
	text := tok.text[1:]
	if tok.kind == tokenLabel {
		text = tok.text[:len(tok.text)-1]
	}
	if text[0] != '"' {
		return text
	}
	text = unquote(text)
	if text == "" || strings.IndexByte(text, 0) >= 0 {
		l.failAt(tok.pos, "a name cannot be empty or hold a zero byte")
	}
	return text
}

func unquote(quoted string) string { return unescape(quoted[1 : len(quoted)-1]) }

func unescape(text string) string {
	if strings.IndexByte(text, '\\') < 0 {
		return text
	}
	plain := make([]byte, 0, len(text))
	for i := 0; i < len(text); i++ {
		c := text[i]
		if c == '\\' && i+1 < len(text) && text[i+1] == '\\' {
			i++
		} else if c == '\\' && i+2 < len(text) {
			if code, err := strconv.ParseUint(text[i+1:i+3], 16, 8); err == nil {
				c, i = byte(code), i+2
			}
		}
		plain = append(plain, c)
	}
	return string(plain)
}

func isDigits(text string) bool {
	for _, c := range []byte(text) {
		if c < '0' || c > '9' {
			return false
		}
	}
	return text != ""
}
