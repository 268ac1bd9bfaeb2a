// What web/package/src/instance.ts calls. Arguments go in as a list of strings, and a reply comes out as JSON and
// bytes.
#include <emscripten/em_js.h>

#include <algorithm>
#include <nlohmann/json.hpp>
#include <utility>

#include "api/lint/lint_flags.h"
#include "api/option_flags.h"
#include "sheen/explain.h"
#include "sheen/reflect.h"
#include "sheen/specialize.h"
#include "support/error.h"
#include "support/failure.h"

// The library replaces this with a function that adds three arguments: the members of an IncludeAnswer.
EM_JS(void, ask_for_include, (const char* request), {})

namespace sheen::web {
namespace {

using Json = nlohmann::ordered_json;
using Strings = std::vector<std::string>;

Strings arguments;
std::string reply;  // JSON, a zero byte, and the output

std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

Json json_of_message(const auto& message) {
  return {{"file", message.file},     {"line", message.line},       {"column", message.column},
          {"length", message.length}, {"message", message.message}, {"excerpt", message.excerpt}};
}

Json json_of(const Diagnostic& diagnostic) {
  Json json = json_of_message(diagnostic);
  json["severity"] = diagnostic.severity == Severity::Error ? "error" : "warning";
  json["text"] = to_string(diagnostic);
  json["notes"] = Json::array();
  for (const Note& note : diagnostic.notes) json["notes"].push_back(json_of_message(note));
  return json;
}

Json json_of(const Result& result) {
  Json diagnostics = Json::array();
  for (const Diagnostic& diagnostic : result.diagnostics) diagnostics.push_back(json_of(diagnostic));
  return {{"ok", result.ok}, {"diagnostics", std::move(diagnostics)}, {"includes", result.includes}};
}

IncludeAnswer include(const IncludeRequest& request) {
  const Json json = {
      {"name", request.name}, {"includer", request.includer}, {"quoted", request.quoted}, {"depth", request.depth}};
  ask_for_include(text_of(json).c_str());
  Strings answer = std::exchange(arguments, {});
  return {std::move(answer.at(0)), std::move(answer.at(1)), std::move(answer.at(2))};
}

// Each of `settings` is a constant or its value, in turn.
Result specialize(const PreparedModule& module, std::span<const std::string> settings, Unset unset) {
  if (!module.ok()) return {.diagnostics = module.diagnostics()};
  std::vector<SpecValue> values;
  for (size_t index = 0; index + 1 < settings.size(); index += 2)
    values.push_back({settings[index], settings[index + 1]});
  Result result = module.specialize(values, unset);
  result.diagnostics.insert(result.diagnostics.begin(), module.diagnostics().begin(), module.diagnostics().end());
  return result;
}

// `settings` are flags of `sheen lint`, and then "--" and the path and the input of each further stage. The output is
// the findings, as JSON.
Result find_bugs(LinkInput first, const Options& options, std::span<const std::string> settings) {
  const auto end_of_flags = std::ranges::find(settings, "--");
  Strings flags(settings.begin(), end_of_flags);
  std::vector<LinkInput> stages{first};
  for (auto rest = end_of_flags; settings.end() - rest > 2; rest += 2) stages.push_back({rest[1], rest[2]});
  const LintResult found = lint_stages(stages, options, take_lint_words(flags).options());
  Json findings = Json::array();
  for (const Finding& finding : found.findings) {
    Json& json = findings.emplace_back(json_of(finding.diagnostic));
    json["rule"] = finding.rule;
    json["text"] = to_string(finding);
  }
  return {.ok = found.ok, .output = text_of(findings), .diagnostics = found.diagnostics, .includes = found.includes};
}

// `words` are the job, the path, the input, some flags of `sheen opt`, and the job's own settings.
Result run(std::span<const std::string> words, size_t flag_count) {
  const std::string& job = words[0];
  const std::string& path = words[1];
  const std::string& input = words[2];
  Options options = parse_option_words(words.subspan(3, flag_count));
  options.glsl.includer = include;
  const std::span<const std::string> settings = words.subspan(3 + flag_count);
  if (job == "compile") return compile(path, input, options);
  if (job == "reflect") return reflect(path, input, options);
  if (job == "lint") return find_bugs({path, input}, options, settings);
  if (job == "explain") return explain(path, input, options);
  const Unset unset = job == "specialize-all" ? Unset::TakeDefaults : Unset::StaySymbolic;
  return specialize(PreparedModule::read(path, input, options), settings, unset);
}

}  // namespace

extern "C" {

[[clang::export_name("sheen_version")]] const char* sheen_web_version() { return version().data(); }

// Returns where to write its bytes.
[[clang::export_name("sheen_add_argument")]] char* sheen_web_add_argument(size_t size) {
  return arguments.emplace_back(size, '\0').data();
}

// Uses up the arguments. The reply lasts until the next call ends.
[[clang::export_name("sheen_call")]] const char* sheen_web_call(size_t flag_count) {
  Result result;
  try {
    result = run(std::exchange(arguments, {}), flag_count);
  } catch (...) {
    result.diagnostics = {describe_current_exception("")};
  }
  reply = text_of(json_of(result)) + '\0' + result.output;
  return reply.data();
}

[[clang::export_name("sheen_reply_size")]] size_t sheen_web_reply_size() { return reply.size(); }
}

}  // namespace sheen::web
