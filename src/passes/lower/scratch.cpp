// Turns local and private variables into arrays of words that are accessed at byte offsets. One that is never written
// becomes a table, with its words as its initialiser.
#include <algorithm>
#include <iterator>

#include "analysis/resources.h"
#include "ir/annotations.h"
#include "ir/limits.h"
#include "ir/walk.h"
#include "passes/edit/declarations.h"
#include "passes/lower/addresses.h"
#include "passes/lower/escapes.h"
#include "passes/lower/lowerings.h"

namespace sheen {
namespace {

// None if the constant awaits specialisation, or is too long for one instruction.
Id words_of_constant(Shader& shader, Layout& layout, Id constant) {
  const Id type = layout.word_array(layout.size(shader.type_of(constant)));
  if (shader.op(constant) == Op::ConstantNull) return null_constant(shader, type);
  std::vector<uint32_t> words(std::min<size_t>(element_count(shader, type), limits::operands + 1));
  if (words.empty() || words.size() > limits::operands) return {};
  for (std::vector<std::pair<Id, uint32_t>> pending{{constant, 0}}; !pending.empty();) {
    const auto [part, offset] = take_last(pending);
    const Inst& inst = shader[part];
    if (const std::optional<uint64_t> bits = scalar_bits(shader, part)) {
      words[offset / 4] |= static_cast<uint32_t>(*bits << offset % 4 * 8);
      if (*bits >> 32 != 0) words[offset / 4 + 1] = static_cast<uint32_t>(*bits >> 32);
    } else if (inst.op == Op::ConstantComposite) {
      const bool is_struct = shader.op(inst.type) == Op::TypeStruct;
      const uint32_t stride = is_struct ? 0 : shader[layout.stride(inst.type, {})].literal(0);
      for (uint32_t index = 0; index < inst.operands().size(); ++index) {
        const uint32_t step = is_struct ? shader[layout.member(inst.type, index).offset].literal(0) : index * stride;
        pending.emplace_back(inst.operand(index), offset + step);
      }
    } else if (inst.op != Op::ConstantNull && inst.op != Op::Undef) {
      return {};
    }
  }
  std::vector<Id> elements;
  for (const uint32_t word : words) elements.push_back(uint_constant(shader, word));
  return composite_constant(shader, type, elements);
}

class Scratch {
 public:
  explicit Scratch(Shader& shader) : shader_(shader), uses_(shader), counts_(shader), lowering_(shader) {}

  void add(Id variable, uint32_t least_bytes) {
    const Id type = held_type(shader_, variable);
    const bool is_plain = !shader_.contents(type).any(Content::Exotic | Content::Handle | Content::Unsized);
    if (!is_plain || !uses_.used.get(variable) || uses_.escapes.get(variable)) return;
    if (scalar_bits(shader_, layout().size(type)).value_or(~0U) < least_bytes) return;
    const Id initializer = initializer_of(shader_[variable]);
    const bool is_table = initializer && !uses_.written.get(variable);
    const Id words =
        is_table || (initializer && !counts_.is_small(type)) ? words_of_constant(shader_, layout(), initializer) : Id{};
    if (initializer && (shader_.entry_points.empty() || (!words && !counts_.can_unroll(type)))) return;
    if (is_table && words) {
      move(variable, words);
      return;
    }
    for (const Id store : store_initializer(shader_, variable)) {
      if (words) copy_from_table(store, words);
    }
    move(variable, {});
  }

  bool finish() {
    if (obsolete_.empty()) return false;
    for (const Id function : shader_.functions) lowering_.run(function);
    for (const Id variable : obsolete_) shader_.remove(variable);
    return true;
  }

 private:
  Layout& layout() { return lowering_.layout(false); }

  void move(Id variable, Id table_words) {
    const Id type = layout().word_array(layout().size(held_type(shader_, variable)));
    const Id memory = table_words || shader_.is_global(variable)
                          ? add_global_variable(shader_, Mode::Private, type, table_words)
                          : Builder(shader_, variable).variable(type);
    copy_name(shader_, variable, memory);
    lowering_.add_variable(
        variable,
        {.memory = memory, .alignment = 16, .space = table_words ? MemorySpace::Table : MemorySpace::Scratch});
    obsolete_.push_back(variable);
  }

  void copy_from_table(Id store, Id words) {
    const Id variable = pointer_of(shader_[store]);
    const Id table = add_global_variable(shader_, Mode::Private, held_type(shader_, variable));
    move(table, words);
    Math math(shader_, store);
    emit_copy(math, counts_, variable, table);
    shader_.remove(store);
  }

  Shader& shader_;
  Escapes uses_;
  ScalarCounts counts_;
  AddressLowering lowering_;
  std::vector<Id> obsolete_;
};

}  // namespace

bool lower_scratch(PassContext& context, const LoweringOptions::Scratch& options) {
  Shader& shader = context.shader;
  std::vector<Id> variables = global_variables(shader, modes::local);
  for (const Id function : shader.functions) {
    if (!context.analyses.inventory(function).holds(Op::Variable)) continue;
    const auto is_variable = [&](Id id) { return shader.op(id) == Op::Variable; };
    std::ranges::copy(find_in_function(shader, function, is_variable), std::back_inserter(variables));
  }
  if (variables.empty()) return false;
  Scratch scratch(shader);
  for (const Id variable : variables) scratch.add(variable, options.least_bytes);
  return scratch.finish();
}

}  // namespace sheen
