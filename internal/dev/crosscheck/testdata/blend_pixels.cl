// Vectors of three and four elements, swizzles and conversions.
typedef struct { uchar4 color; int3 position; } Sprite;

static uchar4 blend(uchar4 over, uchar4 under) {
  ushort4 weight = (ushort4)(over.w);
  return convert_uchar4((convert_ushort4(over) * weight + convert_ushort4(under) * ((ushort4)(255) - weight)) >> (ushort4)(8));
}

kernel void blend_pixels(global Sprite *out, global const Sprite *in) {
  size_t me = get_global_id(0);
  Sprite a = in[me], b = in[me + 1];
  out[me].color = blend(a.color, b.color).zyxw;
  out[me].position = (a.position >> 1) + (b.position.yzx >> 1);
}
