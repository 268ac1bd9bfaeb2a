#include "execute/scripts/reader.h"

#include <cmath>
#include <utility>

#include "execute/vulkan/vulkan_device.h"
#include "support/bits.h"
#include "support/located_error.h"
#include "support/parse_number.h"
#include "support/source_text.h"

namespace sheen::script {
namespace {

constexpr size_t most_warnings = 100;

struct Integer {
  uint64_t magnitude;
  bool negative;
};

std::optional<Integer> parse_signed(std::string_view word) {
  const bool negative = take_prefix(word, "-");
  if (!negative) take_prefix(word, "+");
  const int base = take_prefix(word, "0x") || take_prefix(word, "0X") ? 16 : 10;
  const std::optional<uint64_t> magnitude = parse_integer<uint64_t>(word, base);
  return magnitude ? std::optional(Integer{*magnitude, negative}) : std::nullopt;
}

std::optional<double> parse_real(std::string_view word) {
  if (const std::optional<Integer> integer = parse_signed(word)) {
    return (integer->negative ? -1 : 1) * static_cast<double>(integer->magnitude);
  }
  take_prefix(word, "+");
  return parse_double(word);
}

// Amber cuts the digits that a 16-bit float lacks, and scripts' expectations were made with it.
Value float_value(double real, uint32_t width) {
  if (width < 64) real = to_double(from_double(real, 32), 32);
  uint64_t bits = from_double(real, width);
  if (std::abs(to_double(bits, width)) > std::abs(real) && std::abs(real) < 0x1p16) --bits;
  return {bits, real};
}

}  // namespace

void Reader::start_line() {
  take_line(rest_);
  line_start_ = text_.size() - rest_.size();
  ++line_;
}

std::string_view Reader::peek() {
  while (true) {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\f\v"), rest_.size()));
    if (!rest_.starts_with('\\') || !trimmed(rest_.substr(1, rest_.find('\n'))).empty()) break;
    start_line();
  }
  if (rest_.empty()) return {};
  word_line_ = line_;
  word_column_ = static_cast<uint32_t>(text_.size() - rest_.size() - line_start_ + 1);
  std::string_view word = rest_.substr(0, rest_.find_first_of(" \t\f\v\n#"));
  if (word.size() > 1 && word.ends_with('\\')) word.remove_suffix(1);
  return word;
}

bool Reader::next_statement() {
  while (at_end() && !rest_.empty()) start_line();
  return !rest_.empty();
}

void Reader::end_statement() {
  if (!at_end()) reject_unexpected("the end of the line");
  start_line();
}

bool Reader::take_end(std::string_view block, uint32_t start) {
  if (!next_statement()) reject_line(start, formatted("this {} has no END", block));
  if (!take("END")) return false;
  end_statement();
  return true;
}

std::string_view Reader::take_lines(bool (*is_last)(std::string_view)) {
  const std::string_view start = rest_;
  while (!rest_.empty() && !is_last(rest_.substr(0, rest_.find('\n')))) start_line();
  return start.substr(0, start.size() - rest_.size());
}

bool Reader::at_number() {
  const std::string_view word = peek();
  return !word.empty() && std::string_view("0123456789+-.").find(word[0]) != std::string_view::npos;
}

bool Reader::take(std::string_view keyword) { return peek() == keyword && take_prefix(rest_, keyword); }

std::string_view Reader::word(std::string_view what) {
  const std::string_view word = peek();
  if (word.empty()) reject_unexpected(what);
  rest_.remove_prefix(word.size());
  return word;
}

std::string_view Reader::file_name() {
  if (!peek().starts_with('"')) return word("the name of a file");
  const size_t end = rest_.find_first_of("\"\n", 1);
  if (end == std::string_view::npos || rest_[end] != '"') reject("this quotation has no end");
  const std::string_view name = rest_.substr(1, end - 1);
  rest_.remove_prefix(end + 1);
  return name;
}

size_t Reader::choice(std::initializer_list<std::string_view> keywords) {
  std::string wanted;
  for (const std::string_view& keyword : keywords) {
    if (take(keyword)) return &keyword - keywords.begin();
    if (!wanted.empty()) wanted += &keyword + 1 == keywords.end() ? " or " : ", ";
    wanted += keyword;
  }
  reject_unexpected(wanted);
}

uint32_t Reader::count(std::string_view what, uint32_t least, uint32_t most) {
  const std::optional<Integer> integer = parse_signed(peek());
  if (!integer) reject_unexpected(what);
  if (integer->negative || integer->magnitude < least || integer->magnitude > most) {
    reject("{} must be from {} to {}", what, least, most);
  }
  word(what);
  return static_cast<uint32_t>(integer->magnitude);
}

uint8_t Reader::hexadecimal_byte() {
  const std::string_view text = word("a byte");
  const std::optional<Integer> byte =
      parse_signed(text.starts_with("0x") ? std::string(text) : formatted("0x{}", text));
  if (!byte || byte->magnitude > 0xFF) reject("expected a byte in hexadecimal, not '{}'", text);
  return static_cast<uint8_t>(byte->magnitude);
}

double Reader::real(std::string_view what) {
  const std::optional<double> value = parse_real(peek());
  if (!value) reject_unexpected(what);
  word(what);
  return *value;
}

Value Reader::value(NumberType type) {
  if (type.is_float()) return float_value(real("a number"), type.width);
  const std::string_view text = peek();
  std::optional<Integer> integer = parse_signed(text);
  if (!integer) {
    const std::optional<double> whole = parse_real(text);
    if (!whole || std::trunc(*whole) != *whole || std::abs(*whole) > 0x1p53) reject_unexpected("an integer");
    integer = {static_cast<uint64_t>(std::abs(*whole)), *whole < 0};
  }
  // Either sign's spelling of the bits will do.
  const bool is_cut = integer->magnitude > (integer->negative ? sign_bit(type.width) : low_mask(type.width));
  if (is_cut && warnings_.size() < most_warnings) {
    warnings_.push_back({Severity::Warning, path_, word_line_, word_column_,
                         formatted("{} is cut to {} bits", text, type.width), std::string(line_of(text_, word_line_))});
  }
  rest_.remove_prefix(text.size());
  const uint64_t bits = (integer->negative ? -integer->magnitude : integer->magnitude) & low_mask(type.width);
  return {bits, value_of(type, bits)};
}

std::vector<Value> Reader::values(const DataType& type) {
  std::vector<Value> result;
  do {
    result.push_back(value(type.field(result.size()).type));
  } while (!at_end());
  return result;
}

Tolerances Reader::tolerances() {
  Tolerances result;
  do {
    std::string_view text = peek();
    text = text.substr(0, text.find_first_of("%,"));
    const std::optional<double> amount = parse_real(text);
    if (!amount || !(*amount >= 0)) reject_unexpected("a tolerance, such as 0.01 or 1%");
    if (result.size() == 4) reject("there can be at most four tolerances");
    rest_.remove_prefix(text.size());
    result.push_back({*amount, peek().starts_with('%') && take_prefix(rest_, "%")});
    if (peek().starts_with(',')) rest_.remove_prefix(1);
  } while (at_number());
  return result;
}

void Reader::spend(double bytes) {
  spent_bytes_ += bytes;
  if (spent_bytes_ > static_cast<double>(most_bytes_))
    reject("the script needs more than the limit of {} MiB for its buffers and declarations", most_bytes_ >> 20);
}

void Reader::grow(run::Memory& memory, size_t size) {
  if (size <= memory.size()) return;
  // Moving to a larger place needs both for a while.
  if (size > memory.capacity()) spend(static_cast<double>(std::max(size, 2 * memory.capacity())));
  memory.resize(size);
}

Reader Reader::in_file(std::string path, std::string_view text) const {
  Reader file(std::move(path), text, warnings_, most_bytes_);
  file.spent_bytes_ = spent_bytes_;
  return file;
}

void Reader::reject_unexpected(std::string_view wanted) {
  if (at_end()) reject("expected {} before the end of the line", wanted);
  reject("expected {}, not '{}'", wanted, peek().substr(0, 80));
}

void Reader::throw_error(const std::string& message, uint32_t line, uint32_t column) const {
  const std::string excerpt(line_of(text_, line));
  // It looks like any other, and comes with text that is pasted from a web page.
  const char* hint = excerpt.find("\xC2\xA0") != std::string::npos ? "; the line has a no-break space" : "";
  throw LocatedError({Severity::Error, path_, line, column, message + hint, excerpt});
}

std::optional<std::string> feature_name(std::string_view word) {
  if (!word.starts_with("SubgroupSupported")) word.remove_prefix(word.find('.') + 1);
  return run::is_vulkan_feature(word) ? std::optional<std::string>(word) : std::nullopt;
}

}  // namespace sheen::script
