// The smallest flagged (value, index) pair of each work-group, by a tree in local memory.
typedef struct { int value; long index; } Pair;
typedef struct { char found; Pair pair; } Partial;

static Partial better(Partial a, Partial b) {
  if (!a.found) return b;
  if (!b.found) return a;
  return b.pair.value < a.pair.value ? b : a;
}

kernel void find_first(global Partial *out, global const int *in) {
  local Partial tree[8];
  size_t me = get_local_id(0);
  int value = in[get_global_id(0)];
  tree[me] = (Partial){(value & 3) != 0, {value, get_global_id(0)}};
  for (size_t half_way = get_local_size(0) / 2; half_way > 0; half_way /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (me < half_way) tree[me] = better(tree[me], tree[me + half_way]);
  }
  if (me == 0) out[get_group_id(0)] = tree[0];
}
