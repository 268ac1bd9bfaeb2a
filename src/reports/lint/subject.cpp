#include "reports/lint/subject.h"

#include <algorithm>
#include <iterator>

#include "ir/strings.h"

namespace sheen::linting {

const SourceLines& Subject::lines() { return lines_ ? *lines_ : lines_.emplace(shader); }

Note Subject::note(Id at, std::string message) {
  const SourceLocation& place = shader[shader[at].location()];
  Id file = place.file;
  if (file && shader.op(file) == Op::DebugSource) file = shader[file].operand(0);
  if (!file || shader.op(file) != Op::String || place.line == 0) {
    const std::string function = quoted_name(shader, origins.function_of(at), "");
    if (!function.empty()) message += formatted(" (in {})", function);
    return {.file = path_, .message = std::move(message)};
  }
  Note note{.file = std::string(string_in(shader[file].literals())),
            .line = place.line,
            .column = place.column,
            .message = std::move(message)};
  if (note.file.empty()) note.file = path_;
  const std::string_view text = lines().text(note.file, note.line);
  note.excerpt = text;
  if (note.column > 0 && note.column <= text.size()) note.length = token_length(text.substr(note.column - 1));
  return note;
}

void Subject::report(Rule rule, Id at, std::string message, std::vector<Note> reasons) {
  std::tuple key{rule, origins.original(at), message};
  if (!wants(rule) || reported_.contains(key)) return;
  Note first = note(at, std::move(message));
  std::vector<Note> notes;
  for (const Id call : origins.calls_to(at))
    notes.push_back(note(call, quoted_name(shader, origins.subject_of(call), "its function") + " is called here"));
  const auto is_silenced = [&](const Note& place) {
    return place.line != 0 && lines().silences(place.file, place.line, name_of_rule(rule));
  };
  if (is_silenced(first) || std::ranges::any_of(notes, is_silenced)) return;
  reported_.insert(std::move(key));
  std::ranges::move(reasons, std::back_inserter(notes));
  findings.push_back({std::string(name_of_rule(rule)),
                      {.severity = Severity::Warning,
                       .file = std::move(first.file),
                       .line = first.line,
                       .column = first.column,
                       .message = std::move(first.message),
                       .excerpt = std::move(first.excerpt),
                       .length = first.length,
                       .notes = std::move(notes)}});
}

}  // namespace sheen::linting
