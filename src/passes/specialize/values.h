// The specialisation constants that a host can set, and the values that it gives them.
#pragma once

#include "ir/shader.h"
#include "sheen/specialize.h"

namespace sheen {

inline bool is_scalar_spec_constant(Op op) {
  return op == Op::SpecConstant || op == Op::SpecConstantTrue || op == Op::SpecConstantFalse;
}

// Several may share an id, and each then reads the same bits as its own type.
struct SettableConstant {
  Id constant;
  uint32_t spec_id;
};
std::vector<SettableConstant> find_settable_constants(const Shader& shader);
// For a message: those that a constant is computed from, such as "TAPS (3), 7".
std::string list_constants_behind(const Shader& shader, Id constant);

// Throws for an unknown name or a value that does not fit. Adds a warning for an unknown id.
std::vector<SpecBits> parse_spec_values(std::string_view path, const Shader& shader,
                                        std::span<const SettableConstant> constants, std::span<const SpecValue> values,
                                        std::vector<Diagnostic>& warnings);

std::optional<uint64_t> find_bits(std::span<const SpecBits> values, uint32_t spec_id);

// What a specialisation constant is unless a host sets it, as a constant of `shader`, where its `type` and `operands`
// lie too. None for any other instruction, or if the operands do not settle it.
Id default_value(Shader& shader, const Inst& constant, Id type, Ids operands, Flags flags = {});
// The same for every global. A constant that is known already gives itself.
SideTable<Id> default_values(Shader& shader);

// The constants stay symbolic.
bool set_spec_defaults(Shader& shader, std::span<const SpecBits> values);

}  // namespace sheen
