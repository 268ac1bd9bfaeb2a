// Findings as text, as Sheen's own JSON, and as SARIF 2.1.0 for code-review tools.
#include <algorithm>
#include <nlohmann/json.hpp>

#include "api/lint/lint_flags.h"
#include "support/format.h"

namespace sheen {
namespace {

using Json = nlohmann::ordered_json;

constexpr int findings_version = 1;

Diagnostic with_rule(const Finding& finding) {
  Diagnostic diagnostic = finding.diagnostic;
  diagnostic.message += formatted(" [{}]", finding.rule);
  return diagnostic;
}

std::string text_of(const Json& json) { return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n'; }
const char* level_of(const Diagnostic& diagnostic) {
  return diagnostic.severity == Severity::Error ? "error" : "warning";
}

Json json_of_message(const auto& message) {
  return {{"file", message.file},     {"line", message.line},       {"column", message.column},
          {"length", message.length}, {"message", message.message}, {"excerpt", message.excerpt}};
}

Json json_of(Json first_keys, const Diagnostic& diagnostic) {
  first_keys.update(json_of_message(diagnostic));
  Json& notes = first_keys["notes"] = Json::array();
  for (const Note& note : diagnostic.notes) notes.push_back(json_of_message(note));
  return first_keys;
}

std::string uri_of(std::string_view path) {
  const bool has_drive = path.size() > 2 && path[1] == ':' && (path[2] == '/' || path[2] == '\\');
  std::string uri = has_drive ? formatted("file:///{}", path.substr(0, 2)) : path.starts_with('/') ? "file://" : "";
  for (const char letter : path.substr(has_drive ? 2 : 0)) {
    const bool is_plain = (letter >= '0' && letter <= '9') || ((letter | 32) >= 'a' && (letter | 32) <= 'z') ||
                          std::string_view("/-._~").find(letter) != std::string_view::npos;
    uri += is_plain         ? std::string(1, letter)
           : letter == '\\' ? "/"
                            : formatted("%{:02X}", static_cast<uint8_t>(letter));
  }
  return uri;
}

// SARIF counts characters, where Sheen counts bytes.
size_t character_column(std::string_view line, uint32_t column) {
  const auto continues_character = [](char byte) { return (byte & 0xC0) == 0x80; };
  return column - static_cast<size_t>(std::ranges::count_if(line.substr(0, column - 1), continues_character));
}

Json sarif_location(const auto& message) {
  if (message.file.empty()) return Json::object();
  Json place = {{"artifactLocation", {{"uri", uri_of(message.file)}}}};
  if (message.line != 0) {
    Json& region = place["region"] = {{"startLine", message.line}};
    if (message.column != 0) {
      region["startColumn"] = character_column(message.excerpt, message.column);
      region["endColumn"] = character_column(message.excerpt, message.column + std::max(message.length, 1U));
    }
  }
  return {{"physicalLocation", std::move(place)}};
}

Json sarif_message(const Diagnostic& diagnostic) {
  return {{"level", level_of(diagnostic)},
          {"message", {{"text", diagnostic.message}}},
          {"locations", Json::array({sarif_location(diagnostic)})}};
}

Json sarif_result(const Finding& finding) {
  Json result = {{"ruleId", finding.rule}};
  result.update(sarif_message(finding.diagnostic));
  Json& related = result["relatedLocations"] = Json::array();
  for (const Note& note : finding.diagnostic.notes) {
    Json location = {{"id", related.size()}, {"message", {{"text", note.message}}}};
    location.update(sarif_location(note));
    related.push_back(std::move(location));
  }
  return result;
}

}  // namespace

std::string to_string(const Finding& finding) { return to_string(with_rule(finding)); }
std::string to_colored_string(const Finding& finding) { return to_colored_string(with_rule(finding)); }

std::string to_json(const LintResult& result) {
  Json findings = Json::array();
  for (const Finding& finding : result.findings)
    findings.push_back(json_of({{"rule", finding.rule}}, finding.diagnostic));
  Json diagnostics = Json::array();
  for (const Diagnostic& each : result.diagnostics)
    diagnostics.push_back(json_of({{"severity", level_of(each)}}, each));
  return text_of({{"version", findings_version},
                  {"ok", result.ok},
                  {"findings", std::move(findings)},
                  {"diagnostics", std::move(diagnostics)}});
}

std::string to_sarif(const LintResult& result) {
  Json rules = Json::array();
  for (const LintRule& rule : lint_rules()) {
    rules.push_back({{"id", rule.name},
                     {"shortDescription", {{"text", rule.summary}}},
                     {"defaultConfiguration", {{"enabled", rule.is_default}}}});
  }
  Json results = Json::array();
  for (const Finding& finding : result.findings) results.push_back(sarif_result(finding));
  Json notifications = Json::array();
  for (const Diagnostic& diagnostic : result.diagnostics) notifications.push_back(sarif_message(diagnostic));
  Json invocation = {{"executionSuccessful", result.ok}, {"toolExecutionNotifications", std::move(notifications)}};
  Json run = {{"tool", {{"driver", {{"name", "sheen"}, {"version", version()}, {"rules", std::move(rules)}}}}},
              {"invocations", Json::array({std::move(invocation)})},
              {"columnKind", "unicodeCodePoints"},
              {"results", std::move(results)}};
  return text_of({{"version", "2.1.0"}, {"runs", Json::array({std::move(run)})}});
}

std::string lint_report(const LintResult& result, LintFormat format) {
  if (format != LintFormat::Text) return format == LintFormat::Json ? to_json(result) : to_sarif(result);
  std::string text;
  for (const Finding& finding : result.findings) text += to_string(finding);
  return text;
}

}  // namespace sheen
