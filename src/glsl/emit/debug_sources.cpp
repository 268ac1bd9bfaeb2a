#include "glsl/emit/debug_sources.h"

#include <algorithm>

#include "glsl/source_map.h"

namespace sheen::glsl {
namespace {

// As much as one instruction holds, in whole characters.
std::string_view take_piece(std::string_view& text) {
  constexpr size_t most_bytes = size_t{4} * (0xFFFF - 8);
  constexpr size_t longest_character = 4;
  size_t size = std::min(text.size(), most_bytes);
  while (size < text.size() && size > most_bytes - longest_character && (text[size] & 0xC0) == 0x80) --size;
  return std::exchange(text, text.substr(size)).substr(0, size);
}

std::map<std::string_view, uint32_t> last_line_of_each_file(const SourceMap& sources) {
  std::map<std::string_view, uint32_t> lines;
  for (uint32_t index = 1; index < sources.tokens.size(); ++index) {
    const SourceMap::Position position = sources.position(Location{index});
    lines[position.file] = std::max(lines[position.file], position.line);
  }
  return lines;
}

uint32_t source_language(const Dialect& dialect) {
  return static_cast<uint32_t>(dialect.es ? spv::SourceLanguage::ESSL : spv::SourceLanguage::GLSL);
}

}  // namespace

DebugSources::DebugSources(const Compilation& compilation, Shader& shader)
    : compilation_(compilation), shader_(shader) {
  const SourceMap& sources = compilation.sources;
  std::map<std::string_view, uint32_t> last_lines;
  if (is_full() && sources.is_renumbered()) last_lines = last_line_of_each_file(sources);
  for (const auto& [path, text] : sources.files()) {
    if (path == definitions_path) continue;
    // A text is invalid if #line leads beyond its end.
    const bool fits = last_lines[path] <= static_cast<size_t>(std::ranges::count(text, '\n'));
    const Id file = files_[path] = declare_file(path, fits ? text : "");
    if (!main_file_) main_file_ = file;
  }
  if (!is_full()) return;
  constexpr uint32_t format_version = 1;
  constexpr uint32_t dwarf_version = 4;
  unit_ = declare(Op::DebugCompilationUnit, {number(format_version), number(dwarf_version), main_file_,
                                             number(source_language(compilation.dialect))});
}

Id DebugSources::declare_file(std::string_view path, std::string_view text) {
  if (!is_full()) return string(path);
  if (text.empty() || compilation_.extras.switches.omits_source) return declare(Op::DebugSource, {string(path)});
  const Id file = declare(Op::DebugSource, {string(path), string(take_piece(text))});
  while (!text.empty()) declare(Op::DebugSourceContinued, {string(take_piece(text))});
  return file;
}

DebugSources::Line DebugSources::line_of(Location location) {
  const SourceLocation place = place_of(location);
  return {place.file, place.line};
}

SourceLocation DebugSources::place_of(Location location) {
  if (!location) return {main_file_, 1};
  const SourceMap::Position position = compilation_.sources.position(location);
  Id& file = files_[position.file];
  if (!file) file = declare_file(position.file, "");
  return {file, std::max(position.line, 1U), is_for_lint() ? position.column : 0};
}

void DebugSources::add_source_notes() {
  std::vector<Id> notes;
  for (auto [path, text] : compilation_.sources.files()) {
    if (path == definitions_path) continue;
    std::vector<uint32_t> literals = string_words(take_piece(text));
    literals.insert(literals.begin(), {source_language(compilation_.dialect), compilation_.dialect.version});
    notes.push_back(shader_.create(Op::Source, {}, {files_[path]}, literals));
    while (!text.empty()) notes.push_back(shader_.create(Op::SourceContinued, {}, {}, string_words(take_piece(text))));
  }
  std::erase_if(shader_.source_notes, [&](Id id) { return shader_.op(id) == Op::Source; });
  shader_.source_notes.insert(shader_.source_notes.begin(), notes.begin(), notes.end());
}

}  // namespace sheen::glsl
