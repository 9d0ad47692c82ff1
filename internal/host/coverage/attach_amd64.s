#include "go_asm.h"
#include "textflag.h"

#define SAVED_RIP 168 // in ucontext_t
#define SYS_rt_sigreturn 15

// The kernel calls this with the context in DX, and restores every register afterwards.
TEXT onTrap<>(SB), NOSPLIT|NOFRAME, $0
	LEAQ ·trap(SB), R8
	MOVQ SAVED_RIP(DX), SI
	DECQ SI
	SUBQ trapState_base(R8), SI
	CMPQ SI, trapState_size(R8)
	JAE  foreign
	MOVQ trapState_original(R8), AX
	MOVB (AX)(SI*1), BX
	CMPB BX, $0xcc
	JEQ  foreign

	// Take the log's first free entry in one step, so that a worker which is killed leaves no gap.
	MOVQ trapState_tag(R8), R9
	ORQ  SI, R9
	MOVQ trapState_log(R8), DI
	MOVQ trapState_next(R8), CX

claim:
	CMPQ CX, trapState_capacity(R8)
	JAE  resume
	INCQ CX
	XORL AX, AX
	LOCK
	CMPXCHGQ R9, -8(DI)(CX*8)
	JNE  claim

resume:
	MOVQ CX, trapState_next(R8)
	MOVQ trapState_patched(R8), AX
	MOVB BX, (AX)(SI*1)
	DECQ SAVED_RIP(DX)
	RET

	// The trap is not ours. Every signal is blocked here, so this ends the process.
foreign:
	UD2

TEXT restore<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ $SYS_rt_sigreturn, AX
	SYSCALL
	UD2

TEXT ·handlerAddresses(SB), NOSPLIT, $0-16
	LEAQ onTrap<>(SB), AX
	MOVQ AX, handler+0(FP)
	LEAQ restore<>(SB), AX
	MOVQ AX, restorer+8(FP)
	RET
