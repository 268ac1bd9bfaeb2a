#include "glsl/source_map.h"

#include <algorithm>

namespace sheen::glsl {
namespace {

constexpr std::string_view continuation = "\\\n";

// Joining lines beforehand keeps backslashes out of the lexer.
void join_lines(std::string_view text, std::string& joined, std::vector<uint32_t>& joints) {
  for (size_t at = text.find(continuation); at != std::string_view::npos; at = text.find(continuation)) {
    if (joints.empty()) joined.reserve(text.size());
    joined += text.substr(0, at);
    joints.push_back(static_cast<uint32_t>(joined.size()));
    text.remove_prefix(at + continuation.size());
  }
  if (joints.empty()) return;
  joined += text;
  if (!joined.ends_with('\n')) joined += '\n';
}

}  // namespace

SourceMap::Inclusion SourceMap::add_inclusion(SourceFile source, uint32_t includer) {
  const auto [entry, is_new] = files_.try_emplace(source.text.data());
  File& file = entry->second;
  if (is_new) {
    file.source = source;
    join_lines(source.text, file.joined, file.joints);
    files_in_order_.push_back(&file);
  }
  const Inclusion inclusion{file.joints.empty() ? source.text : file.joined, next_offset_};
  inclusions_.push_back({&file, next_offset_, includer, {}});
  next_offset_ += static_cast<uint32_t>(inclusion.text.size()) + 1;
  return inclusion;
}

void SourceMap::renumber(uint32_t offset, uint32_t line, Name file, bool file_is_number) {
  PlacedFile& inclusion = inclusions_[index_at(offset)];
  Renumbering next{offset, line - true_position(inclusion, offset).line, file, file_is_number};
  if (!file && !inclusion.renumberings.empty()) {
    next.file = inclusion.renumberings.back().file;
    next.file_is_number = inclusion.renumberings.back().file_is_number;
  }
  inclusion.renumberings.push_back(next);
  is_renumbered_ = true;
}

size_t SourceMap::index_at(uint32_t offset) const {
  return std::ranges::upper_bound(inclusions_, offset, {}, &PlacedFile::offset) - inclusions_.begin() - 1;
}

SourceMap::Position SourceMap::true_position(const PlacedFile& inclusion, uint32_t offset) {
  const File& file = *inclusion.file;
  const std::string_view text = file.source.text;
  std::vector<uint32_t>& starts = file.line_starts;
  if (starts.empty()) {
    starts.push_back(0);
    for (size_t end = text.find('\n'); end != std::string_view::npos; end = text.find('\n', end + 1)) {
      starts.push_back(static_cast<uint32_t>(end + 1));
    }
  }
  size_t at = offset - inclusion.offset;
  at += continuation.size() * (std::ranges::upper_bound(file.joints, at) - file.joints.begin());
  at = std::min(at, text.size());
  const auto next = std::ranges::upper_bound(starts, at);
  const size_t start = *(next - 1);
  return {.file = file.source.path,
          .line = static_cast<uint32_t>(next - starts.begin()),
          .column = static_cast<uint32_t>(at - start + 1),
          .line_text = text.substr(start, next == starts.end() ? 0 : *next - start - 1)};
}

SourceMap::Position SourceMap::position(uint32_t offset) const {
  if (offset == 0) return {};
  const PlacedFile& inclusion = inclusion_at(offset);
  Position position = true_position(inclusion, offset);
  const auto next = std::ranges::upper_bound(inclusion.renumberings, offset, {}, &Renumbering::offset);
  if (next == inclusion.renumberings.begin()) return position;
  const Renumbering& renumbering = *(next - 1);
  position.line += renumbering.shift;
  if (renumbering.file) position.file = names_[renumbering.file];
  position.file_is_number = renumbering.file_is_number;
  return position;
}

std::vector<SourceFile> SourceMap::files() const {
  std::vector<SourceFile> sources;
  for (const File* file : files_in_order_) sources.push_back(file->source);
  return sources;
}

}  // namespace sheen::glsl
