#pragma once

#include "platform/thread.h"

namespace sheen {

// Runs `work` on a thread of its own, and waits for it.
template <class Work>
void run_on_large_stack(Work work) {
  constexpr size_t stack_bytes = size_t{32} << 20;
  const Thread thread(std::ref(work), stack_bytes);
  if (!thread.started()) work();  // under a cap on memory or threads, the caller's stack serves for nearly every shader
}

}  // namespace sheen
