#pragma once

#include <array>

#include "ir/shader.h"

namespace sheen {

// check_instruction for a long run of code. Most instructions have the op and the types of one that has passed, and
// then there is nothing new to check.
class InstructionChecker {
 public:
  explicit InstructionChecker(const Shader& shader) : shader_(shader) {}

  void check(Id id);

 private:
  // All that the check of a simple instruction looks at.
  struct Form {
    uint32_t op_and_counts = 0;
    uint32_t literal = 0;
    Id type;
    std::array<Id, 3> operand_types;
  };

  Form form_of(const Inst& inst) const;

  const Shader& shader_;
  std::array<Form, 256> passed_;  // by hash; a newer form takes the place of an older
};

}  // namespace sheen
