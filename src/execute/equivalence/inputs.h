#pragma once

#include <deque>
#include <map>

#include "execute/equivalence/numbers.h"
#include "execute/interpreter/program.h"

namespace sheen::run {

// Other values for a shader's specialisation constants. By turns: none, a width for the workgroup if it has none, and
// also values for all that size nothing.
std::vector<SpecConstant> generate_constants(const Shader& shader, uint32_t seed);

// Buffers, images, samplers and push constants for a program, filled according to their types.
class Inputs {
 public:
  struct Resource {
    std::string name;
    Memory memory;
  };

  Inputs(const cpu::Program& program, const Recipe& recipe);
  Inputs(const Inputs&) = delete;
  Inputs& operator=(const Inputs&) = delete;

  Dispatch work;
  std::deque<Resource> resources;

 private:
  struct Unfilled {
    Memory* memory;
    Id type;
  };

  uint64_t noise() { return scramble(++counter_); }
  NumberSource numbers_for_next_resource() { return numbers_.for_part(recipe_, ++parts_ << 32, 4); }
  void add_descriptors(const cpu::Global& global);
  Memory* add_buffer(std::string name, Id type);
  void add_image(std::string name, const Inst& type, Descriptor& descriptor);
  Sampler make_sampler();
  void fill(const Unfilled& buffer);
  Memory* target_for(Id type);

  const cpu::Program& program_;
  const Shader& shader_;
  Recipe recipe_;
  NumberSource numbers_;
  uint64_t counter_;
  uint64_t parts_ = 0;
  std::deque<Unfilled> unfilled_;
  std::map<Id, Memory*> latest_targets_;
};

}  // namespace sheen::run
