#pragma once

#include "execute/interpreter/workgroup.h"

namespace sheen::run::cpu {

// Gives a dispatch's memories their addresses, and for as long as it lives, makes device addresses absolute.
class Binder {
 public:
  Binder(const Program& program, const Dispatch& work, Probe* probe);
  Binder(const Binder&) = delete;
  Binder& operator=(const Binder&) = delete;
  ~Binder() { relocate(~uint64_t{0}); }

  const Resources& resources() const { return resources_; }
  // Resources::addresses for another program of the same dispatch.
  std::vector<uint64_t> addresses_for(const Program& program) const;

 private:
  uint64_t add_region(Memory* memory, size_t start, size_t size);
  uint64_t add_binding(const Binding& binding);
  void relocate(uint64_t sign);

  const Program& program_;
  const Dispatch& work_;
  Memory push_constants_;
  uint64_t push_address_ = 0;
  std::map<const Memory*, uint64_t> targets_;
  std::map<std::pair<uint32_t, uint32_t>, uint64_t> bound_;
  std::map<const Scene*, SceneIndex> scenes_;
  Resources resources_;
};

}  // namespace sheen::run::cpu
