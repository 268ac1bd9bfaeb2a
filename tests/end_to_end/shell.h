#pragma once

#include <gtest/gtest.h>
#include <sys/wait.h>

#include <array>
#include <filesystem>
#include <fstream>

#include "end_to_end/shader_file.h"

namespace sheen::test {

// Runs shell commands in a new folder, with the program on the PATH.
class ShellTest : public testing::Test {
 protected:
  void SetUp() override {
    ASSERT_NE(mkdtemp(folder_.data()), nullptr);
    setenv("TEST_FOLDER", folder_.c_str(), 1);
    setenv("PROGRAM_FOLDER", SHEEN_PROGRAM_DIR, 1);
  }
  void TearDown() override { std::filesystem::remove_all(folder_); }

  // Returns what the command wrote to either stream, and expects it to end with `status`.
  static std::string run(const std::string& command, int status = 0) {
    const std::string script = R"(exec 2>&1 </dev/null; cd "$TEST_FOLDER" || exit; PATH="$PROGRAM_FOLDER:$PATH"; )";
    std::FILE* pipe = popen((script + command).c_str(), "r");  // NOLINT(bugprone-command-processor): its purpose
    if (!pipe) throw std::runtime_error("cannot start a shell");
    std::string output;
    std::array<char, 4096> chunk{};
    while (const size_t count = std::fread(chunk.data(), 1, chunk.size(), pipe)) output.append(chunk.data(), count);
    const int ending = pclose(pipe);
    EXPECT_TRUE(WIFEXITED(ending) && WEXITSTATUS(ending) == status) << command << "\nended with " << ending << ":\n"
                                                                    << output;
    return output;
  }

  void write(const std::string& name, const std::string& bytes) const {
    std::filesystem::create_directories(path(name).parent_path());
    std::ofstream(path(name), std::ios::binary) << bytes;
  }
  std::string read(const std::string& name) const { return read_file(path(name)); }

  std::string assembly_of(const std::string& name) const {
    return compile_checked(name, read(name), {.level = Level::Off, .format = Format::SpirvAssembly});
  }

  // Every file under a folder, hidden ones too, each followed by a space.
  static std::string files_in(const std::string& folder) {
    return run("cd " + folder + " && find . ! -type d | cut -c3- | LC_ALL=C sort | tr '\\n' ' '");
  }

  std::filesystem::path path(const std::string& name) const { return std::filesystem::path(folder_) / name; }

 private:
  std::string folder_ = testing::TempDir() + "sheen-test-XXXXXX";
};

inline testing::AssertionResult holds(const std::string& text, const std::string& part) {
  if (text.find(part) != std::string::npos) return testing::AssertionSuccess() << "'" << part << "' is in:\n" << text;
  return testing::AssertionFailure() << "'" << part << "' is not in:\n" << text;
}

}  // namespace sheen::test
