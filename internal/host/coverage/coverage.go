// Package coverage tells which basic blocks of a stock library run, with no rebuild.
//
// A Map holds a copy of the library's code with a breakpoint on each block, in memory that all workers
// map in place of their own. The first worker to reach a block logs it and takes the breakpoint out for
// all of them, so code that has been seen runs at full speed.
//
// .eh_frame lists the functions. A block starts at a function's entry, at the target of a jump within it, and after a
// jump or return. A function has only its entry counted if any instruction does not decode or is AVX, a jump lands inside
// an instruction, or it refers to its own bytes. The table takes a few seconds to make, and is kept under the library's
// hash. To hold it to objdump:
//
//	go test ./internal/host/coverage -run Objdump -library FILE
package coverage

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A Set has a bit for each block of one library, by its number.
type Set []byte

// Has reports whether the set holds a block.
func (s Set) Has(block int) bool { return block/8 < len(s) && s[block/8]>>(block%8)&1 != 0 }

// Union returns a new set with the blocks of both.
func (s Set) Union(other Set) Set {
	union := make(Set, max(len(s), len(other)))
	copy(union, s)
	for i, bits := range other {
		union[i] |= bits
	}
	return union
}

// A Count is a number of functions, and of blocks, which include the functions' first.
type Count struct{ Functions, Blocks int }

func (c *Count) add(b block) {
	if c.Blocks++; b.function() {
		c.Functions++
	}
}

// A Map is the coverage of one library. Its methods may be called from many goroutines.
type Map struct {
	ID    string // Sets mean the same under the same ID
	Total Count

	blocks          []block
	library, shared *os.File
	views

	mu      sync.Mutex
	seen    Set
	reached Count
	read    int // entries of the log
	lastTag uint32
	hits    map[uint32][]int // of the open traces, by tag
}

// views are the library's file and the shared memory, which is laid out as that file and then the log.
type views struct {
	original, patched []byte
	// An entry is a trace's tag above the offset of a block. Entries are claimed in order, and none is zero.
	log []uint64
}

func logStart(librarySize int) int { return (librarySize/os.Getpagesize() + 1) * os.Getpagesize() }

func mapViews(library, shared *os.File) (v views, err error) {
	libraryInfo, libraryErr := library.Stat()
	sharedInfo, err := shared.Stat()
	if err = errors.Join(libraryErr, err); err != nil {
		return v, err
	}
	if v.original, err = unix.Mmap(int(library.Fd()), 0, int(libraryInfo.Size()), unix.PROT_READ, unix.MAP_PRIVATE); err != nil {
		return v, err
	}
	if v.patched, err = unix.Mmap(int(shared.Fd()), 0, int(sharedInfo.Size()), unix.PROT_READ|unix.PROT_WRITE, unix.MAP_SHARED); err != nil {
		return v, err
	}
	log := v.patched[logStart(len(v.original)):]
	v.log = unsafe.Slice((*uint64)(unsafe.Pointer(&log[0])), len(log)/8)
	return v, nil
}

// Open puts a breakpoint on each block of a copy of the library. It keeps the table of blocks under
// the library's hash in cacheDir, unless that is empty.
func Open(library, hash, cacheDir string) (*Map, error) {
	m := &Map{ID: hash + numbering, hits: map[uint32][]int{}}
	if cacheDir != "" {
		cacheDir = filepath.Join(cacheDir, m.ID)
	}
	if err := m.open(library, cacheDir); err != nil {
		m.Close()
		return nil, fmt.Errorf("%s: %w", library, err)
	}
	return m, nil
}

func (m *Map) open(library, cached string) (err error) {
	if m.library, err = os.Open(library); err != nil {
		return err
	}
	if m.blocks, err = cachedBlocks(m.library, cached); err != nil {
		return err
	}
	fd, err := unix.MemfdCreate("igcfuzz-coverage", unix.MFD_CLOEXEC)
	if err != nil {
		return fmt.Errorf("no shared memory for a copy: %w", err)
	}
	m.shared = os.NewFile(uintptr(fd), "coverage")
	size, err := m.shared.ReadFrom(m.library)
	if err != nil {
		return err
	}
	// Races and Rearm log a block more than once. Pages that are not written cost nothing.
	const entriesPerBlock = 16
	if err := m.shared.Truncate(int64(logStart(int(size)) + 8*entriesPerBlock*len(m.blocks))); err != nil {
		return err
	}
	if m.views, err = mapViews(m.library, m.shared); err != nil {
		return err
	}
	m.seen = make(Set, (len(m.blocks)+7)/8)
	for _, b := range m.blocks {
		if b.offset() >= len(m.original) {
			return fmt.Errorf("%s is the table of another library", cached)
		}
		m.patched[b.offset()] = breakpoint
		m.Total.add(b)
	}
	return nil
}

// Close frees the map. No trace may be open.
func (m *Map) Close() {
	_, _ = unix.Munmap(m.original), unix.Munmap(m.patched) // after a failed Open there may be none
	m.library.Close()
	m.shared.Close()
}

// Reached counts the blocks that have run.
func (m *Map) Reached() Count {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.reached
}

// Seen returns the blocks that have run.
func (m *Map) Seen() Set {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.seen)
}

// Add counts blocks as having run.
func (m *Map) Add(set Set) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for i, b := range m.blocks {
		if set.Has(i) {
			m.mark(i)
			m.patched[b.offset()] = m.original[b.offset()]
		}
	}
}

func (m *Map) mark(i int) {
	if !m.seen.Has(i) {
		m.seen[i/8] |= 1 << (i % 8)
		m.reached.add(m.blocks[i])
	}
}

// Rearm has the next build that runs one of these blocks report it again.
func (m *Map) Rearm(blocks []int) {
	for _, i := range blocks {
		m.patched[m.blocks[i].offset()] = breakpoint
	}
}

// Disarm undoes Rearm.
func (m *Map) Disarm(blocks []int) {
	for _, i := range blocks {
		m.patched[m.blocks[i].offset()] = m.original[m.blocks[i].offset()]
	}
}

// A Trace collects the breakpoints that one build hits.
type Trace struct {
	m *Map
	Ticket
}

// A Ticket is what a worker needs to take part in a trace.
type Ticket struct {
	Map             string // differs between any two maps of a process
	Library, Shared string // paths
	Tag             uint32
	LogFrom         int // the entries before this one are taken
}

// Begin opens a trace, which the caller must end.
func (m *Map) Begin() *Trace {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.lastTag++
	m.hits[m.lastTag] = nil
	path := func(f *os.File) string { return fmt.Sprintf("/proc/%d/fd/%d", os.Getpid(), f.Fd()) }
	var shared unix.Stat_t
	_ = unix.Fstat(int(m.shared.Fd()), &shared) // it is open
	return &Trace{m, Ticket{fmt.Sprint(shared.Ino), path(m.library), path(m.shared), m.lastTag, m.read}}
}

// End returns the blocks that the build was the first to reach, even if it crashed.
func (t *Trace) End() []int {
	m := t.m
	m.mu.Lock()
	defer m.mu.Unlock()
	for ; m.read < len(m.log); m.read++ {
		entry := atomic.LoadUint64(&m.log[m.read])
		if entry == 0 {
			break
		}
		tag, offset := uint32(entry>>32), int(uint32(entry))
		i, found := slices.BinarySearchFunc(m.blocks, offset, func(b block, offset int) int { return b.offset() - offset })
		if hits, open := m.hits[tag]; found && open {
			m.mark(i)
			m.hits[tag] = append(hits, i)
		}
	}
	hits := m.hits[t.Tag]
	delete(m.hits, t.Tag)
	return hits
}
