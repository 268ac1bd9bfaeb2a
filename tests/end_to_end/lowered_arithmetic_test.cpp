// Each lowered operation against the evaluator, on edge values and seeded random ones.

#include <gtest/gtest.h>

#include <cmath>
#include <random>

#include "execute/interpreter/execute.h"
#include "ir/eval/evaluate.h"
#include "ir/text/text.h"
#include "ir/walk.h"
#include "passes/manager/pipeline.h"
#include "support/format.h"

namespace sheen::test::arithmetic {
namespace {

using enum Op;

constexpr uint32_t trials = 256;
constexpr uint32_t slot_bytes = 64;  // for each operand, and for the result

constexpr Shape floats(uint8_t width, uint8_t rows = 1) { return {true, width, rows}; }
constexpr Shape ints(uint8_t width, uint8_t rows = 1) { return {false, width, rows}; }
constexpr Shape truth = ints(1);

std::string type_name(Shape shape) {
  const std::string scalar = shape.width == 1 ? "bool" : formatted("{}{}", shape.is_float ? 'f' : 'u', shape.width);
  return shape.rows == 1 ? scalar : formatted("vec{}<{}>", shape.rows, scalar);
}

uint64_t random_bits(std::mt19937_64& random, Shape shape) {
  const uint64_t near_power = (uint64_t{1} << random() % shape.width) + random() % 3 - 1;
  if (!shape.is_float) {
    const uint64_t choices[] = {random(),      random() >> random() % 64, near_power, 0 - near_power,
                                random() % 66, random() % 9 - 4};
    return choices[random() % std::size(choices)] & low_mask(shape.width);
  }
  const double unit = std::ldexp(static_cast<double>(random() >> 11), -53);
  const double special[] = {0, 0.5, 1, 1.5, 65504, 65520, INFINITY};
  const double choices[] = {unit,
                            unit,
                            20 * unit,
                            static_cast<double>(near_power),
                            special[random() % std::size(special)],
                            std::ldexp(unit, static_cast<int>(random() % 100) - 35),
                            to_double(random() & low_mask(mantissa_width(shape.width) + 1), shape.width)};
  return from_double(choices[random() % std::size(choices)] * (random() % 3 == 0 ? -1 : 1), shape.width);
}

struct Operation {
  Op op;
  Shape result;  // two columns for an op with two results
  std::vector<Shape> operands;
  bool is_approximate = false;
  std::optional<uint64_t> constant;  // in place of the last operand

  uint32_t slots() const { return static_cast<uint32_t>(operands.size()) + 2; }
  Shape column(uint32_t index) const {
    if (index == 1 && op == FrexpStruct) return ints(32, result.rows);
    return result.width == 1 ? ints(32) : Shape{result.is_float, result.width, result.rows};
  }

  std::string source() const {
    const auto place = [](size_t slot) { return formatted("Storage, {}, 1, None\n", slot * slot_bytes); };
    std::string text = formatted(R"(sir 1
Capability Int8
Capability Int16
Capability Float16
@Pair = struct {{ {}, {} }}
@Data = struct [Block] {{ u32 [Offset 0] }}
@data: ptr<StorageBuffer, @Data> = Variable [DescriptorSet 0] [Binding 0]
@group: ptr<Input, vec3<u32>> = Variable [BuiltIn WorkgroupId]
fn @main() {{
%trial: u32 = LoadBuiltIn @group, 0u, 0u, WorkgroupId, 0
%at: u32 = IMul %trial, {}u
%d: u32 = BufferDescriptor @data, 0u
)",
                                 type_name(column(0)), type_name(column(1)), slots() * slot_bytes);
    std::string arguments;
    for (size_t index = 0; index < operands.size(); ++index) {
      text += formatted("%x{}: {} = LoadMemory %d, %at, {}", index, type_name(operands[index]), place(2 + index));
      const bool is_constant = constant && index + 1 == operands.size();
      arguments +=
          is_constant ? formatted(" {}({})", type_name(operands[index]), *constant) : formatted(" %x{}", index);
    }
    text += formatted("%r: {} = {}{}\n", result.columns == 2 ? "@Pair" : type_name(result), op_name(op), arguments);
    for (uint32_t index = 0; index < result.columns; ++index) {
      std::string value = result.columns == 2 ? formatted("CompositeExtract %r, {}", index) : "CopyObject %r";
      if (result.width == 1) value = "Select %r, 1u, 0u";
      text += formatted("%r{0}: {1} = {2}\nStoreMemory %d, %at, %r{0}, {3}", index, type_name(column(index)), value,
                        place(index));
    }
    return text + "}\n";
  }

  bool agrees(Shape shape, uint64_t wanted, uint64_t got) const {
    if (wanted == got || !shape.is_float) return wanted == got;
    const double x = to_double(wanted, shape.width);
    const double y = to_double(got, shape.width);
    if (std::isnan(x)) return std::isnan(y) || is_approximate;
    return is_approximate &&
           (std::isinf(x) || std::abs(x - y) <= (shape.width == 16 ? 2e-3 : 1e-5) * std::max(std::abs(x), 0.1));
  }
};

char* slot_in(run::Memory& memory, const Operation& operation, size_t trial, size_t slot, Shape shape, size_t lane) {
  return &memory[(trial * operation.slots() + slot) * slot_bytes + lane * shape.width / 8];
}

void expect_same_as_evaluator(const std::string& pass, const Operation& operation) {
  SCOPED_TRACE(formatted("{} to {} from {}, constant {}", op_name(operation.op), type_name(operation.result),
                         type_name(operation.operands[0]), operation.constant.value_or(0)));
  Shader shader = parse_sir(operation.source());
  ASSERT_TRUE(run_pipeline(shader, {.passes = {pass, "dce"}, .exact_float = true}));
  for_each_in_shader(shader, [&](Id id) {
    const Id type = shader.type_of(id);
    const bool is_wide = is_int(shader, type) && bit_width(shader, type) == 64;
    bool is_left = pass == "lower-int64" ? is_wide && shader.op(id) != Bitcast : shader.op(id) == operation.op;
    if (is_left && pass.starts_with("lower-bit-sizes"))
      is_left = bit_width(shader, shader.type_of(shader[id].operand(0))) == operation.operands[0].width;
    EXPECT_FALSE(is_left) << op_name(shader.op(id));
  });

  std::mt19937_64 random(static_cast<uint64_t>(operation.op));
  run::Memory memory(size_t{trials} * operation.slots() * slot_bytes, 0);
  std::vector<std::vector<Value>> inputs(trials);
  for (uint32_t trial = 0; trial < trials; ++trial) {
    for (const Shape shape : operation.operands) {
      Value& value = inputs[trial].emplace_back(Value{shape});
      for (uint32_t lane = 0; lane < shape.rows; ++lane) {
        value.lanes[lane] = random_bits(random, shape);
        run::cpu::write_bits(slot_in(memory, operation, trial, 1 + inputs[trial].size(), shape, lane), shape.width / 8,
                             value.lanes[lane]);
      }
    }
    if (operation.constant) inputs[trial].back().lanes[0] = *operation.constant;
  }
  const run::cpu::Options options{.checks = run::cpu::Checks::Off, .subgroup_size = 1, .threads = 1};
  run::cpu::execute(run::cpu::decode(shader, shader.entry_points[0], {}, options),
                    {.groups = {trials, 1, 1}, .bindings = {{.elements = {{.memory = &memory}}}}});

  uint32_t compared = 0;
  for (uint32_t trial = 0; trial < trials; ++trial) {
    const std::optional<Value> wanted = evaluate(operation.op, operation.result, inputs[trial]);
    for (uint32_t lane = 0; wanted && lane < operation.result.size(); ++lane, ++compared) {
      const Shape shape = operation.column(lane / operation.result.rows);
      const uint64_t got = run::cpu::read_bits(
          slot_in(memory, operation, trial, lane / shape.rows, shape, lane % shape.rows), shape.width / 8);
      ASSERT_TRUE(operation.agrees(shape, wanted->lanes[lane] & low_mask(shape.width), got))
          << formatted("{:#x}, {:#x} give {:#x}, not {:#x}", inputs[trial][0].lanes[0], inputs[trial].back().lanes[0],
                       got, wanted->lanes[lane]);
    }
  }
  EXPECT_GT(compared, 0);
}

void expect_each(const std::string& pass, std::initializer_list<Op> ops, Shape result,
                 const std::vector<Shape>& operands, bool is_approximate = false) {
  for (const Op op : ops) expect_same_as_evaluator(pass, {op, result, operands, is_approximate});
}

Shape twice(Shape shape) { return {shape.is_float, shape.width, shape.rows, 2}; }

TEST(LoweredArithmetic, Int64) {
  const std::string pass = "lower-int64";
  const Shape wide = ints(64);
  const Shape word = ints(32);
  expect_each(pass, {SNegate, Not, SAbs, SSign, BitReverse, BitCount, FindILsb, FindUMsb, FindSMsb}, wide, {wide});
  expect_each(pass,
              {IAdd, ISub, IMul, UDiv, SDiv, UMod, SRem, SMod, UMin, UMax, SMin, SMax, BitwiseAnd, BitwiseOr,
               BitwiseXor, ShiftLeftLogical},
              wide, {wide, wide});
  expect_each(pass, {IAdd, IMul}, ints(64, 3), {ints(64, 3), ints(64, 3)});
  expect_each(pass, {UClamp, SClamp}, wide, {wide, wide, wide});
  expect_each(pass,
              {IEqual, INotEqual, UGreaterThan, SGreaterThan, UGreaterThanEqual, SGreaterThanEqual, ULessThan,
               SLessThan, ULessThanEqual, SLessThanEqual},
              truth, {wide, wide});
  expect_each(pass, {IAddCarry, ISubBorrow, UMulExtended, SMulExtended}, twice(wide), {wide, wide});
  expect_each(pass, {BitFieldSExtract, BitFieldUExtract}, wide, {wide, word, word});
  expect_each(pass, {BitFieldInsert}, wide, {wide, wide, word, word});
  expect_each(pass, {ShiftRightLogical}, word, {word, wide});
  for (const Op op : {ShiftLeftLogical, ShiftRightLogical, ShiftRightArithmetic}) {
    expect_each(pass, {op}, wide, {wide, word});
    for (const uint64_t count : {0, 1, 31, 32, 33, 63})
      expect_same_as_evaluator(pass, {op, wide, {wide, word}, false, count});
  }
  for (const Shape narrow : {ints(16), word}) {
    expect_each(pass, {UConvert, SConvert}, wide, {narrow});
    expect_each(pass, {UConvert, SConvert}, narrow, {wide});
  }
  for (const Shape real : {floats(16), floats(32), floats(64)}) {
    expect_each(pass, {ConvertFToU, ConvertFToS}, wide, {real});
    expect_each(pass, {ConvertUToF, ConvertSToF}, real, {wide});
  }
}

TEST(LoweredArithmetic, DivisionByConstants) {
  for (const Shape shape : {ints(8), ints(32), ints(64)}) {
    const uint64_t top = sign_bit(shape.width);
    for (const uint64_t divisor :
         {top - 1, top, top + 1, ~uint64_t{0}, ~uint64_t{6}, uint64_t{1}, uint64_t{7}, uint64_t{10}, uint64_t{16}}) {
      for (const Op op : {UDiv, UMod, SDiv, SRem, SMod})
        expect_same_as_evaluator("lower-division", {op, shape, {shape, shape}, false, divisor & low_mask(shape.width)});
    }
  }
}

TEST(LoweredArithmetic, NarrowNumbers) {
  const std::string pass = "lower-bit-sizes";
  for (const Shape narrow : {ints(8), ints(16, 2)}) {
    expect_each(pass, {SNegate, SAbs, SSign, BitReverse, BitCount, FindSMsb}, narrow, {narrow});
    expect_each(pass, {IAdd, IMul, UDiv, SDiv, SRem, SMod, UMin, SMax, ShiftRightLogical, ShiftRightArithmetic}, narrow,
                {narrow, narrow});
    expect_each(pass, {IAddCarry, ISubBorrow, UMulExtended, SMulExtended}, twice(narrow), {narrow, narrow});
    expect_each(pass, {ConvertSToF, ConvertUToF}, floats(16, narrow.rows), {narrow});
  }
  expect_each(pass, {ULessThan, SLessThan, SGreaterThanEqual}, truth, {ints(8), ints(8)});
  expect_each(pass, {BitFieldSExtract, BitFieldUExtract}, ints(16), {ints(16), ints(8), ints(8)});
  expect_each("lower-bit-sizes(least-int-bits=16)", {ISubBorrow, SMulExtended}, twice(ints(8)), {ints(8), ints(8)});
  const Shape half = floats(16);
  expect_each(pass, {FAdd, FMul, FMod, NMin}, half, {half, half});
  expect_each(pass, {Sqrt, Fract, RoundEven}, half, {half});
  expect_each(pass, {Ldexp}, half, {half, ints(16)});
  expect_each(pass, {ConvertFToS}, ints(8), {half});
}

TEST(LoweredArithmetic, OpsThatATargetLacks) {
  const std::string pass = "late-algebra(lacks=all)";
  for (const Shape whole : {ints(16), ints(32), ints(32, 2), ints(64)}) {
    expect_each(pass, {SNegate, BitCount, BitReverse, FindILsb, FindUMsb}, whole, {whole});
    expect_each(pass, {ISub, UMin, UMax, SMin, SMax, SDiv, UMod, SRem, SMod}, whole, {whole, whole});
    if (whole.width < 64) expect_each(pass, {UDiv}, whole, {whole, whole});
    expect_each(pass, {IAddCarry, ISubBorrow, UMulExtended, SMulExtended}, twice(whole), {whole, whole});
    expect_each(pass, {BitFieldSExtract, BitFieldUExtract}, whole, {whole, ints(32), ints(32)});
    expect_each(pass, {BitFieldInsert}, whole, {whole, whole, ints(32), ints(32)});
  }
  for (const Shape real : {floats(16), floats(32), floats(64)}) {
    expect_each(pass, {FNegate, Ceil, Trunc, RoundEven}, real, {real});
    expect_each(pass, {FSub}, real, {real, real});
    expect_each(pass, {IsNan, IsInf}, truth, {real});
    expect_each(pass, {Sqrt}, real, {real}, true);
  }
}

TEST(LoweredArithmetic, ExactFunctions) {
  const std::string pass = "lower-std450";
  for (const Shape real : {floats(16), floats(32, 2), floats(64)}) {
    expect_each(pass, {Round, Fract, FSign}, real, {real});
    expect_each(pass, {Step}, real, {real, real});
    expect_each(pass, {FClamp, NClamp}, real, {real, real, real});
    expect_each(pass, {ModfStruct, FrexpStruct}, twice(real), {real});
    expect_each(pass, {Ldexp}, real, {real, ints(32, real.rows)});
  }
  expect_each(pass, {SAbs, SSign, FindSMsb}, ints(32), {ints(32)});
  expect_each(pass, {UClamp, SClamp}, ints(32), {ints(32), ints(32), ints(32)});
  expect_each(pass, {PackSnorm4x8, PackUnorm4x8}, ints(32), {floats(32, 4)});
  expect_each(pass, {PackSnorm2x16, PackUnorm2x16, PackHalf2x16}, ints(32), {floats(32, 2)});
  expect_each(pass, {UnpackSnorm4x8, UnpackUnorm4x8}, floats(32, 4), {ints(32)});
  expect_each(pass, {UnpackSnorm2x16, UnpackUnorm2x16, UnpackHalf2x16}, floats(32, 2), {ints(32)});
}

TEST(LoweredArithmetic, ApproximateFunctions) {
  for (const Shape real : {floats(16), floats(32), floats(32, 2)}) {
    expect_each("lower-std450",
                {Radians, Degrees, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh, Exp, Log}, real,
                {real}, true);
    expect_each("lower-std450", {Atan2, Pow}, real, {real, real}, true);
  }
}

}  // namespace
}  // namespace sheen::test::arithmetic
