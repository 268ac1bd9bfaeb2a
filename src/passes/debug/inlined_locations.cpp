#include "passes/debug/inlined_locations.h"

#include "ir/constants.h"
#include "ir/types.h"
#include "support/small_vector.h"

namespace sheen {

void InlinedLocations::enter_call(Location call_site) {
  const SourceLocation site = shader_[call_site];
  Id call;
  if (site.scope) {
    SmallVector<Id> operands{uint_constant(shader_, site.line), site.scope};
    if (site.inlined_at) operands.push_back(site.inlined_at);
    call = shader_.add_global(Op::DebugInlinedAt, void_type(shader_), operands);
  }
  calls_.push_back(call);
}

Location InlinedLocations::inside_call(Location location) {
  if (!calls_.back() || !shader_[location].scope) return location;
  SourceLocation place = shader_[location];
  place.inlined_at = extend(place.inlined_at, calls_.back());
  return shader_.add_location(place);
}

// A copy of a chain of DebugInlinedAt, innermost call first, with `call` at its end.
Id InlinedLocations::extend(Id chain, Id call) {
  SmallVector<Id> links;
  Id outer = call;
  // A damaged module could make the chain a ring, but a sound one only ever refers backward.
  for (Id link = chain; shader_.op(link) == Op::DebugInlinedAt && (links.empty() || link < links.back());) {
    if (const auto known = extended_.find(pair_key(link, call)); known != extended_.end()) {
      outer = known->second;
      break;
    }
    links.push_back(link);
    link = shader_[link].operands().size() > 2 ? shader_[link].operand(2) : Id{};
  }
  for (; !links.empty(); links.pop_back()) {
    const Inst& link = shader_[links.back()];
    outer = shader_.add_global(Op::DebugInlinedAt, link.type, {link.operand(0), link.operand(1), outer});
    extended_[pair_key(links.back(), call)] = outer;
  }
  return outer;
}

}  // namespace sheen
