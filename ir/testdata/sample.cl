// The source of the clang-*.ll, llvm-spirv-*.ll and igc-*.ll files beside it.
typedef struct { char tag; float2 at; int counts[3]; } Item;

__constant int weights[4] = {3, 1, 4, 1};

__attribute__((noinline)) Item bump(Item item, int by) {
  item.counts[by & 1] += weights[by & 3];
  item.at *= 0.1f;
  return item;
}

__kernel void k(__global Item *out, __global const Item *in, int n) {
  __local int shared[8];
  size_t id = get_global_id(0);
  shared[get_local_id(0) & 7] = n;
  barrier(CLK_LOCAL_MEM_FENCE);
  Item item = in[id];
  for (int i = 0; i < shared[1]; i++) {
    switch (item.tag) {
    case 1: item = bump(item, i); break;
    case 7: item.tag ^= i; break;
    default: item.counts[2]++;
    }
  }
  out[id] = item;
}
