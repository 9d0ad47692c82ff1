// A constant table, bytes, and a struct argument passed by value.
typedef struct { uchar rounds; struct { uint seed; ulong salt; } key; ushort masks[3]; } Settings;

constant uint steps[8] = {0x9e3779b9, 0x7f4a7c15, 0x85ebca6b, 0xc2b2ae35, 0x27d4eb2f, 0x165667b1, 0xd3a2646c, 0xfd7046c5};

kernel void checksum(global ulong *out, constant uchar *text, Settings settings) {
  size_t me = get_global_id(0);
  uint sum = settings.key.seed;
  for (uint i = 0; i < 2u + (settings.rounds & 3); i++)
    sum = rotate(sum, 5u) ^ steps[(sum ^ text[me + i]) & 7] ^ settings.masks[i % 3];
  out[me] = sum * settings.key.salt + popcount(sum);
}
