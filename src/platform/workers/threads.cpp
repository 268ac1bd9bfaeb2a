// Workers for systems without fork.

#include <chrono>
#include <condition_variable>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <mutex>
#include <optional>

#include "platform/in_parallel.h"
#include "platform/workers.h"

namespace sheen {
namespace {

// Calls `ring` unless it is destroyed in time.
class Alarm {
 public:
  Alarm(unsigned seconds, std::function<void()> ring)
      : thread_([this, seconds, ring = std::move(ring)] {
          std::unique_lock lock(mutex_);
          if (!changed_.wait_for(lock, std::chrono::seconds(seconds), [this] { return cancelled_; })) ring();
        }) {}
  Alarm(const Alarm&) = delete;
  Alarm& operator=(const Alarm&) = delete;
  ~Alarm() {
    const std::scoped_lock lock(mutex_);
    cancelled_ = true;
    changed_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable changed_;
  bool cancelled_ = false;
  Thread thread_;
};

}  // namespace

const bool workers_are_processes = false;

void run_in_workers(Tasks& tasks, size_t count, unsigned workers, unsigned limit_seconds) {
  std::mutex mutex;
  std::vector<bool> finished(count);
  size_t reported = 0;
  std::exception_ptr error;
  std::atomic<bool> has_error = false;

  // A thread cannot be stopped, so the program has to end.
  const auto give_up = [&](size_t task) {
    const std::scoped_lock lock(mutex);
    tasks.fail(task, {.ran_out_of_time = true, .seconds = static_cast<double>(limit_seconds)});
    tasks.report(task);
    std::fflush(nullptr);
    std::_Exit(EXIT_FAILURE);
  };
  in_parallel(count, workers, [&](size_t task) {
    if (has_error) return;
    {
      std::optional<Alarm> alarm;
      if (limit_seconds > 0) alarm.emplace(limit_seconds, [&] { give_up(task); });
      tasks.run(task);
    }
    const std::scoped_lock lock(mutex);
    finished[task] = true;
    try {
      for (; !has_error && reported < count && finished[reported]; ++reported) tasks.report(reported);
    } catch (...) {
      error = std::current_exception();
      has_error = true;
    }
  });
  if (error) std::rethrow_exception(error);
}

}  // namespace sheen
