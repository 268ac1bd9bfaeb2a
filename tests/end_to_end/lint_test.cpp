// sheen/lint.h and `sheen lint`.
#include "sheen/lint.h"

#include <nlohmann/json.hpp>
#include <set>

#include "end_to_end/shell.h"
#include "sheen/sheen.h"
#include "support/format.h"
#include "support/source_text.h"

namespace sheen::test {
namespace {

// Each is like "a.frag:3 uninitialized".
using FoundPlaces = std::set<std::string>;

FoundPlaces places_of(const LintResult& result) {
  EXPECT_TRUE(result.ok) << to_json(result);
  FoundPlaces places;
  for (const auto& [rule, found] : result.findings) places.insert(formatted("{}:{} {}", found.file, found.line, rule));
  return places;
}

// One side of an example in the guide, where a comment with a name starts each file.
struct GuideExample {
  GuideExample(std::string_view diff, char side, std::string_view rule) {
    for (uint32_t number = 0; !diff.empty();) {
      std::string_view line = take_line(diff);
      if (line[0] != ' ' && line[0] != side) continue;
      line.remove_prefix(1);
      if (take_prefix(line, "// ")) {
        files.emplace_back(line, line.ends_with(".sir") ? "" : "#version 450\n");
        number = 1;
        continue;
      }
      files.back().second += formatted("{}\n", line);
      ++number;
      if (line.ends_with("// found here")) marked = formatted("{}:{} {}", files.back().first, number, rule);
    }
    if (marked.empty()) marked = formatted("{}:0 {}", files[0].first, rule);
  }

  FoundPlaces check(const LintOptions& options) const {
    std::vector<LinkInput> inputs;
    for (const auto& [path, text] : files) inputs.push_back({path, text});
    return places_of(lint_stages(inputs, {}, options));
  }

  std::vector<std::pair<std::string, std::string>> files;
  std::string marked;
};

TEST(Lint, TheGuideHasAWrongAndARightExampleOfEachRule) {
  const std::string guide = read_file(SHEEN_TESTS_DIR "/../docs/guide/lint.md");
  for (const LintRule& rule : lint_rules()) {
    SCOPED_TRACE(rule.name);
    const std::string heading = formatted("### {}\n\n```diff\n", rule.name);
    ASSERT_NE(guide.find(heading), std::string::npos);
    const size_t start = guide.find(heading) + heading.size();
    const std::string diff = guide.substr(start, guide.find("```", start) - start);
    const GuideExample wrong(diff, '-', rule.name);
    EXPECT_EQ(wrong.check({.enable = {"all"}}), FoundPlaces{wrong.marked});
    EXPECT_EQ(wrong.check({}).size(), rule.is_default ? 1 : 0);
    EXPECT_EQ(wrong.check({.enable = {"all"}, .disable = {std::string(rule.name)}}), FoundPlaces{});
    EXPECT_EQ(GuideExample(diff, '+', rule.name).check({.enable = {"all"}}), FoundPlaces{});
  }
}

// In tests/lint, a line ends in "finds RULE" if that is to be reported there.
class LintCases : public testing::TestWithParam<std::string> {};

TEST_P(LintCases, FindsWhatIsMarkedAndNothingElse) {
  const std::string text = read_file(SHEEN_TESTS_DIR "/" + GetParam());
  FoundPlaces marked;
  std::string_view rest = text;
  for (uint32_t number = 1; !rest.empty(); ++number) {
    const std::string_view line = take_line(rest);
    constexpr std::string_view tag = " finds ";
    if (const size_t at = line.find(tag); at != std::string_view::npos)
      marked.insert(formatted("{}:{} {}", GetParam(), number, line.substr(at + tag.size())));
  }
  EXPECT_EQ(places_of(lint(GetParam(), text)), marked);
}

INSTANTIATE_TEST_SUITE_P(Files, LintCases, testing::ValuesIn(shaders_in("lint")), test_name);

constexpr std::string_view early_return = R"(#version 450
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint size; };
void wait() { barrier(); }
void main() {
  if (gl_LocalInvocationIndex >= size) return;
  wait();
}
)";

TEST(Lint, GivesTheChainOfReasons) {
  const LintResult result = lint("a.comp", early_return);
  ASSERT_EQ(result.findings.size(), 1);
  EXPECT_EQ(to_string(result.findings[0]),
            R"(a.comp:4:15: warning: only some invocations of the workgroup may reach this barrier [divergent-barrier]
    void wait() { barrier(); }
                  ^~~~~~~
a.comp:7:3: note: 'wait' is called here
      wait();
      ^~~~
a.comp:6:40: note: some return here
      if (gl_LocalInvocationIndex >= size) return;
                                           ^~~~~~
a.comp:6:3: note: that is under this branch
      if (gl_LocalInvocationIndex >= size) return;
      ^~
a.comp:6:7: note: the condition depends on 'gl_LocalInvocationIndex', which is read here
      if (gl_LocalInvocationIndex >= size) return;
          ^~~~~~~~~~~~~~~~~~~~~~~
)");
}

TEST(Lint, TakesModulesFromEitherFrontEnd) {
  for (const FrontEnd front_end : {FrontEnd::Sheen, FrontEnd::Glslang}) {
    EXPECT_EQ(places_of(lint("a.comp", early_return, {.glsl = {.front_end = front_end}})),
              FoundPlaces{"a.comp:4 divergent-barrier"});
    for (const bool has_lines : {false, true}) {
      const Options options{.level = Level::Off, .glsl = {.debug_info = has_lines, .front_end = front_end}};
      EXPECT_EQ(places_of(lint("a.spv", compile("a.comp", early_return, options).output)),
                FoundPlaces{has_lines ? "a.comp:4 divergent-barrier" : "a.spv:0 divergent-barrier"});
    }
  }
}

TEST(Lint, ReadsCommentsAfterALineDirectiveAndInCrlf) {
  const std::string source =
      "\xEF\xBB\xBF#version 450\r\nlayout(location = 0) out int a;\r\n#line 100\r\nvoid main() {\r\n"
      "a = int(gl_FragCoord.x) / 0;  /* sheen-lint: ignore division-by-zero */\r\na %= 0;\r\n}";
  const LintResult result = lint("a.frag", source);
  ASSERT_EQ(places_of(result), FoundPlaces{"a.frag:102 division-by-zero"});
  EXPECT_EQ(result.findings[0].diagnostic.excerpt, "a %= 0;");
}

TEST(Lint, KnowsWhichInputsTheStageBeforeMakesUniform) {
  const LinkInput stages[] = {{"a.frag", R"(#version 450
layout(binding = 0) uniform sampler2D textures[8];
layout(location = 0) flat in int of_draw;
layout(location = 1) flat in int of_instance;
layout(location = 2) in Block { flat int first, second; };
layout(location = 0) out vec4 colour;
void main() {
  colour = texture(textures[of_draw], vec2(0));
  colour += texture(textures[of_instance], vec2(0));
  colour += texture(textures[first], vec2(0));
  colour += texture(textures[second], vec2(0));
})"},
                              {"a.vert", R"(#version 450
layout(push_constant) uniform Draw { int material; };
layout(location = 0) out int of_draw;
layout(location = 1) out int of_instance;
layout(location = 2) out Block { int first, second; };
void main() { of_draw = second = material; of_instance = first = gl_InstanceIndex; })"}};
  EXPECT_EQ(places_of(lint_stages(stages)),
            (FoundPlaces{"a.frag:9 missing-nonuniform", "a.frag:10 missing-nonuniform"}));
  EXPECT_EQ(lint(stages[0].path, stages[0].bytes).findings.size(), 4);
}

TEST(Lint, NamesTheOutputThatANamelessVariableSpoils) {
  const std::string source =
      "#version 450\nlayout(location = 0) out vec4 colour;\nvoid main() { vec4 all; all.rgb = vec3(1); colour = all; }";
  const LintResult result = lint("a.spv", compile("a.frag", source, {.level = Level::Off, .strip_debug = true}).output);
  ASSERT_EQ(result.findings.size(), 1);
  EXPECT_EQ(result.findings[0].diagnostic.message, "part of an output gets an undefined value");
}

TEST(Lint, WorksFromC) {
  const SheenInput input{"a.comp", early_return.data(), early_return.size()};
  const char* flag = "--enable=all";
  const SheenOptions options{&flag, 1, nullptr, nullptr};
  SheenResult* result = sheen_lint(&input, 1, &options);
  EXPECT_TRUE(sheen_result_ok(result));
  const SheenMessage* const message = sheen_result_message(result, 0);
  ASSERT_NE(message, nullptr);
  EXPECT_STREQ(message->rule, "divergent-barrier");
  EXPECT_EQ(message->note->line, 7);
  EXPECT_EQ(static_cast<const char*>(sheen_result_data(result)), to_json(lint("a.comp", early_return)));
  sheen_result_free(result);

  flag = "--disable=nonsense";
  result = sheen_lint(&input, 1, &options);
  EXPECT_FALSE(sheen_result_ok(result));
  EXPECT_TRUE(holds(sheen_result_message(result, 0)->text, "unknown rule 'nonsense'"));
  sheen_result_free(result);
}

class CliLint : public ShellTest {
 protected:
  void write_fragment(const std::string& name, const std::string& body, const std::string& top = "") const {
    write(name, formatted("#version 450\n{}\nlayout(location = 0) in float x;\nlayout(location = 0) out float y;\n"
                          "void main() {{ {} }}\n",
                          top, body));
  }
};

TEST_F(CliLint, TellsByItsStatus) {
  write_fragment("good.frag", "y = x;");
  write_fragment("bad.frag", "y = x / 0.0;");
  write_fragment("broken.frag", "y = z;");
  EXPECT_EQ(run("sheen lint good.frag"), "");
  EXPECT_TRUE(holds(run("sheen lint bad.frag 2>/dev/null", 1), "bad.frag:5:21: warning: this divides by zero"));
  EXPECT_EQ(run("sheen lint bad.frag --disable uninitialized,division-by-zero"), "");
  const std::string all = run("sheen lint . missing.frag", 1);
  EXPECT_TRUE(holds(all, "broken.frag:5:19: error") && holds(all, "[division-by-zero]") && holds(all, "missing.frag"));
  EXPECT_TRUE(holds(run("sheen lint good.frag --enable nonsense", 2), "unknown rule 'nonsense'"));
  EXPECT_TRUE(holds(run("sheen lint good.frag --format xml", 2), "unknown format 'xml'"));
  run("sheen lint good.frag -o bad.frag", 2);
  EXPECT_TRUE(holds(read("bad.frag"), "#version"));
}

TEST_F(CliLint, ReportsASharedHeaderAndEachPermutationOnce) {
  write("half.h", "float part(float x) { return x / float(PARTS); }");
  for (const char* name : {"a.frag", "b.frag"}) write_fragment(name, "y = part(x);", "#include \"half.h\"");
  const auto report = nlohmann::json::parse(run("sheen lint a.frag b.frag --permute PARTS=2,0 N=,1 --format json", 1));
  ASSERT_EQ(report["findings"].size(), 1);
  EXPECT_EQ(report["findings"][0]["file"], "half.h");
  EXPECT_EQ(report["findings"][0]["notes"].back()["message"], "with -DPARTS=0");
}

TEST_F(CliLint, ChecksStagesTogetherByNameOrOnRequest) {
  write("a.vert", "#version 450\nlayout(location = 0) out int x;\nvoid main() { x = 1; }");
  write_fragment("a.frag", "y = x;");
  write_fragment("b.frag", "y = x;");
  EXPECT_TRUE(holds(run("sheen lint a.vert a.frag", 1), "does not match output 'x' (int at location 0)"));
  EXPECT_EQ(run("sheen lint a.vert b.frag"), "");
  EXPECT_TRUE(holds(run("sheen lint --together b.frag a.vert", 1), "[stage-mismatch]"));
  EXPECT_TRUE(holds(run("sheen lint --together a.frag b.frag", 1), "cannot follow"));
  write("c.geom", "#version 450\nlayout(points) in;\nlayout(points, max_vertices = 1) out;\nvoid main() {}");
  EXPECT_EQ(run("sheen lint ."), "");
}

TEST_F(CliLint, WritesSarif) {
  write_fragment("my shader.frag", "/* é */ y = x / 0.0;");
  EXPECT_EQ(run("sheen lint 'my shader.frag' -o found.sarif", 1), "");
  const auto result = nlohmann::json::parse(read("found.sarif"))["runs"][0]["results"][0];
  EXPECT_EQ(result["ruleId"], "division-by-zero");
  EXPECT_EQ(
      result["locations"][0]["physicalLocation"].dump(),
      R"({"artifactLocation":{"uri":"my%20shader.frag"},"region":{"endColumn":30,"startColumn":29,"startLine":5}})");
}

}  // namespace
}  // namespace sheen::test
