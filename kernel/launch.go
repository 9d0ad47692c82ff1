package kernel

// BufferAlign is the alignment in bytes of every buffer's first byte, in the oracle and on every device.
const BufferAlign = 128

// A Launch is one run of a kernel: everything a device needs besides the code.
type Launch struct {
	Kernel string // the kernel function's name, without "@"

	// Dims is the number of dimensions, 1 to 3. Global and Local are 1 in the others.
	// Each Local size divides its Global size.
	Dims          int
	Global, Local [3]int
	Offset        [3]int // the first work-item's global id

	Args    []Arg // one per kernel parameter
	Buffers []Buffer
}

// A Buffer is global or constant memory that the host allocates, with the bytes it starts with.
type Buffer struct {
	Name string
	Data []byte
}

// ArgKind says how an argument is passed.
type ArgKind uint8

// The kinds of argument.
const (
	ArgBuffer ArgKind = iota // a pointer to the start of a buffer
	ArgValue                 // a scalar, a vector or a by-value struct (a byval pointer parameter)
	ArgLocal                 // a pointer to local memory that each work-group gets for itself
	ArgNull                  // a null global or constant pointer
)

// An Arg is the value of one kernel parameter.
type Arg struct {
	Kind     ArgKind
	Buffer   int       // ArgBuffer: an index into Launch.Buffers
	Bytes    []byte    // ArgValue: the value as it lies in memory, padding included
	Pointers []Pointer // ArgValue: the places in Bytes that hold buffer addresses
	Size     int       // ArgLocal: the size in bytes
}

// A Pointer is an address inside a by-value argument. Whoever runs the kernel fills it in.
type Pointer struct {
	At     int // where the eight bytes lie in Arg.Bytes
	Buffer int // an index into Launch.Buffers
	Offset int // bytes from the start of that buffer
}

// WorkItems returns the number of work-items in the whole launch.
func (l *Launch) WorkItems() int { return l.Global[0] * l.Global[1] * l.Global[2] }

// GroupSize returns the number of work-items in one work-group.
func (l *Launch) GroupSize() int { return l.Local[0] * l.Local[1] * l.Local[2] }
