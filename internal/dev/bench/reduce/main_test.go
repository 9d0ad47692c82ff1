package main

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/internal/dev/testers"
	"github.com/igcfuzz/igcfuzz/internal/difftest"
)

// A cached result whose store is through poison must count as undefined, and spare the run of llvm-reduce.
func TestCachedRun(t *testing.T) {
	c := testers.Case(t, "control_deep_first")
	result := must.Get(testers.Open(t, difftest.Options{Device: device}).Check(t.Context(), c))(t)
	saved := cache{Format: cacheFormat, path: filepath.Join(t.TempDir(), "cache.json"), Subjects: []*subject{{
		Seed: 7, Source: string(c.Marshal()), Failure: failureOf(result),
		LLVMReduce: &reduction{CPUSeconds: 80, Tests: 500, Text: `define spir_kernel void @k() {
  store { i32, i8, i8 } zeroinitializer, ptr addrspace(1) poison
  ret void
}`},
	}}}
	must.Do(t, saved.save())
	var out strings.Builder
	must.Do(t, run(t.Context(), settings{count: 1, cache: saved.path}, &out))
	row := regexp.MustCompile(`7 +10 +3 \| +[\d.]+ +\d+ +1.0 +0.0 +0 \| +80.00 +500 +1.0 +3.0 +1 \|`)
	if !row.MatchString(out.String()) {
		t.Errorf("no row like %s in:\n%s", row, &out)
	}
}

func TestForeignCache(t *testing.T) {
	path := filepath.Join(t.TempDir(), "cache.json")
	must.Do(t, os.WriteFile(path, []byte(`{"format": 2}`), 0o600))
	if _, err := loadCache(path); err == nil || !strings.Contains(err.Error(), "format 2") {
		t.Errorf("got %v, want a complaint about the format", err)
	}
}
