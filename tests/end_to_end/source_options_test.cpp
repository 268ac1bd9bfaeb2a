// The options of sheen/compile.h that are about source, in each front end.

#include <gtest/gtest.h>

#include <map>
#include <thread>

#include "sheen/compile.h"
#include "support/format.h"

namespace sheen {
namespace {

class SourceOptions : public testing::TestWithParam<FrontEnd> {
 protected:
  Result compiled(const std::string& body) const {
    return compile(SHEEN_TESTS_DIR "/valid/a.frag", "#version 450\n" + body, options);
  }

  void serve(const std::map<std::string, std::string>& files) {
    options.glsl.includer = [this, files, thread = std::this_thread::get_id()](const IncludeRequest& request) {
      EXPECT_EQ(std::this_thread::get_id(), thread);
      const std::string_view includer = request.includer.substr(request.includer.rfind('/') + 1);
      asked.push_back(formatted("{} {} {} {}", request.name, includer, request.quoted, request.depth));
      const auto file = files.find(std::string(request.name));
      if (file == files.end()) return IncludeAnswer{.error = "not in the archive"};
      return IncludeAnswer{"archive/" + file->first, file->second};
    };
  }

  Options options{.level = Level::Off, .format = Format::SpirvAssembly, .glsl = {.front_end = GetParam()}};
  std::vector<std::string> asked;
};

TEST_P(SourceOptions, ACallbackServesEachIncludeOnce) {
  serve({{"outer.h", "#include <inner.h>\n"}, {"inner.h", "#pragma shader_stage(vertex)\nvoid main() {}\n"}});
  const Result result = compiled("#include \"outer.h\"\n");
  EXPECT_TRUE(result.output.find("OpEntryPoint Vertex") != std::string::npos);
  EXPECT_EQ(asked, (std::vector<std::string>{"outer.h a.frag true 1", "inner.h outer.h false 2"}));
  EXPECT_EQ(result.includes, (std::vector<std::string>{"archive/inner.h", "archive/outer.h"}));
}

TEST_P(SourceOptions, ACallbackReplacesTheFiles) {
  serve({});
  const Result result = compiled("#include \"sampling.frag\"\n");
  ASSERT_EQ(result.diagnostics.size(), 1U);
  EXPECT_EQ(result.diagnostics[0].message, "cannot include 'sampling.frag': not in the archive");
  EXPECT_EQ(result.diagnostics[0].line, 2U);
}

TEST_P(SourceOptions, ACallbackMayGiveOnePathToSeveralTextsOrThrow) {
  options.glsl.includer = [](const IncludeRequest& request) {
    if (request.name == "c") throw std::runtime_error("no c");
    return IncludeAnswer{"same", formatted("const int {} = 1;\n", request.name)};
  };
  EXPECT_TRUE(compiled("#include <a>\n#include <b>\nvoid main() { a + b; }").ok);
  EXPECT_EQ(compiled("#include <c>\n").diagnostics.at(0).message, "cannot include 'c': no c");
}

TEST_P(SourceOptions, LimitsGiveConstantsAndAreChecked) {
  options.glsl.limits = "MaxDrawBuffers 9 MaxDrawBuffers 3";
  const std::string body = "layout(location = gl_MaxDrawBuffers - 1) out vec4 last; void main() {}";
  EXPECT_TRUE(compiled(body).output.find("%last Location 2") != std::string::npos);
  options.glsl.limits = "MaxDraw 3";
  EXPECT_EQ(check_options(options).value().message, "unknown limit MaxDraw");
}

TEST_P(SourceOptions, PlacesMayBeAutomaticAndTheEntryPointRenamed) {
  const std::string body =
      "uniform sampler2D a, b; out vec4 v, w; void main() { v = texture(a, w.xy) + texture(b, w.xy); }";
  EXPECT_FALSE(compiled(body).ok);
  options.glsl.auto_bindings = options.glsl.auto_locations = true;
  options.glsl.entry_point = "shade";
  const std::string text = compiled(body).output;
  for (const char* part : {"%b Binding 1", "%w Location 1", "\"shade\""})
    EXPECT_TRUE(text.find(part) != std::string::npos) << part;
}

TEST_P(SourceOptions, EveryErrorIsGivenAndWarningsMayBeErrors) {
  options.glsl.all_errors = true;
  EXPECT_EQ(compiled("void main() {\nx;\ny;\n}").diagnostics.size(), 2U);
  const std::string warns = "#extension GL_none : enable\nvoid main() {}";
  EXPECT_TRUE(compiled(warns).ok);
  options.warnings = Warnings::AreErrors;
  const Result result = compiled(warns);
  EXPECT_FALSE(result.ok);
  EXPECT_EQ(result.diagnostics.at(0).severity, Severity::Error);
}

INSTANTIATE_TEST_SUITE_P(FrontEnds, SourceOptions, testing::Values(FrontEnd::Sheen, FrontEnd::Glslang));

}  // namespace
}  // namespace sheen
