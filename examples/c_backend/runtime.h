// The C that surrounds what to_c writes. Each invocation of a workgroup is a thread, and workgroups run in turn.
//
//   cc kernel.c -o kernel -pthread -lm
//   ./kernel GROUPS FILE...
//
// It dispatches GROUPS workgroups along x. The files are the buffers at bindings 0, 1 and so on, and change in place.
#include <fcntl.h>
#include <math.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { most_buffers = 16 };

struct invocation {
  uint32_t NumWorkgroups[3];
  uint32_t WorkgroupId[3];
  uint32_t LocalInvocationId[3];
  pthread_barrier_t* barrier;
  pthread_t thread;
};

// The last one stays empty, for bindings that have no file.
static struct {
  char* bytes;
  uint32_t size;
} buffers[most_buffers + 1];

extern const uint32_t workgroup_size[3];
void invoke(const struct invocation* self);

union word {
  uint32_t bits;
  float real;
};

static inline float F(uint32_t bits) { return (union word){.bits = bits}.real; }
static inline uint32_t U(float real) { return (union word){.real = real}.bits; }
static inline int32_t S(uint32_t bits) { return (int32_t)bits; }
static inline uint32_t binding(uint32_t number) { return number < most_buffers ? number : most_buffers; }
static inline uint32_t low_bits(uint32_t count) { return count < 32 ? (1U << count) - 1 : ~0U; }
static inline uint32_t to_integer(float real) { return fabsf(real) < 0x1p32F ? (uint32_t)(int64_t)real : 0; }
static inline int32_t floored_rest(int32_t x, int32_t y) {
  return x % y != 0 && (x < 0) != (y < 0) ? x % y + y : x % y;
}

static void require(int holds, const char* subject) {
  if (holds) return;
  perror(subject);
  exit(1);
}

static void* run_thread(void* data) {
  struct invocation* self = data;
  for (; self->WorkgroupId[0] < self->NumWorkgroups[0]; ++self->WorkgroupId[0]) {
    invoke(self);
    pthread_barrier_wait(self->barrier);
  }
  return NULL;
}

int main(int count, char** words) {
  if (count < 2 || count > 2 + most_buffers) {
    fputs("usage: kernel GROUPS FILE...\n", stderr);
    return 2;
  }
  for (int index = 2; index < count; ++index) {
    const int file = open(words[index], O_RDWR);
    require(file >= 0, words[index]);
    buffers[index - 2].size = (uint32_t)lseek(file, 0, SEEK_END);
    buffers[index - 2].bytes = mmap(NULL, buffers[index - 2].size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    require(buffers[index - 2].bytes != MAP_FAILED, words[index]);
  }
  const uint32_t groups = (uint32_t)strtoul(words[1], NULL, 10);
  const uint32_t* size = workgroup_size;
  const uint32_t total = size[0] * size[1] * size[2];
  pthread_barrier_t barrier;
  pthread_barrier_init(&barrier, NULL, total);
  struct invocation* all = calloc(total, sizeof *all);
  require(all != NULL, "invocations");
  for (uint32_t i = 0; i < total; ++i) {
    all[i] =
        (struct invocation){{groups, 1, 1}, {0}, {i % size[0], i / size[0] % size[1], i / size[0] / size[1]}, &barrier};
    require(pthread_create(&all[i].thread, NULL, run_thread, &all[i]) == 0, "a thread");
  }
  for (uint32_t i = 0; i < total; ++i) pthread_join(all[i].thread, NULL);
  free(all);
  return 0;
}
