#include "run/cpu/execute.h"

#include <atomic>
#include <chrono>
#include <exception>
#include <mutex>
#include <optional>
#include <thread>

#include "ir/annotations.h"
#include "run/cpu/workgroup.h"

namespace sheen::run::cpu {
namespace {

// Gives a dispatch's memories their addresses, and for as long as it lives, makes device addresses absolute.
class Binder {
 public:
  Binder(const Program& program, const Dispatch& work, Probe* probe)
      : program_(program), work_(work), push_constants_(work.push_constants) {
    resources_ = {.groups = work.groups, .regions = {{}}, .probe = probe};
    const uint64_t push_address = add_region(&push_constants_, 0, push_constants_.size());
    for (const DeviceAddress& address : work.addresses) {
      if (!targets_.contains(address.target))
        targets_[address.target] = add_region(address.target, 0, address.target->size());
    }
    std::map<std::pair<uint32_t, uint32_t>, uint64_t> bound;
    for (const Binding& binding : work.bindings) bound[{binding.set, binding.binding}] = add_binding(binding);
    for (const Global& global : program.globals) {
      const auto number = [&](spv::Decoration decoration) {
        return decoration_value(program.shader, global.variable, decoration).value_or(0);
      };
      resources_.addresses.push_back(
          global.mode == Mode::PushConstant
              ? push_address
              : bound[{number(spv::Decoration::DescriptorSet), number(spv::Decoration::Binding)}]);
    }
    relocate(1);
  }
  Binder(const Binder&) = delete;
  Binder& operator=(const Binder&) = delete;
  ~Binder() { relocate(~uint64_t{0}); }

  const Resources& resources() const { return resources_; }

 private:
  uint64_t add_region(Memory* memory, size_t start, size_t size) {
    Region& region = resources_.regions.emplace_back();
    if (memory != nullptr) region = {.bytes = memory->data() + start, .size = size, .shadow_offset = start};
    if (memory != nullptr && memory != &push_constants_ && resources_.probe != nullptr) {
      region.shadow = &resources_.probe->shadows[memory];
      *region.shadow = {memory->size(), static_cast<uint32_t>(std::countr_zero(program_.smallest_access))};
    }
    return address_of_region(resources_.regions.size() - 1);
  }

  uint64_t add_binding(const Binding& binding) {
    if (binding.elements.empty()) return 0;
    const size_t first = resources_.regions.size();
    for (const Descriptor& element : binding.elements) {
      add_region(element.memory, element.start(), element.memory != nullptr ? element.size() : 0);
      resources_.regions.back().descriptor = &element;
    }
    resources_.regions[first].array_length = static_cast<uint32_t>(binding.elements.size());
    return address_of_region(first);
  }

  void relocate(uint64_t sign) {
    for (const DeviceAddress& address : work_.addresses) {
      char* bytes = (address.holder != nullptr ? *address.holder : push_constants_).data() + address.offset;
      write_bits(bytes, 8, read_bits(bytes, 8) + sign * targets_[address.target]);
    }
  }

  const Program& program_;
  const Dispatch& work_;
  Memory push_constants_;
  std::map<const Memory*, uint64_t> targets_;
  Resources resources_;
};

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
    fail<Unsupported>("a workgroup needs {} MiB of registers and shared memory, and the cpu device's limit is {} MiB",
                      (footprint >> 20) + 1, options.memory_limit >> 20);
  }
  const Binder binder(program, work, probe);
  Queue queue(program, binder.resources());
  uint64_t threads = probe != nullptr ? 1 : std::min<uint64_t>(queue.size(), options.memory_limit / footprint);
  if (threads > 1)
    threads = std::min<uint64_t>(threads, options.threads != 0 ? options.threads : std::thread::hardware_concurrency());

  const auto start = std::chrono::steady_clock::now();
  {
    std::vector<std::jthread> others;
    while (others.size() + 1 < threads) others.emplace_back([&] { queue.drain(); });
    queue.drain();
  }
  return {queue.finish(), std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
}

}  // namespace sheen::run::cpu
