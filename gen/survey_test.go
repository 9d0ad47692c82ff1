package gen

import (
	"testing"

	"github.com/igcfuzz/igcfuzz/internal/dev/must"
	"github.com/igcfuzz/igcfuzz/kernel"
)

func TestFeaturesOf(t *testing.T) {
	const start = "define spir_kernel void @k(ptr addrspace(1) %p) {\nentry:\n%x = load i32, ptr addrspace(1) %p\n"
	const end = "\nret void\n}\n"
	for _, test := range []struct{ want, code, others string }{
		{want: "", code: "%y = zext i32 %x to i64\n%c = icmp eq i64 %y, 0"},
		{
			want: "struct,nested,multi-index-insert,uneven-insert,aggregate-store",
			code: `%a = insertvalue { i32, { i32, i32 } } undef, i32 %x, 0
				%b = insertvalue { i32, { i32, i32 } } %a, i32 %x, 1, 0
				%c = insertvalue { i32, { i32, i32 } } %b, i32 %x, 1, 1
				store { i32, { i32, i32 } } %c, ptr addrspace(1) %p`,
		},
		{
			want: "array,nested,array-of-aggregates,multi-index-insert,overwrite,poison,partial-aggregate,subaggregate-extract",
			code: `%a = insertvalue [2 x [2 x i32]] poison, i32 %x, 0, 1
				%b = insertvalue [2 x [2 x i32]] %a, i32 %x, 0, 1
				%c = extractvalue [2 x [2 x i32]] %b, 0`,
		},
		{
			want: "i8,struct,padding,aggregate-load,insert-into-load,underaligned,volatile",
			code: "%a = load volatile { i8, i32 }, ptr addrspace(1) %p, align 2\n%b = insertvalue { i8, i32 } %a, i32 %x, 1",
		},
		{
			want: "array,private,byte-offset",
			code: "%a = alloca [2 x i32]\n%b = getelementptr i8, ptr %a, i64 4\nstore i32 %x, ptr %b",
		},
		{
			want: "i16,array,private,byte-offset,pun",
			code: "%a = alloca [2 x i32]\n%b = getelementptr i8, ptr %a, i64 4\nstore i16 1, ptr %b",
		},
		{
			want: "loop,fixed-loop,phi-swap",
			code: `br label %l
				l: %i = phi i32 [0, %entry], [%j, %l]
				%a = phi i32 [%x, %entry], [%b, %l]
				%b = phi i32 [1, %entry], [%a, %l]
				%j = add i32 %i, 1
				%c = icmp ult i32 %j, 3
				br i1 %c, label %l, label %done
				done:`,
		},
		{
			want: "switch,shared-case",
			code: "switch i32 %x, label %j [i32 1, label %j]\nj: %v = phi i32 [1, %entry], [1, %entry]",
		},
		{
			want: "struct,call,noinline,byval,byval-write,aliased-args,private",
			code: `%a = alloca { i32, i32 }
				call spir_func void @f(ptr byval({ i32, i32 }) %a, ptr byval({ i32, i32 }) %a)`,
			others: `define internal spir_func void @f(ptr byval({ i32, i32 }) %a, ptr byval({ i32, i32 }) %b) noinline {
				store i32 1, ptr %a` + end,
		},
	} {
		c := must.Get(kernel.Parse("k.ll", []byte(start+test.code+end+test.others)))(t)
		want := must.Get(ParseFeatures(test.want, Features{}))(t)
		if got := FeaturesOf(c); got != want {
			t.Errorf("got %s, want %s, for\n%s", got, want, test.code)
		}
	}
}
