#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>

#include "platform/large_stack.h"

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
    run_on_large_stack(work_and_finish, [&] { serve(); });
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
