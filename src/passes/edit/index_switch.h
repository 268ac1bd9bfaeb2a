#pragma once

#include "ir/builder.h"
#include "support/small_vector.h"

namespace sheen {

// Replaces `access` with a switch on `index`, in whose `count` cases `make(builder, element)` builds a copy of it. An
// index out of bounds takes the first. Returns the Param that stands for its result, or none if it has no result.
template <class Make>
Id replace_with_switch(Shader& shader, Id access, Id index, uint32_t count, Make make) {
  const Id type = shader.type_of(access);
  const bool has_result = type && shader.op(type) != Op::TypeVoid;
  Builder builder(shader, access);
  SmallVector<Id> cases{builder.new_block({}, {1})};
  for (uint32_t element = 1; element < count; ++element) cases.push_back(builder.new_block({}, {0, element, 0}));
  const Id choice = builder.make_construct(Op::Switch, index, cases, {0});
  for (uint32_t element = 0; element < count; ++element) {
    Builder inside(shader, cases[element]);
    inside.set_location(shader[access].location());
    const Id copy = make(inside, element);
    has_result ? inside.exit(choice, {copy}) : inside.exit(choice);
  }
  const Id result = has_result ? builder.param(type) : Id{};
  has_result ? shader.replace(access, result) : shader.remove(access);
  return result;
}

}  // namespace sheen
