// Nested structs passed to and returned from a function that stays a call.
typedef struct { short x, y; } Point;
typedef struct { Point low, high; uchar count; } Box;

__attribute__((noinline)) static Box grow(Box box, Point p) {
  Box grown = {{min(box.low.x, p.x), min(box.low.y, p.y)}, {max(box.high.x, p.x), max(box.high.y, p.y)}, box.count + 1};
  return grown;
}

kernel void bounding_box(global Box *out, global const Point *points) {
  size_t me = get_global_id(0);
  Box box = {points[me], points[me], 1};
  for (size_t i = 1; i <= me % 5; i++) box = grow(box, points[me + i]);
  out[me] = box;
}
