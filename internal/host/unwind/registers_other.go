//go:build !amd64

package unwind

// Only the registers of x86-64 are known, so elsewhere a stack has no frames.

func readRegisters(int) (registers, bool) { return registers{}, false }

func readWord(int, uint64) (uint64, bool) { return 0, false }
