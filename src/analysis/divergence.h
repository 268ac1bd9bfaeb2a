#pragma once

#include <functional>
#include <optional>

#include "ir/shader.h"

namespace sheen {

// Which values may differ between the invocations of a subgroup that compute them together. It holds for a construct
// if invocations that enter it together may leave it by different exits, or in different iterations.
SideTable<bool> find_divergent(Shader& shader, Id function);

// Whether an instruction's result differs between invocations.
enum class Nature : uint8_t { FollowsOperands, Uniform, Divergent };
// As find_divergent takes it. What is not known counts as Divergent.
Nature nature_of(const Shader& shader, const Inst& inst);
bool is_uniform_built_in(spv::BuiltIn built_in);

// The same for any group of invocations, which `nature` describes. Parameters count as uniform. For whatever is
// divergent, this gives the value or construct that made it so, and for a source the source itself.
using NatureOf = std::function<Nature(Id)>;
SideTable<Id> trace_divergence(Shader& shader, Id function, const NatureOf& nature);

// A quicker guess, for judging profit: whether a value comes only from constants, common memory and loop counters. It
// looks at no more of the function than it is asked about.
class UniformityGuess {
 public:
  explicit UniformityGuess(const Shader& shader) : shader_(shader) {}

  bool is_uniform(Id value) { return guess(value, 0); }

 private:
  bool guess(Id value, int depth);
  bool is_uniform_counter(Id param, int depth);

  const Shader& shader_;
  SideTable<std::optional<bool>> known_;
};

}  // namespace sheen
