#include "ir/text/text.h"

#include <gtest/gtest.h>

#include <random>

#include "ir/annotations.h"
#include "ir/check/verify.h"
#include "ir/constants.h"
#include "ir/text/numbers.h"
#include "ir/types.h"
#include "unit/test_files.h"

namespace sheen {
namespace {

std::string stored_text() { return join_lines(read_lines(test_path("text/version_1.sir"))); }
std::string reprint(std::string_view text) { return print_sir(parse_sir(text)); }

std::string error_of(std::string_view text) {
  try {
    parse_sir(text);
  } catch (const CompileError& error) {
    return error.what();
  }
  return "no error";
}

std::string repeat(std::string_view text, int count) {
  std::string all;
  for (int index = 0; index < count; ++index) all += text;
  return all;
}

// Never edit that file to make this pass: every release has to read it.
TEST(Text, StoredVersion1FilePrintsBackExactly) { EXPECT_EQ(reprint(stored_text()), stored_text()); }

TEST(Text, EachFaultIsReportedOnItsLine) {
  constexpr std::string_view mark = " // error: ";
  const std::vector<std::string> lines = read_lines(test_path("text/faults.sir"));
  std::vector<std::string> sound = lines;
  for (std::string& line : sound) {
    if (line.find(mark) != std::string::npos) line.clear();
  }
  ASSERT_EQ(error_of(join_lines(sound)), "no error");
  ASSERT_NE(sound, lines);
  for (size_t index = 0; index < lines.size(); ++index) {
    if (sound[index] == lines[index]) continue;
    std::vector<std::string> faulty = sound;
    faulty[index] = lines[index];
    const std::string error = error_of(join_lines(faulty));
    const std::string cause = lines[index].substr(lines[index].find(mark) + mark.size());
    EXPECT_TRUE(error.starts_with(formatted("{}:", index + 1)) && error.find(cause) != std::string::npos)
        << "line " << index + 1 << ": " << lines[index] << "\ngives " << error;
  }
}

TEST(Text, ErrorsGiveLineColumnAndCause) {
  EXPECT_EQ(error_of(""), "1:1: expected the version line 'sir 1', but found the end of the text");
  EXPECT_EQ(error_of("sir 2"), "1:5: this release reads version 1 of the format, not 2");
  EXPECT_EQ(error_of("sir 1\nfn @f() {\n  %x: u32 = Not 1f\n}"),
            "3:3: in function 'f', at 'x': Not: operand 1 must be a scalar 32-bit integer, but is f32");
}

TEST(Text, ByteOrderMarkAndLineEndsMakeNoDifference) {
  std::string text = "\xEF\xBB\xBF";
  for (const std::string& line : read_lines(test_path("text/version_1.sir"))) text += line + "\r\n";
  text.resize(text.size() - 2);
  EXPECT_EQ(reprint(text), stored_text());
}

TEST(Text, SketchBecomesAComputeShader) {
  EXPECT_EQ(reprint("sir 1\n@id: ptr<Input, u32> = Variable // a comment\nfn @main() { %7: u32 = Not 0xffu }"),
            R"(sir 1
spirv 1.3
Capability Shader
MemoryModel Logical, GLSL450
EntryPoint GLCompute, @main, "main", @id
ExecutionMode @main, LocalSize 1, 1, 1

@id: ptr<Input, u32> = Variable

fn @main() {
  %0: u32 = Not 255u
}
)");
}

TEST(Text, ConstructsNestDeeplyAndPrintLinearly) {
  constexpr int depth = 3000;
  const std::string printed = reprint("sir 1\nfn @f() {" + repeat("scope {", depth) + repeat("}", depth + 1));
  EXPECT_LT(printed.size(), size_t{200} * depth);
  EXPECT_EQ(reprint(printed), printed);
}

TEST(Text, TypesNestInPlaceUpToALimit) {
  const std::string error = error_of("sir 1\n@t = " + repeat("array<", 100'000));
  EXPECT_NE(error.find("nest at most 64 deep"), std::string::npos) << error;
}

TEST(Text, SharedTypesAndConstantsPrintLinearly) {
  Shader shader = parse_sir("sir 1\nfn @main() {}");
  Id value = uint_constant(shader, 1);
  for (int level = 0; level < 200; ++level) {
    const Id type = shader.intern(Op::TypeArray, {}, {shader.type_of(value), uint_constant(shader, 2)});
    value = composite_constant(shader, type, {value, value});
  }
  const std::string printed = print_sir(shader);
  EXPECT_LT(printed.size(), 100'000U);
  EXPECT_EQ(reprint(printed), printed);
}

TEST(Text, OddNamesSurvive) {
  const std::vector<std::string> names{"a", "a", "a.1", "a_1", "7", ".", "a.", "(", "x y", "\xFF\"\n", repeat("n", 99)};
  Shader shader = parse_sir("sir 1");
  for (const std::string& name : names)
    set_name(shader, shader.add_global(Op::SpecConstantTrue, bool_type(shader)), name);
  const Shader parsed = parse_sir(print_sir(shader));
  std::vector<std::string> found;
  for (const Id id : parsed.globals) {
    if (parsed.op(id) == Op::SpecConstantTrue) found.emplace_back(name_of(parsed, id));
  }
  EXPECT_EQ(found, names);
}

TEST(Text, RemovedOperandsOfDebugInformationAndInterfacesAreLeftOut) {
  Shader shader = parse_sir(R"(sir 1
@gone: ptr<Input, u32> = Variable
@0 = DebugInfoNone
@1 = DebugExpression @gone
fn @main() { DebugValue @0, @gone, @0 })");
  shader.remove(shader[shader.entry_points[0]].operand(1));
  verify(shader);
  const std::string printed = print_sir(shader);
  EXPECT_NE(printed.find("\"main\"\n"), std::string::npos) << printed;
  EXPECT_TRUE(printed.ends_with("@1 = DebugExpression removed\n\nfn @main() {\n}\n")) << printed;
  EXPECT_EQ(reprint(printed), printed);
}

TEST(Text, EveryHalfAndRandomFloatsKeepTheirBits) {
  std::mt19937_64 random(1);
  for (uint64_t count = 0; count <= 0xFFFF; ++count) {
    for (const auto& [width, bits] : {std::pair{16U, count}, {32U, random() >> 32}, {64U, random()}}) {
      const text::NumberType type{text::NumberType::Kind::Float, width};
      ASSERT_EQ(text::parse_number(type, text::print_number(type, bits)), bits);
    }
  }
}

TEST(Text, DamagedTextIsRejectedWithAPlaceOrPrintsBackExactly) {
  const std::string original = stored_text();
  std::mt19937 random(1);
  for (int round = 0; round < 1000; ++round) {
    std::string text = original;
    const size_t length = random() % 12;
    text.replace(random() % text.size(), random() % 12, original, random() % original.size(), length);
    std::string printed;
    try {
      printed = reprint(text);
    } catch (const CompileError& error) {
      ASSERT_NE(std::string_view("123456789").find(error.what()[0]), std::string_view::npos) << error.what();
      continue;
    }
    ASSERT_EQ(reprint(printed), printed);
  }
}

}  // namespace
}  // namespace sheen
