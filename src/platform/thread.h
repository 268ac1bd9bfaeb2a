#pragma once

#include <cstddef>
#include <functional>
#include <memory>

namespace sheen {

// As std::jthread, but with a stack of a known size: the system's own may be as small as 128 KiB.
class Thread {
 public:
  static constexpr size_t usual_stack_bytes = size_t{8} << 20;

  // `work` must not throw. Where the system allows no more threads, or none, it is not run and started() is false.
  explicit Thread(std::function<void()> work, size_t stack_bytes = usual_stack_bytes);
  Thread(const Thread&) = delete;
  Thread& operator=(const Thread&) = delete;
  ~Thread();

  bool started() const { return handle_ != nullptr; }

 private:
  struct Handle;

  std::function<void()> work_;
  std::unique_ptr<Handle> handle_;
};

}  // namespace sheen
