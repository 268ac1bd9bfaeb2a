// Writes the buffers of layouts.comp into the current folder, through its structs for C or for C++.
#include <stdio.h>

#include "layouts.h"

#ifdef __cplusplus
#define TYPE(name) layouts_comp::name
#else
#define TYPE(name) layouts_comp_##name
#endif

static TYPE(Scene) scene;
static TYPE(Tight) tight;
static TYPE(Push) push;
static struct {
  TYPE(Particles) head;
  TYPE(Particles_positions) positions[2];
} particles;

static int save(const char* path, const void* data, size_t size) {
  FILE* file = fopen(path, "wb");
  return file && fwrite(data, size, 1, file) == 1 && fclose(file) == 0;
}

int main(void) {
  scene.near_ = 1;
  scene.eye[2] = 2;
  scene.weights[1].value = 3;
  scene.weights[2].value = 4;
  scene.turn[1][2] = 5;
  scene.turn[2][0] = 6;
  scene.rows[2][1] = 7;
  scene.sun.range = 8;
  scene.lights[0].cone[1] = 9;
  scene.lights[1].colour[0] = 10;
  tight.wide.large = 11;
  tight.wide.tail = 12;
  tight.after = 13;
  tight.halves[2] = 0x4b00;
  tight.byte = 15;
  tight.first = 16;
  tight.points[39][1] = 17;
  particles.head.count = 18;
  particles.positions[1].value[2] = 19;
  push.corner[1] = 20;
  return !(save("scene.bin", &scene, sizeof scene) && save("tight.bin", &tight, sizeof tight) &&
           save("particles.bin", &particles, sizeof particles) && save("push.bin", &push, sizeof push));
}
