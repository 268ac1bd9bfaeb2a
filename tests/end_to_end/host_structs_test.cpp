// `sheen reflect --emit`. scripts/test-recipes compiles the Rust.

#include "end_to_end/lavapipe.h"
#include "end_to_end/shell.h"
#include "support/format.h"

namespace sheen::test {
namespace {

class CliHostStructs : public ShellTest {
 protected:
  void SetUp() override {
    ShellTest::SetUp();
    std::filesystem::copy(SHEEN_TESTS_DIR "/host_structs", path(""));
  }

  static std::string compiler(const std::string& language) {
    return "${CXX:-c++} -Wall -Wextra -Wpadded -Werror -pedantic -x " +
           std::string(language == "c" ? "c -std=c11 " : "c++ -std=c++11 ");
  }
};

TEST_F(CliHostStructs, AShaderReadsWhatTheHostFilledIn) {
  select_lavapipe();
  for (const std::string language : {"c", "cpp"}) {
    EXPECT_EQ(run("rm -f *.bin; sheen reflect layouts.comp -o layouts.h --emit=" + language + " && " +
                  compiler(language) + "fill.c -o fill && ./fill"),
              "");
    EXPECT_EQ(run("sheen run --device=vulkan layouts.comp --groups 1,1,1 --in scene=scene.bin --in Tight=tight.bin "
                  "--in particles=particles.bin --push \"$(od -An -td4 -j8 push.bin)\" --out Results=-"),
              run("seq 20"));
  }
}

TEST_F(CliHostStructs, NamesTheShadersNumbers) {
  const std::string header = run("sheen reflect --emit=cpp layouts.comp");
  for (const char* constant :
       {"scene_set = 0;", "tight_binding = 1;", "light_count_id = 3;", "workgroup_size_y = 1;\n",
        "workgroup_size_x = 1;  // unless", "workgroup_size_x_id = 7;", "particles_positions_offset = 16;"})
    EXPECT_TRUE(holds(header, std::string("constexpr uint32_t ") + constant));
  EXPECT_TRUE(holds(header, "struct Node {\n  uint64_t next;  // the device address of Node\n  int32_t type;\n"));
  EXPECT_EQ(header.find("Light_2"), std::string::npos);

  write("a.vert",
        "#version 450\nlayout(location = 2) in vec2 texUV;\nout Block { layout(location = 5) vec2 uv; } next;\n"
        "void main() { next.uv = texUV; }\n");
  EXPECT_TRUE(holds(run("sheen reflect --emit=c --name=sky a.vert"), "#define SKY_TEX_UV_LOCATION 2u\n"));
  EXPECT_TRUE(holds(run("sheen reflect --emit=rust a.vert"), "pub const NEXT_UV_LOCATION: u32 = 5;\n"));
}

TEST_F(CliHostStructs, AwkwardNamesAndPackingStayValid) {
  for (const std::string language : {"c", "cpp"}) {
    EXPECT_EQ(run("sheen reflect awkward.spvasm -o a.h --emit=" + language + " && echo '#include \"a.h\"' | " +
                  compiler(language) + "-fsyntax-only -"),
              "");
  }
  for (const char* part : {"struct class_ {", " type;", " template_;", " a_b_2;", "struct Default Default;",
                           "list_last) == 32", "after_list) == 36", "float turn_last[3];", "my_tex_binding_2 = 0"})
    EXPECT_TRUE(holds(read("a.h"), part));
}

TEST_F(CliHostStructs, ANameMeansWhatItMeansInTheShader) {
  write("a.comp", R"(#version 450
struct Light { float a[2]; };
struct Light_2 { int other; };
layout(binding = 0) uniform Names { float _x, x, near, near_; Light light; };
layout(binding = 1) buffer Lights { Light tight; Light_2 second; };
layout(binding = 2) uniform sampler2D myTex;
layout(binding = 3) uniform sampler2D my_tex;
void main() {}
)");
  const std::string header = run("sheen reflect --emit=cpp a.comp");
  for (const char* part : {"(Names, x) == 4,", "(Names, near_) == 12,", "struct Light_2 {\n  int32_t other;",
                           "  Light_3 tight;", " my_tex_binding = 3;"})
    EXPECT_TRUE(holds(header, part));
  EXPECT_TRUE(
      holds(run("sed 's/2 \"turn\"/2 \"list_last\"/' awkward.spvasm >a.spvasm; sheen reflect --emit=c a.spvasm"),
            ", list_last) == 48,"));
}

TEST_F(CliHostStructs, HeadersGoTogetherAndBesideTheCLibrary) {
  write("main.cpp",
        "#include <math.h>\n#include \"exp.h\"\n#include \"layouts.h\"\n"
        "static_assert(sizeof(exp_shader::Scene) == sizeof(layouts_comp::Scene), \"\");\n");
  EXPECT_EQ(run("sheen opt layouts.comp -o exp.spv && sheen reflect --emit=cpp exp.spv -o exp.h && "
                "sheen reflect --emit=cpp layouts.comp -o layouts.h && " +
                compiler("cpp") + "-fsyntax-only main.cpp"),
            "");
}

TEST_F(CliHostStructs, AMatrixIsDescribedAsItsSourceDeclaresIt) {
  EXPECT_TRUE(holds(run("sheen reflect --emit=c layouts.comp"), "float rows[3][4];  // mat2x3, [row][column]\n"));
  write("a.comp.hlsl",
        "cbuffer View { column_major float3x4 columns; row_major float3x4 rows; };\n"
        "RWStructuredBuffer<float> sums;\n"
        "[numthreads(1, 1, 1)] void main() { sums[0] = columns[0][1] + rows[0][1]; }\n");
  const std::string header = run("sheen reflect --emit=c --auto-bindings a.comp.hlsl");
  EXPECT_TRUE(holds(header, "float columns[4][4];  // float3x4, [column][row]\n"));
  EXPECT_TRUE(holds(header, "float rows[3][4];  // float3x4, [row][column]\n"));
}

TEST_F(CliHostStructs, TwoVariantsInOneProgramAreTwoTypes) {
  write("a.comp", "#version 450\nlayout(binding = 0) buffer B { float a[N]; };\nvoid main() {}\n");
  write("use.cpp", "template <class T> int size() { return sizeof(T); }\nint NAME() { return size<a_comp::B>(); }\n");
  write("main.cpp", "int size1(), size2();\nint main() { return size1() + size2(); }\n");
  run("for n in 1 2; do sheen reflect --emit=cpp a.comp -DN=$n -o a.h && "
      "${CXX:-c++} -include a.h -DNAME=size$n -c use.cpp -o $n.o; done; ${CXX:-c++} main.cpp 1.o 2.o && ./a.out",
      4 + 8);
}

TEST_F(CliHostStructs, AnAssertionCatchesADifferentLayout) {
  EXPECT_TRUE(
      holds(run("sheen reflect layouts.comp --emit=cpp | grep -v 'pragma once' | sed 's/float range/double range/' | "
                "${CXX:-c++} -x c++ -fsyntax-only -",
                1),
            "static assertion failed"));
}

TEST_F(CliHostStructs, AreTheSameWithTheFlagsOfAReleaseBuild) {
  EXPECT_EQ(run("sheen reflect --emit=c layouts.comp -Os --strip-debug --validate --scalar-block-layout -Werror"),
            run("sheen reflect --emit=c layouts.comp -O0 -g"));
  EXPECT_TRUE(holds(run("sheen opt --strip-debug layouts.comp -o - | sheen reflect --emit=c -"),
                    "struct shader_Set0Binding0 {\n  float member0;"));
}

TEST_F(CliHostStructs, ReplaceNoSourceAndRefuseWhatHasNoStruct) {
  EXPECT_TRUE(holds(run("sheen reflect --emit=rust layouts.comp -o fill.rs", 1), "will not replace fill.rs"));
  EXPECT_TRUE(holds(run("sheen reflect --emit=c layouts.comp -o new.frag", 1), "named like a shader"));
  EXPECT_TRUE(holds(run("sheen reflect --emit=c layouts.comp --name 'a;b'", 1), "is not a name"));
  EXPECT_TRUE(holds(run("sheen reflect --emit=go layouts.comp", 2), "json, c, cpp or rust"));
  EXPECT_TRUE(holds(run("sed 's/Offset 92/Offset 88/' awkward.spvasm >a.spvasm; sheen reflect --emit=c a.spvasm", 1),
                    "overlap"));

  std::string deep = "#version 450\nstruct S0 { float a; };\n";
  for (int level = 1; level <= 70; ++level) deep += formatted("struct S{} {{ S{} a; }};\n", level, level - 1);
  write("deep.comp", deep + "layout(binding = 0) buffer B { S70 a; };\nvoid main() {}\n");
  EXPECT_TRUE(holds(run("sheen reflect --emit=c deep.comp", 1), "nest over 64 deep"));
}

}  // namespace
}  // namespace sheen::test
