#include "execute/interpreter/execute.h"

#include <atomic>
#include <chrono>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>

#include "execute/interpreter/binder.h"
#include "platform/in_parallel.h"

namespace sheen::run::cpu {
namespace {

// Hands workgroups to threads. What they print, and which fault is reported, do not depend on the threads' timing.
class Queue {
 public:
  Queue(const Program& program, const Resources& resources) : program_(program), resources_(resources) {
    const auto [x, y, z] = resources.groups;
    end_ = uint64_t{x} * y * z;
  }

  uint64_t size() const { return end_; }

  void drain() {
    uint64_t index = 0;
    std::optional<Workgroup> made;
    try {
      Workgroup& workgroup = made.emplace(program_, resources_);
      const auto [x, y, z] = resources_.groups;
      while ((index = next_++) < end_) {
        workgroup.run({static_cast<uint32_t>(index % x), static_cast<uint32_t>(index / x % y),
                       static_cast<uint32_t>(index / x / y)});
        if (workgroup.printed.empty()) continue;
        const std::scoped_lock lock(mutex_);
        printed_[index].swap(workgroup.printed);
      }
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (index >= end_) return;
      end_ = index;
      failure_ = std::current_exception();
      if (made) printed_[index].swap(made->printed);
    }
  }

  std::vector<std::string> finish() {
    std::vector<std::string> lines;
    for (const auto& [index, printed] : printed_) {
      if (index <= end_) lines.insert(lines.end(), printed.begin(), printed.end());
    }
    try {
      if (failure_) std::rethrow_exception(failure_);
    } catch (Fault& fault) {
      fault.printed = std::move(lines);
      throw;
    }
    return lines;
  }

 private:
  const Program& program_;
  const Resources& resources_;
  std::atomic<uint64_t> next_ = 0;
  std::atomic<uint64_t> end_;
  std::mutex mutex_;
  std::exception_ptr failure_;
  std::map<uint64_t, std::vector<std::string>> printed_;
};

}  // namespace

Outcome execute(const Program& program, const Dispatch& work, Probe* probe) {
  const Options& options = program.options;
  const size_t footprint = Workgroup::footprint(program);
  if (footprint > options.memory_limit) {
    fail<Unsupported>(
        "a workgroup needs at least {} MiB of registers and shared memory, and the cpu device's limit is {} MiB",
        footprint >> 20, options.memory_limit >> 20);
  }
  const Binder binder(program, work, probe);
  Queue queue(program, binder.resources());
  uint64_t threads = probe != nullptr ? 1 : std::min<uint64_t>(queue.size(), options.memory_limit / footprint);
  if (threads > 1)
    threads = std::min<uint64_t>(threads, options.threads != 0 ? options.threads : std::thread::hardware_concurrency());

  const auto start = std::chrono::steady_clock::now();
  in_parallel(threads, static_cast<unsigned>(threads), [&](size_t /*thread*/) { queue.drain(); });
  return {queue.finish(), std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
}

}  // namespace sheen::run::cpu
