// Runs workgroups, one after another, on one thread.
#pragma once

#include <deque>
#include <string>

#include "execute/interpreter/execute.h"
#include "execute/interpreter/subgroup.h"
#include "execute/interpreter/traversal.h"

namespace sheen::run::cpu {

class RayHost;

// What the workgroups of a dispatch have in common.
struct Resources {
  std::array<uint32_t, 3> groups{};
  std::vector<Region> regions;      // the first is empty, for null pointers and whatever is not bound
  std::vector<uint64_t> addresses;  // for each of the program's globals
  Probe* probe = nullptr;
  RayHost* ray_host = nullptr;
};

class Workgroup {
 public:
  Workgroup(const Program& decoded, Resources bound);
  Workgroup(const Workgroup&) = delete;
  Workgroup& operator=(const Workgroup&) = delete;

  // The most bytes that one may need.
  static size_t footprint(const Program& program);

  void run(std::array<uint32_t, 3> position);

  const Region& region_at(uint64_t address) const {
    const uint64_t number = region_number(address);
    return resources.regions[number < resources.regions.size() ? number : 0];
  }
  // Null unless all `size` bytes are in bounds.
  const Region* region_holding(uint64_t address, uint64_t size) const {
    const Region& region = region_at(address);
    return address < stray_bit && offset_in_region(address) + size <= region.size ? &region : nullptr;
  }
  uint64_t variation() const { return resources.probe != nullptr ? resources.probe->variation : 0; }
  // In a variation of loose arithmetic, moves a number by a few roundings of one as large as `scale`.
  double jittered(double value, double scale, uint32_t width = 32) const;
  std::array<uint32_t, 3> local_id(uint32_t invocation) const;

  const Program& program;
  const Checks checks;
  Resources resources;
  std::array<uint32_t, 3> id{};
  std::vector<std::string> printed;
  std::map<Row, std::vector<Traversal>> ray_queries;  // by variable and invocation

  // It advances whenever invocations synchronise. An access is ordered before another if the second's invocation has
  // synchronised with the first's since.
  uint32_t clock = 0;
  uint32_t synchronised = 0;

 private:
  struct SharedMemory {
    Memory bytes;
    Shadow shadow;
    bool zeroed = false;
  };

  void allocate_shared_memory();
  void clear_shared_memory();
  Subgroup& start_subgroup(uint32_t first_invocation);
  void run_slice(Subgroup& group);
  void pass_barrier();

  std::deque<SharedMemory> shared_;
  std::deque<Subgroup> subgroups_;  // made on demand: without barriers, one serves for all
  std::vector<Subgroup*> idle_;
  std::vector<Subgroup*> started_;
  uint64_t steps_ = 0;
};

// Sets the built-in inputs that tell an invocation where it is.
void set_built_ins(Subgroup& group);

}  // namespace sheen::run::cpu
