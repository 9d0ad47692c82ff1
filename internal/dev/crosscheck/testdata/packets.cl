// Packed structs, whose fields are not aligned, in three dimensions.
typedef struct __attribute__((packed)) { uchar kind; uint length; ulong stamp; } Header;
typedef struct __attribute__((packed)) { Header header; ushort body[3]; } Packet;

static void make_reply(Header *h, uint place) {
  *h = (Header){h->kind ^ 0x80, h->length / 3 + place, h->stamp + h->length};
}

kernel void packets(global Packet *out, global const Packet *in) {
  uint me = (get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0);
  Packet p = in[me];
  make_reply(&p.header, me);
  p.body[p.header.kind % 3] = clz(p.header.length);
  out[me] = p;
}
