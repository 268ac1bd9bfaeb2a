// Passes a vector, matrix, struct or array to a label as its scalars.
#include "passes/lower/aggregates.h"
#include "passes/lower/lowerings.h"
#include "passes/lower/split_params.h"

namespace sheen {
namespace {

bool is_composite(const Shader& shader, Id type) {
  return is_vector(shader, type) || has_columns_or_members(shader, type);
}

// Appends the leaves of a type or a value, in order. `element` gives one of its parts.
template <class TypeOf, class Element>
void flatten(const Shader& shader, Id whole, ParamSplit::Parts& leaves, TypeOf type_of, Element element) {
  for (SmallVector<Id> pending{whole}; !pending.empty();) {
    const Id next = take_last(pending);
    if (!is_composite(shader, type_of(next))) leaves.push_back(next);
    const size_t first = pending.size();
    for (uint32_t index = 0; index < element_count(shader, type_of(next)); ++index)
      pending.push_back(element(next, index));
    std::reverse(pending.begin() + first, pending.end());
  }
}

Id assemble(Math& math, Id type, Ids leaves) {
  struct Open {
    Id type;
    size_t first_element;
  };
  const Shader& shader = math.shader();
  SmallVector<Open> open;
  SmallVector<Id> elements;
  size_t next_leaf = 0;
  for (open.push_back({type, 0}); !open.empty();) {
    const Open top = open.back();
    const auto done = static_cast<uint32_t>(elements.size() - top.first_element);
    if (done < element_count(shader, top.type)) {
      const Id part = element_type(shader, top.type, done);
      is_composite(shader, part) ? open.push_back({part, elements.size()}) : elements.push_back(leaves[next_leaf++]);
      continue;
    }
    const Id whole = math.construct(top.type, Ids(elements.begin() + top.first_element, done));
    elements.resize(top.first_element);
    elements.push_back(whole);
    open.pop_back();
  }
  return elements[0];
}

}  // namespace

bool scalarize_params(PassContext& context, Id function) {
  if (!context.analyses.inventory(function).holds_construct()) return false;
  Shader& shader = context.shader;
  ScalarCounts counts(shader);
  const auto choose = [&](Id param, ParamSplit::Parts& types) {
    const Id type = shader.type_of(param);
    if (!is_composite(shader, type) || !can_take_apart(shader, type) || !counts.is_small(type)) return false;
    flatten(shader, type, types, std::identity(),
            [&](Id whole, uint32_t index) { return element_type(shader, whole, index); });
    return true;
  };
  const auto split = [&](Math& math, Id /*param*/, Id value, ParamSplit::Parts& parts) {
    flatten(
        shader, value, parts, [&](Id part) { return shader.type_of(part); },
        [&](Id whole, uint32_t index) { return math.element(whole, index); });
  };
  return split_params(shader, function, {choose, split, [&](Math& math, Id param, Ids parts) {
                                           return assemble(math, shader.type_of(param), parts);
                                         }});
}

}  // namespace sheen
