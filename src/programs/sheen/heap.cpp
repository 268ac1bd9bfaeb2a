// Touching a new page costs about as much as compiling the instructions that it holds, and one huge page costs less
// than 40 small ones. So the heap keeps what is freed, and starts on a huge page where the system has them.

#include "programs/sheen/heap.h"

#include <malloc.h>
#include <sys/mman.h>

#include <cstdint>

namespace sheen::cli {

void prepare_heap() {
#if defined(__GLIBC__) && !defined(__SANITIZE_ADDRESS__)
  constexpr int megabyte = 1 << 20;
  constexpr int reserve = 32 * megabyte;  // of addresses only
  constexpr size_t huge_page = 2 * megabyte;
  mallopt(M_TOP_PAD, reserve);
  mallopt(M_MMAP_THRESHOLD, reserve);
  mallopt(M_TRIM_THRESHOLD, 8 * reserve);

  // A block too large for the first heap makes malloc take the reserve. Stretched to the next huge page, and never used
  // or freed, it puts later blocks there.
  constexpr size_t filler_size = megabyte / 4;
  constexpr size_t margin = 4096;  // malloc writes just past a block
  char* const filler = static_cast<char*>(malloc(filler_size));
  if (!filler) return;
  const size_t stretched =
      huge_page - (reinterpret_cast<uintptr_t>(filler) + filler_size + margin) % huge_page + filler_size + margin;
  if (madvise(filler + stretched, reserve - 2 * huge_page, MADV_HUGEPAGE) != 0) return;
  [[maybe_unused]] static void* volatile kept = realloc(filler, stretched);
#endif
}

}  // namespace sheen::cli
