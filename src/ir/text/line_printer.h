// Prints what fits on a line: types, constants, operands and attributes.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "ir/grammar.h"
#include "ir/text/lasting_names.h"
#include "ir/text/symbols.h"

namespace sheen::text {

class LinePrinter {
 public:
  // With `names`, it prints a listing for people to compare: locations are left out, and each instruction is marked.
  explicit LinePrinter(const Shader& shader, LastingNames* names = nullptr)
      : shader_(shader), symbols_(shader), names_(names) {}

  struct Mark {
    size_t offset;  // in the text, of the start of a line
    Id id;
  };

  const Shader& shader() const { return shader_; }
  Symbols& symbols() { return symbols_; }
  // With its sigil. Empty if it has none.
  const std::string& symbol(Id id) const {
    return names_ == nullptr || symbols_.of(id).empty() ? symbols_.of(id) : names_->of(id, symbols_.of(id));
  }
  bool prints_location(const Inst& inst) const { return names_ == nullptr && inst.location() != Location::None; }
  std::string take_text() { return std::exchange(text_, {}); }
  std::vector<Mark> take_marks() { return std::exchange(marks_, {}); }

  void mark(Id id) {
    if (names_ != nullptr) marks_.push_back({text_.size(), id});
  }

  void put(std::string_view text) { text_ += text; }
  void put_reference(Id id);
  void put_references(Ids ids);
  // The definition of a type other than a struct.
  void put_type(const Inst& type);
  // "%x: type = ", or as much of it as the instruction has.
  void put_result(Id id);
  // The op and its operands.
  void put_operation(const Inst& inst);
  // Control, flags, annotations other than those of members, and location, each in brackets.
  void put_attributes(Id id);
  // Leaves out the Name that a symbol with this `name` implies.
  void put_annotations(Ids annotations, std::string_view name);

  // Whether a Weak instruction outside functions can still refer to it.
  bool is_printed_global(Id id) const { return symbols_.is_inline(id) || symbols_.of(id).starts_with('@'); }

 private:
  void put_constant(const Inst& constant);
  void put_number(const Inst& constant);
  void put_weak_reference(Id id);
  // Skips the given number of leading ids and literal words, which come in that order.
  void put_operands(const Inst& inst, std::string_view separator, size_t skipped_ids = 0, size_t skipped_words = 0);
  // Returns whether parameters follow.
  bool put_literal(const Inst& inst, OperandKind kind, Words words);
  bool put_enumerants(OperandKind kind, uint32_t value);
  void put_string(std::string_view text);
  void put_control(const Inst& inst);
  void put_flags(Flags flags);
  void put_location(const SourceLocation& location);

  const Shader& shader_;
  Symbols symbols_;
  LastingNames* names_;
  std::string text_;
  std::vector<Mark> marks_;
};

// All that comes before the functions.
void print_declarations(LinePrinter& out);
void print_function(LinePrinter& out, Id function);

}  // namespace sheen::text
