// Extended instruction sets that have no ops of their own: debug printf, and those without meaning.
#include <cstdio>

#include "execute/interpreter/checks.h"
#include "execute/interpreter/decoder.h"
#include "ir/strings.h"
#include "support/bits.h"

namespace sheen::run::cpu {
namespace {

constexpr size_t most_printed_lines = 1 << 20;

// Text, then perhaps one argument.
struct PrintPiece {
  std::string text;
  std::string conversion;  // for the C library: checked here, so that a shader cannot give it one of its own
  Row row = 0;
  uint32_t rows = 0;
  uint32_t width = 0;
};

bool prints_float(char letter) { return std::string_view("aAeEfFgG").find(letter) != std::string_view::npos; }

// The host program's locale may have a comma.
std::string with_decimal_point(std::string number) {
  std::array<char, 16> half{};
  const int length = std::snprintf(half.data(), half.size(), "%.1f", 0.5);
  const std::string_view mark(&half[1], length - 2);
  if (const size_t at = number.find(mark); at != std::string::npos) number.replace(at, mark.size(), 1, '.');
  return number;
}

std::string print_scalar(const PrintPiece& piece, uint64_t bits) {
  const char letter = piece.conversion.back();
  std::array<char, 512> text{};
  if (prints_float(letter)) {
    const double value = piece.width >= 16 ? to_double(bits, piece.width) : static_cast<double>(bits);
    std::snprintf(text.data(), text.size(), piece.conversion.c_str(), value);
    return with_decimal_point(text.data());
  }
  const bool extends = (letter == 'd' || letter == 'i') && piece.width > 1;
  const auto value = static_cast<long long>(extends ? static_cast<uint64_t>(sign_extend(bits, piece.width)) : bits);
  std::snprintf(text.data(), text.size(), piece.conversion.c_str(), value);
  return text.data();
}

void print_lines(Subgroup& group, const Step& step) {
  for (const uint32_t lane : LanesOf{group.writers()}) {
    if (group.workgroup->printed.size() == most_printed_lines) {
      fault(group, step, lane,
            formatted("the workgroup has printed {} lines; is this loop endless?", most_printed_lines));
    }
    std::string line;
    for (const PrintPiece& piece : step.get<std::vector<PrintPiece>>()) {
      line += piece.text;
      for (uint32_t offset = 0; offset < piece.rows; ++offset)
        line += (offset > 0 ? ", " : "") + print_scalar(piece, group.row(piece.row + offset)[lane]);
    }
    group.workgroup->printed.push_back(std::move(line));
  }
}

// Takes what follows a '%', such as "5.2v3f", and returns it as C spells it. Empty, taking nothing, if it is malformed.
std::string take_conversion(std::string_view& pattern) {
  size_t end = 0;
  const auto take = [&](std::string_view allowed, size_t most) {
    const size_t start = end;
    while (end < pattern.size() && end - start < most && allowed.find(pattern[end]) != std::string_view::npos) ++end;
    return std::string(pattern.substr(start, end - start));
  };
  constexpr std::string_view digits = "0123456789";
  std::string conversion = formatted("%{}", take("-+ #0", 5));
  conversion += take(digits, 2);
  if (!take(".", 1).empty()) conversion += formatted(".{}", take(digits, 2));
  if (!take("v", 1).empty()) take("234", 1);
  take("l", 2);
  std::string letter = take("diouxXaAeEfFgGp", 1);
  if (letter.empty()) return {};
  if (letter == "u") take("l", 1);
  pattern.remove_prefix(end);
  if (letter == "p") return "%#llx";
  return conversion + (prints_float(letter[0]) ? "" : "ll") + letter;
}

void decode_printf(Decoder& decoder, std::span<const Id> operands) {
  if (operands.empty() || decoder.shader.op(operands[0]) != Op::String) fail("a debug printf has no format string");
  std::string_view pattern = string_in(decoder.shader[operands[0]].literals());
  std::vector<PrintPiece> pieces(1);
  while (!pattern.empty()) {
    const char letter = pattern.front();
    pattern.remove_prefix(1);
    PrintPiece& piece = pieces.back();
    if (letter == '%' && pattern.starts_with('%'))
      pattern.remove_prefix(1);
    else if (letter == '%' && pieces.size() < operands.size())
      piece.conversion = take_conversion(pattern);
    if (piece.conversion.empty()) {
      piece.text += letter;
      continue;
    }
    const Id argument = operands[pieces.size()];
    piece.row = decoder.row(argument);
    piece.rows = decoder.rows_of(argument);
    piece.width = decoder.type_of(argument).width;
    pieces.emplace_back();
  }
  decoder.emit(print_lines, 0, 0, {}, decoder.keep(std::move(pieces)));
}

}  // namespace

bool decode_extended(Decoder& decoder, const Operation& operation) {
  if (!is_ext_inst(operation.op)) return false;
  const std::string_view set = string_in(decoder.shader[operation.operands[0]].literals());
  if (!set.starts_with("NonSemantic.")) decoder.unsupported(formatted("the instruction set {}", set));
  if (set == "NonSemantic.DebugPrintf") decode_printf(decoder, operation.operands.subspan(1));
  return true;
}

}  // namespace sheen::run::cpu
