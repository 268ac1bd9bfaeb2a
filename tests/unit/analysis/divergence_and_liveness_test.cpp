#include <gtest/gtest.h>

#include "analysis/divergence.h"
#include "analysis/liveness.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/text/text.h"
#include "ir/types.h"
#include "ir/walk.h"
#include "passes/manager/pass_runner.h"

namespace sheen {
namespace {

// The names of the instructions for which `holds` is true, in order.
template <class Predicate>
std::string names_where(Shader& shader, Predicate holds) {
  std::string names;
  for_each_in_shader(shader, [&](Id id) {
    if (!name_of(shader, id).empty() && holds(id)) names += std::string(name_of(shader, id)) + " ";
  });
  return names;
}

// `%lane` and `%few` differ between invocations, and `%group` and `%all` do not.
std::string divergent_in(const std::string& code) {
  Shader shader = parse_sir(R"(sir 1
@index: ptr<Input, u32> = Variable [BuiltIn LocalInvocationIndex]
@subgroup: ptr<Input, u32> = Variable [BuiltIn SubgroupId]
@counter: ptr<Workgroup, u32> = Variable
fn @main() {
  %lane: u32 = Load @index
  %group: u32 = Load @subgroup
  %few: bool = IEqual %lane, 0u
  %all: bool = IEqual %group, 0u
)" + code + "\n}");
  const SideTable<bool> divergent = find_divergent(shader, shader.functions[0]);
  return names_where(shader, [&](Id id) { return divergent.get(id); });
}

TEST(Divergence, FollowsOperandsAndEndsAtReductions) {
  EXPECT_EQ(divergent_in(R"(
  %sum: u32 = IAdd %lane, %group
  %total: u32 = GroupNonUniformIAdd 3u, Reduce, %sum
  %scan: u32 = GroupNonUniformIAdd 3u, InclusiveScan, 1u
  %seen: u32 = Load @counter
  %ticket: u32 = AtomicIIncrement @counter, 2u, 0u)"),
            "lane few sum scan ticket ");
}

TEST(Divergence, ReachesTheResultsOfADivergentChoice) {
  EXPECT_EQ(divergent_in(R"(
  %parted: u32 = if %few {
    %inner: u32 = if %all {
      exit 1u
    } else {
      exit 2u
    }
    exit %inner
  } else {
    exit 3u
  })"),
            "lane few parted ");
}

TEST(Divergence, ALoopThatIsLeftAtDifferentTimesKeepsItsCounterUniform) {
  EXPECT_EQ(divergent_in(R"(
  %last: u32 = loop with (%i: u32 = 0u) {
    %next: u32 = IAdd %i, 1u
    exit %i if %few
    continue %next
  })"),
            "lane few last ");
}

TEST(Divergence, AUniformExitIsDivergentOnceOthersHaveSkippedIt) {
  EXPECT_EQ(divergent_in(R"(
  %last: u32 = loop ^outer with (%i: u32 = 0u) {
    scope {
      exit if %few
      exit ^outer %i if %all
    }
    %next: u32 = IAdd %i, 1u
    continue %next
  })"),
            "lane few last ");
}

TEST(Divergence, ARegisterDiffersIfOnlySomeWriteIt) {
  EXPECT_EQ(divergent_in(R"(
  %0: ptr<Function, u32> = Register
  %1: ptr<Function, u32> = Register
  if %few {
    WriteRegister %0, 1u
  }
  if %all {
    WriteRegister %1, 1u
  }
  %some: u32 = ReadRegister %0
  %same: u32 = ReadRegister %1)"),
            "lane few some ");
}

constexpr std::string_view nest = R"(sir 1
fn @f(%c: bool, %wide: vec2<f64>, %n: u32) -> vec2<f64> {
  %only_else: u32 = IAdd %n, 1u
  %in_loop: u32 = IAdd %n, 2u
  if %c {
    %first: u32 = IAdd 1u, 1u
  } else {
    %second: u32 = IAdd %only_else, 1u
  }
  loop {
    %early: bool = IEqual %in_loop, 0u
    exit if %early
    %late: u32 = IAdd 1u, 1u
    continue
  }
  %after: u32 = IAdd 1u, 1u
  return %wide
})";

TEST(Liveness, SkipsTheOtherArmAndCoversAWholeLoop) {
  Shader shader = parse_sir(nest);
  const LiveRanges live(shader, shader.functions[0], LiveRanges::Of::AllValues);
  const auto live_after = [&](std::string_view name) {
    const Id place = *std::ranges::find(live.values(), name, [&](Id id) { return name_of(shader, id); });
    return names_where(shader, [&](Id id) { return live.is_live(id, live.position(place)); });
  };
  EXPECT_EQ(live_after("only_else"), "c wide n only_else ");
  EXPECT_EQ(live_after("first"), "wide in_loop ");
  EXPECT_EQ(live_after("late"), "wide in_loop ");
  EXPECT_EQ(live_after("after"), "wide ");
}

TEST(Liveness, PressureCountsValuesAndWords) {
  Shader shader = parse_sir(nest);
  const Pressure pressure = register_pressure(shader);
  EXPECT_EQ(pressure.values, 4);
  EXPECT_EQ(pressure.words, 7);
}

TEST(RegsToSsa, KeepsEveryAnalysisOfAFunctionWithoutRegisters) {
  Shader shader = parse_sir(nest);
  const Id function = shader.functions[0];
  const PipelineOptions options;
  PassRunner runner(shader, options);
  const Id parent =
      runner.context().analyses.structure(function).parent(terminator_of(shader, body_of(shader, function)));
  ASSERT_EQ(parent, body_of(shader, function));
  // An instruction that it has not seen shows whether the analysis is still the same one.
  const Id added = shader.create(Op::Not, int_type(shader, 32, false), {uint_constant(shader, 0)});
  shader.insert_before(terminator_of(shader, parent), added);
  EXPECT_FALSE(runner.run("regs-to-ssa"));
  EXPECT_FALSE(runner.context().analyses.structure(function).parent(added));
}

}  // namespace
}  // namespace sheen
