#include "platform/paths.h"

#include <gtest/gtest.h>

#include "platform/command_words.h"

namespace sheen {
namespace {

TEST(Paths, SplitAndJoin) {
  EXPECT_EQ(folder_of("a/b.c/d"), "a/b.c/");
  EXPECT_EQ(extension_of("a/b.c/d"), "");
  EXPECT_EQ(extension_of("a/b.FRAG"), "frag");
  EXPECT_EQ(joined_path("", "a"), "a");
  EXPECT_EQ(joined_path("a", "b"), "a/b");
  EXPECT_EQ(joined_path("a/", "b"), "a/b");
  EXPECT_EQ(joined_path("a", "/b"), "/b");
}

TEST(Paths, BackslashesAndDrivesAreSpecialOnlyOnWindows) {
  EXPECT_EQ(folder_of(R"(a\b)"), has_windows_paths ? R"(a\)" : "");
  EXPECT_EQ(folder_of("C:b"), has_windows_paths ? "C:" : "");
  EXPECT_EQ(extension_of(R"(a.b\c)"), has_windows_paths ? "" : R"(b\c)");
  EXPECT_EQ(joined_path("a", R"(d:\b)"), has_windows_paths ? R"(d:\b)" : R"(a/d:\b)");
  EXPECT_EQ(comparable_path(R"(A\b)") == comparable_path("a/B"), has_windows_paths);
  EXPECT_EQ(names_device("NUL"), has_windows_paths);
}

using CommandWords = std::vector<std::string>;

TEST(CommandWords, FollowTheRulesOfWindows) {
  EXPECT_EQ(command_words(R"( a\b "c d"e  "" it's)", Quoting::Windows), (CommandWords{R"(a\b)", "c de", "", "it's"}));
  EXPECT_EQ(command_words(R"("a\\" b\\\"c "d""e" \\f\)", Quoting::Windows),
            (CommandWords{R"(a\)", R"(b\"c)", R"(d"e)", R"(\\f\)"}));
}

TEST(CommandWords, FollowTheRulesOfGcc) {
  EXPECT_EQ(command_words("a\\ b 'c \"d'\r\n\"e\"\"'\" f\\", Quoting::Gcc), (CommandWords{"a b", "c \"d", "e'", "f"}));
}

}  // namespace
}  // namespace sheen
