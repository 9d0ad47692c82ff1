// Floats in structs. The values are small whole numbers, so that every device must agree on them.
typedef struct { float x, y; } Vector;
typedef struct { Vector position, velocity; char bounces; } Particle;

static void advance(float *position, float *velocity, char *bounces) {
  *position += *velocity;
  if (fabs(*position) > 100.0f) {
    *velocity = -*velocity;
    ++*bounces;
  }
}

kernel void particles(global Particle *out, global const char4 *start) {
  char4 s = start[get_global_id(0)];
  Particle p = {{s.x, s.y}, {s.z, s.w}, 0};
  for (int step = 0; step < 8 && p.bounces < 3; step++) {
    advance(&p.position.x, &p.velocity.x, &p.bounces);
    advance(&p.position.y, &p.velocity.y, &p.bounces);
  }
  out[get_global_id(0)] = p;
}
