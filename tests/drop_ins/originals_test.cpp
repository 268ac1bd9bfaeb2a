// Gives each drop-in and its original the same command lines, and compares what a build can see of them.
//
// Each line of PROGRAM.lines holds the arguments of one run, as for a shell, in a copy of files/. A line may start with
//   #  a comment
//   $  a command that adds to the files for later lines
//   ~  arguments for which the two may word their standard output differently, as they always may after a failure
//   !  arguments for which the original fails but writes a file, where the drop-in must write none
// Most shaders are GLSL ES, for which the originals start in a fraction of the time.

#include <gtest/gtest.h>

#include <cstdlib>

#include "drop_ins/observation.h"
#include "platform/files.h"
#include "support/format.h"
#include "support/source_text.h"

namespace sheen::test {
namespace {

class Originals : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_NE(mkdtemp(root_.data()), nullptr);
    folder_ = root_ + "/files";
    std::filesystem::copy(SHEEN_TESTS_DIR "/drop_ins/files", folder_, std::filesystem::copy_options::recursive);
  }
  void TearDown() override { std::filesystem::remove_all(root_); }

  void compare(std::string_view program) const {
    if (shell(formatted("command -v {} >/dev/null", program)) != 0) GTEST_SKIP() << program << " is not installed";
    const std::string lines = read_file(formatted("{}/drop_ins/{}.lines", SHEEN_TESTS_DIR, program));
    size_t successes = 0;
    size_t failures = 0;
    for (std::string_view rest = lines; !rest.empty();) {
      std::string_view line = take_line(rest);
      if (line.empty() || line.starts_with('#')) continue;
      if (take_prefix(line, "$ ")) {
        ASSERT_EQ(shell(line), 0) << line;
      } else {
        ++(compare_line(program, line) ? successes : failures);
      }
    }
    EXPECT_GE(successes, 60);
    EXPECT_GE(failures, 20);
    EXPECT_GE(successes + failures, 100);
  }

 private:
  static std::string with_programs(std::string_view command) {
    return formatted("PATH='{}:{}':$PATH && {}", SHEEN_PROGRAM_DIR, SHEEN_ORIGINALS_DIR, command);
  }

  int shell(std::string_view command) const {
    const std::string script = formatted("cd '{}' && {}", folder_, with_programs(command));
    return std::system(script.c_str());  // NOLINT(bugprone-command-processor): its purpose
  }

  // Returns whether the original succeeded.
  bool compare_line(std::string_view program, std::string_view arguments) const {
    const bool wording_differs = take_prefix(arguments, "~");
    const bool original_litters = take_prefix(arguments, "!");
    const std::string command = formatted("{} {}", program, arguments);
    const Observation original = observe(with_programs(command), folder_);
    const Observation ours = observe(with_programs("sheen-" + command), folder_);
    SCOPED_TRACE(formatted("{}\nthe original said: {}\nSheen said: {}", command, original.errors, ours.errors));
    EXPECT_EQ(ours.status, original.status);
    EXPECT_EQ(ours.errors.empty(), original.errors.empty());
    EXPECT_EQ(ours.output.empty(), original.output.empty());
    if (original.status == 0 && !wording_differs) {
      EXPECT_EQ(ours.output, original.output);
    }
    EXPECT_EQ(listing(ours), original_litters ? "" : listing(original));
    return original.status == 0;
  }

  static std::string listing(const Observation& seen) {
    std::string text;
    for (const auto& [name, description] : seen.files) text += formatted("{}: {}\n", name, description);
    return text;
  }

  std::string root_ = testing::TempDir() + "sheen-test-XXXXXX";
  std::string folder_;
};

TEST_F(Originals, Glslang) { compare("glslang"); }
TEST_F(Originals, Glslc) { compare("glslc"); }
TEST_F(Originals, SpirvOpt) { compare("spirv-opt"); }

}  // namespace
}  // namespace sheen::test
