// What a build relies on: depfiles, permutations, the same bytes everywhere, and sheen_add_shaders.

#include "end_to_end/shell.h"

namespace sheen::test {
namespace {

constexpr const char* empty_library = "OpCapability Shader\nOpCapability Linkage\nOpMemoryModel Logical GLSL450\n";

class CliBuild : public ShellTest {
 protected:
  void SetUp() override {
    ShellTest::SetUp();
    write("my src/sky.frag", R"(#version 450
#include <scale.h>
#ifdef FOG
#include "fog.h"
#endif
layout(location = 0) out float colour;
void main() { colour = SCALE * GAIN; }
)");
    write("my src/inc #1/scale.h", "#define SCALE 1.5\n");
    write("my src/fog.h", "// Changes nothing.\n");
  }
};

TEST_F(CliBuild, PermutationsShareModulesAndAreListedInAManifest) {
  EXPECT_EQ(run("cd my\\ src; sheen opt sky.frag -I 'inc #1' -DFOG --out-dir ../out --depfile ../rule "
                "--permute 'GAIN=2,max(1,4)' FOG=,1"),
            "");
  EXPECT_EQ(files_in("out"), "sky.frag.0.spv sky.frag.1.spv sky.frag.json ");
  EXPECT_EQ(read("out/sky.frag.json"), read_file(SHEEN_TESTS_DIR "/formats/permutations_1.json"));
  EXPECT_TRUE(holds(run("sheen print --emit spvasm out/sky.frag.0.spv"), "OpConstant %float 3"));
  EXPECT_TRUE(holds(run("sheen print --emit spvasm out/sky.frag.1.spv"), "OpConstant %float 6"));
  EXPECT_EQ(read("rule"), "../out/sky.frag.json: sky.frag fog.h inc\\ \\#1/scale.h\n");
}

TEST_F(CliBuild, OneBadPermutationIsNamedAndNothingIsWritten) {
  const std::string command = "cd my\\ src; sheen opt sky.frag -I 'inc #1' -o ../m.json --depfile ../rule --permute ";
  const std::string message = run(command + "GAIN=1,oops --permute FOG --front-end=sheen", 1);
  EXPECT_TRUE(holds(message, ": error: 'oops' is not declared (with -DGAIN=oops)\n"));
  EXPECT_EQ(message.find("error:"), message.rfind("error:")) << message;
  for (const auto& [axes, error] : std::vector<std::pair<std::string, std::string>>{
           {"$(seq -f M%g=0,1 17)", "the number of permutations is over the limit of 65536"},
           {"A=1 A=2", "twice"},
           {"1=2", "identifier"},
           {"'A=f(1,2'", "brackets"},
       }) {
    EXPECT_TRUE(holds(run(command + axes, 2), error));
  }
  EXPECT_EQ(run("ls"), "my src\n");
}

TEST_F(CliBuild, NoPermutationIsReplacedUnlessAllCanBeWritten) {
  write("out/m.0.spv", "old");
  write("out/m.json", "old");
  const std::string command =
      "ulimit -n 90; cd my\\ src; sheen opt sky.frag -I 'inc #1' -o ../out/m.json --permute GAIN=$(seq -s, 100)";
  EXPECT_TRUE(holds(run("mkdir out/m.99.spv; " + command, 1), "m.99.spv: error: cannot write"));
  EXPECT_EQ(files_in("out"), "m.0.spv m.json ");
  EXPECT_EQ(read("out/m.0.spv") + read("out/m.json"), "oldold");
  EXPECT_EQ(run("rmdir out/m.99.spv; " + command + " && ls -A ../out | wc -l"), "101\n");
}

// The second run has only the files that the first one's depfile lists.
TEST_F(CliBuild, TheBytesDependOnNothingButTheArgumentsAndTheDepfile) {
  write("my src/unread.h", "");
  const std::string command =
      "\"$PROGRAM_FOLDER/sheen\" opt -g sky.frag -I 'inc #1' --out-dir out --depfile out/rule "
      "--permute GAIN=0.1,0.2,1e-3,1234.5 --permute FOG";
  EXPECT_EQ(run("cd my\\ src && " + command + " -j1"), "");
  EXPECT_EQ(run("mkdir -p else/wheré && cd my\\ src && cut -d: -f2 out/rule | xargs cp --parents -t ../else/wheré && "
                "cd ../else/wheré && find . -exec touch -t 200001010000 {} + && "
                "env -i LC_ALL=de_DE.UTF-8 TZ=Asia/Tokyo HOME=/none " +
                command + " -j5 && diff -r out ../../my\\ src/out && find . -name '*.h' | wc -l"),
            "2\n");
  EXPECT_TRUE(holds(read("my src/out/sky.frag.0.spv"), "inc #1/scale.h"));
}

TEST_F(CliBuild, CMakeCompilesEmbedsAndRebuildsShaders) {
  write("my src/CMakeLists.txt", R"cmake(cmake_minimum_required(VERSION 3.16)
project(game NONE)
add_executable(sheen::program IMPORTED)
set_target_properties(sheen::program PROPERTIES IMPORTED_LOCATION "$ENV{PROGRAM_FOLDER}/sheen")
include(")cmake" SHEEN_TESTS_DIR R"cmake(/../cmake/sheen_add_shaders.cmake")
add_library(common INTERFACE)
target_include_directories(common INTERFACE post "inc #1")
sheen_add_shaders(sky sky.frag EMBED STRUCTS c INCLUDE_DIRECTORIES $<TARGET_PROPERTY:common,INTERFACE_INCLUDE_DIRECTORIES>
                  DEFINES "GAIN=(2 > 1 ? A + B : 0)" $<0:A=9> "$<1:A=min(1,2);B=1>" OPTIONS --strip-debug)
sheen_add_shaders(plain sky.frag INCLUDE_DIRECTORIES "inc #1" DEFINES "FOG;GAIN=1" "")
add_custom_target(game ALL)
sheen_add_shaders(game post/blur.spvasm STRUCTS rust BASE_DIRECTORY . OUTPUT_DIRECTORY data OPTIONS --keep-unknown)
)cmake");
  write("my src/post/blur.spvasm", empty_library);
  const std::string build = "cmake --build my\\ build >log && grep -o 'Compiling.*' log | sort";
  EXPECT_EQ(run("cmake -S my\\ src -B my\\ build >log && " + build),
            "Compiling shader post/blur\nCompiling shader sky.frag\nCompiling shader sky.frag\n");
  EXPECT_EQ(files_in("my\\ build/data"), "post/blur.spv post/blur.spv.d post/blur.structs.rs ");
  EXPECT_TRUE(holds(read("my build/data/post/blur.structs.rs"), "pub mod post_blur {"));
  EXPECT_TRUE(holds(read("my build/sky_shaders/sky.frag.structs.h"), "#define SKY_FRAG_COLOUR_LOCATION 0u"));
  EXPECT_EQ(run(build), "");
  write("my src/inc #1/scale.h", "#define SCALE 4.0\n");
  EXPECT_EQ(run(build), "Compiling shader sky.frag\nCompiling shader sky.frag\n");

  const std::string header = read("my build/sky_shaders/sky.frag.h");
  EXPECT_TRUE(holds(header, "static const uint32_t sky_frag_spv[] = {\n0x07230203,"));
  EXPECT_TRUE(holds(header, "0x41000000,"));  // 8.0
  EXPECT_EQ(run("cd my\\ build/sky_shaders && grep -o '0x[^,]*' sky.frag.h | cut -c3-"),
            run("od -An -v -tx4 -w4 my\\ build/sky_shaders/sky.frag.spv | tr -d ' '"));
}

}  // namespace
}  // namespace sheen::test
