#include "execute/dispatch/contents.h"

#include "analysis/layout.h"
#include "execute/dispatch/number_marks.h"
#include "ir/annotations.h"
#include "ir/types.h"
#include "platform/files.h"
#include "support/located_error.h"
#include "support/small_vector.h"
#include "support/source_text.h"

namespace sheen {
namespace {

using script::DataType;
using script::Field;

struct Part : BufferPart {
  uint32_t lane = 0;
};

Part child_of(const Shader& shader, const Part& whole, uint32_t index) {
  return {whole.at(shader, index), is_vector(shader, whole.type) ? index : 0};
}

// Stops at a run-time array, which it leaves in `unsized`.
DataType flatten(const run::Reflection& reflection, const Part& root, bool all_fields, Part& unsized) {
  const Shader& shader = reflection.shader;
  constexpr size_t max_parts = 1 << 24;
  DataType result;
  size_t parts = 0;
  for (std::vector<Part> pending{root}; !pending.empty();) {
    const Part part = take_last(pending);
    const Inst& type = shader[part.type];
    if (part.offset > script::max_buffer_bytes) fail("a block is too large");
    const auto number = is_pointer(shader, part.type) ? text::NumberType{.width = 64} : text::number_type(type);
    if (number) {
      const Field& field = result.fields.emplace_back(Field{static_cast<uint32_t>(part.offset), *number, part.lane});
      result.size = std::max(result.size, field.offset + field.size());
    } else if (type.op == Op::TypeRuntimeArray) {
      unsized = part;
    } else {
      const bool is_array = type.op == Op::TypeArray;
      const uint32_t count = is_array ? reflection.value_of(type.operand(1)) : element_count(shader, part.type);
      const uint32_t first = is_array && !all_fields && count > 0 ? count - 1 : 0;
      if ((parts += count - first) > max_parts) fail("a block is too large to be given as text");
      for (uint32_t index = count; index-- > first;) pending.push_back(child_of(shader, part, index));
    }
  }
  return result;
}

Field field_at(const ContentLayout& layout, size_t index) {
  if (index < layout.head.fields.size()) return layout.head.fields[index];
  Field field = layout.element.field(index - layout.head.fields.size());
  field.offset += layout.head.size;
  return field;
}

std::string type_name(text::NumberType type) {
  if (type.is_float()) return formatted("a {}-bit float", type.width);
  return formatted("{} integer of {} bits", type.kind == text::NumberType::Kind::Signed ? "a signed" : "an unsigned",
                   type.width);
}

std::string_view separator_name(char mark) { return mark == ',' ? "comma" : "semicolon"; }

// A space must follow the mark, or a spreadsheet's #DIV/0! would hide the rest of its row.
std::string_view without_comment(std::string_view line) {
  return trimmed(line) == "#" ? line.substr(0, 0) : line.substr(0, line.find("# "));
}

class ContentParser {
 public:
  ContentParser(const ContentLayout& layout, const std::string& path)
      : layout_(layout), path_(path), memory_(layout.head.size, '\0') {}

  run::Memory parse(std::string_view text) && {
    reject_ambiguous_numbers(text);
    while (!text.empty()) {
      line_ = take_line(text);
      ++line_number_;
      parse_line(without_comment(line_));
    }
    const size_t fixed = layout_.head.fields.size();
    const size_t each = layout_.element.fields.size();
    if (count_ < fixed) reject(line_, formatted("there are {} values, but the block takes {}", count_, fixed));
    if (each != 0 && (count_ - fixed) % each != 0) {
      reject(line_, formatted("the last element has {} of its {} values", (count_ - fixed) % each, each));
    }
    return std::move(memory_);
  }

 private:
  void reject_ambiguous_numbers(std::string_view text) {
    std::vector<std::string_view> rows;
    for (std::string_view rest = text; !rest.empty();) rows.push_back(without_comment(take_line(rest)));
    const std::vector<Field>& element = layout_.element.fields;
    const bool has_floats = std::ranges::any_of(element, [](const Field& field) { return field.type.is_float(); });
    const auto found = find_ambiguous_number(rows, {layout_.head.fields.size(), element.size(), has_floats});
    if (!found) return;
    line_number_ = static_cast<uint32_t>(found->row + 1);
    line_ = line_of(text, line_number_);
    reject(found->text,
           sheen::formatted(
               "'{}' is ambiguous: its marks may part values, decimals or thousands. Write numbers with a decimal "
               "point and no thousands separators, and put a comma and a space between them",
               found->text.substr(0, 80)));
  }

  void parse_line(std::string_view rest) {
    if (extension_ == "tsv" && !trimmed(rest).empty()) reject_empty_cell(rest);
    for (rest = trimmed(rest); !rest.empty(); rest = trimmed(rest)) {
      const std::string_view word = rest.substr(0, rest.find_first_of(" \t,;"));
      if (word.empty()) reject(rest, formatted("a value is missing before this {}", separator_name(rest[0])));
      add_value(unquoted(word));
      rest = trimmed(rest.substr(word.size()));
      if ((rest == "," || rest == ";") && extension_ == "csv")
        reject(rest, formatted("a value is missing after this {}", separator_name(rest[0])));
      if (!take_prefix(rest, ",")) take_prefix(rest, ";");
    }
  }

  std::string_view unquoted(std::string_view word) const {
    if (!word.starts_with('"')) return word;
    if (word.size() < 2 || !word.ends_with('"'))
      reject(word, "quotes must hold one number, with a decimal point and no thousands separators");
    return word.substr(1, word.size() - 2);
  }

  void reject_empty_cell(std::string_view row) const {
    const size_t gap = row.starts_with('\t') ? 0 : row.ends_with('\t') ? row.size() - 1 : row.find("\t\t");
    if (gap != std::string_view::npos) reject(row.substr(gap), "a value is missing beside this tab");
  }

  void add_value(std::string_view word) {
    const size_t fixed = layout_.head.fields.size();
    if (count_ >= fixed) {
      if (layout_.element.fields.empty()) reject(word, formatted("the block takes only {} values", fixed));
      const size_t size = layout_.head.size + layout_.element.size_for(count_ - fixed + 1);
      if (size > script::max_buffer_bytes) reject(word, "there is too much data");
      memory_.resize(size);
    }
    const Field field = field_at(layout_, count_++);
    const std::optional<uint64_t> bits = text::parse_number(field.type, word.substr(word.starts_with('+') ? 1 : 0));
    if (!bits) reject(word, formatted("expected {}, not '{}'", type_name(field.type), word.substr(0, 80)));
    store_field(memory_, field, *bits);
  }

  [[noreturn]] void reject(std::string_view place, const std::string& message) const {
    const auto column = static_cast<uint32_t>(place.data() - line_.data() + 1);
    throw LocatedError({Severity::Error, path_, line_number_, column, message, std::string(line_)});
  }

  const ContentLayout& layout_;
  const std::string& path_;
  std::string extension_ = extension_of(path_);
  run::Memory memory_;
  size_t count_ = 0;
  std::string_view line_;
  uint32_t line_number_ = 0;
};

}  // namespace

ContentLayout block_layout(const run::Reflection& reflection, Id block, bool all_fields) {
  Part unsized;
  ContentLayout layout{flatten(reflection, {{block}}, all_fields, unsized)};
  if (!unsized.type) return layout;
  const uint32_t stride = unsized.stride(reflection.shader);
  layout.head.size = static_cast<uint32_t>(unsized.offset);
  unsized.offset = 0;
  layout.element = flatten(reflection, child_of(reflection.shader, unsized, 0), all_fields, unsized);
  layout.element.size = std::max(layout.element.size, stride);
  return layout;
}

run::Memory parse_contents(const ContentLayout& layout, std::string_view bytes, const std::string& path) {
  std::string text;
  try {
    text = clean_text(bytes);
  } catch (const CompileError& error) {
    throw LocatedError({.file = path, .message = error.what()});
  }
  return ContentParser(layout, path).parse(text);
}

std::string print_contents(const ContentLayout& layout, const run::Memory& memory) {
  const size_t fixed = layout.head.fields.size();
  const size_t each = layout.element.fields.size();
  std::string text;
  for (size_t index = 0; index < fixed + layout.elements_in(memory.size()) * each; ++index) {
    const Field field = field_at(layout, index);
    const bool starts_line = index < fixed ? field.lane == 0 : (index - fixed) % each == 0;
    if (index > 0) text += starts_line ? '\n' : ' ';
    text += text::print_number(field.type, load_field(memory, field));
  }
  return text + '\n';
}

}  // namespace sheen
