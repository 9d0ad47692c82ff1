package ops

import (
	"slices"
	"strings"
)

// The table, with one name in each row.
var (
	Instructions = expand(instructions)
	Builtins     = expand(slices.Concat(builtins, parallel))
)

func expand(table []Row) (rows []*Row) {
	for _, entry := range table {
		for name := range strings.FieldsSeq(entry.Name) {
			row := entry
			row.Name = name
			for _, text := range []*string{&row.LLVM, &row.OpenCL, &row.SPIRV, &row.Shape} {
				*text = strings.ReplaceAll(*text, "%", name)
			}
			rows = append(rows, &row)
		}
	}
	return rows
}

// ofFloats starts the key of an OpenCL C function on floats, whose name another row may have for integers.
const ofFloats = "float "

var byKeyword, bySpelling = func() (map[string]*Row, map[string]Builtin) {
	keywords, spellings := map[string]*Row{}, map[string]Builtin{}
	for _, row := range Instructions {
		keywords[row.Name] = row
	}
	for _, row := range Builtins {
		for name := range strings.FieldsSeq(row.LLVM) {
			unsigned, signed := strings.ReplaceAll(name, "?", "u"), strings.ReplaceAll(name, "?", "s")
			spellings["llvm."+unsigned] = Builtin{Row: row, Spelling: unsigned, Intrinsic: true}
			spellings["llvm."+signed] = Builtin{Row: row, Spelling: signed, Intrinsic: true, Signed: true}
		}
		for name := range strings.FieldsSeq(row.OpenCL) {
			key := name
			if strings.HasPrefix(row.Types, "F") && spellings[name].Row != nil {
				key = ofFloats + name
			}
			spellings[key] = Builtin{Row: row, Spelling: name}
		}
		for name := range strings.FieldsSeq(row.SPIRV) {
			spellings["__spirv_"+name] = Builtin{Row: row, Spelling: "__spirv_" + name}
		}
	}
	return keywords, spellings
}()
