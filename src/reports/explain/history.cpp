#include "reports/explain/history.h"

#include <algorithm>

#include "ir/walk.h"
#include "passes/manager/pass_table.h"
#include "reports/explain/diff.h"
#include "support/scramble.h"
#include "support/source_text.h"

namespace sheen {
namespace {

// Far quicker than printing, which would make a run over many functions quadratic.
uint64_t fingerprint_of(const Shader& shader, Id function) {
  uint64_t hash = 0;
  for_each_in_function(shader, function, [&](Id id) {
    const Inst& inst = shader[id];
    const auto add = [&](uint64_t word) { hash = hash * 0x100000001B3 + word; };
    add(pair_key(id, inst.type));
    add(static_cast<uint64_t>(inst.op) << 48 | uint64_t{inst.flags.bits()} << 32 |
        static_cast<uint32_t>(inst.location()));
    for (const Id operand : inst.operands()) add(operand.index);
    for (const uint32_t literal : inst.literals()) add(literal);
    hash = scramble(hash);
  });
  return hash;
}

size_t count_calls(const Shader& shader) {
  size_t calls = 0;
  for_each_in_shader(shader, [&](Id id) { calls += shader.op(id) == Op::FunctionCall ? 1 : 0; });
  return calls;
}

}  // namespace

uint64_t History::LineHash::operator()(const Line& line) const {
  return scramble(uint64_t{line[0]} << 32 | line[1]) ^ (uint64_t{line[2]} << 32 | line[3]);
}

History::History(Shader& shader) : sources_(take_sources(shader)) {
  if (sources_.empty()) use_listing_as_source(shader);
  for (uint32_t number = 0; const SourceText& source : sources_) source_numbers_[source.file] = ++number;
  add_step(shader, "input", 0, true);
}

void History::use_listing_as_source(Shader& shader) {
  text::LinePrinter out(shader, &names_);
  text::print_declarations(out);
  for (const Id function : shader.functions) {
    out.put("\n");
    text::print_function(out, function);
  }
  const Id file = shader.create(Op::Removed);
  const std::string& text = sources_.emplace_back(SourceText{file, "The IR as read", out.take_text()}).text;
  uint32_t line = 1;
  size_t counted = 0;
  for (const auto& [offset, id] : out.take_marks()) {
    for (; counted < offset; ++counted) line += text[counted] == '\n' ? 1 : 0;
    shader[id].set_location(shader.add_location({file, line}));
  }
}

void History::before_pass(const Shader& shader, std::string_view pass) {
  // What an inliner has done so far is no work of the pass that it now runs.
  if (!running_.empty() && count_calls(shader) != calls_)
    total_of(running_.back()).growth += add_step(shader, running_.back(), 0, false);
  running_.push_back(pass);
}

void History::after_pass(const Shader& shader, const PassReport& report) {
  running_.pop_back();
  Total& total = total_of(report.name);
  ++total.runs;
  total.seconds += report.seconds;
  if (!report.progress) return;
  ++total.changes;
  total.growth += add_step(shader, report.name, report.seconds, !find_pass(report.name).is_per_function);
}

History::Total& History::total_of(std::string_view pass) {
  const auto known = std::ranges::find(totals_, pass, &Total::pass);
  return known != totals_.end() ? *known : totals_.emplace_back(Total{std::string(pass)});
}

std::vector<uint32_t> History::take_lines(text::LinePrinter& out, size_t& marked) {
  const Shader& shader = out.shader();
  const std::string text = out.take_text();
  const std::vector<text::LinePrinter::Mark> marks = out.take_marks();
  std::vector<uint32_t> listing;
  marked = 0;
  for (std::string_view rest = text; !rest.empty();) {
    SourceLocation place;
    if (marked < marks.size() && marks[marked].offset == text.size() - rest.size())
      place = shader[shader[marks[marked++].id].location()];
    const std::string_view line = take_line(rest);
    const size_t indent = std::min(line.find_first_not_of(' '), line.size());
    const auto known_text = texts_.emplace(line.substr(indent)).first;
    const uint32_t source = source_numbers_.get(place.file);
    const auto known = lines_.insert({static_cast<uint32_t>(known_text - texts_.begin()), static_cast<uint32_t>(indent),
                                      source, source != 0 ? place.line : 0});
    listing.push_back(static_cast<uint32_t>(known.first - lines_.begin()));
  }
  return listing;
}

int64_t History::add_step(const Shader& shader, std::string_view pass, double seconds, bool reprints_all) {
  Step step{std::string(pass), "", seconds, 0, {}};
  text::LinePrinter out(shader, &names_);
  text::print_declarations(out);
  size_t declarations = 0;
  std::vector<uint32_t> listing = take_lines(out, declarations);
  size_t changed = 0;
  for (const Id function : shader.functions) {
    Printed& printed = printed_[function];
    const uint64_t fingerprint = fingerprint_of(shader, function);
    if (std::exchange(printed.fingerprint, fingerprint) != fingerprint || reprints_all) {
      out.put("\n");
      text::print_function(out, function);
      printed.lines = take_lines(out, printed.size);
      step.function = ++changed == 1 && !reprints_all ? out.symbol(function) : "";
    }
    listing.insert(listing.end(), printed.lines.begin(), printed.lines.end());
    step.size += printed.size;
  }
  calls_ = count_calls(shader);
  step.edits = edits_to(listing);
  listing_ = std::move(listing);
  const int64_t growth =
      static_cast<int64_t>(step.size) - static_cast<int64_t>(steps_.empty() ? 0 : steps_.back().size);
  if (!step.edits.empty()) steps_.push_back(std::move(step));
  return growth;
}

std::vector<History::Edit> History::edits_to(const std::vector<uint32_t>& listing) const {
  const auto texts_of = [&](std::vector<uint32_t> numbers) {
    for (uint32_t& number : numbers) number = lines()[number][0];
    return numbers;
  };
  std::vector<LineMatch> matches = match_lines(texts_of(listing_), texts_of(listing));
  matches.push_back({static_cast<uint32_t>(listing_.size()), static_cast<uint32_t>(listing.size())});
  std::vector<Edit> edits;
  for (LineMatch next{0, 0}; const LineMatch match : matches) {
    if (match.before != next.before || match.after != next.after) {
      edits.push_back({next.before,
                       match.before - next.before,
                       false,
                       {listing.begin() + next.after, listing.begin() + match.after}});
    }
    next = {match.before + 1, match.after + 1};
    if (match.after == listing.size() || listing_[match.before] == listing[match.after]) continue;
    if (edits.empty() || !edits.back().is_quiet || edits.back().start + edits.back().removed != match.before)
      edits.push_back({match.before, 0, true, {}});
    ++edits.back().removed;
    edits.back().added.push_back(listing[match.after]);
  }
  return edits;
}

}  // namespace sheen
