package unwind

import (
	"encoding/binary"

	"golang.org/x/sys/unix"
)

func readRegisters(pid int) (registers, bool) {
	var r unix.PtraceRegs
	err := unix.PtraceGetRegs(pid, &r)
	return registers{r.Rax, r.Rdx, r.Rcx, r.Rbx, r.Rsi, r.Rdi, r.Rbp, r.Rsp, r.R8, r.R9, r.R10, r.R11, r.R12, r.R13, r.R14, r.R15, r.Rip}, err == nil
}

func readWord(pid int, address uint64) (uint64, bool) {
	var word [wordSize]byte
	_, err := unix.PtracePeekData(pid, uintptr(address), word[:])
	return binary.LittleEndian.Uint64(word[:]), err == nil
}
