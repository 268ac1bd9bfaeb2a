// Everything that follows from one seed: a program, its inputs and the ways to optimise it.
#pragma once

#include "random/program.h"
#include "random/trial.h"
#include "sheen/compile.h"

namespace sheen::test {

struct Settings {
  std::vector<std::string> passes;  // if not empty, these run in place of the levels and a random order
  bool write = false;               // after `passes`, run the written module and not the IR
  bool vulkan = false;
  bool front_ends = false;  // compare Sheen's GLSL front end with glslang, and optimise nothing
  bool thorough = false;
  bool no_shrink = false;
  bool isolate = false;  // optimise in a child process, so that a crash or a hang is a failure like any other
};

inline constexpr unsigned most_seconds = 120;  // for one seed, or one step of shrinking

// Raises SIGPROF after so much processor time, which a busy machine does not use up.
void limit_time(unsigned seconds);

class Seed {
 public:
  Seed(uint64_t number, const Settings& settings);

  std::string source() const;
  // If not, it prints the failure and the smallest program that still shows one.
  bool agrees();

 private:
  std::string module_from(FrontEnd front_end) const;
  Trial prepare(bool validate) const;
  std::optional<std::string> check(const Trial& trial, const Recipe& recipe) const;
  std::vector<std::string> random_order();
  std::vector<Recipe> recipes();
  void report(Recipe recipe, std::string failure, bool fails_as_it_is);

  uint64_t number_;
  const Settings& settings_;
  Random random_;
  bool is_flow_;
  bool crossing_arms_;
  bool rounded_floats_;
  bool thorough_;
  bool debug_info_;
  const char* target_;
  uint32_t subgroup_size_;
  Node program_;
};

}  // namespace sheen::test
