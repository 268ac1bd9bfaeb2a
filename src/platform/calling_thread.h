#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "platform/thread.h"

namespace sheen {

// Gives work a large stack, and lets it call back on the thread that waits for it. A program's callbacks may rely on
// that thread's locks, variables or interpreter. Neither the work nor a task may throw.
class CallingThread {
 public:
  template <class Work>
  void wait_for(Work work) {
    const auto work_and_finish = [&] {
      work();
      const std::lock_guard lock(mutex_);
      is_finished_ = true;
      changed_.notify_one();
    };
    constexpr size_t stack_bytes = size_t{32} << 20;
    const Thread thread(work_and_finish, stack_bytes);
    // Under a cap on memory or threads, the caller's stack serves for nearly every shader.
    thread.started() ? serve() : work();
  }

  // From within the work. Returns when the task has run.
  void call(const std::function<void()>& task) {
    if (std::this_thread::get_id() == id_) return task();
    std::unique_lock lock(mutex_);
    task_ = &task;
    changed_.notify_one();
    changed_.wait(lock, [&] { return task_ == nullptr; });
  }

 private:
  void serve() {
    std::unique_lock lock(mutex_);
    while (true) {
      changed_.wait(lock, [&] { return task_ != nullptr || is_finished_; });
      if (task_ == nullptr) return;
      (*task_)();
      task_ = nullptr;
      changed_.notify_one();
    }
  }

  std::thread::id id_ = std::this_thread::get_id();
  std::mutex mutex_;
  std::condition_variable changed_;
  const std::function<void()>* task_ = nullptr;
  bool is_finished_ = false;
};

}  // namespace sheen
