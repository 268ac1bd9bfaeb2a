// Buffer layouts, workgroup sizes and descriptor kinds.
#include <gtest/gtest.h>

#include "analysis/layout.h"
#include "analysis/resources.h"
#include "analysis/workgroup.h"
#include "ir/constants.h"
#include "ir/text/text.h"

namespace sheen {
namespace {

Id global_named(const Shader& shader, std::string_view name) {
  return *std::ranges::find(shader.globals, name, [&](Id id) { return name_of(shader, id); });
}

TEST(Layout, OnlyMatricesHaveRowsAndColumns) {
  const Shader shader = parse_sir(R"(sir 1
@Block = struct [Block] { rows: mat2<vec3<f32>> [Offset 0] [RowMajor] [MatrixStride 16], columns: mat2<vec3<f32>> [Offset 48] [MatrixStride 16], plain: vec2<f32> [Offset 80] [RowMajor] [MatrixStride 16] }
)");
  const BufferPart block{global_named(shader, "Block")};
  const BufferPart rows = block.at(shader, 0);
  const BufferPart columns = block.at(shader, 1);
  EXPECT_EQ(rows.at(shader, 1).at(shader, 2).offset, 36U);
  EXPECT_EQ(columns.at(shader, 1).at(shader, 2).offset, 72U);
  EXPECT_EQ(block.at(shader, 2).at(shader, 1).offset, 84U);
  EXPECT_EQ(matrix_size(shader, rows.type, rows.matrix), 48U);
  EXPECT_EQ(matrix_size(shader, columns.type, columns.matrix), 32U);
}

TEST(Workgroup, TheBuiltInOverridesTheModeInEveryForm) {
  Shader shader = parse_sir("sir 1\nfn @main() {\n}\n");
  const auto last_side = [&] { return find_workgroup_size(shader, shader.functions[0]).value().back(); };
  EXPECT_EQ(last_side().length, 1U);
  const Id vector = vector_type(shader, word_type(shader), 3);
  const auto declare = [&](Op op, Ids operands, Words literals = {}) {
    const Id size = shader.add_global(op, vector, operands, literals);
    decorate(shader, size, spv::Decoration::BuiltIn, {static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize)});
    return size;
  };
  const Id four = uint_constant(shader, 4);
  const Id copies = declare(Op::SpecConstantCompositeReplicateEXT, {four});
  EXPECT_EQ(last_side().constant, four);
  const Id sum = declare(Op::SpecConstantOp, {copies, copies}, {static_cast<uint32_t>(spv::Op::OpIAdd)});
  EXPECT_EQ(last_side().constant, sum);
  EXPECT_EQ(last_side().lane, 2U);
}

TEST(Descriptors, HaveTheirKindsBehindAnyArrays) {
  const Shader shader = parse_sir(R"(sir 1
@Old = struct [BufferBlock] { x: u32 [Offset 0] }
@buffers: ptr<Uniform, array<array<@Old, 2u>, 2u>> = Variable
@input: ptr<UniformConstant, Image<f32, SubpassData, 0, 0, 0, 2, Unknown>> = Variable
)");
  const auto kind_of = [&](std::string_view name) {
    const Id variable = global_named(shader, name);
    return descriptor_kind(shader, mode_of(shader, variable), held_type(shader, variable));
  };
  EXPECT_EQ(kind_of("buffers"), DescriptorKind::StorageBuffer);
  EXPECT_EQ(kind_of("input"), DescriptorKind::InputAttachment);
}

}  // namespace
}  // namespace sheen
