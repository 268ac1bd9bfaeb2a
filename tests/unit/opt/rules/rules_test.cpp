// Tests every rule against the evaluator. --gtest_repeat with --gtest_shuffle draws other samples each time.
#include <gtest/gtest.h>

#include <algorithm>

#include "analysis/ranges.h"
#include "comparison.h"
#include "ir/constants.h"
#include "ir/eval/constant.h"
#include "ir/types.h"
#include "passes/opt/rules/replace.h"
#include "passes/opt/rules/typing.h"

namespace sheen::rules {
namespace {

constexpr const char* sources[] = {
#include "generated/rule_sources.inc"
};

// An unoptimised build runs many times slower, and is there for the sanitizers and not for the search.
#ifdef __OPTIMIZE__
constexpr bool thorough = true;
#else
constexpr bool thorough = false;
#endif
constexpr int samples_per_rule = thorough ? 24 : 2;
constexpr int random_samples = thorough ? 3000 : 200;

uint64_t run_seed() { return GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0; }

std::vector<Id> instructions(const Shader& shader, Id block) {
  std::vector<Id> ids;
  for (const Id id : instructions_in(shader, block)) ids.push_back(id);
  return ids;
}

// How many instructions these values need.
size_t live_count(const Shader& shader, std::vector<Id> live) {
  for (size_t index = 0; index < live.size(); ++index) {
    for (const Id operand : shader[live[index]].operands()) {
      if (std::ranges::count(live, operand) == 0) live.push_back(operand);
    }
  }
  std::ranges::sort(live);
  live.erase(std::unique(live.begin(), live.end()), live.end());
  return std::ranges::count_if(live, [&](Id id) { return !shader.is_global(id) && shader.op(id) != Op::Param; });
}

class RuleCheck {
 public:
  explicit RuleCheck(size_t source) : source_(source), dice_(run_seed() << 32 | source) {
    for (const Rule& rule : rule_forms()) {
      if (rule.source == source) forms_.push_back(&rule);
    }
  }

  // Empty if all is well.
  std::string run() {
    for (int round = 0;
         fault_.empty() && round < (fired_ == 0 ? 100000 : 50 * samples_per_rule) && fired_ < samples_per_rule;
         ++round) {
      const Rule& rule = *forms_[dice_.below(forms_.size())];
      const uint64_t type_seed = dice_.bits();
      Outcome outcome = Outcome::Missed;
      for (int draw = 0; draw < (rule.condition_count > 0 ? 40 : 1) && outcome == Outcome::Missed; ++draw)
        outcome = attempt(rule, type_seed, round % 3 == 0);
    }
    return fault_.empty() && fired_ == 0 ? "it never fired on a defined value" : fault_;
  }

 private:
  enum class Outcome : uint8_t { Invalid, Missed, Fired };

  Outcome attempt(const Rule& rule, uint64_t type_seed, bool bytes) {
    if (shader_.id_bound() > 20000) shader_ = capable_shader();
    Sample sample(shader_, type_seed, dice_);
    if (bytes) sample.prefer_bytes();
    const Id root = sample.build(rule);
    if (!root) return Outcome::Invalid;
    const Id inner = sample.matched()[dice_.below(sample.matched().size())];
    const Flags forbidden = static_cast<Flag>(rule.forbidden);
    const Flags request = rule.is_inexact ? dice_.pick({Flag::FastMathMode, Flag::FastMathDefault}) : Flags{};
    const Flags allowed = (exact_float - forbidden) | request | Flag::NoContraction;
    const bool shared = inner != root && dice_.one_in(4);
    if (shared) ++sample.use_counts()[inner];
    // A commuted form may take an instruction that bounds a variable for the inner one.
    const auto set_flags = [&](Flags flags) {
      for (const Id id : instructions_in(shader_, sample.block())) {
        if (id == inner || std::ranges::count(sample.matched(), id) == 0) shader_[id].flags = flags;
      }
    };
    for (const Id id : sample.matched()) shader_[id].flags = request;
    set_flags(allowed | wrap_flags | Flag::RelaxedPrecision);

    Rewriter rewriter(shader_, root, sample.use_counts());
    const Id last_old = shader_[root].prev;
    const Applied applied = apply_best_rule(rewriter, root);
    if (!is_this_rule(applied)) return Outcome::Missed;
    check_new_code(last_old, root, sample.matched().size() == 1 ? allowed | Flag::RelaxedPrecision : allowed);
    expect(shader_.type_of(applied.value) == shader_.type_of(root), "it changed the type");
    const auto size_with = [&](Id result) { return live_count(shader_, {result, shared ? inner : result}); };
    expect(size_with(applied.value) <= size_with(root), "it grew the code");
    compare(root, applied.value, rule.is_inexact ? forbidden : forbidden & Flag::KeepSignedZero);
    for (uint32_t rest = rule.forbidden; rest != 0; rest &= rest - 1) {
      set_flags(request | static_cast<Flag>(1U << std::countr_zero(rest)));
      expect(!is_this_rule(apply_best_rule(rewriter, root)), "it ignored a flag");
    }
    if (rule.is_inexact && !moves_bits(shader_.op(inner))) {
      set_flags({});
      expect(!is_this_rule(apply_best_rule(rewriter, root)), "it applied without being asked for");
    }
    return Outcome::Fired;
  }

  void check_new_code(Id last_old, Id root, Flags wanted) {
    for (Id id = shader_[last_old].next; id != root; id = shader_[id].next) {
      const Inst& inst = shader_[id];
      expect(is_valid(shader_, id), "it made an invalid instruction");
      expect(inst.flags == wanted || inst.op == Op::Bitcast || inst.op == Op::CompositeConstruct, "it set wrong flags");
    }
  }

  void compare(Id original, Id replacement, Flags freedoms) {
    Comparison comparison(shader_, original, freedoms);
    comparison.set_replacement(replacement);
    if (thorough && !exhausted_ && comparison.try_everything(16)) {
      exhausted_ = comparison.compared() > 1024;
    } else if (!comparison.try_everything(8)) {
      comparison.try_edges(dice_, 24);
    }
    expect(comparison.failure().empty(), comparison.failure());
    fired_ += comparison.compared() > 0 ? 1 : 0;
  }

  bool is_this_rule(const Applied& applied) const { return applied.value && applied.rule->source == source_; }
  void expect(bool holds, const std::string& fault) {
    if (!holds && fault_.empty()) fault_ = fault;
  }

  size_t source_;
  Dice dice_;
  Shader shader_ = capable_shader();
  std::vector<const Rule*> forms_;
  int fired_ = 0;
  bool exhausted_ = false;  // all pairs of bytes are tried once, and single bytes always
  std::string fault_;
};

TEST(Rules, EachFiresAndKeepsTheValue) {
  for (size_t source = 0; source < std::size(sources); ++source) {
    const std::string fault = RuleCheck(source).run();
    if (!fault.empty()) ADD_FAILURE() << sources[source] << "\n" << fault;
  }
}

// Rewrites to a fixed point, believing that every value has one use. None if that takes too long.
Id settle(Shader& shader, Id block, Id root) {
  const SideTable<uint32_t> no_counts;
  int fuel = 2000;
  for (Id id = shader[block].next; id != block; id = shader[id].next) {
    shader.resolve_operands(shader[id]);
    const Id before = shader[id].prev;
    Rewriter rewriter(shader, id, no_counts);
    const Id folded = fold_constants(rewriter, id);
    const Id value = folded ? folded : apply_rules(rewriter, id);
    if (!value) continue;
    if (--fuel == 0) return {};
    EXPECT_TRUE(shader.op(value) == Op::Param || is_valid(shader, value));
    if (value != id) shader.replace(id, value);
    id = before;
  }
  return shader.resolve(root);
}

// Calls `check` on expressions made of the left sides of several rules.
template <class Check>
void for_random_expressions(int count, Check check) {
  Dice dice(run_seed());
  while (count > 0) {
    Shader shader = capable_shader();
    Sample sample(shader, dice.bits(), dice);
    const Id root = sample.build(rule_forms()[dice.below(rule_forms().size())], 1);
    if (!root) continue;
    check(shader, sample.block(), root, dice);
    --count;
  }
}

TEST(Rules, TogetherTheyTerminate) {
  for_random_expressions(random_samples, [](Shader& shader, Id block, Id root, Dice& dice) {
    const Flags request = dice.one_in(4) ? Flags{} : Flag::FastMathDefault;
    for (const Id id : instructions(shader, block)) shader[id].flags = request;
    const Op op = shader.op(root);
    EXPECT_TRUE(settle(shader, block, root)) << op_name(op);
  });
}

void expect_same_values(Flags flags, Flags freedoms) {
  size_t compared = 0;
  for_random_expressions(random_samples, [&](Shader& shader, Id block, Id root, Dice& dice) {
    const std::vector<Id> all = instructions(shader, block);
    for (const Id id : all) {
      shader[id].flags = flags;
      if (std::ranges::any_of(shader[id].operands(), [&](Id operand) { return is_undef(shader, operand); })) return;
    }
    Comparison comparison(shader, root, freedoms);
    const Id result = settle(shader, block, root);
    ASSERT_TRUE(result);
    comparison.set_replacement(result);
    comparison.try_edges(dice, 16);
    EXPECT_EQ(comparison.failure(), "");
    compared += comparison.compared();
  });
  EXPECT_GT(compared, 3 * random_samples);
}

TEST(Rules, TogetherTheyKeepExactValues) { expect_same_values(exact_float, {}); }
TEST(Rules, ByDefaultTheyChangeOnlyTheSignOfZero) { expect_same_values({}, Flag::KeepSignedZero); }

class Code : public testing::Test {
 protected:
  Id input(Id type) { return builder.param(type); }
  Id real(double value) { return constant_of(shader, f32, from_double(value, 32)); }
  Id number(uint32_t value) { return constant_of(shader, u32, value); }
  Id make(Op op, Ids operands) { return builder.emit(op, shader.type_of(operands[0]), operands); }
  Id rewrite(Id id) {
    Rewriter rewriter(shader, id, uses);
    return apply_rules(rewriter, id);
  }

  Shader shader;
  Builder builder{shader, shader.create(Op::Block)};
  SideTable<uint32_t> uses;
  Id f32 = float_type(shader, 32);
  Id u32 = int_type(shader, 32, false);
  Id i32 = int_type(shader, 32, true);
};

TEST_F(Code, SignCastsVanishIntoUsersThatDoNotCare) {
  const Id x = input(i32);
  const Id cast = builder.emit(Op::Bitcast, u32, {x});
  const Id sum = make(Op::IAdd, {cast, input(u32)});
  EXPECT_EQ(rewrite(sum), sum);
  EXPECT_EQ(shader[sum].operand(0), x);
  EXPECT_EQ(rewrite(make(Op::Bitcast, {x})), x);
  EXPECT_FALSE(rewrite(make(Op::UDiv, {cast, input(u32)})));
  EXPECT_FALSE(rewrite(make(Op::BitFieldUExtract, {cast, number(1), number(2)})));
}

TEST_F(Code, SignCastsVanishIntoProducersWithOneUse) {
  const Id sum = make(Op::IAdd, {input(u32), input(u32)});
  const Id cast = builder.emit(Op::Bitcast, i32, {sum});
  const Id retyped = rewrite(cast);
  EXPECT_EQ(shader.op(retyped), Op::IAdd);
  EXPECT_EQ(shader.type_of(retyped), i32);
  uses[sum] = 2;
  EXPECT_FALSE(rewrite(cast));
  EXPECT_FALSE(rewrite(builder.emit(Op::Bitcast, i32, {make(Op::UDiv, {input(u32), input(u32)})})));
}

TEST_F(Code, ARequestForFastMathDoesNotSpread) {
  const Id negated = builder.emit(Op::FNegate, f32, {input(f32)}, {}, Flag::FastMathMode);
  EXPECT_FALSE(rewrite(make(Op::FAdd, {input(f32), negated})));
  EXPECT_TRUE(rewrite(builder.emit(Op::FAdd, f32, {input(f32), negated}, {}, Flag::FastMathMode)));
}

TEST_F(Code, FloatIdiomsSurviveEvenFastMath) {
  const Id x = input(f32);
  const auto make = [&](Op op, Ids operands) { return builder.emit(op, f32, operands, {}, Flag::FastMathMode); };
  EXPECT_FALSE(rewrite(builder.emit(Op::FUnordNotEqual, bool_type(shader), {x, x}, {}, Flag::FastMathMode)));
  EXPECT_FALSE(rewrite(builder.emit(Op::FOrdEqual, bool_type(shader), {x, x}, {}, Flag::FastMathMode)));
  EXPECT_FALSE(rewrite(make(Op::FAdd, {make(Op::FAdd, {x, real(0x1p23)}), real(-0x1p23)})));
  EXPECT_FALSE(rewrite(make(Op::FAdd, {make(Op::FSub, {real(1), x}), real(1e-9)})));
  EXPECT_FALSE(rewrite(make(Op::FMul, {make(Op::FMul, {x, real(1e30)}), real(1e30)})));
  EXPECT_FALSE(rewrite(make(Op::FMax, {make(Op::Sqrt, {x}), real(0)})));
}

TEST_F(Code, StorageOnlyTypesGetNoArithmetic) {
  const Id wide = builder.emit(Op::UConvert, u32, {input(int_type(shader, 16, false))});
  const Id converted = builder.emit(Op::ConvertUToF, f32, {wide});
  EXPECT_FALSE(rewrite(converted));
  shader.preamble.push_back(shader.create(Op::Capability, {}, {}, {static_cast<uint32_t>(spv::Capability::Int16)}));
  EXPECT_TRUE(rewrite(converted));
}

TEST_F(Code, UnknownConstantsAndExoticTypesAreLeftAlone) {
  const Id special = shader.add_global(Op::SpecConstant, u32, {}, {0});
  EXPECT_FALSE(rewrite(make(Op::IAdd, {input(u32), special})));
  const Id long_vector = shader.intern(Op::TypeVectorIdEXT, {}, {u32, number(9)});
  const Id x = input(long_vector);
  EXPECT_FALSE(rewrite(make(Op::ISub, {x, x})));
}

// The value of an expression whose one Param is `argument`; none if it is undefined.
Id value_at(Shader& shader, Id id, Id argument) {
  if (shader.op(id) == Op::Param) return argument;
  if (shader.is_global(id)) return id;
  std::vector<Id> operands;
  for (const Id operand : shader[id].operands()) operands.push_back(value_at(shader, operand, argument));
  return evaluate_constant(shader, shader.op(id), shader.type_of(id), operands, {});
}

class Analysis : public Code {
 protected:
  // Draws expressions of two-operand ops, and calls `check` with each and with a value that it takes.
  template <class Draw, class Check>
  void sample(Id type, std::initializer_list<Op> ops, Draw draw, Check check) {
    for (int round = 0; round < random_samples; ++round) {
      std::vector<Id> values{input(type), constant_of(shader, type, draw()), constant_of(shader, type, draw())};
      for (int size = 0; size < 4; ++size)
        values.push_back(
            make(dice.pick(ops), {values[dice.one_in(2) ? 0 : values.size() - 1], values[dice.below(values.size())]}));
      for (int point = 0; point < 4; ++point) {
        const Id result = value_at(shader, values.back(), constant_of(shader, type, draw()));
        if (const std::optional<uint64_t> bits = scalar_bits(shader, result)) check(values.back(), *bits);
      }
    }
  }

  Dice dice{run_seed()};
};

TEST_F(Analysis, KnownBitsHold) {
  using enum Op;
  const auto ops = {BitwiseAnd, BitwiseAnd,       BitwiseOr,         BitwiseXor,           IAdd, IMul, UDiv,
                    UMod,       ShiftLeftLogical, ShiftRightLogical, ShiftRightArithmetic, UMin, UMax, SMin,
                    SMax};
  const auto holds = [&](Id id, uint64_t bits) {
    const KnownBits known = known_bits(shader, id);
    EXPECT_TRUE((bits & ~known.may_be_set) == 0 && (known.surely_set & ~bits) == 0 && bits <= known.most);
  };
  shader.preamble.push_back(shader.create(Capability, {}, {}, {static_cast<uint32_t>(spv::Capability::Int8)}));
  for (const uint32_t width : {8, 32, 64})
    sample(int_type(shader, width, false), ops, [&] { return dice.edge_integer(width); }, holds);
  const Id wide = input(int_type(shader, 64, true));
  EXPECT_EQ(known_bits(shader, make(ShiftRightArithmetic, {wide, number(3)})).may_be_set, ~uint64_t{0});
  EXPECT_EQ(known_bits(shader, make(BitFieldInsert, {number(1), input(u32), number(4), number(2)})).may_be_set, 0x31);
  const Id nibble = make(BitwiseAnd, {input(u32), number(15)});
  const KnownBits known = known_bits(shader, make(IMul, {nibble, number(12)}));
  EXPECT_EQ(known.most, 180);
  EXPECT_EQ(known.may_be_set, 0xFC);
}

TEST_F(Analysis, FloatRangesHold) {
  using enum Op;
  sample(
      f32, {FAdd, FSub, FMul, NMin, NMax, NMin, NMax, FMin, FMax, Step}, [&] { return dice.edge_float(32, false); },
      [&](Id id, uint64_t bits) {
        const FloatRange range = float_range(shader, id);
        const double value = to_double(bits, 32);
        EXPECT_TRUE(is_nan(bits, 32) ? range.may_be_nan : range.low <= value && value <= range.high);
      });
  const FloatRange range = float_range(shader, make(FSub, {real(3), make(NClamp, {input(f32), real(0), real(1)})}));
  EXPECT_TRUE(range.low == 2 && range.high == 3 && !range.may_be_nan);
  EXPECT_TRUE(float_range(shader, make(FClamp, {input(f32), real(0), real(1)})).may_be_nan);
}

}  // namespace
}  // namespace sheen::rules
