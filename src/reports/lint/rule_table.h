// The rules of `sheen lint`. Each has a section in docs/guide/lint.md, whose examples are its tests.
#pragma once

#include <array>
#include <bitset>

#include "sheen/lint.h"

namespace sheen::linting {

enum class Rule : uint8_t {
  DivergentBarrier,
  DivergentDerivative,
  DerivativeAfterDiscard,
  MissingNonUniform,
  Uninitialized,
  MaybeUninitialized,
  MissingReturn,
  UnwrittenOutput,
  SharedRace,
  IndexOutOfRange,
  DivisionByZero,
  OversizedShift,
  OutsideDomain,
  ReversedEdges,
  MediumpOverflow,
  BindingClash,
  LocationClash,
  StageMismatch,
  VulkanLimits,
  ScratchArray,
};

// Indexed by Rule.
inline constexpr auto rule_table = std::to_array<LintRule>({
    {"divergent-barrier", "A barrier that only some invocations of a workgroup reach"},
    {"divergent-derivative", "A derivative or implicit-LOD sample that only part of a quad reaches"},
    {"derivative-after-discard", "The same, where the rest of the quad was discarded"},
    {"missing-nonuniform", "A descriptor array indexed by a divergent value without nonuniformEXT"},
    {"uninitialized", "A variable or out parameter that is read before it is written"},
    {"maybe-uninitialized", "The same, on a path that may never be taken", false},
    {"missing-return", "A function that can end without returning a value"},
    {"unwritten-output", "An output that some path leaves unwritten"},
    {"shared-race", "Shared memory that one invocation writes and another reads, with no barrier between"},
    {"index-out-of-range", "An index that is certainly outside its array, vector or matrix"},
    {"division-by-zero", "A division or remainder by zero"},
    {"oversized-shift", "A shift by a negative amount, or by the type's width or more"},
    {"outside-domain", "An argument for which pow, sqrt, log, asin or the like is undefined"},
    {"reversed-edges", "smoothstep or clamp with its edges reversed"},
    {"mediump-overflow", "A constant that does not fit mediump"},
    {"binding-clash", "Two resources with one binding"},
    {"location-clash", "Two inputs or two outputs with one location"},
    {"stage-mismatch", "Stages of a pipeline that disagree on a variable or a binding"},
    {"vulkan-limits", "More than Vulkan guarantees on every device", false},
    {"scratch-array", "A local array that a run-time index sends to scratch memory", false},
});
static_assert(rule_table.size() == static_cast<size_t>(Rule::ScratchArray) + 1);

constexpr std::string_view name_of_rule(Rule rule) { return rule_table[static_cast<size_t>(rule)].name; }

class RuleSet {
 public:
  // Throws a CompileError for a name that no rule has.
  explicit RuleSet(const LintOptions& options);

  bool has(Rule rule) const { return members_[static_cast<size_t>(rule)]; }

 private:
  void set_named(std::span<const std::string> names, bool value);

  std::bitset<rule_table.size()> members_;
};

}  // namespace sheen::linting
