#pragma once

#include "spirv/encoder.h"

namespace sheen {

// Writes the instructions of a function that are not control flow.
class CodeWriter {
 public:
  CodeWriter(Encoder& encoder, WordList& out) : encoder_(encoder), shader_(encoder.shader), out_(out) {}

  void begin_basic_block();
  void write(Id id);
  // What has no line or scope of its own continues that of the instruction before it.
  void write_location(Location location) {
    if (location != last_location_) write_new_location(location);
  }

  // The number of a value, for use here. This may write an instruction.
  uint32_t use(Id value) {
    const uint32_t number = encoder_.number_so_far(value);
    return number != 0 ? number : use_unnumbered(value);
  }
  // A Param that only one value reaches needs no phi: it is that value.
  void alias(Id param, Id value) { aliases_[param] = value; }
  Id unaliased(Id value) const {
    return shader_.op(value) == Op::Param && aliases_.get(value) ? aliases_.get(value) : value;
  }

 private:
  // Something that is made again in each basic block that needs it.
  struct Local {
    uint32_t block = 0;
    uint32_t number = 0;
    uint32_t lanes = 0;
  };

  void write_with_care(Id id);
  uint32_t use_unnumbered(Id value);
  uint32_t use_sampled_image(Id value);
  uint32_t widened_condition(Id condition, uint32_t lanes);
  void inherit_non_uniform(Inst& inst);
  void write_debug(Id id);
  void write_new_location(Location location);
  void write_scope(const SourceLocation& wanted);

  Encoder& encoder_;
  Shader& shader_;
  WordList& out_;
  SideTable<Id> aliases_;
  SideTable<Local> locals_;
  uint32_t block_count_ = 0;
  Location last_location_ = Location::None;
  SourceLocation written_;
};

}  // namespace sheen
