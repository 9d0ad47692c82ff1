package crosscheck

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/ops"
	"github.com/igcfuzz/igcfuzz/oracle"
)

// isParallel reports whether a row reaches beyond its work-item. Its operands depend on its spelling,
// and one work-item says little of it: oracle's tests hold such rows to a CPU runtime and to IGC.
func isParallel(row *ops.Row) bool {
	return strings.HasPrefix(row.Name, "atomic_") || strings.Contains(row.Name, "sub_group") || row.Effect == ops.Exchanges || row.Name == "printf"
}

// runParallel checks that the oracle runs a spelling at one of its row's types.
func runParallel(t *testing.T, symbol string, builtin ops.Builtin) {
	t.Helper()
	if builtin.Name != "printf" && strings.Contains(symbol, "__spirv_ocl_") {
		return
	}
	overloaded, scope := "i32", "3" // that of a sub-group
	if builtin.Name == "async_work_group_copy" || builtin.Name == "wait_group_events" {
		symbol, scope = ops.Mangle(builtin.Spelling, "Pi"), "2"
	}
	if strings.Contains(builtin.Name, "ballot") || strings.HasSuffix(builtin.Name, "_mask") {
		overloaded = "<4 x i32>"
	}
	var err error
	for letters := range strings.FieldsSeq(builtin.Types) {
		var types, args []string
		for i, letter := range []byte(letters) {
			form := map[byte][2]string{'v': {"void"}, 'p': {"ptr addrspace(1)", "%out"}, 'i': {"i32", "0"}, '*': {"i32", "0"}}[letter]
			if form[0] == "" {
				form = [2]string{overloaded, "zeroinitializer"}
			} else if letter == 'i' && i == 1 {
				form[1] = scope
			}
			types, args = append(types, form[0]), append(args, form[0]+" "+form[1])
		}
		c := rowCase(t, fmt.Sprintf("declare %s @%s(%s)", types[0], symbol, strings.Join(types[1:], ", ")),
			fmt.Sprintf("call %s @%s(%s)", types[0], symbol, strings.Join(args[1:], ", ")))
		_, err = oracle.Run(c, oracle.Options{SubGroupSize: 1})
		if _, refused := errors.AsType[*oracle.UnsupportedError](err); !refused {
			return
		}
	}
	t.Errorf("%s: %v", symbol, err)
}
