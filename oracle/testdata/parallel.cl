// Each kernel runs on two groups of 8 work-items, with sub-groups of 4. out starts as 16 zeros, and in
// holds 1 to 16. "want" is out: "." is untouched, "?" unspecified, {LEAST..GREATEST/COUNT} a set and
// "~" an interval. Or it is the start of the error. "prints" is the text of all work-items in order.
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define K(name) kernel __attribute__((intel_reqd_sub_group_size(4))) void name(global int *out, global int *in)
#define G ((int)get_global_id(0))
#define L ((int)get_local_id(0))
#define LANE ((int)get_sub_group_local_id())
#define X (in[G])
#define RETRY(p, value) do { old = *(volatile global int *)(p); } while (atomic_cmpxchg(p, old, value) != old)

// want: 136 16 -136 -16 -8 16 31 16 -16
K(commuting) {
  atomic_add(out, X); atomic_inc(out + 1); atomic_sub(out + 2, X); atomic_dec(out + 3);
  atomic_min(out + 4, X - 9); atomic_max(out + 5, X); atomic_or(out + 6, X); atomic_xor(out + 7, X);
  atomic_max((global uint *)out + 8, X - 32);
}

// want: 0 136 0 16
K(longs) { atom_add((global long *)out, (long)X << 32); atom_max((global ulong *)out + 1, (ulong)X << 32); }

// want: 5 6 5
K(histogram) {
  local int bins[3];
  if (L < 3) bins[L] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(bins + X % 3);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (L < 3) atomic_add(out + L, bins[L]);
}

// want: 16 {0..15/16} {0..15/16}
K(tickets) { int ticket = atomic_inc(out); if (G == 0) out[1] = ticket; if (G == 15) out[2] = ticket; }

// want: 3 {0..3/4}
K(watched) { if (G == 0) out[1] = atomic_add(out, 0); else if (G > 12) atomic_inc(out); }

// want: 8 0 1 2 3 4 5 6 7
K(in_turn) {
  for (int i = 0; i < 8; i++) {
    if (G == i) out[i + 1] = atomic_xchg(out, i + 1);
    barrier(CLK_GLOBAL_MEM_FENCE);
  }
}

// want: {1..16/16} 7 {1..16/16}
K(last_or_first) { atomic_xchg(out, X); atomic_xchg(out + 1, 7); atomic_cmpxchg(out + 2, 0, X); }

// want: {3..6/2}
K(not_commuting) { if (G == 0) atomic_add(out, 3); if (G == 9) atomic_max(out, 3); }

// want: ?
K(many_not_commuting) { atomic_add(out, X); atomic_xor(out, X); }

// want: 136 ? 0
K(derived) { int old = atomic_add(out, X); if (G == 0) out[1] = old + 1, out[2] = old * (in[0] - 1); }

// want: use of an unspecified value: the branch condition depends on the order
K(winner) { if (atomic_cmpxchg(out, 0, 1) == 0) out[1 + G] = 1; }

// want: use of an unspecified value: the branch condition depends on the order
K(lock) { while (atomic_xchg(out, 1)) {} out[1]++; atomic_xchg(out, 0); }

// want: data race: atomic write of byte 0
K(plain_read_first) { if (G == 0) out[1] = out[0]; if (G == 1) atomic_inc(out); }

// want: data race: read of byte 0
K(plain_read_last) { atomic_inc(out); barrier(CLK_GLOBAL_MEM_FENCE); if (G == 15) out[1] = out[0]; }

// want: data race
K(two_sizes) { if (G == 0) atomic_inc(out + 1); if (G == 1) atom_inc((global long *)out); }

// want: 136 16 1124597760 1098907648 15
K(retry_loops) {
  int old, x = X;
  RETRY(out, old + X);
  RETRY(out + 1, old > x ? old : x);
  RETRY(out + 2, as_int(as_float(old) + X));
  RETRY(out + 3, as_int(fmax(as_float(old), X)));
  RETRY(out + 4, old | G);
}

// want: 136 136 1124597760
K(retry_forms) {
  int old = 0, guess;
  do guess = old, old = atomic_cmpxchg(out, guess, guess + X); while (old != guess);
  volatile global atomic_int *p = (volatile global atomic_int *)out + 1;
  for (old = atomic_load(p); !atomic_compare_exchange_weak(p, &old, old + X);) {}
  union { int bits; float value; } was, next;
  do { was.bits = atomic_or(out + 2, 0); next.value = was.value + X; } while (atomic_cmpxchg(out + 2, was.bits, next.bits) != was.bits);
}

// want: 136 ? ? 1
K(retry_leftovers) {
  int old, tries = 0;
  do tries++, old = atomic_add(out, 0); while (atomic_cmpxchg(out, old, old + X) != old);
  RETRY(out + 1, (uint)old * 3 + X);
  if (G == 0) out[2] = tries, out[3] = X;
}

// want: ?
K(retry_with_a_changing_offer) {
  uint old, tries = 0;
  do tries++, old = atomic_add(out, 0); while (atomic_cmpxchg(out, old, old + tries) != old);
}

// want: use of an unspecified value
K(retry_with_an_effect) { int old; do old = atomic_add(out, 0), atomic_inc(out + 1); while (atomic_cmpxchg(out, old, old + 1) != old); }

// want: use of an unspecified value
K(retry_that_gives_up) {
  for (int i = 0; i < in[4]; i++) { int old = atomic_add(out, 0); if (atomic_cmpxchg(out, old, old + 1) == old) break; }
}

// want: ~
K(retry_that_rounds) { int old; RETRY(out, as_int(as_float(old) + 0.1f * X)); }

// want: 1124597760 1098907648 -1049624576
K(floats) {
  volatile global atomic_float *p = (volatile global atomic_float *)out;
  atomic_fetch_add(p, (float)X); atomic_fetch_max(p + 1, (float)X); atomic_fetch_min(p + 2, (float)-G);
}

// want: 4420 4421 4422 4423 4430 4431 4432 4433 4420 4421 4422 4423 4430 4431 4432 4433
K(ids) { out[G] = 1000 * get_max_sub_group_size() + 100 * get_sub_group_size() + 10 * (get_num_sub_groups() + get_sub_group_id()) + LANE; }

// want: 10 10 10 10 5 11 18 26 -2147483648 9 10 11 14 14 14 14
K(scans) {
  int r[] = {sub_group_reduce_add(X), sub_group_scan_inclusive_add(X), sub_group_scan_exclusive_max(X), sub_group_broadcast(X, 1)};
  out[G] = r[G / 4];
}

// want: 2 3 4 ? 6 5 8 7 11 12 -9 -10 -16 13 14 15
K(shuffles) {
  int r[] = {sub_group_shuffle_down(X, 1), intel_sub_group_shuffle_xor(X, 1), intel_sub_group_shuffle_down(X, -X, 2), intel_sub_group_shuffle_up(-X, X, 1)};
  out[G] = r[G / 4];
}

// want: 4 10 4 10 12 10 12 10 20 10 20 10 28 10 28 10
K(both_sides) { out[G] = LANE & 1 ? sub_group_ballot(1).x : sub_group_non_uniform_reduce_add(X); }

// want: . ? 2 2 . ? 6 6 . ? 10 10 . ? 14 14
K(absent_lane) { if (LANE) out[G] = intel_sub_group_shuffle(X, LANE > 1); }

// want: 15 29 41 49 15 29 41 49 15 29 41 49 15 29 41 49
K(iterations) { int sum = 0; for (int i = 0; i <= LANE; i++) sum += sub_group_ballot(1).x; out[G] = sum; }

// want: 10 10 10 10 26 26 26 26 42 42 42 42 58 58 58 58
K(meet_again) {
  int n = 0;
  for (int i = 0; i < LANE; i++) n += sub_group_elect();
  out[G] = sub_group_reduce_add(X) + (n > 9);
}

// want: the oracle does not model which lanes meet
K(after_break) { for (int i = 0; i < in[7]; i++) if (i == LANE + in[i] - i - 1) { out[G] = sub_group_ballot(1).x; break; } }

// want: divergent barrier: lane 0 of the sub-group does not take part
K(not_all) { if (LANE) out[G] = sub_group_reduce_add(X); }

// want: 2 1 4 3 6 5 8 7 10 9 12 11 14 13 16 15
K(through_memory) { local int t[8]; t[L] = X; sub_group_barrier(CLK_LOCAL_MEM_FENCE); out[G] = t[L ^ 1]; }

// want: data race
K(beyond_the_sub_group) { local int t[8]; t[L] = X; sub_group_barrier(CLK_LOCAL_MEM_FENCE); out[G] = t[L ^ 4]; }

// want: data race
K(second_round) { local int t[8]; t[L] = X; sub_group_barrier(CLK_LOCAL_MEM_FENCE); out[G] = t[L ^ 1]; t[L] = 0; }

// want: 5 6 7 8 5 6 7 8 5 6 7 8 5 6 7 8
K(blocks) { intel_sub_group_block_write((global uint *)out + G - LANE, intel_sub_group_block_read2((global uint *)in).y); }

// want: 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16
__attribute__((noinline)) static void write_block(global int *restrict to, int x) { intel_sub_group_block_write((global uint *)to + G - LANE, x); }
K(restricted_blocks) { write_block(out, X); }

// want: 36 37 39 42 46 51 57 64 100 109 119 130 142 155 169 184
K(whole_group) { out[G] = work_group_reduce_add(X) + work_group_scan_exclusive_add(X); }

// want: 1 3 5 7 9 11 13 15 2 4 6 8 10 12 14 16
K(copies) {
  local int t[8];
  event_t e = async_work_group_strided_copy(t, in + get_group_id(0), 8, 2, 0);
  wait_group_events(1, &e);
  e = async_work_group_copy(out + G - L, t, 8, 0);
  wait_group_events(1, &e);
}

// want: data race
K(copy_not_awaited) { local int t[8]; event_t e = async_work_group_copy(t, in, 8, 0); barrier(CLK_LOCAL_MEM_FENCE); out[G] = t[L]; wait_group_events(1, &e); }

// want: 1 0 3 1
K(pointers) { if (G == 0) out[0] = in != NULL, out[1] = in == out, out[2] = (in + in[2]) - in, out[3] = to_global((int *)in) == in; }

// want:
// prints: "0:  1|+01|ff|a|ab|0.250|2.5e-01|0.25\n1,2 100%\n9: 10|+10|f6|j|ab|2.500|2.5e+00|2.5\n10,2 100%\n"
K(printing) {
  if (G % 9) return;
  printf("%d:%3u|%+03i|%hhx|%c|%.2s|%.3f|%.1e|%g\n", G, X, X, -X, 'a' + G, "abc", X * 0.25f, X * 0.25f, X * 0.25f);
  printf("%v2hld 100%%\n", (int2)(X, 2));
}
