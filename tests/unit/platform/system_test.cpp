// What every system's folder of src/platform has to do.
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <random>

#include "platform/files.h"
#include "platform/thread.h"
#include "support/located_error.h"

namespace sheen {
namespace {

// The folders stay, under the current one, and each test empties its own.
class SystemFiles : public testing::Test {
 protected:
  void SetUp() override {
    make_folders(folder_);
    for (const std::string& file : files()) remove_regular_file(path(file));
  }

  std::string path(const std::string& name) const { return joined_path(folder_, name); }
  std::vector<std::string> files() const { return list_files(folder_).files; }

 private:
  std::string folder_ = joined_path("system_files", testing::UnitTest::GetInstance()->current_test_info()->name());
};

TEST_F(SystemFiles, KeepEveryByteUnderAnyName) {
  const std::string bytes("\r\n\n\x1A\0\xFF", 6);
  const std::string name = "тень 影 🌓.spv";
  write_file(path(name), "a longer text that is replaced");
  write_file(path(name), bytes);
  EXPECT_EQ(read_file(path(name)), bytes);
  EXPECT_EQ(files(), std::vector{name});
  EXPECT_EQ(expand_pattern(path("*.spv")), std::vector{path(name)});
}

// Windows also knows the first as LIGHTI~1.SPV.
TEST_F(SystemFiles, MatchPatternsOnlyByTheirLongNames) {
  write_files({{path("lighting_pass.spv"), ""}, {path("a1.spv"), ""}, {path("a1.spvasm"), ""}});
  EXPECT_EQ(expand_pattern(path("*1.spv")), std::vector{path("a1.spv")});
  EXPECT_EQ(expand_pattern(path("l*s.sp?*")), std::vector{path("lighting_pass.spv")});
  EXPECT_TRUE(expand_pattern(path("*~*")).empty());
}

TEST_F(SystemFiles, TakeLongPaths) {
  std::string folder;
  for (int depth = 0; depth < 8; ++depth) folder += std::string(60, 'f') + '/';
  make_folders(path(folder));
  write_file(path(folder + "a.spv"), "long");
  EXPECT_EQ(read_file(path(folder + "../" + std::string(60, 'f') + "/./a.spv")), "long");
  EXPECT_EQ(files(), std::vector{folder + "a.spv"});
  EXPECT_EQ(path_from_here(resolved_path(path(folder + "a.spv"))), path(folder + "a.spv"));
}

TEST_F(SystemFiles, AreReplacedTogetherOrNotAtAll) {
  write_file(path("a"), "old");
  EXPECT_THROW(write_files({{path("a"), "new"}, {path("missing/b"), "new"}}), LocatedError);
  EXPECT_THROW(write_files({{path("a"), "new"}, {path("./a"), "new"}}), LocatedError);
  EXPECT_THROW(write_file(path("."), "new"), LocatedError);
  EXPECT_EQ(read_file(path("a")), "old");
  EXPECT_EQ(expand_pattern(path("*")), std::vector{path("a")});
}

// As by an engine that reloads its shaders.
TEST_F(SystemFiles, AreReplacedWhileOpenElsewhere) {
  write_file(path("a"), "older");
  std::FILE* reader = std::fopen(path("a").c_str(), "rb");
  ASSERT_NE(reader, nullptr);
  write_file(path("a"), "new");
  std::fclose(reader);
  EXPECT_EQ(read_file(path("a")), "new");
}

TEST_F(SystemFiles, AreKnownUnderOtherNames) {
  write_files({{path("a"), ""}, {path("b"), ""}});
  EXPECT_TRUE(is_same_regular_file(path("a"), resolved_path(path("a"))));
  EXPECT_FALSE(is_same_regular_file(path("a"), path("b")));
  EXPECT_FALSE(is_same_regular_file(path("c"), path("c")));
  EXPECT_EQ(kind_of_file(has_windows_paths ? "NUL" : "/dev/null"), FileKind::Other);
}

TEST(Thread, HasItsStack) {
  ptrdiff_t ones = 0;
  const auto work = [&] {
    std::array<char, Thread::usual_stack_bytes / 2> room{};
    room[std::random_device()() % room.size()] = 1;
    ones = std::ranges::count(room, 1);
  };
  if (!Thread(work).started()) GTEST_SKIP() << "the system has no threads";
  EXPECT_EQ(ones, 1);
}

}  // namespace
}  // namespace sheen
