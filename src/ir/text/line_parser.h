// Parses what fits on a line: types, constants, operands and attributes. It also holds the symbols.
#pragma once

#include <ankerl/unordered_dense.h>

#include <optional>
#include <vector>

#include "ir/branch_weights.h"
#include "ir/grammar.h"
#include "ir/shader.h"
#include "ir/text/scanner.h"

namespace sheen::text {

template <class Value>
using WordMap = ankerl::unordered_dense::map<std::string_view, Value>;

// An instruction that has not been created yet.
struct Form {
  Op op;
  Id type;
  std::vector<Id> operands;
  std::vector<uint32_t> literals;
};

struct Attributes {
  Flags flags;
  std::vector<uint32_t> control{0};
  std::optional<BranchWeights> weights;
  std::vector<Form> annotations;  // their targets are left open
  std::optional<SourceLocation> location;
};

// A name without its sigil, and where it stands. Empty if the instruction has none.
struct Symbol {
  std::string_view name;
  size_t offset;
};

// Whether a global may be named before it is declared.
enum class Forward : bool { No, Yes };

class LineParser {
 public:
  LineParser(Scanner& scanner, Shader& shader) : in_(scanner), shader_(shader) {}

  Scanner& scanner() { return in_; }
  Shader& shader() { return shader_; }

  Id parse_reference(Forward forward);
  Id parse_type();
  // The definition of a type other than a struct, if one comes next.
  std::optional<Form> parse_type_form(Forward forward);
  // An op and its operands. `type` is the one written before the "=", if any.
  Form parse_operation(Symbol result, Id type);
  // `owner` is the op that they are for.
  Attributes parse_attributes(Op owner);
  // Those of one member of a struct.
  void parse_member_annotations(uint32_t member, std::string_view symbol, std::vector<Form>& annotations);

  Symbol parse_symbol(char sigil);
  // Records where `id` stands, gives it its attributes, and binds the symbol, if there is one.
  void define(Id id, char sigil, Symbol symbol, Attributes attributes);
  void forget_locals() { locals_ = {}; }
  // Interns a type or constant, which has to pass check_instruction.
  Id intern(const Form& form, size_t offset);
  void check(Id id, size_t offset);
  bool is_forward_reference(Id id) const { return is_forward_.get(id); }

  // Puts the declarations in place of their forward references.
  void finish();
  void set_offset(Id id, size_t offset) { offsets_[id] = offset; }
  size_t offset_of(Id id) const { return offsets_.get(id); }

 private:
  struct PendingLocation {
    Id id;
    SourceLocation location;
  };

  Id parse_global(Forward forward);
  Id parse_inline(Forward forward);
  Id parse_suffixed_number();
  Id parse_typed_constant(Id type, size_t start);
  std::vector<Id> parse_elements();
  std::vector<uint32_t> parse_number_words(Id type, std::string_view word, size_t offset);
  // Completes the form, whose first operands may be there already.
  void parse_operands(Form& form, Forward forward);
  void parse_literal(Form& form, OperandKind kind);
  uint32_t parse_enumerants(OperandKind kind);
  Op parse_op();
  Form parse_annotation(std::optional<uint32_t> member);
  std::vector<uint32_t> parse_control(Op owner);
  SourceLocation parse_location();
  void bind_global(Symbol symbol, Id id);

  Scanner& in_;
  Shader& shader_;
  WordMap<Id> globals_;
  WordMap<Id> locals_;
  SideTable<bool> is_forward_;
  SideTable<size_t> offsets_;
  std::vector<PendingLocation> locations_;
  uint32_t depth_ = 0;
};

// After the word "fn".
void parse_function(LineParser& parser);

}  // namespace sheen::text
