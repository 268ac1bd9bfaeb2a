// Work that is skipped because it has been done before must not be skipped when anything differs.
#include <gtest/gtest.h>

#include "ir/builder.h"
#include "ir/check/instruction_checker.h"
#include "ir/check/verify.h"
#include "ir/constants.h"
#include "ir/text/text.h"
#include "ir/types.h"
#include "ir/walk.h"

namespace sheen {
namespace {

class RememberedWork : public testing::Test {
 protected:
  Id first_of(Op op) {
    return find_in_function(shader, function, [&](Id id) { return shader.op(id) == op; }).front();
  }

  Shader shader = parse_sir(R"(sir 1
fn @f(%x: u32, %v: vec2<u32>) -> u32 {
  %sum: u32 = IAdd %x, 1u
  %product: u32 = IMul %sum, %x
  return %product
}
)");
  Id function = shader.functions[0];
  Id x = shader[body_of(shader, function)].next;
  Id v = shader[x].next;
};

TEST_F(RememberedWork, AWalkAfterAReplacementForwardsOperandsAgain) {
  const Id product = first_of(Op::IMul);
  shader.replace(first_of(Op::IAdd), x);
  resolve_all_operands(shader);
  EXPECT_EQ(shader[product].operand(0), x);
}

TEST_F(RememberedWork, AWalkForwardsAStaleOperandThatArrivedSinceTheLast) {
  const Id sum = first_of(Op::IAdd);
  shader.replace(sum, x);
  const Id product = first_of(Op::IMul);
  const Id late = Builder(shader, product).emit(Op::Not, shader.type_of(x), {sum});
  resolve_all_operands(shader);
  EXPECT_EQ(shader[late].operand(0), x);
  shader.set_operands(product, {x, sum});
  resolve_all_operands(shader);
  EXPECT_EQ(shader[product].operand(1), x);
}

struct OutlineLister {
  static constexpr bool visits_only_outline = true;
  std::vector<Id> visited;
  void visit(Id id) { visited.push_back(id); }
};

TEST_F(RememberedWork, AWalkThatSkipsCodeLeavesItsOperandsToTheNext) {
  const Id product = first_of(Op::IMul);
  shader.replace(first_of(Op::IAdd), x);
  OutlineLister lister;
  walk(shader, body_of(shader, function), lister);
  EXPECT_TRUE(lister.visited.empty());
  resolve_all_operands(shader);
  EXPECT_EQ(shader[product].operand(0), x);
}

TEST_F(RememberedWork, TheCheckerRefusesWhatOnlyResemblesAnInstructionThatPassed) {
  InstructionChecker checker(shader);
  const Id word = shader.type_of(x);
  const auto passes = [&](Op op, Id type, Ids operands, Words literals = {}) {
    try {
      checker.check(shader.create(op, type, operands, literals));
      return true;
    } catch (const CompileError&) {
      return false;
    }
  };
  EXPECT_TRUE(passes(Op::IAdd, word, {x, x}));
  EXPECT_FALSE(passes(Op::FAdd, word, {x, x}));
  EXPECT_FALSE(passes(Op::IAdd, shader.type_of(v), {x, x}));
  EXPECT_FALSE(passes(Op::IAdd, word, {x, function}));
  EXPECT_TRUE(passes(Op::CompositeExtract, word, {v}, {1}));
  EXPECT_FALSE(passes(Op::CompositeExtract, word, {v}, {2}));
  EXPECT_FALSE(passes(Op::CompositeExtract, word, {v}, {2}));
  const Id yes = bool_constant(shader, true);
  EXPECT_TRUE(passes(Op::Select, word, {yes, x, x}));
  EXPECT_FALSE(passes(Op::Select, word, {yes, v, x}));
}

}  // namespace
}  // namespace sheen
