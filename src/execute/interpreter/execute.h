#pragma once

#include <functional>
#include <map>

#include "execute/interpreter/memory.h"
#include "execute/interpreter/program.h"
#include "support/located_error.h"

namespace sheen::run::cpu {

// What a shader did wrong while it ran. The message names the invocation.
class Fault : public LocatedError {
 public:
  using LocatedError::LocatedError;

  std::vector<std::string> printed;  // by debug printf, before it
};

// A way into a dispatch, for comparing shaders. A dispatch with a probe runs on one thread.
struct Probe {
  std::function<void(Subgroup&)> on_start;  // sets the inputs of a vertex or fragment shader
  std::function<void(const Subgroup&)> on_finish;
  // If not 0, it seeds choices that devices and optimisers are free to make: rounding, signs of zero, order of atomics.
  uint64_t variation = 0;
  uint64_t* steps = nullptr;                   // a total to add to
  std::vector<uint64_t>* lanes_run = nullptr;  // a total for each step of the program
  bool dropped_write = false;                  // the result: whether a write was out of bounds
  std::map<const Memory*, Shadow> shadows;     // the result of Checks::Track
};

// Runs every workgroup. Throws the Fault of the first that has one.
Outcome execute(const Program& program, const Dispatch& work, Probe* probe = nullptr);

}  // namespace sheen::run::cpu
