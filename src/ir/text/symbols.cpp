#include "ir/text/symbols.h"

#include <algorithm>

#include "ir/annotations.h"
#include "ir/placement.h"
#include "ir/text/syntax.h"
#include "support/format.h"

namespace sheen::text {
namespace {

// Anything larger is declared, which keeps the text linear in the size of the shader and bounds its nesting.
constexpr uint32_t largest_inline_size = 48;

// Text that is written in place can only mention what is declared above it.
struct EarlyUses {
  SideTable<bool> must_declare;    // a forward reference, and the pointer type that makes one
  SideTable<bool> must_be_simple;  // used by an execution mode or a decoration
};

EarlyUses find_early_uses(const Shader& shader) {
  EarlyUses uses;
  SideTable<bool> seen;
  const auto note = [&](Id user, size_t first) {
    for (const Id operand : shader[user].operands().subspan(first)) uses.must_be_simple[operand] = true;
  };
  for (const Id mode : shader.execution_modes) note(mode, 0);
  for (const Id id : shader.globals) {
    if (shader[id].removed()) continue;
    for (const Id operand : shader[id].operands()) {
      if (!seen.get(shader.resolve(operand))) uses.must_declare[shader.resolve(operand)] = uses.must_declare[id] = true;
    }
    for (const Id annotation : annotations_of(shader, id)) note(annotation, 1);
    seen[id] = true;
  }
  return uses;
}

bool is_bare(const Shader& shader, Id id) {
  return !shader.first_annotation(id) && shader[id].flags.empty() && shader[id].location() == Location::None;
}

}  // namespace

std::string as_symbol(std::string_view name) {
  constexpr size_t longest = 64;
  // glslang appends a function's parameter types to its name.
  if (const size_t open = name.find('('); open != 0) name = name.substr(0, open);
  std::string symbol(name.substr(0, longest));
  std::ranges::replace_if(symbol, [](char letter) { return !is_name_letter(letter); }, '_');
  if (!symbol.empty() && (is_digit(symbol.front()) || symbol.front() == '.')) symbol.insert(0, 1, '_');
  if (const size_t kept = implied_name(symbol).size(); kept < symbol.size()) symbol[kept] = '_';
  return symbol;
}

Symbols::Symbols(const Shader& shader) : shader_(shader) {
  const EarlyUses early = find_early_uses(shader);
  SideTable<bool> mentions_symbol;
  Namespace globals{'@'};
  for (const Id id : shader.globals) {
    const Inst& inst = shader[id];
    if (inst.removed()) continue;
    uint32_t size = 1;
    const auto add_part = [&](Id part) {
      size += std::max(inline_size_.get(part), 1U);
      if (!is_inline(part) || mentions_symbol.get(part)) mentions_symbol[id] = true;
    };
    if (inst.type) add_part(inst.type);
    for (const Id operand : inst.operands()) add_part(operand);
    const bool is_early = early.must_declare.get(id) || (early.must_be_simple.get(id) && mentions_symbol.get(id));
    if (is_interned_op(inst.op) && is_bare(shader, id) && !is_early &&
        (size <= largest_inline_size || inst.op == Op::TypeFunction)) {
      inline_size_[id] = size;
    } else {
      add(globals, id);
    }
  }
  for (const Id function : shader.functions) add(globals, function);
}

const std::string& Symbols::add(Namespace& space, Id id) {
  const std::string name = as_symbol(name_of(shader_, id));
  if (name.empty()) return symbols_[id] = formatted("{}{}", space.sigil, space.numbers++);
  const uint32_t earlier = space.uses[name]++;
  return symbols_[id] = earlier == 0 ? space.sigil + name : formatted("{}{}.{}", space.sigil, name, earlier);
}

const std::string& Symbols::add_label(Id construct) { return symbols_[construct] = formatted("^{}", labels_++); }

}  // namespace sheen::text
