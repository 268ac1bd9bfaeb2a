#include "platform/thread.h"

#include <process.h>

#include "platform/windows/system.h"

namespace sheen {

struct Thread::Handle {
  HANDLE thread = nullptr;
};

Thread::Thread(std::function<void()> work, size_t stack_bytes)
    : work_(std::move(work)), handle_(std::make_unique<Handle>()) {
  const auto start = [](void* self) -> unsigned {
    static_cast<Thread*>(self)->work_();
    return 0;
  };
  handle_->thread = reinterpret_cast<HANDLE>(_beginthreadex(nullptr, static_cast<unsigned>(stack_bytes), start, this,
                                                            STACK_SIZE_PARAM_IS_A_RESERVATION, nullptr));
  if (!handle_->thread) handle_.reset();
}

Thread::~Thread() {
  if (!handle_) return;
  WaitForSingleObject(handle_->thread, INFINITE);
  CloseHandle(handle_->thread);
}

}  // namespace sheen
