// A switch in a loop, a union, and an early return.
typedef union { uint word; ushort halves[2]; uchar bytes[4]; } Register;
typedef struct { Register a, b; bool carry; } Machine;

// Without the table, clang -O2 would switch on an i3, which llvm-spirv refuses.
constant uchar operations[8] = {5, 0, 3, 1, 4, 200, 2, 0};

static bool execute(Machine *m, uchar code) {
  switch (operations[code & 7]) {
  case 0: m->carry = m->a.word + m->b.word < m->a.word; m->a.word += m->b.word; break;
  case 1: m->b.bytes[code >> 6] = m->a.bytes[code >> 4 & 3]; break;
  case 2:
  case 3: m->a.halves[m->carry] ^= code; break;
  case 4: m->b.word = m->a.word >> (code >> 3); break;
  case 5: return code < 128;
  default: m->carry = !m->carry;
  }
  return true;
}

kernel void interpret(global uint *out, global const uchar *program) {
  size_t me = get_global_id(0);
  Machine m = {{0x01234567u * me}, {0x89abcdef}, false};
  for (int pc = 0; pc < 8; pc++) {
    if (!execute(&m, program[me + pc])) {
      out[me] = m.b.word;
      return;
    }
  }
  out[me] = m.a.word + m.carry;
}
