// Turns an access at a run-time index into a binary search of ifs, with an access at a constant index in each leaf.
// An index out of bounds then means the last element.

#include <algorithm>

#include "analysis/memory.h"
#include "analysis/resources.h"
#include "ir/walk.h"
#include "passes/edit/declarations.h"
#include "passes/edit/math.h"
#include "passes/lower/lowerings.h"

namespace sheen {
namespace {

struct Search {
  Id access;
  DerefPath path;
  size_t level;
  Id index;

  // It recurses as deep as the logarithm of the range.
  Id emit(Math math, uint32_t first, uint32_t end) {
    Shader& shader = math.shader();
    const Inst& inst = shader[access];
    if (end - first == 1) {
      path.indices[level] = math.word(first);
      const Id deref = math.access_chain(path.root, path.indices);
      const Id copy = math.copy(access);
      pointer_of(shader[copy]) = deref;
      return copy;
    }
    const uint32_t middle = first + (end - first) / 2;
    const Id branch = math.make_if(math(Op::ULessThan, {index, math.integer(index, middle)}));
    const Id result = inst.type ? math.param(inst.type, inst.flags & Flag::RelaxedPrecision) : Id{};
    for (size_t arm = 1; arm <= 2; ++arm) {
      math.move_to(shader[branch].operand(arm));
      const Id value = arm == 1 ? emit(math, first, middle) : emit(math, middle, end);
      math.exit(branch, Ids(&value, result ? 1 : 0));
    }
    return result;
  }
};

// What an access has to choose between.
struct Choices {
  uint64_t all = 1;  // more than any limit if a length is unknown
  size_t first_level = 0;
  uint32_t first_count = 0;
};

Choices choices_of(const Shader& shader, const DerefPath& path) {
  constexpr uint64_t too_many = uint64_t{1} << 32;
  Choices choices;
  Id type = held_type(shader, path.root);
  for (size_t level = 0; level < path.indices.size(); ++level) {
    const std::optional<uint32_t> known = constant_index(shader, path.indices[level]);
    if (!known) {
      const uint32_t count = element_count(shader, type);
      if (choices.first_count == 0) choices = {choices.all, level, count};
      choices.all = count == 0 ? too_many : std::min(choices.all * count, too_many);
    }
    type = element_type(shader, type, known.value_or(0));
  }
  return choices;
}

bool is_access(const Shader& shader, const Inst& inst) {
  const bool accesses = inst.op == Op::Load || inst.op == Op::Store || is_interpolation(inst.op);
  return accesses && is_access_chain(shader.op(pointer_of(inst)));
}

}  // namespace

void search_index(Shader& shader, Id access, DerefPath path, size_t level, uint32_t count) {
  Math math(shader, access);
  Id index = path.indices[level];
  if (bit_width(shader, shader.type_of(index)) < 32) index = math.resize(math.word_type(), index, true);
  const Id result = Search{access, std::move(path), level, index}.emit(math, 0, count);
  shader[access].type ? shader.replace(access, result) : shader.remove(access);
}

bool lower_indirect_derefs(PassContext& context, Id function, const LoweringOptions::IndirectDerefs& options) {
  Shader& shader = context.shader;
  if (options.modes == modes::local && !context.analyses.inventory(function).holds(Op::Variable) &&
      global_variables(shader, modes::local).empty())
    return false;

  const auto is_chosen = [&](Id id) { return shader.op(id) == Op::Variable && (mode_bit(shader, id) & options.modes); };
  // One access that stays keeps a variable in memory, and the searches would gain nothing. Nor do they for a table.
  SideTable<bool> stays;
  SideTable<bool> written;
  bool found = false;
  for_each_in_function(shader, function, [&](Id id) {
    const Inst& inst = shader[id];
    if (inst.op == Op::Store) written[root_of(shader, pointer_of(inst))] = true;
    if (!is_access(shader, inst)) return;
    const Id root = root_of(shader, pointer_of(inst));
    if (!is_chosen(root)) return;
    const Choices choices = choices_of(shader, DerefPath(shader, pointer_of(inst)));
    stays[root] |=
        choices.all > options.most_elements || (inst.type && !type_allows(shader, inst.type, TypeUse::Merge));
    found |= choices.first_count != 0;
  });
  if (!found) return false;

  const bool progress = change_each(shader, function, [&](Id id) {
    if (!is_access(shader, shader[id])) return false;
    DerefPath path(shader, pointer_of(shader[id]));
    if (!is_chosen(path.root) || stays.get(path.root)) return false;
    const Choices choices = choices_of(shader, path);
    if (choices.first_count == 0 || (initializer_of(shader[path.root]) && !written.get(path.root))) return false;
    search_index(shader, id, std::move(path), choices.first_level, choices.first_count);
    return true;
  });
  if (progress) remove_unused_derefs(shader, function);
  return progress;
}

}  // namespace sheen
