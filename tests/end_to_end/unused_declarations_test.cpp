// The drop-ins remove the declarations that the originals remove, and `sheen opt` removes none.

#include <regex>
#include <set>

#include "end_to_end/shell.h"
#include "sheen/optimizer.hpp"

namespace sheen::test {
namespace {

// Each declaration has a number of its own, as its location, binding or id.
constexpr const char* has_much_unused = R"(#version 450
layout(location = 0) out vec4 colour;
layout(location = 1) out vec4 idle_output;
layout(location = 2) sample in vec4 idle_input;
layout(location = 3) in Block { vec4 a; } idle_blocks[2];
layout(binding = 5) uniform sampler2D idle_texture;
layout(binding = 6) uniform sampler2D in_dead_branch;
layout(binding = 7) uniform sampler2D overwritten;
layout(constant_id = 8) const int IDLE_LENGTH = 2;
layout(binding = 9) uniform Idle { vec4 v; } idle_buffers[IDLE_LENGTH];
layout(push_constant) uniform Push { float x; } idle_push;
void main() {
  int idle_sample = gl_SampleID;
  colour = texture(overwritten, vec2(0));
  colour = vec4(1);
  if (false) colour = texture(in_dead_branch, vec2(0));
}
)";

constexpr const char* idle_hit_shader = R"(#version 460
#extension GL_EXT_ray_tracing : require
layout(location = 0) rayPayloadInEXT vec3 incoming;
layout(location = 1) rayPayloadEXT vec3 outgoing;
hitAttributeEXT vec2 attributes;
layout(shaderRecordEXT) buffer Record { int x; };
layout(binding = 2) uniform accelerationStructureEXT scene;
void main() {}
)";

constexpr const char* everything = "0 1 2 3 5 6 7 8 9 PushConstant SampleId";

class UnusedDeclarations : public ShellTest {
 protected:
  void SetUp() override {
    ShellTest::SetUp();
    write("a.frag", has_much_unused);
  }

  static std::string matches_in(const std::string& text, const char* pattern) {
    const std::regex expression(pattern);
    std::set<std::string> found;
    for (std::sregex_iterator match(text.begin(), text.end(), expression), end; match != end; ++match)
      found.insert(match->format("$1$2"));
    std::string joined;
    for (const std::string& word : found) joined += (joined.empty() ? "" : " ") + word;
    return joined;
  }

  std::string declared_in(const std::string& name) const {
    return matches_in(assembly_of(name), R"((?:Location|Binding|SpecId) (\d+)| (PushConstant|SampleId)\n)");
  }

  // The variables, but for those that no application sees, then those of them that the entry point lists.
  static std::string variables_in(const std::string& name) {
    const std::string text = run("$(dirname " SHEEN_GLSLANG ")/spirv-dis " + name);
    const size_t entry = text.find("\"main\"", text.find("OpEntryPoint"));
    return matches_in(text, R"((%[a-z]\w*) = OpVariable \S+ (?!Function|Private)|(SpecId \d+))") + " | " +
           matches_in(text.substr(entry, text.find('\n', entry) - entry), R"((%[a-z]\w*)())");
  }
};

TEST_F(UnusedDeclarations, GoFromGlslcWhenItOptimises) {
  for (const auto& [flags, wanted] :
       std::initializer_list<std::pair<std::string, std::string>>{{"", everything},
                                                                  {"-O", "0 1 7"},
                                                                  {"-Os", "0 1 7"},
                                                                  {"-O -g --target-env=vulkan1.2", "0 1 7"},
                                                                  {"-O -fpreserve-bindings", "0 1 5 6 7 8 9"}}) {
    run("sheen-glslc a.frag -o out.spv " + flags);
    EXPECT_EQ(declared_in("out.spv"), wanted) << flags;
  }
  run("sheen opt a.frag -o out.spv");
  EXPECT_EQ(declared_in("out.spv"), everything);
}

TEST_F(UnusedDeclarations, AreThoseThatSpirvOptRemoves) {
  write("a.rchit", idle_hit_shader);
  // With this extension, spirv-opt removes nothing.
  write("b.frag",
        std::string(has_much_unused)
            .insert(
                13,
                "#extension GL_EXT_spirv_intrinsics : require\n"
                "spirv_execution_mode(extensions = [\"SPV_KHR_float_controls\"], capabilities = [4467], 4462, 32);\n"));
  for (const std::string source : {"--target-env=vulkan1.1 a.frag", "a.frag", "-g a.frag", "a.rchit", "b.frag"}) {
    run("sheen opt -O0 -o in.spv " + source);
    for (const std::string flags :
         {"-O", "-Os", "-O -Os", "-O --preserve-bindings", "-O --preserve-interface", "-O --preserve-spec-constants",
          "--legalize-hlsl", "--legalize-hlsl --preserve-interface -O",
          "--eliminate-dead-variables --preserve-bindings",
          "--eliminate-dead-branches --eliminate-dead-code-aggressive",
          "--eliminate-dead-variables --eliminate-dead-const",
          "--remove-unused-interface-variables --preserve-interface"}) {
      SCOPED_TRACE(source);
      SCOPED_TRACE(flags);
      run("$(dirname " SHEEN_GLSLANG ")/spirv-opt in.spv -o theirs.spv " + flags);
      EXPECT_EQ(run("sheen-spirv-opt --validate in.spv -o ours.spv " + flags), "");
      EXPECT_EQ(variables_in("ours.spv"), variables_in("theirs.spv"));
    }
  }
}

TEST_F(UnusedDeclarations, KeepTheWorkgroupSize) {
  write("a.comp", "layout(local_size_x_id = 1) in;\nlayout(constant_id = 2) const int IDLE = 1;\nvoid main() {}");
  for (const std::string flag : {"-O", "--eliminate-dead-const"}) {
    run("sheen opt -O0 a.comp -o in.spv && sheen-spirv-opt in.spv -o out.spv " + flag);
    EXPECT_EQ(declared_in("out.spv"), "1") << flag;
  }
}

TEST_F(UnusedDeclarations, FollowTheArgumentsOfTheOptimizer) {
  const std::vector<uint32_t> input =
      words_in(compile("a.frag", has_much_unused, {.level = Level::Off, .target_env = "vulkan1.1"}).output);
  const auto left_by = [&](const Optimizer& optimizer, const OptimizerOptions& options = {}) {
    std::vector<uint32_t> words;
    EXPECT_TRUE(optimizer.Run(input.data(), input.size(), &words, options));
    write("out.spv", bytes_of_words(words));
    return declared_in("out.spv");
  };
  const auto optimizer = [] { return Optimizer(SPV_ENV_VULKAN_1_1); };
  EXPECT_EQ(left_by(optimizer().RegisterPerformancePasses()), "0 1 7");
  EXPECT_EQ(left_by(optimizer().RegisterSizePasses(true)), "0 1 2 3 7 SampleId");
  EXPECT_EQ(left_by(optimizer().RegisterSizePasses(true).RegisterPass(CreateAggressiveDCEPass(false, true))), "0 7");
  Optimizer from_flags = optimizer();
  EXPECT_TRUE(from_flags.RegisterPassesFromFlags({"--strip-debug", "-O"}, true));
  EXPECT_EQ(left_by(from_flags), "0 1 2 3 7 SampleId");
  OptimizerOptions options;
  options.set_preserve_spec_constants(true);
  EXPECT_EQ(left_by(optimizer().RegisterPerformancePasses(), options), "0 1 7 8");
}

}  // namespace
}  // namespace sheen::test
