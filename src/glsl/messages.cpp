#include "glsl/messages.h"

#include <algorithm>
#include <numeric>

#include "glsl/limits.h"
#include "glsl/preprocess/lexer.h"
#include "glsl/source_map.h"
#include "support/source_text.h"

namespace sheen::glsl {
namespace {

// Of a longer chain of includes or macros, only the ends are shown.
constexpr size_t longest_chain = 8;
constexpr size_t longest_excerpt = 65'536;
// Errors that repeat an earlier one are not shown, but they take time.
constexpr size_t most_errors = 20 * limits::messages;

// "-DA=1" for "#define A 1".
std::string flag_for(std::string_view line) {
  if (!take_prefix(line, "#define ") || line.find(' ') == std::string_view::npos) return "the preamble";
  size_t end = line.find_first_of(" (");
  if (line[end] == '(') end = line.find(") ") == std::string_view::npos ? line.find(' ') : line.find(") ") + 1;
  return formatted("-D{}={}", line.substr(0, end), line.substr(end + 1));
}

Note note_at(const SourceMap& sources, uint32_t offset, std::string message) {
  const SourceMap::Position position = sources.position(offset);
  if (position.column == 0) return {.message = std::move(message)};
  if (position.file == definitions_path) return {.message = formatted("{}: {}", flag_for(position.line_text), message)};
  return {.file = std::string(position.file),
          .line = position.line,
          .column = position.column,
          .length = length_of_first_token(position.line_text.substr(position.column - 1)),
          .message = std::move(message),
          .excerpt = std::string(position.line_text.size() <= longest_excerpt ? position.line_text : "")};
}

template <class Link, class Describe>
void add_chain(std::vector<Note>& notes, const std::vector<Link>& chain, Describe describe) {
  for (size_t index = 0; index < chain.size(); ++index) {
    if (index == longest_chain / 2 && chain.size() > longest_chain + 1) {
      notes.push_back({.message = formatted("and through {} more", chain.size() - longest_chain)});
      index = chain.size() - longest_chain / 2;
    }
    notes.push_back(describe(chain[index]));
  }
}

std::vector<Note> chains_to(const SourceMap& sources, Place place) {
  std::vector<Note> notes;
  std::vector<Place> bodies;
  for (; place.expansion != 0; place = sources.expansion(place.expansion).use) bodies.push_back(place);
  std::ranges::reverse(bodies);
  add_chain(notes, bodies, [&](Place body) {
    const std::string_view macro = sources.names()[sources.expansion(body.expansion).macro];
    return note_at(sources, body.offset, formatted("in the expansion of '{}'", macro));
  });

  std::vector<uint32_t> includers;
  for (uint32_t at = place.offset; at != 0 && (at = sources.includer_of(at)) != 0;) includers.push_back(at);
  add_chain(notes, includers, [&](uint32_t offset) {
    Note note = note_at(sources, offset, "included from here");
    note.excerpt.clear();
    return note;
  });
  return notes;
}

// Insertions, deletions, changes and swaps of neighbours cost 2 each, and a change of case 1.
size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<size_t> before(to.size() + 1);
  std::vector<size_t> above(before);
  std::vector<size_t> row(before);
  for (size_t column = 0; column <= to.size(); ++column) row[column] = 2 * column;
  for (size_t line = 1; line <= from.size(); ++line) {
    before.swap(above);
    above.swap(row);
    row[0] = 2 * line;
    for (size_t column = 1; column <= to.size(); ++column) {
      const char old_letter = from[line - 1];
      const char new_letter = to[column - 1];
      const size_t change = old_letter == new_letter ? 0 : (old_letter ^ new_letter) == ('a' ^ 'A') ? 1 : 2;
      row[column] = std::min({above[column] + 2, row[column - 1] + 2, above[column - 1] + change});
      if (line > 1 && column > 1 && old_letter == to[column - 2] && new_letter == from[line - 2]) {
        row[column] = std::min(row[column], before[column - 2] + 2);
      }
    }
  }
  return row.back();
}

}  // namespace

Messages::Site Messages::place_of(Location location) const {
  return {sources_.place(location), location ? location : Location{UINT32_MAX}};
}

Messages::Site Messages::place_of(Place place) const {
  return {place, Location{static_cast<uint32_t>(sources_.tokens.size())}};
}

void Messages::add(Kind kind, Site site, fmt::string_view pattern, fmt::format_args arguments) {
  if (kind == Kind::Note && (last_was_dropped_ || entries_.empty())) return;
  if (kind == Kind::Warning && warning_count_ == limits::messages) return repeat_error();
  Note text = note_at(sources_, sources_.offset_in_code(site.place), format_arguments(pattern, arguments));
  if (kind == Kind::Note) {
    entries_.back().diagnostic.notes.push_back(std::move(text));
    return;
  }

  // A faulty macro is one mistake, however often it is used.
  const Severity severity = kind == Kind::Error ? Severity::Error : Severity::Warning;
  const auto is_same = [&](const Entry& entry) {
    return entry.offset == site.place.offset && entry.diagnostic.severity == severity &&
           entry.diagnostic.message.starts_with(text.message);
  };
  if (kind == Kind::Error && ++error_count_ > most_errors) give_up();
  last_was_dropped_ = std::ranges::any_of(entries_, is_same);
  if (last_was_dropped_) return;
  if (kind == Kind::Error && entries_.size() - warning_count_ == limits::messages) give_up();
  if (kind == Kind::Warning) ++warning_count_;
  entries_.push_back({.order = site.location.index,
                      .offset = site.place.offset,
                      .diagnostic = {.severity = severity,
                                     .file = std::move(text.file),
                                     .line = text.line,
                                     .column = text.column,
                                     .message = std::move(text.message),
                                     .excerpt = std::move(text.excerpt),
                                     .length = text.length},
                      .chains = chains_to(sources_, site.place)});
}

void Messages::give_up() {
  entries_.push_back({.order = UINT32_MAX, .diagnostic = {.message = "stopped after too many errors"}});
  throw GiveUp{};
}

void Messages::did_you_mean(std::string_view spelling) {
  if (spelling.empty() || last_was_dropped_ || entries_.empty()) return;
  entries_.back().diagnostic.message += formatted("; did you mean '{}'?", spelling);
}

std::vector<Diagnostic> Messages::take() {
  std::vector<size_t> order(entries_.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t index) {
    const Entry& entry = entries_[index];
    return uint64_t{entry.diagnostic.severity == Severity::Error} << 63 | uint64_t{entry.order} << 16 | index;
  });
  std::vector<Diagnostic> diagnostics;
  for (const size_t index : order) {
    Entry& entry = entries_[index];
    entry.diagnostic.notes.insert(entry.diagnostic.notes.begin(), entry.chains.begin(), entry.chains.end());
    diagnostics.push_back(std::move(entry.diagnostic));
  }
  entries_.clear();
  return diagnostics;
}

void NearestSpelling::consider(std::string_view candidate) {
  constexpr size_t longest_word = 64;
  constexpr size_t most_edits = 4;
  const size_t edits = std::min((written_.size() + 1) / 4 + (written_.size() > 3 ? 1 : 0), most_edits);
  const size_t gap = std::max(candidate.size(), written_.size()) - std::min(candidate.size(), written_.size());
  if (gap > edits || written_.size() > longest_word || candidate == written_) return;
  const size_t distance = edit_distance(written_, candidate);
  if (distance > std::max<size_t>(2 * edits, 1) || distance >= distance_) return;
  distance_ = distance;
  best_ = candidate;
}

}  // namespace sheen::glsl
