// Answers worked out from the specifications of SPIR-V and GLSL.std.450.
#include "ir/eval/evaluate.h"

#include <gtest/gtest.h>

#include <cmath>
#include <numbers>

#include "ir/constants.h"
#include "ir/eval/constant.h"
#include "ir/types.h"

namespace sheen {
namespace {

using enum Op;
using std::numbers::pi;

constexpr double inf = std::numeric_limits<double>::infinity();
constexpr double nan = std::numeric_limits<double>::quiet_NaN();

template <class T, class Encode>
Value make(Shape shape, std::initializer_list<T> lanes, Encode encode) {
  shape.rows = static_cast<uint8_t>(lanes.size() / shape.columns);
  Value value{shape};
  std::ranges::transform(lanes, value.lanes.begin(), encode);
  return value;
}
Value ints(uint8_t width, std::initializer_list<int64_t> lanes, uint8_t columns = 1) {
  return make({false, width, 1, columns}, lanes, [&](int64_t lane) { return lane & low_mask(width); });
}
Value reals(uint8_t width, std::initializer_list<double> lanes, uint8_t columns = 1) {
  return make({true, width, 1, columns}, lanes, [&](double lane) { return from_double(lane, width); });
}
Value b(std::initializer_list<int64_t> lanes) { return ints(1, lanes); }
Value i8(std::initializer_list<int64_t> lanes) { return ints(8, lanes); }
Value i(std::initializer_list<int64_t> lanes) { return ints(32, lanes); }
Value f(std::initializer_list<double> lanes) { return reals(32, lanes); }
Value matrix(uint8_t columns, std::initializer_list<double> lanes) { return reals(32, lanes, columns); }

// Unused operands stay empty.
std::optional<Value> run(Op op, Shape shape, std::array<Value, 4> operands) {
  const auto count = std::ranges::count_if(operands, [](const Value& value) { return value.shape.width != 0; });
  return evaluate(op, shape, std::span(operands).first(count));
}

void gives(Op op, const Value& expected, const Value& x, const Value& y = {}, const Value& z = {},
           const Value& w = {}) {
  const std::optional<Value> result = run(op, expected.shape, {x, y, z, w});
  EXPECT_TRUE(result && is_arithmetic(op)) << op_name(op);
  EXPECT_EQ(result.value_or(Value{}).lanes, expected.lanes) << op_name(op);
}

void gives_about(Op op, double expected, double x) {
  EXPECT_NEAR(run(op, f({0}).shape, {f({x})}).value_or(Value{f({0}).shape}).real(0), expected, 1e-5) << op_name(op);
}

void is_undefined(Op op, const Value& like_result, const Value& x, const Value& y = {}, const Value& z = {}) {
  EXPECT_FALSE(run(op, like_result.shape, {x, y, z})) << op_name(op);
}

TEST(Evaluate, Integers) {
  gives(IAdd, i8({-128, 1}), i8({127, 255}), i8({1, 2}));
  gives(ISub, ints(64, {INT64_MAX}), ints(64, {INT64_MIN}), ints(64, {1}));
  gives(IMul, ints(16, {1}), ints(16, {0xFFFF}), ints(16, {0xFFFF}));
  gives(SNegate, i8({-128, -3}), i8({-128, 3}));
  gives(UDiv, i8({124}), i8({-7}), i8({2}));
  gives(UMod, i8({9}), i8({-7}), i8({10}));
  gives(SDiv, i({-2, -2, 2}), i({-7, 7, -7}), i({3, -3, -3}));
  gives(SRem, i({-1, 1, -1}), i({-7, 7, -7}), i({3, -3, -3}));
  gives(SMod, i({2, -2, -1, 0}), i({-7, 7, -7, -6}), i({3, -3, -3, 3}));
  gives(SAbs, i8({5, -128}), i8({-5, -128}));
  gives(SSign, i({-1, 0, 1}), i({-9, 0, 9}));
  gives(UMin, i({1}), i({-1}), i({1}));
  gives(SMin, i({-1}), i({-1}), i({1}));
  gives(UMax, i({-1}), i({-1}), i({1}));
  gives(SMax, i({1}), i({-1}), i({1}));
  gives(UClamp, i({9, 2}), i({-1, 0}), i({2, 2}), i({9, 9}));
  gives(SClamp, i({-2, 5}), i({-7, 5}), i({-2, -2}), i({9, 9}));
  gives(IAddCarry, ints(8, {44, 3, 1, 0}, 2), i8({200, 1}), i8({100, 2}));
  gives(ISubBorrow, ints(64, {-1, 1}, 2), ints(64, {1}), ints(64, {2}));
  gives(UMulExtended, ints(64, {1, -2}, 2), ints(64, {-1}), ints(64, {-1}));
  gives(SMulExtended, ints(32, {-6, -1}, 2), i({-2}), i({3}));
  gives(SDot, i({-3}), i({0x01FF}), i({0x0205}));
  gives(UDot, i({1277}), i8({255, 1}), i8({5, 2}));
  gives(SUDot, i({-255}), i8({-1, 0}), i8({-1, 7}));
  gives(SDotAccSat, i8({127}), i8({10, 1}), i8({10, 1}), i8({100}));
  gives(SDotAccSat, i8({-128}), i8({-10, 1}), i8({10, 1}), i8({-100}));
  gives(SDotAccSat, i8({-28}), i8({-64, 0}), i8({2, -7}), i8({100}));
  gives(UDotAccSat, i8({255}), i8({100, 0}), i8({2, 9}), i8({56}));
}

TEST(Evaluate, Bits) {
  gives(ShiftLeftLogical, i8({0x80}), i8({3}), ints(64, {7}));
  gives(ShiftRightLogical, i8({0x20}), i8({0x80}), i({2}));
  gives(ShiftRightArithmetic, i8({0xE0}), i8({0x80}), i({2}));
  gives(BitwiseAnd, i({8}), i({12}), i({10}));
  gives(BitwiseOr, i({14}), i({12}), i({10}));
  gives(BitwiseXor, i({6}), i({12}), i({10}));
  gives(Not, i8({0xF0}), i8({0x0F}));
  gives(BitFieldInsert, i({0xFF5F, 0x10}), i({0xFFFF, 0}), i({0x35, 1}), i({4}), i8({4}));
  gives(BitFieldUExtract, i({0xB}), i({0xABC}), i({4}), i({4}));
  gives(BitFieldSExtract, i({-5}), i({0xABC}), i({4}), i({4}));
  gives(BitFieldSExtract, i({0}), i({-1}), i({32}), i({0}));
  gives(BitFieldUExtract, i({-1}), i({-1}), i({0}), i({32}));
  gives(BitReverse, i({0xC0000000}), i({3}));
  gives(BitCount, i({64}), ints(64, {-1}));
  gives(FindILsb, i({-1, 2}), i({0, 12}));
  gives(FindUMsb, i({-1, 3, 31}), i({0, 12, -1}));
  gives(FindSMsb, i({-1, -1, 3, 2}), i({0, -1, 12, -8}));
}

TEST(Evaluate, Comparisons) {
  // Each answer has a bit for each lane, the first lane highest.
  const auto check = [](std::initializer_list<std::pair<Op, int>> answers, const Value& x, const Value& y) {
    for (const auto& [op, bits] : answers) gives(op, b({bits >> 3, bits >> 2, bits >> 1, bits}), x, y);
  };
  check({{IEqual, 0b0100},
         {INotEqual, 0b1011},
         {SLessThan, 0b1001},
         {SLessThanEqual, 0b1101},
         {SGreaterThan, 0b0010},
         {SGreaterThanEqual, 0b0110},
         {ULessThan, 0b0011},
         {ULessThanEqual, 0b0111},
         {UGreaterThan, 0b1000},
         {UGreaterThanEqual, 0b1100}},
        i8({-1, 1, 1, 1}), i8({1, 1, -1, 2}));
  check({{FOrdEqual, 0b0100},
         {FOrdNotEqual, 0b1010},
         {FOrdLessThan, 0b1000},
         {FOrdLessThanEqual, 0b1100},
         {FOrdGreaterThan, 0b0010},
         {FOrdGreaterThanEqual, 0b0110},
         {FUnordEqual, 0b0101},
         {FUnordNotEqual, 0b1011},
         {FUnordLessThan, 0b1001},
         {FUnordLessThanEqual, 0b1101},
         {FUnordGreaterThan, 0b0011},
         {FUnordGreaterThanEqual, 0b0111}},
        f({1, -0.0, inf, nan}), f({2, 0, 1, 1}));
  check({{LogicalAnd, 0b0001}, {LogicalOr, 0b0111}, {LogicalEqual, 0b1001}, {LogicalNotEqual, 0b0110}}, b({0, 0, 1, 1}),
        b({0, 1, 0, 1}));
  gives(LogicalNot, b({1, 0}), b({0, 1}));
  gives(IsNan, b({1, 0}), f({nan, inf}));
  gives(IsInf, b({0, 1}), f({nan, -inf}));
  gives(Any, b({1}), b({0, 1}));
  gives(All, b({0}), b({0, 1}));
  gives(Select, f({1, 4}), b({1, 0}), f({1, 2}), f({3, 4}));
  gives(Select, f({3, 4}), b({0}), f({1, 2}), f({3, 4}));
}

TEST(Evaluate, Conversions) {
  gives(SConvert, i({-1}), i8({255}));
  gives(UConvert, i({255}), i8({255}));
  gives(ConvertFToS, i8({-128, 127}), f({-128.9, 127.9}));
  gives(ConvertFToU, i8({0, 255}), f({-0.9, 255.9}));
  gives(ConvertSToF, f({-0x1p63}), ints(64, {INT64_MIN}));
  gives(ConvertUToF, f({0x1p60 + 0x1p37}), ints(64, {(1LL << 60) + (1LL << 36) + 1}));
  gives(FConvert, {{true, 16, 4}, {0x7BFF, 0x7C00, 0x3C00, 0x0001}}, f({65519, 65520, 1 + 0x1p-11, 0x1p-24}));
  gives(QuantizeToF16, f({1, inf, -0.0}), f({1.0001, 1e6, -1e-6}));
  gives(Bitcast, i({0x3F800000}), f({1}));
  gives(Bitcast, ints(16, {0x5678, 0x1234}), i({0x12345678}));
  gives(PackDouble2x32, reals(64, {1}), i({0, 0x3FF00000}));
  gives(UnpackDouble2x32, i({0, 0x3FF00000}), reals(64, {1}));
  gives(PackUnorm4x8, i({0x33FFFF00}), f({-1, 1, 2, 0.2}));
  gives(PackSnorm4x8, i({0x00817F81}), f({-1, 1, -2, 0}));
  gives(PackUnorm2x16, i({0xFFFF0000}), f({0, 1}));
  gives(PackSnorm2x16, i({0x7FFF8001}), f({-1, 1}));
  gives(PackHalf2x16, i({0xC0003C00}), f({1, -2}));
  gives(UnpackUnorm4x8, f({0, 1, 0.2, 0}), i({0x0033FF00}));
  gives(UnpackSnorm4x8, f({-1, -1, 1, 0}), i({0x007F8180}));
  gives(UnpackUnorm2x16, f({0, 1}), i({0xFFFF0000}));
  gives(UnpackSnorm2x16, f({-1, 1}), i({0x7FFF8000}));
  gives(UnpackHalf2x16, f({1, -2}), i({0xC0003C00}));
}

TEST(Evaluate, Floats) {
  gives(FAdd, reals(16, {2048, 2052}), reals(16, {2048, 2050}), reals(16, {1, 1}));
  gives(FSub, f({0, -1}), f({1, 1}), f({1, 2}));
  gives(FMul, f({-0.0, inf}), f({0, 1e30}), f({-1, 1e30}));
  gives(FDiv, f({0.25, -inf}), f({1, -1}), f({4, 0}));
  gives(FRem, f({-1.5, 1.5}), f({-5.5, 5.5}), f({2, -2}));
  gives(FMod, f({0.5, -0.5}), f({-5.5, 5.5}), f({2, -2}));
  gives(Fma, f({0x1p-24}), f({1 + 0x1p-12}), f({1 + 0x1p-12}), f({-1 - 0x1p-11}));
  gives(FNegate, f({-0.0, 2}), f({0, -2}));
  gives(FAbs, f({0, 2}), f({-0.0, -2}));
  gives(FSign, f({-1, 0, 1}), f({-3, 0, 3}));
  gives(RoundEven, f({2, 4, -0.0}), f({2.5, 3.5, -0.5}));
  gives(Round, f({2, -3}), f({2.4, -2.6}));
  gives(Trunc, f({-1, 1}), f({-1.5, 1.5}));
  gives(Floor, f({-2, 1}), f({-1.5, 1.5}));
  gives(Ceil, f({-1, 2}), f({-1.5, 1.5}));
  gives(Fract, f({0.75}), f({-1.25}));
  gives(FMin, f({1}), f({1}), f({2}));
  gives(FMax, f({2}), f({1}), f({2}));
  gives(NMin, f({2, 1}), f({nan, 1}), f({2, nan}));
  gives(NMax, f({2, 1}), f({nan, 1}), f({2, nan}));
  gives(FClamp, f({1, 2}), f({0, 3}), f({1, 1}), f({2, 2}));
  gives(NClamp, f({1}), f({nan}), f({1}), f({2}));
  gives(FMix, f({3}), f({2}), f({6}), f({0.25}));
  gives(Step, f({0, 1, 1}), f({1, 1, 1}), f({0, 1, 2}));
  gives(SmoothStep, f({0.15625, 1}), f({0, 0}), f({4, 4}), f({1, 5}));
  gives(Pow, f({8, 0}), f({2, 0}), f({3, 1}));
  gives(Atan2, f({3 * pi / 4}), f({1}), f({-1}));
  gives(Ldexp, f({0.75}), f({3}), i8({-2}));
  gives(ModfStruct, matrix(2, {-0.25, -3}), f({-3.25}));
  gives(FrexpStruct, {{true, 32, 1, 2}, {0x3F400000, 4}}, f({12}));
  const double e = std::numbers::e;
  const std::initializer_list<std::tuple<Op, double, double>> functions = {
      {Radians, pi, 180},    {Degrees, 0.5729578, 0.01},
      {Sin, 0.5, pi / 6},    {Cos, 0.5, pi / 3},
      {Tan, 1, pi / 4},      {Asin, pi / 6, 0.5},
      {Acos, pi / 3, 0.5},   {Atan, pi / 4, 1},
      {Sinh, 1.1752012, 1},  {Cosh, 1.5430806, 1},
      {Tanh, 0.7615942, 1},  {Asinh, 1, 1.1752012},
      {Acosh, 1, 1.5430806}, {Atanh, 1, 0.7615942},
      {Exp, e, 1},           {Log, 1, e},
      {Exp2, 8, 3},          {Log2, 3, 8},
      {Sqrt, 3, 9},          {InverseSqrt, 0.5, 4}};
  for (const auto& [op, expected, x] : functions) gives_about(op, expected, x);
}

TEST(Evaluate, Geometry) {
  const Value wide = matrix(3, {1, 2, 3, 4, 5, 6});
  const Value tall = matrix(2, {1, 3, 5, 2, 4, 6});
  gives(Transpose, tall, wide);
  gives(MatrixTimesVector, f({531, 642}), wide, f({1, 10, 100}));
  gives(VectorTimesMatrix, f({21, 43, 65}), f({1, 10}), wide);
  gives(MatrixTimesMatrix, matrix(2, {35, 44, 44, 56}), wide, tall);
  gives(MatrixTimesScalar, matrix(3, {2, 4, 6, 8, 10, 12}), wide, f({2}));
  gives(VectorTimesScalar, f({3, 6}), f({1, 2}), f({3}));
  gives(OuterProduct, matrix(3, {3, 6, 4, 8, 5, 10}), f({1, 2}), f({3, 4, 5}));
  gives(Determinant, f({1}), matrix(3, {1, 0, 5, 2, 1, 6, 3, 4, 0}));
  gives(MatrixInverse, matrix(3, {-24, 20, -5, 18, -15, 4, 5, -4, 1}), matrix(3, {1, 0, 5, 2, 1, 6, 3, 4, 0}));
  gives(Dot, f({11}), f({1, 2}), f({3, 4}));
  gives(Length, f({5}), f({3, -4}));
  gives(Distance, f({5}), f({4, 5}), f({1, 1}));
  gives(Normalize, f({0.6, 0.8}), f({3, 4}));
  gives(Cross, f({-3, 6, -3}), f({1, 2, 3}), f({4, 5, 6}));
  gives(FaceForward, f({-1, -2}), f({1, 2}), f({1, 0}), f({1, 0}));
  gives(Reflect, f({1, 1}), f({1, -1}), f({0, 1}));
  gives(Refract, reals(64, {0, -1}), reals(64, {0, -1}), reals(64, {0, 1}), f({0.5}));
  gives(Refract, f({0, 0}), f({0.8, -0.6}), f({0, 1}), f({2}));
}

TEST(Evaluate, UndefinedResults) {
  for (const Op op : {UDiv, SDiv, UMod, SRem, SMod}) is_undefined(op, i({0, 0}), i({1, 1}), i({1, 0}));
  for (const Op op : {SDiv, SRem, SMod}) is_undefined(op, i8({0}), i8({-128}), i8({-1}));
  for (const Op op : {ShiftLeftLogical, ShiftRightLogical, ShiftRightArithmetic})
    is_undefined(op, i8({0}), i8({1}), i({8}));
  for (const Op op : {BitFieldSExtract, BitFieldUExtract}) is_undefined(op, i({0}), i({1}), i({30}), i({3}));
  for (const Op op : {UClamp, SClamp}) is_undefined(op, i({0}), i({0}), i({2}), i({1}));
  for (const Op op : {FClamp, NClamp}) is_undefined(op, f({0}), f({0}), f({2}), f({1}));
  for (const Op op : {Sqrt, InverseSqrt, Log, Log2, Asin, Acos, Acosh, Atanh}) is_undefined(op, f({0}), f({-2}));
  for (const Op op : {FRem, FMod, Pow, Atan2}) is_undefined(op, f({0}), f({0}), f({0}));
  for (const Op op : {FMin, FMax}) is_undefined(op, f({0}), f({nan}), f({0}));
  for (const double x : {-1.0, 0x1p32, nan}) is_undefined(ConvertFToU, i({0}), f({x}));
  for (const double x : {0x1p63, -inf}) is_undefined(ConvertFToS, ints(64, {0}), f({x}));
  is_undefined(SmoothStep, f({0}), f({1}), f({1}), f({0}));
  is_undefined(Ldexp, f({0}), f({0}), i({129}));
  is_undefined(Normalize, f({0, 0}), f({0, 0}));
  is_undefined(MatrixInverse, matrix(2, {0, 0, 0, 0}), matrix(2, {1, 2, 2, 4}));
}

class Fold : public testing::Test {
 protected:
  Id real(double value) { return constant_of(shader, f32, from_double(value, 32)); }
  Id fold(Op op, Ids operands, Flags flags = {}) {
    return evaluate_constant(shader, op, shader.type_of(operands[0]), operands, flags);
  }

  Shader shader;
  Id f32 = float_type(shader, 32);
  Id i32 = int_type(shader, 32, true);
};

TEST_F(Fold, FloatFlagsLeaveTheDeviceItsSay) {
  EXPECT_EQ(fold(FAdd, {real(1), real(2)}, exact_float), real(3));
  EXPECT_FALSE(fold(FAdd, {real(1), real(2)}, Flag::FloatMode));
  EXPECT_EQ(fold(Exp2, {real(3)}), real(8));
  EXPECT_FALSE(fold(Exp2, {real(3)}, exact_float));
  EXPECT_FALSE(fold(FMul, {real(0x1p-126), real(0.5)}, exact_float));
  EXPECT_FALSE(fold(FSub, {real(inf), real(inf)}, exact_float));
  EXPECT_FALSE(fold(FMin, {real(0), real(-0.0)}, exact_float));
}

TEST_F(Fold, CompositesAndUndefLanes) {
  const Id pair = composite_constant(shader, vector_type(shader, f32, 2), {real(2), undef(shader, f32)});
  EXPECT_EQ(constant_element(shader, fold(FMul, {pair, pair}), 0), real(4));
  const Id split = shader.add_global(TypeStruct, {}, {f32, i32});
  EXPECT_EQ(evaluate_constant(shader, FrexpStruct, split, {real(0.125)}, {}),
            composite_constant(shader, split, {real(0.5), constant_of(shader, i32, -2)}));
}

TEST_F(Fold, OnlyKnownValuesOfUsableTypes) {
  EXPECT_FALSE(fold(FNegate, {shader.add_global(SpecConstant, f32, {}, {0})}));
  EXPECT_FALSE(evaluate_constant(shader, FConvert, float_type(shader, 16), {real(1)}, {}));
  EXPECT_FALSE(fold(DPdx, {real(1)}));
}

}  // namespace
}  // namespace sheen
