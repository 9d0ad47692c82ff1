// A scan through local memory that the host allocates.
kernel void prefix_sum(global uint *out, global const uint *in, local uint *sums) {
  size_t me = get_local_id(0);
  sums[me] = in[get_global_id(0)];
  for (size_t step = 1; step < get_local_size(0); step *= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    uint before = me >= step ? sums[me - step] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    sums[me] += before;
  }
  out[get_global_id(0)] = sums[me];
}
