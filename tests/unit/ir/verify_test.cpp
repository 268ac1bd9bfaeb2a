// The faults that only a pass can make. Those that can be written as text are in tests/text/faults.sir.
#include "ir/check/verify.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "ir/annotations.h"
#include "ir/builder.h"
#include "ir/text/text.h"
#include "ir/types.h"
#include "ir/walk.h"
#include "unit/test_files.h"

namespace sheen {
namespace {

class Verify : public testing::Test {
 protected:
  Id named(std::string_view name) const {
    Id id{1};
    while (name_of(shader, id) != name) ++id.index;
    return id;
  }
  Id first(Op op) const {
    Id id{1};
    while (shader.op(id) != op) ++id.index;
    return id;
  }
  Id block(Op construct, size_t index) const { return blocks_of(shader[first(construct)])[index]; }
  Inst& terminator(Op construct, size_t index) { return shader[terminator_of(shader, block(construct, index))]; }

  void expect_fault(std::string_view cause) const {
    std::string error = "no error";
    try {
      verify(shader);
    } catch (const VerifyError& fault) {
      error = fault.what();
    }
    EXPECT_NE(error.find(cause), std::string::npos) << error;
  }

  Shader shader = parse_sir(R"(sir 1
@Box = struct { item: u32 }
@global: ptr<Private, @Box> = Variable
fn @f(%c: bool, %u: u32) {
  %a: u32 = Not %u
  %b: u32 = Not %a
  %deref: ptr<Private, u32> = AccessChain @global, 0u
  if %c { } else { }
  switch 1u16 { case 1 { } case 2 { } default { } }
}
fn @g() { %other: i16 = Not -1i16 })");
};

TEST_F(Verify, RejectsBrokenLinks) {
  shader[named("b")].prev = named("u");
  expect_fault("links are broken");
}

TEST_F(Verify, RejectsAMissingTerminator) {
  shader.remove(terminator_of(shader, block(Op::If, 0)));
  expect_fault("does not end in a terminator");
}

TEST_F(Verify, RejectsAWrongOwner) {
  shader[block(Op::If, 1)].set_owner(first(Op::Switch));
  expect_fault("does not own");
}

TEST_F(Verify, RejectsASharedBlock) {
  shader[first(Op::If)].operand(2) = block(Op::If, 0);
  expect_fault("lists a block twice");
}

TEST_F(Verify, RejectsAParamAfterCode) {
  Builder(shader, named("b")).param(bool_type(shader));
  expect_fault("must follow a label");
}

TEST_F(Verify, RejectsParametersThatDifferFromTheFunctionType) {
  shader[named("c")].type = float_type(shader, 32);
  expect_fault("do not match the function's type");
}

TEST_F(Verify, RejectsAResultThatDiffersFromTheFunctionType) {
  shader[named("g")].type = bool_type(shader);
  expect_fault("does not match its function type");
}

TEST_F(Verify, RejectsAnExitToAConstructThatHasEnded) {
  terminator(Op::Switch, 0).operand(0) = first(Op::If);
  expect_fault("not a construct around it");
}

TEST_F(Verify, RejectsAFallthroughPastACase) {
  terminator(Op::Switch, 0).operand(0) = block(Op::Switch, 2);
  expect_fault("not the next case");
}

TEST_F(Verify, RejectsACaseValueWiderThanItsSelector) {
  shader[block(Op::Switch, 0)].literals()[1] = 0x10000;
  expect_fault("does not fit its selector");
}

TEST_F(Verify, RejectsAUseBeforeItsDefinition) {
  shader.move_before(named("a"), named("b"), named("b"));
  expect_fault("in function 'f', at 'b': it uses 'a', which is not visible here");
}

TEST_F(Verify, RejectsAValueOfAnotherFunction) {
  shader[named("other")].operand(0) = named("a");
  expect_fault("in function 'g', at 'other': it uses 'a', which is not visible here");
}

TEST_F(Verify, RejectsAStaleOperandUntilItIsResolved) {
  shader.replace(named("a"), named("u"));
  expect_fault("removed or replaced");
  resolve_all_operands(shader);
  expect_fault("no error");
}

TEST_F(Verify, RejectsAStaleDerefMode) {
  shader[named("deref")].type = pointer_type(shader, Mode::Function, int_type(shader, 32, false));
  expect_fault("stale deref mode");
}

TEST_F(Verify, RejectsAVariableWhoseTypeHasAnotherMode) {
  shader[named("global")].literals()[0] = static_cast<uint32_t>(Mode::Workgroup);
  expect_fault("the variable's storage class");
}

TEST_F(Verify, RejectsOperandCountsThatTheGrammarForbids) {
  shader.append_operand(named("b"), named("a"));
  expect_fault("too many operands");
  shader.truncate_operands(named("b"), 0);
  expect_fault("too few operands");
}

TEST_F(Verify, RejectsGlobalsOutOfOrderOrListedTwice) {
  shader.globals.push_back(named("global"));
  expect_fault("listed twice");
  std::ranges::reverse(shader.globals);
  expect_fault("not declared yet");
}

TEST_F(Verify, RejectsAConstantWithTheWrongWords) {
  const Id constant = shader[named("other")].operand(0);
  shader.set_literals(constant, {0xFFFF});
  expect_fault("does not fit its type");
  shader.set_literals(constant, {1, 0});
  expect_fault("2 words for 16 bits");
}

TEST_F(Verify, RejectsAnAnnotationOfAMissingMember) {
  shader[first(Op::MemberName)].literals()[0] = 1;
  expect_fault("'Box' has no member 1");
}

// Under the sanitizers, this shows that no id is trusted before it is checked.
TEST_F(Verify, SurvivesAnyIdInAnyOperand) {
  shader = parse_sir(join_lines(read_lines(test_path("text/version_1.sir"))));
  std::mt19937 random(1);
  const auto any_id = [&] { return Id{static_cast<uint32_t>(random() % shader.id_bound())}; };
  int rejected = 0;
  for (int round = 0; round < 4000; ++round) {
    Inst& inst = shader[any_id()];
    const size_t slot = random() % (inst.operands().size() + 1);
    Id& victim = slot < inst.operands().size() ? inst.operand(slot) : inst.type;
    const Id original = std::exchange(victim, any_id());
    try {
      verify(shader);
    } catch (const VerifyError&) {
      ++rejected;
    }
    victim = original;
  }
  EXPECT_GT(rejected, 2000);
}

}  // namespace
}  // namespace sheen
