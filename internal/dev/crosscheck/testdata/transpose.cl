// Two dimensions, and a local array of arrays.
kernel void transpose(global short *out, global const short *in) {
  local short tile[4][5];
  size_t x = get_local_id(0), y = get_local_id(1);
  tile[y][x] = in[get_global_id(1) * get_global_size(0) + get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[(get_group_id(0) * 4 + y) * get_num_groups(1) * 4 + get_group_id(1) * 4 + x] = tile[x][y];
}
