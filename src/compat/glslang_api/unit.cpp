#include "compat/glslang_api/unit.h"

#include <algorithm>

#include "api/session/with_extras.h"
#include "compat/glslang_api/program.h"
#include "external/glslang/log.h"
#include "support/failure.h"
#include "support/source_text.h"

namespace sheen::glslang_calls {

Unit::ForGlslang::ForGlslang(Unit& unit, const Variant& variant)
    : request(unit.request_for(variant)),
      files(unit.path(), clean_text(unit.text_), {}, request.options.glsl.includer),
      settings{files, unit.stage_,
               glsl::with_spirv_version(find_target_env(request.options.target_env), request.extras.spirv_version),
               request.options.glsl, request.extras} {}

Settings& Unit::change_settings() {
  variant_.reset();
  if (const std::shared_ptr<Program> linked = program.lock()) linked->forget_modules();
  return settings_;
}

bool Unit::preprocess(const SheenGlslangInput& input) {
  is_parsed_ = false;
  Result result = read(input, [&] {
    Request request = request_for({});
    // Sheen's preprocessor has only Vulkan's rules.
    if (needs_no_module()) request.options.glsl.front_end = FrontEnd::Glslang;
    return sheen::preprocess(path(), text_, request.options, request.extras);
  });
  texts[SHEEN_GLSLANG_OUTPUT] = std::move(result.output);
  return result.ok;
}

bool Unit::parse(const SheenGlslangInput& input) {
  Result result = read(input, [&] {
    if (needs_no_module()) return check_with_glslang();
    const Request request = request_for({});
    return compile_with_extras(path(), text_, request.options, request.extras);
  });
  link_log_ = to_glslang_link_log(result.diagnostics, stage_);
  const auto stops_parsing = [](const Diagnostic& each) {
    return each.severity == Severity::Error && !is_link_error(each);
  };
  is_parsed_ = std::ranges::none_of(result.diagnostics, stops_parsing);
  module_ = std::move(result.output);
  variant_ = module_.empty() ? std::nullopt : std::optional(Variant{});
  return is_parsed_;
}

const std::string& Unit::module(Variant variant) {
  variant.is_mapped |= settings_.request.extras.binding_bases.empty();
  if (variant_ != variant) {
    const Request request = request_for(variant);
    std::vector<Diagnostic> repeated;
    std::string trace;
    module_ = output_or_throw(compile_with_extras(path(), text_, request.options, request.extras), repeated, trace);
    variant_ = variant;
  }
  return module_;
}

Result Unit::read(const SheenGlslangInput& input, const Step& step) {
  Result result;
  attempt(result, "", [&] {
    take_source(input);
    request_ = make_request(settings_, arguments_);
    includes_ = {};
    run_with_includer(includer_of(input), [&](const IncludeCallback& includer) {
      reads_files_ = input.includer == nullptr;
      includer_ = includer;
      result = step();
    });
  });
  includer_ = nullptr;
  for (Diagnostic& diagnostic : result.diagnostics) place_in_strings(diagnostic);
  texts[SHEEN_GLSLANG_LOG] += to_glslang_log(result.diagnostics, (input.messages & EShMsgDisplayErrorColumn) != 0);
  if ((input.messages & (EShMsgAST | EShMsgBuiltinSymbolTable)) != 0)
    texts[SHEEN_GLSLANG_DEBUG_LOG] = "ERROR: Sheen has no syntax tree or table of symbols to print\n";
  return result;
}

void Unit::take_source(const SheenGlslangInput& input) {
  if (input.count <= 0 || input.strings == nullptr) fail("the shader has no source");
  if (input.limits == nullptr) fail("the resource limits are null");
  text_.clear();
  parts_.clear();
  uint32_t line = 1;
  for (int index = 0; index < input.count; ++index) {
    const char* const start = input.strings[index];
    const bool has_length = input.lengths != nullptr && input.lengths[index] >= 0;
    const bool has_name = input.names != nullptr && input.names[index] != nullptr && *input.names[index] != 0;
    const std::string_view string = has_length ? std::string_view(start, input.lengths[index]) : start;
    parts_.push_back({has_name ? input.names[index] : std::to_string(index), line, has_name});
    text_ += string;
    line += static_cast<uint32_t>(std::ranges::count(string, '\n'));
  }
  arguments_ = {.preamble = input.preamble != nullptr ? input.preamble : "",
                .limits = limits_as_text(*input.limits),
                .version = input.default_version,
                .profile = input.default_profile,
                .forces_version = input.forces_version != 0,
                .messages = input.messages};
}

ForeignIncluder Unit::includer_of(const SheenGlslangInput& input) const {
  const auto open = [&](const IncludeRequest& request) -> ForeignIncluder::File {
    const char* const from = request.depth > 1    ? request.includer.data()
                             : parts_[0].has_name ? parts_[0].name.c_str()
                                                  : "";
    SheenGlslangFile file{"", "", 0};
    void* const handle =
        input.include(input.includer, request.name.data(), from, request.depth, request.quoted ? 1 : 0, &file);
    std::string text(file.text != nullptr ? std::string_view(file.text, file.size) : "");
    if (*file.name == 0) return {{.error = std::move(text)}, handle};
    return {{file.name, std::move(text)}, handle};
  };
  return {open, [&](void* handle) { input.release(input.includer, handle); }};
}

// After parsing, the program's includer may be gone, and its answers are repeated.
Request Unit::request_for(const Variant& variant) {
  Request request = make_request(settings_, arguments_);
  GlslOptions& options = request.options.glsl;
  options.stage = stage_info(stage_).extension;
  options.debug_info = variant.debug_info;
  request.extras.switches.debug_lines = variant.lines;
  request.extras.switches.omits_source = !variant.debug_source;
  request.extras.glslang.switches.no_link |= variant.no_link;
  if (!variant.is_mapped) request.extras.binding_bases.clear();
  includes_.rewind();
  if (!reads_files_)
    options.includer = [this](const IncludeRequest& include) { return includes_.ask(includer_, include); };
  return request;
}

Result Unit::check_with_glslang() {
  const ForGlslang again(*this, {});
  const GlslangUnit unit{again.settings, stage_};
  const GlslangAnswer answer = run_glslang(
      {&unit, 1},
      {.goal = GlslangJob::Goal::Check, .log = {.no_warnings = request_.options.warnings == Warnings::Hide}});
  Result result{.diagnostics = parse_glslang_log(answer.units[0].log)};
  if (answer.failure != GlslangAnswer::Failure::None && result.diagnostics.empty()) fail("glslang failed");
  return result;
}

// glslang counts the lines of each string from 1. After a #line, a number no longer tells which string it is in.
void Unit::place_in_strings(Diagnostic& diagnostic) const {
  if (parts_.empty() || diagnostic.file != path()) return;
  diagnostic.file = parts_[0].name;
  if (diagnostic.line == 0 || text_.find("#line") != std::string::npos) return;
  const Part& part = *std::prev(std::ranges::upper_bound(parts_, diagnostic.line, {}, &Part::first_line));
  diagnostic.file = part.name;
  diagnostic.line -= part.first_line - 1;
}

}  // namespace sheen::glslang_calls
