// The GLSL front end, where glslang's own message or output would not do.

#include "end_to_end/shell.h"
#include "sheen/batch.h"
#include "sheen/module.h"
#include "sheen/ray_tracing.h"
#include "sheen/reflect.h"
#include "sheen/specialize.h"

namespace sheen::test {
namespace {

class Glsl : public ShellTest {};

TEST_F(Glsl, AnErrorInADefinitionNamesItsFlag) {
  for (const std::string bad : {"M=0x", "M=##", "M(a,a)=1"}) {
    const Result result = compile("a.frag", "void main() {}",
                                  {.glsl = {.defines = {"Z=1", "M=2", bad, "A"}, .front_end = FrontEnd::Glslang}});
    ASSERT_FALSE(result.ok) << bad;
    EXPECT_TRUE(
        to_string(result.diagnostics.back()).starts_with(std::string("a.frag: error: -D").append(bad).append(": ")))
        << to_string(result.diagnostics.back());
  }
}

TEST_F(Glsl, AQuoteInTheFolderOfAnIncludeIsNamedAsTheCause) {
  write("a\"b/empty.h", "");
  const Result result = compile(path("a\"b/a.frag").string(), "#include \"empty.h\"\nvoid main() {}",
                                {.glsl = {.front_end = FrontEnd::Glslang}});
  ASSERT_FALSE(result.ok);
  EXPECT_EQ(result.diagnostics.back().line, 1U);
  EXPECT_TRUE(holds(result.diagnostics.back().message, "the quote or line break in the path"));
}

TEST_F(Glsl, AModuleValidatesWhatGlslangGave) {
  const std::string source = R"(#version 450
    #extension GL_EXT_scalar_block_layout : require
    layout(scalar, binding = 0) buffer Points { vec3 points[]; };
    void main() { points[1] = points[0]; })";
  EXPECT_TRUE(Module::read("a.comp", source).ok());
  EXPECT_TRUE(Module::read("a.comp", source, {.validate = true, .layout = {.scalar_block = true}}).ok());
  const Module module = Module::read("a.comp", source, {.validate = true});
  ASSERT_FALSE(module.ok());
  EXPECT_TRUE(holds(module.diagnostics().back().message, "the front end's output is not valid"));
}

TEST_F(Glsl, NoOutputReplacesAnInclude) {
  write("a.rgen", "#version 460\n#include \"main.txt\"\n");
  write("main.txt", "void main() {}\n");
  const Job job{path("a.rgen"), path("main.txt")};
  for (const std::vector<Diagnostic>& diagnostics :
       {specialize_file(job, {}).diagnostics, reflect_file(job).diagnostics,
        split_shader({.shader = job.input, .output = job.output}).diagnostics}) {
    ASSERT_EQ(diagnostics.size(), 1U);
    EXPECT_TRUE(holds(diagnostics[0].message, "which is source that it read"));
  }
  EXPECT_EQ(read("main.txt"), "void main() {}\n");
}

TEST_F(Glsl, ABatchFindsAStagePragmaAfterAByteOrderMark) {
  write("in/a.glsl", "\xEF\xBB\xBF#pragma shader_stage(compute)\nvoid main() {}\n");
  write("in/b.glsl", "\xEF\xBB\xBF// Only to be included.\n");
  const Batch batch = prepare_batch(std::vector{path("in").string()}, path("out"));
  ASSERT_EQ(batch.jobs.size(), 1U);
  std::vector<std::string> reported;
  EXPECT_TRUE(run_batch(std::vector(3, batch.jobs[0]), {}, 3,
                        [&](const Job& job, const Result& /*result*/) { reported.push_back(job.input); }));
  EXPECT_EQ(reported, std::vector(3, path("in/a.glsl").string()));
  EXPECT_EQ(files_in("out"), "a.spv ");
}

}  // namespace
}  // namespace sheen::test
