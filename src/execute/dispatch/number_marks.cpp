#include "execute/dispatch/number_marks.h"

#include <algorithm>
#include <vector>

#include "support/source_text.h"

namespace sheen {
namespace {

constexpr std::string_view decimal_digits = "0123456789";

size_t take_digits(std::string_view& text) {
  const size_t count = std::min(text.find_first_not_of(decimal_digits), text.size());
  text.remove_prefix(count);
  return count;
}

// Whether it is one number if `thousands` parts its groups of digits and `point` starts its fraction.
bool is_one_number(std::string_view text, std::string_view thousands, std::string_view point) {
  if (!take_prefix(text, "-")) take_prefix(text, "+");
  const bool starts_with_zero = text.starts_with('0');
  const size_t first_group = take_digits(text);
  if (first_group == 0) return false;
  while (take_prefix(text, thousands)) {
    if (starts_with_zero || first_group > 3 || take_digits(text) != 3) return false;
  }
  if (take_prefix(text, point) && take_digits(text) == 0) return false;
  if (take_prefix(text, "e") || take_prefix(text, "E")) {
    if (!take_prefix(text, "-")) take_prefix(text, "+");
    take_digits(text);
  }
  return text.empty();
}

bool has_inner(std::string_view cell, std::string_view mark) { return cell.find(mark) != std::string_view::npos; }
bool has_decimal_comma(std::string_view cell) { return has_inner(cell, ",") && is_one_number(cell, ".", ","); }
bool has_groups(std::string_view cell, std::string_view mark) {
  return has_inner(cell, mark) && is_one_number(cell, mark, ".");
}

// Without the blanks around each, or a comma after it.
std::vector<std::string_view> split_cells(std::string_view row, std::string_view separators) {
  std::vector<std::string_view> cells;
  while (!row.empty()) {
    const size_t end = std::min(row.find_first_of(separators), row.size());
    std::string_view cell = trimmed(row.substr(0, end));
    if (cell.ends_with(',')) cell.remove_suffix(1);
    if (!cell.empty()) cells.push_back(cell);
    row.remove_prefix(std::min(end + 1, row.size()));
  }
  return cells;
}

// Nobody writes a value of its own as 000 or 050 after one without such zeros.
std::string_view find_padded_group(std::string_view row) {
  const std::vector<std::string_view> words = split_cells(row, " \t;,");
  for (size_t index = 1; index < words.size(); ++index) {
    const std::string_view pair(words[index - 1].data(), words[index].data() + words[index].size());
    if (words[index].starts_with('0') && (has_groups(pair, ",") || has_groups(pair, " "))) return pair;
  }
  return {};
}

// Where a row has two kinds of separator, the lesser may lie within numbers.
std::string_view find_inner_mark(std::string_view row) {
  const auto find_among = [&](std::string_view separators, auto is_ambiguous) {
    const std::vector<std::string_view> cells = split_cells(row, separators);
    const auto found = std::ranges::find_if(cells, is_ambiguous);
    return cells.size() > 1 && found != cells.end() ? *found : std::string_view();
  };
  const std::string_view with_comma =
      find_among(" \t;", [](std::string_view cell) { return has_decimal_comma(cell) || has_groups(cell, ","); });
  if (!with_comma.empty()) return with_comma;
  return find_among("\t;,", [](std::string_view cell) { return has_groups(cell, " "); });
}

// The whole text may be one column, unless some row cannot be one number.
std::optional<AmbiguousNumber> find_in_one_column(std::span<const std::string_view> rows, const RowContext& context) {
  std::optional<AmbiguousNumber> first;
  size_t values = 0;
  size_t fewest = ~size_t{0};
  size_t most = 0;
  for (size_t index = 0; index < rows.size(); ++index) {
    const std::string_view row = trimmed(rows[index]);
    const size_t count = split_cells(row, " \t;,").size();
    const bool is_among_elements = (values += count) > context.fixed_values;
    if (count == 0 || !is_among_elements) continue;
    fewest = std::min(fewest, count);
    most = std::max(most, count);
    if (count == 1) continue;
    if (!has_groups(row, ",") && !has_groups(row, " ") && !(context.has_floats && has_decimal_comma(row)))
      return std::nullopt;
    if (!first) first = {index, row};
  }
  // Even rows are a table if each is an element, or if they would be numbers in millions, or have only spaces.
  const bool is_table =
      first && fewest == most && (most == context.element_values || most > 2 || !has_inner(first->text, ","));
  return is_table ? std::nullopt : first;
}

// Semicolons come from where points part thousands, so 1.200 needs a number such as 1.5 beside it to be a fraction.
std::optional<AmbiguousNumber> find_grouping_point(std::span<const std::string_view> rows) {
  if (std::ranges::none_of(rows, [](std::string_view row) { return has_inner(row, ";"); })) return std::nullopt;
  std::optional<AmbiguousNumber> first;
  for (size_t index = 0; index < rows.size(); ++index) {
    for (const std::string_view word : split_cells(rows[index], " \t;,")) {
      if (!has_inner(word, ".")) continue;
      if (!is_one_number(word, ".", ",")) return std::nullopt;
      if (!first) first = {index, word};
    }
  }
  return first;
}

}  // namespace

std::optional<AmbiguousNumber> find_ambiguous_number(std::span<const std::string_view> rows,
                                                     const RowContext& context) {
  for (size_t index = 0; index < rows.size(); ++index) {
    std::string_view found = find_inner_mark(rows[index]);
    if (found.empty()) found = find_padded_group(rows[index]);
    if (!found.empty()) return AmbiguousNumber{index, found};
  }
  if (const std::optional<AmbiguousNumber> found = find_grouping_point(rows)) return found;
  // In a block of a fixed size, the count of values tells.
  return context.element_values == 0 ? std::nullopt : find_in_one_column(rows, context);
}

}  // namespace sheen
