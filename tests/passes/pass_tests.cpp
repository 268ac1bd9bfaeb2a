// Makes a test of each case in tests/passes/**/*.sir. docs/internals/extending.md describes those files.
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <sstream>

#include "ir/lowered.h"
#include "ir/text/text.h"
#include "ir/walk.h"
#include "passes/manager/pipeline.h"
#include "spirv/writer.h"
#include "unit/test_files.h"

namespace sheen {
namespace {

constexpr std::string_view case_mark = "// case:";
constexpr std::string_view passes_mark = "// passes:";
constexpr std::string_view expect_mark = "// expect:";

std::vector<std::string> words_after(std::string_view mark, std::string line) {
  std::ranges::replace(line, ',', ' ');
  std::istringstream rest(line.substr(mark.size()));
  std::vector<std::string> words;
  for (std::string word; rest >> word;) words.push_back(word);
  return words;
}

bool is_code(const std::string& line) {
  const size_t first = line.find_first_not_of(" \t");
  return first != std::string::npos && line.compare(first, 2, "//") != 0;
}

// Lines are counted from 0, and ranges leave out their end.
struct Case {
  std::string name;
  size_t first = 0;
  size_t expect = 0;
  size_t end = 0;
};

class CaseFile {
 public:
  explicit CaseFile(const std::filesystem::path& path) : lines_(read_lines(path)), shared_end_(find(case_mark, 0)) {
    if (shared_end_ == lines_.size()) shared_end_ = 0;
    size_t first = shared_end_;
    do {  // even an empty file is a case, and fails
      const size_t end = find(case_mark, first + 1);
      std::string name;
      if (first < lines_.size() && lines_[first].starts_with(case_mark)) {
        for (const std::string& word : words_after(case_mark, lines_[first])) name += (name.empty() ? "" : "_") + word;
      }
      cases_.push_back({name.empty() ? "only" : name, first, std::min(find(expect_mark, first), end), end});
      first = end;
    } while (first < lines_.size());
  }

  const std::vector<Case>& cases() const { return cases_; }

  std::vector<std::string> passes(const Case& one) const {
    size_t line = find(passes_mark, one.first);
    if (line >= one.expect) line = find(passes_mark, 0);
    const bool applies = line < shared_end_ || (line >= one.first && line < one.expect);
    return applies ? split_pass_list(lines_[line].substr(passes_mark.size())) : std::vector<std::string>{};
  }

  // Other cases become blank lines, so that errors give the file's line numbers.
  std::string input(const Case& one) const {
    return text(0, shared_end_) + std::string(one.first - shared_end_, '\n') + text(one.first, one.expect);
  }

  bool expects_no_change(const Case& one) const {
    return words_after(expect_mark, lines_[one.expect]) == std::vector<std::string>{"unchanged"};
  }

  bool expects_declarations(const Case& one) const {
    size_t line = one.expect;
    while (line < one.end && !is_code(lines_[line])) ++line;
    return line < one.end && !lines_[line].starts_with("fn ");
  }

  std::string expected(const Case& one) const { return text(one.expect + 1, one.end); }

  // Keeps the comments and blank lines that lead into the next case.
  std::string with_expectation(const Case& one, const std::string& expectation) const {
    size_t tail = one.end;
    while (tail > one.expect + 1 && !is_code(lines_[tail - 1])) --tail;
    return text(0, one.expect) + expectation + text(tail, lines_.size());
  }

 private:
  size_t find(std::string_view mark, size_t from) const {
    while (from < lines_.size() && !lines_[from].starts_with(mark)) ++from;
    return std::min(from, lines_.size());
  }

  std::string text(size_t first, size_t end) const {
    return join_lines({lines_.begin() + static_cast<ptrdiff_t>(first), lines_.begin() + static_cast<ptrdiff_t>(end)});
  }

  std::vector<std::string> lines_;
  size_t shared_end_;
  std::vector<Case> cases_;
};

// What print_sir gave, in its three parts.
struct Printed {
  explicit Printed(const Shader& shader) : whole(print_sir(shader)) {}

  size_t functions_start() const { return std::min(whole.find("\nfn "), whole.size() - 1) + 1; }
  std::string version_line() const { return whole.substr(0, whole.find('\n') + 1); }
  std::string up_to_functions() const { return whole.substr(0, functions_start()); }

  std::string whole;
};

std::string normalised_expectation(const CaseFile& file, const Case& one, const Printed& after) {
  const std::string head = file.expects_declarations(one) ? after.version_line() : after.up_to_functions();
  try {
    return print_sir(parse_sir(head + file.expected(one)));
  } catch (const std::runtime_error& error) {
    return std::string("The expected part does not parse: ") + error.what() + "\n" + head + file.expected(one);
  }
}

std::string new_expectation(const CaseFile& file, const Case& one, const Printed& before, const Printed& after) {
  if (before.whole == after.whole) return std::string(expect_mark) + " unchanged\n";
  const bool is_whole = file.expects_declarations(one) || before.up_to_functions() != after.up_to_functions();
  return std::string(expect_mark) + "\n" +
         after.whole.substr(is_whole ? after.version_line().size() : after.functions_start());
}

class PassTest : public testing::Test {
 public:
  PassTest(std::filesystem::path path, size_t index) : path_(std::move(path)), index_(index) {}

  void TestBody() override {
    const CaseFile file(path_);  // read anew, since an earlier case may have rewritten it
    const Case& one = file.cases().at(index_);
    const PipelineOptions options{.passes = file.passes(one), .check_passes = true};
    ASSERT_FALSE(options.passes.empty()) << "the case has no '" << passes_mark << "' line";
    ASSERT_LT(one.expect, one.end) << "the case has no '" << expect_mark << "' line";

    Shader shader = parse_sir(file.input(one));
    const Printed before(shader);
    run_pipeline(shader, options);
    resolve_all_operands(shader);
    const Printed after(shader);
    const std::string expected = file.expects_no_change(one) ? before.whole : normalised_expectation(file, one, after);
    // A case that expects no change guards against a fault, which an update would make the right result.
    const bool may_update = std::getenv("SHEEN_UPDATE_EXPECTED") != nullptr && !file.expects_no_change(one);
    if (after.whole != expected && may_update) {
      rewrite(file.with_expectation(one, new_expectation(file, one, before, after)));
    } else {
      EXPECT_EQ(after.whole, expected) << path_.string() << ":" << one.first + 1 << ": the passes gave\n"
                                       << after.whole;
    }
    if (any_in_shader(shader, [](const Inst& inst) { return is_lowered(inst.op); })) return;
    EXPECT_NO_THROW(write_spirv(shader));
  }

 private:
  void rewrite(const std::string& text) const {
    std::ofstream out(path_);
    EXPECT_TRUE(out << text << std::flush) << "cannot write " << path_;
  }

  std::filesystem::path path_;
  size_t index_;
};

size_t register_cases() {
  const std::filesystem::path root = test_path("passes");
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(root)) {
    if (entry.path().extension() == ".sir") paths.push_back(entry.path());
  }
  std::ranges::sort(paths);
  size_t count = 0;
  for (const std::filesystem::path& path : paths) {
    const std::string suite = "Passes/" + path.lexically_relative(root).replace_extension().generic_string();
    const CaseFile file(path);
    for (size_t index = 0; index < file.cases().size(); ++index, ++count) {
      const Case& one = file.cases()[index];
      testing::RegisterTest(suite.c_str(), one.name.c_str(), nullptr, nullptr, path.string().c_str(),
                            static_cast<int>(one.first + 1), [=] { return new PassTest(path, index); });
    }
  }
  return count;
}

const size_t case_count = register_cases();

TEST(Passes, HaveCases) { EXPECT_GT(case_count, 0U); }

}  // namespace
}  // namespace sheen
