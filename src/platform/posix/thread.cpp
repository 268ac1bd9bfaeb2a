#include "platform/thread.h"

#include <pthread.h>

#include <utility>

namespace sheen {

struct Thread::Handle {
  pthread_t thread{};
};

Thread::Thread(std::function<void()> work, size_t stack_bytes)
    : work_(std::move(work)), handle_(std::make_unique<Handle>()) {
  constexpr size_t guard_bytes = size_t{1} << 20;  // so that no frame steps over it
  const auto start = [](void* self) -> void* {
    static_cast<Thread*>(self)->work_();
    return nullptr;
  };
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, stack_bytes);
  pthread_attr_setguardsize(&attributes, guard_bytes);
  if (pthread_create(&handle_->thread, &attributes, start, this) != 0) handle_.reset();
  pthread_attr_destroy(&attributes);
}

Thread::~Thread() {
  if (handle_) pthread_join(handle_->thread, nullptr);
}

}  // namespace sheen
