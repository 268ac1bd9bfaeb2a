// `sheen opt --header` and `--array`.

#include "end_to_end/shell.h"

namespace sheen::test {
namespace {

class CliHeader : public ShellTest {
 protected:
  static constexpr const char* shader = "#version 450\nvoid main() {}\n";
};

TEST_F(CliHeader, HoldsTheModuleForCAndCpp) {
  write("2d sky.frag", shader);
  write("dump.c", R"(#include <stdio.h>
#include "2d sky.frag.h"
#include "2d sky.frag.h"
#include "named.h"
int main(void) { return !fwrite(_2d_sky_frag_spv, sizeof _2d_sky_frag_spv, 1, stdout) || sizeof sky != sizeof _2d_sky_frag_spv; }
)");
  EXPECT_EQ(run("sheen opt 2d* -o a.spv && sheen opt 2d* --array sky -o named.h && sheen opt 2d* --header --out-dir ."),
            "");
  for (const std::string language : {"c -std=c99", "c++ -std=c++11"})
    EXPECT_EQ(run("${CXX:-c++} -x " + language + " -Wall -Werror -pedantic dump.c -o dump && ./dump | cmp - a.spv"),
              "");
  EXPECT_EQ(run("sheen opt 2d*g --header -o - | cmp - 2d*h"), "");
  EXPECT_TRUE(holds(run("sheen opt a.spv --header -o low.spv.h && cat low.spv.h"), " low_spv[]"));
}

TEST_F(CliHeader, ABatchHasDistinctNames) {
  for (const std::string name :
       {"a-b.frag", "a_b.frag", "a/b.frag", "é.frag", "ü.frag", "*/ \"x\n#error.frag", "int.frag"})
    write("in/" + name, shader);
  EXPECT_EQ(run("sheen opt in --header --out-dir out/"), "");
  const std::string names = run(R"(find out -type f -exec cat {} + | sed -n 's/^static const uint32_t //p' | sort -u)");
  EXPECT_EQ(std::ranges::count(names, '\n'), 7) << names;
  EXPECT_TRUE(holds(names, "int_frag_spv[]") && holds(names, "xc3xa9_frag_spv[]") &&
              holds(names, "x__error_frag_spv[]"));
  EXPECT_FALSE(holds(names, "a_b_frag_spv[]"));
  EXPECT_EQ(run("find out -type f -exec cat {} + | grep -v pragma | ${CXX:-c++} -x c -fsyntax-only -"), "");
}

TEST_F(CliHeader, ReplacesOnlyAHeaderAndRefusesBadNames) {
  write("a.frag", shader);
  write("mine.h", "int mine;\n");
  EXPECT_TRUE(holds(run("sheen opt a.frag --header -o mine.h", 1), "not the header of a shader"));
  EXPECT_TRUE(holds(run("sheen opt a.frag --header -o b.frag", 1), "named like a shader"));
  EXPECT_EQ(read("mine.h"), "int mine;\n");
  EXPECT_EQ(run("sheen opt a.frag --array first -o a.h && sheen opt a.frag --array second -o a.h --depfile rule"), "");
  EXPECT_EQ(read("rule"), "a.h: a.frag\n");
  for (const auto& [flags, error] : std::initializer_list<std::pair<std::string, std::string>>{
           {"--array 'a[];int b' -o a.h", "not an identifier"},
           {"--array 1a -o a.h", "not an identifier"},
           {"--array class -o a.h", "has a meaning in C or C++"},
           {"--array a --out-dir .", "names one array"},
           {"--header --emit spvasm -o a.h", "only binary SPIR-V"},
           {"--header --permute A -o a.json", "not headers"}}) {
    EXPECT_TRUE(holds(run("sheen opt a.frag " + flags, 2), error));
  }
  EXPECT_TRUE(holds(read("a.h"), " second[]"));
  EXPECT_EQ(files_in("."), "a.frag a.h mine.h rule ");
}

}  // namespace
}  // namespace sheen::test
