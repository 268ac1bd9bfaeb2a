// Lines, inlined-at scopes and variables' values come through optimisation, and never change the code.

#include "end_to_end/listing.h"
#include "end_to_end/shell.h"

namespace sheen::test {
namespace {

constexpr const char* nested_calls = R"(#version 450
layout(binding = 0) buffer Data { float x, y, result; int count; };
float scale(float value) {
  float scaled = value * y;
  return sqrt(scaled);
}
float shade(float value) {
  return scale(value) - 2.0;
}
void main() {
  float first = shade(x);
  float total = first;
  for (int i = 0; i < count; ++i)
    total = total / first;
  float unused = cos(total);
  result = total;
}
)";

// An instruction's op, which for an extended instruction is its own name.
const std::string& name_of_op(const Line& line) { return line.op == "OpExtInst" ? line.operands.at(2) : line.op; }

class DebugListing : public Listing {
 public:
  using Listing::Listing;

  // Where the first instruction with this op is said to be: "4 in scale, 8 in shade".
  std::string place_of(const std::string& op) const {
    std::string line_number;
    const Line* scope = nullptr;
    for (const Line& line : lines()) {
      if (name_of_op(line) == op) return line_number + (scope ? describe_scope(scope->operands, 3) : "");
      if (line.op == "OpLabel") line_number.clear(), scope = nullptr;
      if (line.op == "OpLine") line_number = line.operands.at(1);
      if (name_of_op(line) == "DebugLine") line_number = number(line.operands.at(4));
      if (name_of_op(line) == "DebugScope") scope = &line;
    }
    return "missing";
  }

  // The ops whose results a variable is said to hold, in order.
  std::string values_of(const std::string& variable) const {
    std::string ops;
    for (const Line& line : lines()) {
      if (name_of_op(line) == "DebugValue" && name(line.operands.at(3)) == variable)
        ops += (ops.empty() ? "" : " ") + name_of_op(definition(line.operands.at(4)));
    }
    return ops;
  }

 private:
  std::string number(const std::string& id) const { return definition(id).operands.at(1); }

  std::string name(const std::string& id) const {
    const std::string& quoted = definition(definition(id).operands.at(3)).operands.at(0);
    return quoted.substr(1, quoted.size() - 2);
  }

  // A scope stands at `first`, and may be followed by the call that it was inlined at.
  std::string describe_scope(const std::vector<std::string>& operands, size_t first) const {
    std::string scope = operands.at(first);
    while (name_of_op(definition(scope)) == "DebugLexicalBlock") scope = definition(scope).operands.at(6);
    if (operands.size() == first + 1) return " in " + name(scope);
    const Line& call = definition(operands.at(first + 1));
    return " in " + name(scope) + ", " + number(call.operands.at(3)) + describe_scope(call.operands, 4);
  }
};

// As .sir, which does not show the order of constants.
std::string code_of(const std::string& module) {
  const std::string stripped = compile("module.spv", module, {.level = Level::Off, .strip_debug = true}).output;
  const Result result = compile("stripped.spv", stripped, {.level = Level::Off, .format = Format::Sir});
  return result.ok ? result.output : throw std::runtime_error(to_string(result.diagnostics.back()));
}

void expect_same_code_stripped_before_or_after(const std::string& module, Options options) {
  for (const Level level : {Level::Speed, Level::Size}) {
    options.level = level;
    options.strip_debug = false;
    const std::string stripped_after = code_of(compile_checked("module.spv", module, options));
    options.strip_debug = true;
    EXPECT_EQ(stripped_after, code_of(compile_checked("module.spv", module, options)));
  }
}

class DebugInformation : public ShellTest {
 protected:
  std::string from_glslang(const std::string& flag) const {
    write("calls.comp", nested_calls);
    run(SHEEN_GLSLANG " -V calls.comp -o calls.spv " + flag);
    return read("calls.spv");
  }

  DebugListing optimised(const std::string& flag) const {
    return DebugListing(compile_checked("calls.spv", from_glslang(flag), {.format = Format::SpirvAssembly}));
  }
};

TEST_F(DebugInformation, OpLineFollowsEachInstruction) {
  const DebugListing listing = optimised("-g");
  EXPECT_EQ(listing.count("OpFunctionCall"), 0);
  EXPECT_EQ(listing.place_of("OpFMul"), "4");
  EXPECT_EQ(listing.place_of("Sqrt"), "5");
  EXPECT_EQ(listing.place_of("OpFDiv"), "14");
  EXPECT_EQ(listing.place_of("OpStore"), "16");
}

TEST_F(DebugInformation, InlinedCodeNamesEachCallOnTheWay) {
  const DebugListing listing = optimised("-gVS");
  EXPECT_EQ(listing.count("OpFunctionCall"), 0);
  EXPECT_EQ(listing.place_of("OpFMul"), "4 in scale, 8 in shade, 11 in main");
  EXPECT_EQ(listing.place_of("Sqrt"), "5 in scale, 8 in shade, 11 in main");
  EXPECT_EQ(listing.place_of("OpFDiv"), "14 in main");
}

TEST_F(DebugInformation, PromotedVariablesKeepTheirValuesButNothingAlive) {
  const DebugListing listing = optimised("-gVS");
  EXPECT_EQ(listing.count("OpVariable", {"%_ptr_Function_float"}), 0);
  EXPECT_EQ(listing.values_of("scaled"), "OpFMul");
  EXPECT_EQ(listing.values_of("total"), listing.values_of("first") + " OpPhi OpFDiv OpPhi");
  EXPECT_EQ(listing.values_of("unused"), "");
  EXPECT_EQ(listing.place_of("Cos"), "missing");
}

TEST_F(DebugInformation, EitherFormLeavesTheCodeAlone) {
  for (const char* flag : {"-g", "-gVS"}) expect_same_code_stripped_before_or_after(from_glslang(flag), {});
}

class ShaderWithDebugInformation : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(Cases, ShaderWithDebugInformation, testing::ValuesIn(shaders_in("cases")), test_name);
INSTANTIATE_TEST_SUITE_P(Valid, ShaderWithDebugInformation, testing::ValuesIn(shaders_in("valid")), test_name);

TEST_P(ShaderWithDebugInformation, GivesTheSameCodeStrippedBeforeOrAfter) {
  const ShaderFile file(GetParam());
  const std::string& target = file.targets.front();
  const std::string module = file.compile({.level = Level::Off, .target_env = target, .glsl = {.debug_info = true}});
  expect_same_code_stripped_before_or_after(module,
                                            {.target_env = target, .layout = {.scalar_block = file.scalar_layout}});
}

}  // namespace
}  // namespace sheen::test
