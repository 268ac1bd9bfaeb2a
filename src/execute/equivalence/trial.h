#pragma once

#include "execute/equivalence/inputs.h"
#include "execute/equivalence/observation.h"

namespace sheen::run {

// Generated inputs, on which any version of a shader can be run any number of times.
class Trial {
 public:
  // Each number is another quad of fragments, or another four vertices.
  struct Run {
    uint32_t quad = 0;
    uint64_t variation = 0;
    std::vector<uint64_t>* lanes_run = nullptr;
  };

  Trial(const cpu::Program& original, const Recipe& recipe);

  // Throws what execute() does.
  Observation observe(const cpu::Program& program, const Run& run);
  // Gives each observation the resources that only the other wrote to.
  void complete(Observation& first, Observation& second) const;

  uint64_t steps = 0;          // of all runs so far
  bool dropped_write = false;  // in the latest run

 private:
  Recipe recipe_;
  Inputs inputs_;
  bool has_attachments_;
  std::vector<Memory> originals_;
};

}  // namespace sheen::run
