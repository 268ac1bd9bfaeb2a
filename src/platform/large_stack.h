#pragma once

#include <pthread.h>

#include <cstddef>

namespace sheen {

// Runs `work` on a thread of its own, and waits for it.
template <class Work>
void run_on_large_stack(Work work) {
  constexpr size_t stack_bytes = size_t{32} << 20;
  constexpr size_t guard_bytes = size_t{1} << 20;  // so that no frame steps over it
  const auto start = [](void* context) -> void* {
    (*static_cast<Work*>(context))();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_attr_setguardsize(&attributes, guard_bytes);
  pthread_t thread{};
  const int error = pthread_create(&thread, &attributes, start, &work);
  pthread_attr_destroy(&attributes);
  if (error == 0) {
    pthread_join(thread, nullptr);
  } else {
    work();  // under a cap on memory or threads, the caller's stack serves for nearly every shader
  }
}

}  // namespace sheen
