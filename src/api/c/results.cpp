#include "api/c/calls.h"

SheenResult::SheenResult(sheen::Result outcome, std::vector<std::string> further, std::vector<sheen::Finding> found)
    : result(std::move(outcome)), further_outputs(std::move(further)), findings(std::move(found)) {
  const auto message_for = [](const auto& source, const char* text, int severity) -> SheenMessage {
    return {text,
            source.file.c_str(),
            source.message.c_str(),
            source.line,
            source.column,
            severity == SHEEN_ERROR,
            severity,
            source.length,
            source.excerpt.c_str(),
            nullptr,
            ""};
  };
  const auto add = [&](const sheen::Diagnostic& diagnostic, std::string printed) {
    const int severity = diagnostic.severity == sheen::Severity::Error ? SHEEN_ERROR : SHEEN_WARNING;
    const char* const text = texts.emplace_back(std::move(printed)).c_str();
    SheenMessage* last = &messages.emplace_back(message_for(diagnostic, text, severity));
    for (const sheen::Note& note : diagnostic.notes) {
      last->note = &notes.emplace_back(message_for(note, "", SHEEN_NOTE));
      last = &notes.back();
    }
  };
  for (const sheen::Finding& finding : findings) {
    add(finding.diagnostic, to_string(finding));
    messages.back().rule = finding.rule.c_str();
  }
  for (const sheen::Diagnostic& diagnostic : result.diagnostics) add(diagnostic, to_string(diagnostic));
}

int sheen_result_ok(const SheenResult* result) { return result && result->result.ok; }
const void* sheen_result_data(const SheenResult* result) { return result ? result->result.output.data() : nullptr; }
size_t sheen_result_size(const SheenResult* result) { return result ? result->result.output.size() : 0; }
const char* sheen_result_trace(const SheenResult* result) { return result ? result->result.trace.c_str() : ""; }
const char* sheen_result_moves(const SheenResult* result) { return result ? result->result.moves.c_str() : ""; }
void sheen_result_free(SheenResult* result) { delete result; }

const void* sheen_result_output(const SheenResult* result, size_t index, size_t* size) {
  if (size) *size = 0;
  if (!result || result->result.output.empty() || index > result->further_outputs.size()) return nullptr;
  const std::string& output = index == 0 ? result->result.output : result->further_outputs[index - 1];
  if (size) *size = output.size();
  return output.data();
}

const char* sheen_result_include(const SheenResult* result, size_t index) {
  return result && index < result->result.includes.size() ? result->result.includes[index].c_str() : nullptr;
}

const SheenMessage* sheen_result_message(const SheenResult* result, size_t index) {
  return result && index < result->messages.size() ? &result->messages[index] : nullptr;
}
