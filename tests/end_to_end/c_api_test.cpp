// sheen/sheen.h.

#include "end_to_end/shell.h"
#include "sheen/link.h"
#include "sheen/reflect.h"
#include "sheen/sheen.h"

namespace sheen::test {
namespace {

// The output, or else the messages.
std::string take_result(SheenResult* result) {
  std::string text(static_cast<const char*>(sheen_result_data(result)), sheen_result_size(result));
  for (size_t index = 0; const SheenMessage* message = sheen_result_message(result, index); ++index)
    text += message->text;
  EXPECT_EQ(sheen_result_ok(result) == 0, holds(text, "error: "));
  sheen_result_free(result);
  return text;
}

TEST(CApi, CompilesWithTheFlagsOfTheProgram) {
  const std::string source = "layout(location = 0) out int a;\nvoid main() { a = VALUE; }";
  const auto compile_with = [&](std::vector<const char*> flags) {
    return take_result(sheen_compile(nullptr, source.data(), source.size(), flags.data(), flags.size()));
  };
  EXPECT_TRUE(holds(compile_with({"--stage=frag", "-DVALUE=42", "--emit=spvasm", "--passes=simplify,dce"}), "%int_42"));
  EXPECT_TRUE(holds(compile_with({"--stage=frag"}), "<input>:2:19: error: 'VALUE'"));
  EXPECT_TRUE(holds(compile_with({"--stage", "frag"}), "unknown flag '--stage'"));
  const auto at_levels = [&](const char* first, const char* second) {
    return compile_with({"--stage=frag", "-DVALUE=a+0", first, second});
  };
  EXPECT_NE(at_levels("-O", "-O"), at_levels("-O0", "-O0"));
  EXPECT_EQ(at_levels("-O", "-O0"), at_levels("-O0", "-O0"));
  EXPECT_EQ(at_levels("-O", "--passes=dce"), at_levels("-O0", "--passes=dce"));
  EXPECT_TRUE(holds(compile_with({nullptr}), "a flag is NULL"));
  EXPECT_TRUE(holds(take_result(sheen_compile("a.spv", nullptr, 4, nullptr, 0)), "`input` is NULL"));
  EXPECT_TRUE(holds(take_result(sheen_spirv_opt(nullptr, 5, nullptr, 0)), "`words` is NULL"));
  EXPECT_FALSE(sheen_result_ok(nullptr) || sheen_result_message(nullptr, 0));
}

TEST(CApi, SpecialisesWhatWasPreparedOnce) {
  const std::string_view source = R"(#version 450
layout(constant_id = 1) const int COUNT = 2;
layout(constant_id = 2) const int GAIN = 1;
layout(location = 0) out ivec2 colour;
void main() { colour = ivec2(COUNT * 3, GAIN); })";
  const char* const flag = "--emit=spvasm";
  SheenPrepared* prepared = nullptr;
  EXPECT_EQ(take_result(sheen_prepare("a.frag", source.data(), source.size(), &flag, 1, &prepared)), "");
  const SheenSpecValue named{"COUNT", "5"};
  const SheenSpecBits bits{1, 5};
  const std::string text = take_result(sheen_specialize(prepared, &named, 1, SHEEN_STAY_SYMBOLIC));
  EXPECT_TRUE(holds(text, "%int_15") && holds(text, "SpecId 2"));
  EXPECT_EQ(take_result(sheen_specialize_bits(prepared, &bits, 1, SHEEN_STAY_SYMBOLIC)), text);
  EXPECT_FALSE(holds(take_result(sheen_specialize_bits(prepared, &bits, 1, SHEEN_TAKE_DEFAULTS)), "SpecId"));
  sheen_prepared_free(prepared);

  EXPECT_TRUE(holds(take_result(sheen_prepare("a.frag", "x", 1, nullptr, 0, &prepared)), "a.frag:"));
  EXPECT_TRUE(holds(take_result(sheen_specialize(prepared, &named, 1, SHEEN_STAY_SYMBOLIC)), "`prepared` is NULL"));
}

SheenInput c_input(const char* path, std::string_view text) { return {path, text.data(), text.size()}; }

std::vector<std::string> take_outputs(SheenResult* result) {
  std::vector<std::string> outputs;
  size_t size = 0;
  while (const void* data = sheen_result_output(result, outputs.size(), &size))
    outputs.emplace_back(static_cast<const char*>(data), size);
  EXPECT_TRUE(sheen_result_ok(result)) << sheen_result_message(result, 0)->text;
  sheen_result_free(result);
  return outputs;
}

std::string compiled_in_c(std::string_view source, std::vector<const char*> flags) {
  flags.push_back("--emit=spvasm");
  const SheenInput input = c_input("a.frag", source);
  const SheenOptions options{flags.data(), flags.size()};
  return take_result(sheen_compile_with(&input, &options));
}

using Archive = std::map<std::string, std::string>;

void include_from_archive(void* user, const SheenIncludeRequest* request, SheenIncludeAnswer* answer) {
  const Archive& archive = *static_cast<Archive*>(user);
  const std::string path = (request->is_quoted ? std::string(folder_of(request->includer)) : "lib/") + request->name;
  if (archive.contains(path))
    sheen_include_found(answer, path.c_str(), archive.at(path).data(), archive.at(path).size());
  if (path == "locked.h") sheen_include_failed(answer, "it is locked");
  if (path == "nameless.h") sheen_include_found(answer, nullptr, "", 0);
}

TEST(CApi, IncludesFromACallback) {
  Archive archive{{"lib/a.h", "#include \"b.h\"\n"}, {"lib/b.h", "#define VALUE 42\n"}};
  for (const char* front_end : {"--front-end=sheen", "--front-end=glslang"}) {
    const std::array flags{front_end, "--emit=spvasm"};
    const SheenOptions options{flags.data(), flags.size(), include_from_archive, &archive};
    const auto including = [&](const std::string& name) {
      const std::string source =
          "#version 450\n#include " + name + "\nlayout(location = 0) out int a;\nvoid main() { a = VALUE; }";
      const SheenInput input = c_input("a.frag", source);
      return sheen_compile_with(&input, &options);
    };
    SheenResult* result = including("<a.h>");
    EXPECT_STREQ(sheen_result_include(result, 1), "lib/b.h");
    EXPECT_EQ(sheen_result_include(result, 2), nullptr);
    EXPECT_TRUE(holds(take_result(result), "%int_42"));
    EXPECT_TRUE(holds(take_result(including("\"locked.h\"")), "it is locked"));
    EXPECT_TRUE(holds(take_result(including("\"nameless.h\"")), "gave no path"));
    EXPECT_TRUE(holds(take_result(including("\"" SHEEN_TESTS_DIR "/CMakeLists.txt\"")), "has no such file"));
  }
}

TEST(CApi, TakesLimitsAutomaticBindingsAndWarningsAsErrors) {
  constexpr std::string_view loose =
      "#version 450\nuniform sampler2D s; out vec4 c;\nvoid main() { c = texture(s, vec2(gl_MaxDrawBuffers)); }";
  EXPECT_TRUE(holds(compiled_in_c(loose, {"--auto-bindings"}), "error: "));
  const std::string text = compiled_in_c(loose, {"--auto-bindings", "--auto-locations", "--limit=MaxDrawBuffers=5"});
  EXPECT_TRUE(holds(text, "%s Binding 0") && holds(text, "%c Location 0") && holds(text, "%float_5"));
  EXPECT_TRUE(holds(compiled_in_c(loose, {"--limit=MaxDrawBuffers"}), "--limit=NAME=N"));
  EXPECT_TRUE(holds(compiled_in_c(loose, {"--limit=MaxNothing=1"}), "MaxNothing"));

  constexpr std::string_view doubtful = "#version 450\n#extension GL_NO_such : enable\nvoid main() {}";
  EXPECT_TRUE(holds(compiled_in_c(doubtful, {}), "warning: "));
  EXPECT_TRUE(holds(compiled_in_c(doubtful, {"-Werror"}), "error: "));
}

TEST(CApi, GivesEveryDiagnosticWithItsNotes) {
  const SheenInput input = c_input("a.frag", "#version 450\n#define BAD first\nvoid main() {\n  BAD;\n  second;\n}\n");
  const char* const flag = "--front-end=sheen";
  const SheenOptions options{&flag, 1};
  SheenResult* result = sheen_compile_with(&input, &options);
  const SheenMessage* first = sheen_result_message(result, 0);
  const SheenMessage* second = sheen_result_message(result, 1);
  ASSERT_TRUE(first && second && first->note) << take_result(result);
  EXPECT_EQ(first->note->severity, SHEEN_NOTE);
  EXPECT_TRUE(holds(first->note->message, "BAD"));
  EXPECT_EQ(std::tuple(second->severity, second->line, second->column, second->length),
            std::tuple(SHEEN_ERROR, 5U, 3U, 6U));
  EXPECT_STREQ(second->file, "a.frag");
  EXPECT_STREQ(second->excerpt, "  second;");
  EXPECT_EQ(second->note, nullptr);
  sheen_result_free(result);
}

constexpr std::string_view c_vertex = R"(#version 450
layout(location = 0) out float unused; layout(location = 3) out float level;
void main() { unused = 1; level = gl_VertexIndex; })";
constexpr std::string_view c_fragment = R"(#version 450
layout(set = 0, binding = 1) uniform U { float gain; };
layout(location = 3) in float level; layout(location = 0) out float colour;
void main() { colour = level * gain; })";

TEST(CApi, ReflectsAndLinksAsCppDoes) {
  const std::array stages{c_input("a.frag", c_fragment), c_input("a.vert", c_vertex)};
  EXPECT_EQ(take_result(sheen_reflect(stages.data(), nullptr)), reflect("a.frag", c_fragment).output);
  const std::array<LinkInput, 2> same{{{"a.frag", c_fragment}, {"a.vert", c_vertex}}};
  const char* const flag = "--pack";
  const SheenOptions options{&flag, 1};
  const std::vector<std::string> packed = take_outputs(sheen_link(stages.data(), 2, &options));
  EXPECT_EQ(packed, link_stages(same, {}, {.pack = true}).outputs);
  EXPECT_NE(packed, take_outputs(sheen_link(stages.data(), 2, nullptr)));
  EXPECT_TRUE(holds(take_result(sheen_link(stages.data(), 1, nullptr)), "two stages"));
  EXPECT_TRUE(holds(take_result(sheen_reflect(nullptr, nullptr)), "`input` is NULL"));
}

TEST(CApi, LinkingTreatsItsOwnWarningsAsTheFlagsSay) {
  const std::array stages{
      c_input("a.vert",
              "#version 450\nlayout(constant_id = 0) const int n = 2; layout(location = 0) out float u[n];\n"
              "void main() { u[0] = 1; }"),
      c_input("a.frag", "#version 450\nvoid main() {}")};
  const auto linked_with = [&](const char* flag) {
    const SheenOptions options{&flag, 1};
    return take_result(sheen_link(stages.data(), 2, &options));
  };
  EXPECT_TRUE(holds(linked_with("-O"), "warning: not linked"));
  EXPECT_TRUE(holds(linked_with("-Werror"), "error: not linked"));
  EXPECT_FALSE(holds(linked_with("-w"), "not linked"));
}

TEST(CApi, RunsPassesOnAModuleThatItKeeps) {
  const SheenInput input = c_input("a.frag", c_fragment);
  const std::array flags{"--emit=spvasm", "-O"};
  SheenOptions options{flags.data(), 2};
  SheenModule* module = nullptr;
  EXPECT_TRUE(holds(take_result(sheen_module_read(&input, &options, &module)), "runs no passes"));
  EXPECT_TRUE(holds(take_result(sheen_module_write(module)), "`module` is NULL"));
  options.flag_count = 1;
  ASSERT_EQ(take_result(sheen_module_read(&input, &options, &module)), "");

  int changed = 0;
  const auto run = [&](std::vector<const char*> steps) {
    return take_result(sheen_module_run(module, steps.data(), steps.size(), &changed));
  };
  const char* const move = "switch-descriptor-set(from=0,to=7)";
  EXPECT_TRUE(holds(run({move, "switch-descriptor-set(form=0)"}), "form"));
  EXPECT_TRUE(holds(take_result(sheen_module_write(module)), "DescriptorSet 0"));
  EXPECT_EQ(run({"-Os", move}), "");
  EXPECT_EQ(changed, 1);
  EXPECT_EQ(run({move}), "");
  EXPECT_EQ(changed, 0);
  EXPECT_TRUE(holds(take_result(sheen_module_write(module)), "DescriptorSet 7"));
  EXPECT_TRUE(holds(take_result(sheen_module_reflect(module)), "\"set\": 7"));

  const std::string error = run({"set-spec-defaults(MISSING=1)"});
  EXPECT_TRUE(holds(error, "MISSING"));
  EXPECT_EQ(take_result(sheen_module_write(module)), error);
  sheen_module_free(module);
}

class CApiBesideFiles : public ShellTest {};

TEST_F(CApiBesideFiles, FusesFromMemoryAsTheProgramDoes) {
  const std::string start = "#version 460\n#extension GL_EXT_ray_tracing : require\n#include \"data.h\"\n";
  Archive archive{
      {"data.h", "layout(binding = 0) buffer Data { int total; };\n"},
      {"a.rgen",
       start + "layout(location = 0) callableDataEXT int x; void main() { executeCallableEXT(0, 0); total = x; }"},
      {"b.rcall", start + "layout(location = 0) callableDataInEXT int x; void main() { x = total * 3; }"},
      {"p.json", R"({"sheen_pipeline": 1, "recursion_depth": 1, "shaders": {"a": "a.rgen", "b": "./b.rcall"},
                     "groups": [{"raygen": "a"}, {"callable": "b"}]})"}};
  for (const auto& [name, text] : archive) write(name, text);
  run("sheen rt fuse p.json -o out.spv");

  const std::array shaders{c_input("b.rcall", archive["b.rcall"]), c_input("a.rgen", archive["a.rgen"])};
  const SheenOptions options{.include = include_from_archive, .user = &archive};
  const std::string json = archive["p.json"];
  EXPECT_EQ(take_outputs(sheen_fuse(json.data(), json.size(), shaders.data(), 2, &options)),
            (std::vector{read("out.spv"), read("out.manifest.json")}));
  EXPECT_TRUE(holds(take_result(sheen_fuse(json.data(), json.size(), shaders.data(), 1, &options)),
                    "a.rgen, which is given nowhere"));
  EXPECT_TRUE(holds(take_result(sheen_fuse("{", 1, nullptr, 0, nullptr)), "<pipeline>:1:"));
}

}  // namespace
}  // namespace sheen::test
