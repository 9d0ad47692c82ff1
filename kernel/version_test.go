package kernel_test

import (
	"reflect"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/kernel"
)

func TestACaseGetsTheOldestVersionThatHoldsIt(t *testing.T) {
	const launch = "; kernel: k\n; global: 4 2\n; local: 2 1\n"
	const buffer = "; buffer: b 1 = 00\n; arg: buffer b\n"
	parse := func(header string) (*kernel.Case, error) {
		return kernel.Parse("v.ll", []byte(header+"; end of igcfuzz case\ndefine spir_kernel void @k(ptr addrspace(1) %p) {\nret void\n}"))
	}
	for _, header := range []string{
		"; igcfuzz case 1\n" + launch + buffer,
		"; igcfuzz case 2\n" + launch + "; offset: 0 7\n" + buffer,
		"; igcfuzz case 2\n" + launch + "; fp64: emulated\n" + buffer,
		"; igcfuzz case 2\n" + launch + "; arg: null\n",
		"; igcfuzz case 3\n" + launch + "; llc-opt-level: 2\n" + buffer,
	} {
		c, err := parse(header)
		if err != nil {
			t.Fatal(err)
		}
		if text := string(c.Marshal()); !strings.HasPrefix(text, header) || !reflect.DeepEqual(c.Clone().Launch, c.Launch) {
			t.Errorf("%s\nis written as\n%s", header, text)
		}
	}
	for line, want := range map[string]string{"offset: 1": "offset has 1", "offset: 2147483646 0": "below 2^31", "fp64: yes": `"emulated"`, "llc-opt-level: 4": "not 0 to 3"} {
		if _, err := parse("; igcfuzz case 2\n" + launch + "; " + line + "\n" + buffer); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
}
