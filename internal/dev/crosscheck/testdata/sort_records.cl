// A private array of structs, indexed at run time.
typedef struct { uchar key; ushort tag; uint payload; } Record;

static void insert(Record *sorted, int count, Record next) {
  int at = count;
  for (; at > 0 && sorted[at - 1].key > next.key; at--) sorted[at] = sorted[at - 1];
  sorted[at] = next;
}

kernel void sort_records(global Record *out, global const Record *in) {
  Record sorted[6];
  size_t first = get_global_id(0) * 6;
  for (int i = 0; i < 6; i++) insert(sorted, i, in[first + i]);
  for (int i = 0; i < 6; i++) out[first + i] = sorted[i];
}
