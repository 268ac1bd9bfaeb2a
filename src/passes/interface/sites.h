// Where a shader's variables meet the host: reading that for reports and messages, and changing it.
#pragma once

#include <compare>

#include "analysis/resources.h"
#include "passes/edit/pass_context.h"
#include "support/error.h"

namespace sheen {

struct BindingSlot {
  uint32_t set = 0;
  uint32_t binding = 0;

  auto operator<=>(const BindingSlot&) const = default;
};

// The variables that have a binding, in the order of their declarations.
std::vector<Id> bound_variables(const Shader& shader);
BindingSlot slot_of(const Shader& shader, Id variable);
void set_slot(Shader& shader, Id variable, BindingSlot slot);
// The one after the highest in that set.
uint32_t next_free_binding(const Shader& shader, uint32_t set);
// Throws a CompileError if the result is no binding, set or location.
uint32_t shifted_number(uint32_t number, int64_t by);

std::optional<DescriptorKind> kind_of_descriptor(const Shader& shader, Id variable);
// Its own, or else its block's.
std::string_view interface_name(const Shader& shader, Id variable);
// For messages: that name in quotes, or else what and where it is.
std::string describe_variable(const Shader& shader, Id variable);
// Of a descriptor or of push constants.
InterfaceSite site_of(const Shader& shader, Id variable);
// Such as "frag". Empty for a kernel.
std::string_view stage_word(const Shader& shader, Id entry_point);

// Adds the decoration, or changes its parameter.
void set_decoration(Shader& shader, Id target, spv::Decoration decoration, uint32_t value);
void set_member_decoration(Shader& shader, Id type, uint32_t member, spv::Decoration decoration, uint32_t value);
bool remove_decorations(Shader& shader, Id target, ListView<spv::Decoration> decorations);
// The member that a name or decoration is for, if it is for one.
std::optional<uint32_t> annotated_member(const Inst& annotation);

// The same levels of arrays, without strides, around another element.
Id with_array_element(Shader& shader, Id arrays, Id element);

}  // namespace sheen
