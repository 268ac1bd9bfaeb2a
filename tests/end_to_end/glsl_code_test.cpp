// Expressions, statements and functions in Sheen's GLSL front end: a test for each case in tests/glsl/code/*.glsl.
//
// A case starts at a line `//== name`. Unless it has a #version, it is a compute shader of version 460 with a buffer
// `{ int zero, one, r[]; }`. Its comments say what to expect:
//
//   // error: TEXT    an error on this line, and there are no others     // stage: frag
//   // gives: 1 -2    the start of `r` after a run, at -O0 and -O        // target: vulkan1.0
//   // has: TEXT      in the module's assembly, at -O0                   // lacks: TEXT
//
// Each module must be valid. A run sets the specialisation constant 0 to 6.
#include <gtest/gtest.h>

#include <cstring>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "execute/interpreter/execute.h"
#include "sheen/compile.h"
#include "spirv/reader.h"

namespace sheen {
namespace {

struct CodeCase {
  std::string name;
  std::string source;

  // The line and the rest of each comment that starts with `key`.
  std::vector<std::pair<uint32_t, std::string>> comments(const std::string& key) const {
    std::vector<std::pair<uint32_t, std::string>> found;
    std::istringstream lines(source);
    const std::string start = "// " + key + ": ";
    uint32_t number = 1;
    for (std::string line; std::getline(lines, line); ++number) {
      if (const size_t at = line.find(start); at != std::string::npos)
        found.emplace_back(number, line.substr(at + start.size()));
    }
    return found;
  }
  std::string setting(const std::string& key, const char* otherwise) const {
    const auto found = comments(key);
    return found.empty() ? otherwise : found[0].second;
  }

  Result compiled(Level level, Format format = Format::Spirv) const {
    const Options options{.level = level,
                          .format = format,
                          .target_env = setting("target", "vulkan1.2"),
                          .validate = true,
                          .layout = {.scalar_block = true},
                          .glsl = {.stage = setting("stage", "comp"), .front_end = FrontEnd::Sheen},
                          .check_passes = true};
    constexpr const char* start =
        "#version 460\nlayout(binding = 0) buffer Results { int zero, one, r[]; };\n#line 1\n";
    return compile("case.glsl", source.find("#version") == std::string::npos ? start + source : source, options);
  }
};

void PrintTo(const CodeCase& code, std::ostream* out) { *out << code.name; }

std::vector<CodeCase> code_cases() {
  std::vector<CodeCase> cases;
  for (const auto& entry : std::filesystem::directory_iterator(SHEEN_TESTS_DIR "/glsl/code")) {
    std::ifstream file(entry.path());
    for (std::string line; std::getline(file, line);) {
      if (line.starts_with("//== ")) {
        cases.push_back({entry.path().stem().string() + "_" + line.substr(5)});
      } else {
        cases.back().source += line + '\n';
      }
    }
  }
  return cases;
}

std::string printed(const Result& result) {
  std::string text;
  for (const Diagnostic& diagnostic : result.diagnostics) text += to_string(diagnostic);
  return text;
}

std::vector<int32_t> results_of_running(const std::string& module, size_t count) {
  std::vector<uint32_t> words(module.size() / sizeof(uint32_t));
  std::memcpy(words.data(), module.data(), module.size());
  const Shader shader = read_spirv(words);
  std::vector<int32_t> numbers(256);
  numbers[1] = 1;
  const size_t bytes = numbers.size() * sizeof(int32_t);
  run::Memory memory(std::string_view(reinterpret_cast<const char*>(numbers.data()), bytes));
  run::Dispatch work;
  work.bindings.push_back({.binding = 0, .elements = {{.memory = &memory}}});
  constexpr run::SpecConstant special[] = {{.id = 0, .bits = 6}};
  run::cpu::execute(run::cpu::decode(shader, shader.entry_points[0], special, {.threads = 1}), work);
  std::memcpy(numbers.data(), std::string_view(memory).data(), bytes);
  return {numbers.begin() + 2, numbers.begin() + 2 + static_cast<ptrdiff_t>(count)};
}

void expect_errors(const CodeCase& code) {
  const Result result = code.compiled(Level::Off);
  std::vector<Diagnostic> errors = result.diagnostics;
  std::erase_if(errors, [](const Diagnostic& one) { return one.severity != Severity::Error; });
  const auto expected = code.comments("error");
  ASSERT_EQ(errors.size(), expected.size()) << printed(result);
  for (size_t index = 0; index < errors.size(); ++index) {
    const std::string text = to_string(errors[index]);
    EXPECT_EQ(errors[index].line, expected[index].first) << text;
    // The excerpt holds the comment itself.
    std::string said = errors[index].message;
    for (const Note& note : errors[index].notes) said += " | " + note.message;
    EXPECT_NE(said.find(expected[index].second), std::string::npos) << said << '\n' << text;
  }
}

class GlslCode : public testing::TestWithParam<CodeCase> {};

TEST_P(GlslCode, DoesWhatItsCommentsSay) {
  const CodeCase& code = GetParam();
  if (!code.comments("error").empty()) return expect_errors(code);
  std::vector<int32_t> expected;
  for (const auto& [line, numbers] : code.comments("gives")) {
    std::istringstream stream(numbers);
    for (int32_t number = 0; stream >> number;) expected.push_back(number);
  }
  for (const Level level : {Level::Off, Level::Speed}) {
    const Result result = code.compiled(level);
    ASSERT_TRUE(result.ok) << printed(result);
    if (!expected.empty()) {
      EXPECT_EQ(results_of_running(result.output, expected.size()), expected);
    }
  }
  const std::string assembly = code.compiled(Level::Off, Format::SpirvAssembly).output;
  for (const auto& [line, text] : code.comments("has"))
    EXPECT_NE(assembly.find(text), std::string::npos) << text << '\n' << assembly;
  for (const auto& [line, text] : code.comments("lacks"))
    EXPECT_EQ(assembly.find(text), std::string::npos) << text << '\n' << assembly;
}

INSTANTIATE_TEST_SUITE_P(Cases, GlslCode, testing::ValuesIn(code_cases()), testing::PrintToStringParamName());

// Each is far longer than a stack could follow, or than SPIR-V may nest.
TEST(GlslChains, NeedNoDeepStack) {
  std::string sum = "one";
  std::string all = "one > 0";
  std::string chain;
  for (int index = 0; index < 20'000; ++index) sum += " + float(one > 0)";
  for (int index = 0; index < 2'000; ++index) {
    all += " && r[9] == 0";
    chain += "if (one * 1900 == " + std::to_string(index) + ") { r[2] = " + std::to_string(-index) + "; break; } else ";
  }
  const CodeCase code{.source = "void main() { precise float sum = " + sum + "; r[0] = int(sum); r[1] = int(" + all +
                                "); for (;;) { " + chain + "return; } ++r[2]; }"};
  Options options{.level = Level::Off, .glsl = {.front_end = FrontEnd::Sheen}};
  const Result result = compile(
      "chains.comp", "#version 460\nlayout(binding = 0) buffer R { int zero, one, r[]; };\n" + code.source, options);
  ASSERT_TRUE(result.ok) << printed(result);
  EXPECT_EQ(results_of_running(result.output, 3), (std::vector<int32_t>{20'001, 1, -1899}));
}

}  // namespace
}  // namespace sheen
