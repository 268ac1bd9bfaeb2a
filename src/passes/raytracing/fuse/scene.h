// An acceleration structure cannot be stored, so a trace is given the numbers that lead to it, and finds it again.
#pragma once

#include "passes/raytracing/fuse/machine.h"

namespace sheen::rt {

// The way from a descriptor, an array of them or a heap to an acceleration structure.
struct Scene {
  struct Chain {
    Op op;
    Id type;
    std::vector<Id> operands;  // none for the base, and for each index that is in a register
    auto operator<=>(const Chain&) const = default;
  };

  Id variable;  // none if the scene is given by its address
  std::vector<Chain> chains;
  auto operator<=>(const Scene&) const = default;
};

struct PassedScene {
  Scene scene;
  std::vector<Id> indices;  // what the registers were given
  bool is_non_uniform = false;
};

// Puts the indices or the address of `handle` in the machine's registers.
PassedScene pass_scene(Machine& machine, Code& code, Id handle);
Id receive_scene(Machine& machine, Code& code, const PassedScene& passed);

}  // namespace sheen::rt
