package dump

import (
	"strconv"
	"strings"
)

// Kernel is what IGC has recorded about a kernel for the runtime that will launch it.
type Kernel struct {
	// Implicit describes the parameters that IGC has added after the kernel's own.
	Implicit []Implicit
	// Surfaces maps an entry of the binding table to the parameter whose buffer it stands for.
	Surfaces map[int]int

	Constants []Placed // in the buffer that constBase points to, or globalBase for one in the global space
	Locals    []Placed // in local memory
}

// An Implicit is an added parameter.
type Implicit struct {
	Of     int // the parameter that it tells about, or -1
	Offset int // where it lies in that parameter, if that is a struct
}

// Placed is a global variable's offset in a block of memory.
type Placed struct {
	Name   string
	Offset int
}

// metadata maps "!N" and "!name" to the text between the node's braces. A dump has hundreds of
// nodes and few matter, so they are split only when visited.
type metadata map[string]string

func (md metadata) add(line string) {
	if name, rest, ok := strings.Cut(line, " = "); ok {
		if _, body, ok := strings.Cut(rest, "!{"); ok {
			md[name] = strings.TrimSuffix(body, "}")
		}
	}
}

// A node is the text of a tuple. Most are a name and then either one value or other nodes.
type node struct {
	md   metadata
	text string
}

func (n node) children() []node {
	var children []node
	for field := range strings.SplitSeq(n.text, ", ") {
		if text, ok := n.md[field]; ok {
			children = append(children, node{n.md, text})
		}
	}
	return children
}

// child follows a path of names. What is missing is an empty node.
func (n node) child(path ...string) node {
	if len(path) == 0 {
		return n
	}
	for _, c := range n.children() {
		if strings.HasPrefix(c.text, `!"`+path[0]+`"`) {
			return c.child(path[1:]...)
		}
	}
	return node{}
}

// number returns the integer that the node ends with, or -1.
func (n node) number() int {
	number, err := strconv.Atoi(n.text[strings.LastIndexByte(n.text, ' ')+1:])
	if err != nil {
		return -1
	}
	return number
}

// symbol returns the first global that the node names, with its sigil.
func (n node) symbol() string {
	at := strings.IndexByte(n.text, '@')
	if at < 0 {
		return ""
	}
	return n.text[at:nameEnd(n.text, at)]
}

func (n node) name() string { return strings.Trim(strings.TrimPrefix(n.symbol(), "@"), `"`) }

// entries visits a map, which is stored as keys and values in turn.
func (n node) entries(visit func(key, value node)) {
	children := n.children()
	for i := 0; i+1 < len(children); i += 2 {
		visit(children[i], children[i+1])
	}
}

// uavResource is the kind of resource that a buffer is.
const uavResource = 1

func (md metadata) kernel(symbol string) Kernel {
	module := node{md, md["!IGCMetadata"]}.child("ModuleMD")
	var function node
	module.child("FuncMD").entries(func(key, value node) {
		if key.symbol() == symbol {
			function = value
		}
	})
	k := Kernel{
		Implicit: md.implicit(symbol, function),
		Surfaces: map[int]int{},
	}
	for param, resource := range function.child("resAllocMD", "argAllocMDList").children() {
		if resource.child("type").number() == uavResource {
			k.Surfaces[resource.child("indexType").number()] = param
		}
	}
	for _, local := range function.child("localOffsets").children() {
		k.Locals = append(k.Locals, Placed{local.child("m_Var").name(), local.child("m_Offset").number()})
	}
	module.child("inlineProgramScopeOffsets").entries(func(key, value node) {
		k.Constants = append(k.Constants, Placed{key.name(), value.number()})
	})
	return k
}

// implicit reads the list of added parameters from whichever of its two homes this version uses.
func (md metadata) implicit(symbol string, function node) []Implicit {
	var list []Implicit
	for _, arg := range function.child("implicitArgInfoList").children() {
		list = append(list, Implicit{arg.child("explicitArgNum").number(), arg.child("structArgOffset").number()})
	}
	if list != nil {
		return list
	}
	for _, entry := range (node{md, md["!igc.functions"]}).children() {
		if info := entry.children(); entry.symbol() == symbol && len(info) == 1 {
			for _, arg := range info[0].child("implicit_arg_desc").children() {
				list = append(list, Implicit{arg.child("explicit_arg_num").number(), arg.child("struct_arg_offset").number()})
			}
		}
	}
	return list
}
