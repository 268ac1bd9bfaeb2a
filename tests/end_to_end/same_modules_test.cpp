// Every command and API takes the same modules, and refuses the same ones for the same reason.

#include <algorithm>

#include "end_to_end/shell.h"
#include "sheen/explain.h"
#include "sheen/link.h"
#include "sheen/module.h"
#include "sheen/reflect.h"
#include "sheen/sheen.h"
#include "sheen/stats.h"

namespace sheen::test {
namespace {

// Valid, but illegal once `pick` is inlined.
constexpr const char* chooses_a_texture = R"(Texture2D a, b;
[[vk::constant_id(1)]] const float gain = 3;
Texture2D pick(float x) { if (x > 0) return a; return b; }
float4 main(float x : X) : SV_Target { return pick(x).Load(0) * gain; })";

// Invalid until it is legalised.
constexpr const char* copies_a_texture = R"(Texture2D a; SamplerState s;
struct Pair { Texture2D t; SamplerState s; };
float4 main(float x : X) : SV_Target { Pair p; p.t = a; p.s = s; return p.t.Sample(p.s, x); })";

constexpr const char* needs_scalar_layout = R"(#extension GL_EXT_scalar_block_layout : require
layout(scalar, binding = 0) buffer B { vec3 a[4]; };
void main() { a[1] = vec3(1); })";

constexpr const char* feeds_x = "layout(location = 0) out float x;\nvoid main() { x = float(gl_VertexIndex); }";

struct Attempt {
  std::string path;
  std::string input;
  Options options;
};

struct Reply {
  std::string messages;
  std::string module;  // if the entry point gives one
};

Reply reply_of(const std::vector<Diagnostic>& diagnostics, std::string module = "") {
  Reply reply{.module = std::move(module)};
  for (const Diagnostic& diagnostic : diagnostics) reply.messages += to_string(diagnostic);
  return reply;
}

Reply reply_of(SheenResult* result) {
  Reply reply{.module = {static_cast<const char*>(sheen_result_data(result)), sheen_result_size(result)}};
  for (size_t index = 0; const SheenMessage* message = sheen_result_message(result, index); ++index)
    reply.messages += message->text;
  sheen_result_free(result);
  return reply;
}

std::vector<const char*> flags_for(const Options& options) {
  if (options.validate) return {"-O", "--target-env=vulkan1.0", "--validate"};
  return {"-O", "--target-env=vulkan1.0"};
}

std::map<std::string, Reply> replies_to(Attempt attempt) {
  attempt.options.target_env = "vulkan1.0";
  const auto& [path, input, options] = attempt;
  std::map<std::string, Reply> replies;
  const Result compiled = compile(path, input, options);
  replies["opt"] = reply_of(compiled.diagnostics, compiled.output);
  replies["explain"] = reply_of(explain(path, input, options).diagnostics);
  replies["reflect"] = reply_of(reflect(path, input, options).diagnostics);

  const Result specialised = PreparedModule::read(path, input, options).specialize(std::span<const SpecBits>());
  replies["specialize"] = reply_of(specialised.diagnostics, specialised.output);

  const LinkInput stages[] = {{path, input}, {"a.vert", feeds_x}};
  const LinkResult linked = link_stages(stages, options);
  replies["link"] = reply_of(linked.diagnostics, linked.ok ? linked.outputs[0] : "");

  Module module = Module::read(path, input, options);
  module.optimise();
  const std::string written = module.write();
  replies["Module"] = reply_of(module.diagnostics(), written);

  const std::vector<const char*> flags = flags_for(options);
  replies["C"] = reply_of(sheen_compile(path.c_str(), input.data(), input.size(), flags.data(), flags.size()));
  if (path.ends_with(".spv")) {
    const std::vector<uint32_t> words = words_in(input);
    replies["spirv-opt"] = reply_of(sheen_spirv_opt(words.data(), words.size(), flags.data(), flags.size()));
  }
  return replies;
}

class SameModules : public ShellTest {
 protected:
  std::string from_hlsl(const std::string& source) const {
    write("a.hlsl", source);
    run(SHEEN_GLSLANG " -D -V -Od -e main -S frag a.hlsl -o a.spv");
    return read("a.spv");
  }

  // As it is, in the other byte order, as assembly and as .sir.
  static std::vector<Attempt> forms_of(const std::string& module) {
    std::string swapped = module;
    for (auto word = swapped.begin(); word != swapped.end(); word += 4) std::reverse(word, word + 4);
    const auto as = [&](Format format) {
      return compile("a.spv", module, {.level = Level::Off, .format = format}).output;
    };
    return {{"a.spv", module}, {"a.spv", swapped}, {"a.spvasm", as(Format::SpirvAssembly)}, {"a.sir", as(Format::Sir)}};
  }

  // Each says `message` once and nothing else, and gives a valid module unless that is an error.
  static void expect_of_all(const Attempt& attempt, const std::string& message) {
    for (const auto& [name, reply] : replies_to(attempt)) {
      SCOPED_TRACE(name + " on " + attempt.path + (attempt.options.validate ? ", validating" : ""));
      EXPECT_TRUE(holds(reply.messages, message));
      EXPECT_EQ(reply.messages.empty(), message.empty()) << reply.messages;
      EXPECT_EQ(reply.messages.find("warning: "), reply.messages.rfind("warning: ")) << reply.messages;
      const bool is_refused = holds(reply.messages, "error: ");
      EXPECT_EQ(is_refused, message.starts_with("error: ")) << reply.messages;
      if (is_refused || name == "explain" || name == "reflect") continue;
      EXPECT_NO_THROW(compile_checked("out.spv", reply.module, {.level = Level::Off}));
    }
  }

  static void expect_of_all_forms(const std::string& module, const std::string& message) {
    for (Attempt& attempt : forms_of(module)) {
      EXPECT_FALSE(measure(attempt.path, attempt.input).error) << attempt.path;
      for (const bool validate : {false, true}) {
        attempt.options.validate = validate;
        expect_of_all(attempt, message);
      }
    }
  }
};

TEST_F(SameModules, WhatIsIllegalOnlyOnceInlinedIsLeftUnoptimised) {
  expect_of_all_forms(from_hlsl(chooses_a_texture), "left unoptimised");
}

TEST_F(SameModules, WhatHlslFrontEndsGiveIsLegalised) { expect_of_all_forms(from_hlsl(copies_a_texture), ""); }

TEST_F(SameModules, WhatCannotBeLegalisedIsRefused) {
  const std::string module = from_hlsl(R"(Texture2D a, b;
struct Holder { Texture2D t; };
float4 main(float x : X) : SV_Target { Holder h; h.t = a; if (x > 0) h.t = b; return h.t.Load(0); })");
  expect_of_all_forms(module, "error: ");
}

TEST_F(SameModules, OnlyTheValidatorRefusesALayout) {
  for (Attempt& attempt :
       forms_of(compile("a.frag", needs_scalar_layout, {.level = Level::Off, .target_env = "vulkan1.0"}).output)) {
    for (const auto& [name, reply] : replies_to(attempt)) EXPECT_EQ(reply.messages, "") << name;
    attempt.options.validate = true;
    expect_of_all(attempt, "error: the input is not valid for vulkan1.0");
  }
}

TEST_F(SameModules, AnUnknownOpcodeIsRefusedOrCopied) {
  std::string too_new = from_hlsl(copies_a_texture);
  too_new.insert(too_new.size() - 4, "\xF0\xFF\x01\x00", 4);
  expect_of_all({"a.spv", too_new}, "error: word ");

  // Only those that have no need to look inside can copy it.
  for (const auto& [name, reply] : replies_to({"a.spv", too_new, {.keep_unknown = true}})) {
    const bool copies = name == "opt" || name == "link";
    EXPECT_TRUE(holds(reply.messages, copies ? "copied unchanged" : "error: word ")) << name;
    EXPECT_EQ(reply.module, copies ? too_new : "") << name;
  }
}

TEST_F(SameModules, TheFallBackKeepsWhatTheCallerAskedFor) {
  const std::string module = from_hlsl(chooses_a_texture);
  const SpecValue gain[] = {{"gain", "7"}};
  const Options options{.format = Format::SpirvAssembly, .strip_debug = true, .validate = true};
  const std::string specialised = PreparedModule::read("a.spv", module, options).specialize(gain).output;
  EXPECT_TRUE(holds(specialised, "OpConstant %float 7"));
  EXPECT_FALSE(holds(specialised, "OpSpec") || holds(specialised, "OpName"));

  Module edited = Module::read("a.spv", module);
  edited.set_spec_defaults(gain);
  const ir::Node old_function = edited.functions().front();
  EXPECT_FALSE(edited.optimise());
  EXPECT_FALSE(old_function);
  EXPECT_TRUE(holds(edited.write(Format::SpirvAssembly), "OpSpecConstant %float 7"));
}

TEST_F(SameModules, TheCommandsFallBackToo) {
  from_hlsl(chooses_a_texture);
  for (const std::string command :
       {"opt --validate -o b.spv", "specialize --freeze --validate -o b.spv", "explain -o b.html", "reflect"})
    EXPECT_TRUE(holds(run("sheen " + command + " a.spv"), "left unoptimised"));
}

}  // namespace
}  // namespace sheen::test
