// Gives inputs and outputs private copies, so that each input is read once, at the start, and each output is written
// once, at the end or for each emitted vertex. Built-in inputs, blocks of built-ins, interpolated inputs and outputs
// that other invocations see stay as they are. So do blocks, where a private variable cannot have their type.

#include "analysis/memory.h"
#include "analysis/resources.h"
#include "ir/annotations.h"
#include "ir/builder.h"
#include "ir/entry_points.h"
#include "ir/walk.h"
#include "passes/edit/declarations.h"
#include "passes/edit/repairs.h"
#include "passes/lower/lowerings.h"
#include "passes/lower/plain_types.h"

namespace sheen {
namespace {

bool may_be_copied(const Shader& shader, const PlainTypes& plain, Id variable) {
  const Id type = held_type(shader, variable);
  if (!type_allows(shader, type, TypeUse::Store) || !plain.is_plain(type) ||
      find_member_decoration(shader, without_array_levels(shader, type), 0, spv::Decoration::BuiltIn))
    return false;
  if (mode_of(shader, variable) == Mode::Input) return !has_decoration(shader, variable, spv::Decoration::BuiltIn);
  return !shares_outputs(shader);
}

struct Usage {
  bool is_candidate = false;
  bool gains = false;  // it is more than copied whole
  Id temporary;
};

void survey(const Shader& shader, const Inst& user, SideTable<Usage>& usage) {
  if (user.has(Trait::Weak)) return;
  for (size_t index = 0; index < user.operands().size(); ++index) {
    const Id root = root_of(shader, user.operand(index));
    if (!usage.get(root).is_candidate) continue;
    usage[root].gains |= user.op != Op::CopyMemory;
    usage[root].is_candidate =
        user.op == Op::CopyMemory || user.op == Op::Modf || user.op == Op::Frexp ||
        (index == 0 && (user.op == Op::Load || user.op == Op::Store || is_access_chain(user.op)));
  }
}

}  // namespace

bool lower_io_to_temporaries(PassContext& context, const LoweringOptions::IoToTemporaries& options) {
  Shader& shader = context.shader;
  // A function that emits vertices could serve several entry points, each with its own outputs.
  if (shader.entry_points.size() != 1) return false;
  const Inst& entry_point = shader[shader.entry_points[0]];
  const bool emits = has_stage(shader, Stage::Geometry);
  std::vector<Id> variables = global_variables(shader, options.modes & (modes::input | modes::output));
  const PlainTypes plain(shader);
  SideTable<Usage> usage;
  for (const Id variable : variables) usage[variable].is_candidate = may_be_copied(shader, plain, variable);
  for_each_in_shader(shader, [&](Id id) { survey(shader, shader[id], usage); });
  std::erase_if(variables, [&](Id variable) { return !usage[variable].is_candidate || !usage[variable].gains; });
  if (variables.empty()) return false;

  for (const Id variable : variables) {
    const Inst& inst = shader[variable];
    usage[variable].temporary =
        add_global_variable(shader, Mode::Private, held_type(shader, variable), initializer_of(inst));
    shader[usage[variable].temporary].flags = inst.flags & Flag::RelaxedPrecision;
  }
  const auto copy = [&](Id position, Mode mode) {
    for (const Id variable : variables) {
      if (mode_of(shader, variable) != mode) continue;
      const Id temporary = usage[variable].temporary;
      Builder(shader, position)
          .emit(Op::CopyMemory, {},
                {mode == Mode::Input ? temporary : variable, mode == Mode::Input ? variable : temporary});
    }
  };
  for (const Id function : shader.functions) {
    for_each_in_function(shader, function, [&](Id id) {
      Inst& inst = shader[id];
      for (Id& operand : inst.operands()) {
        if (usage.get(operand).temporary && !inst.has(Trait::Weak)) operand = usage.get(operand).temporary;
      }
      const bool ends = inst.op == Op::Return && function == entry_function_of(entry_point) && !emits;
      if (ends || inst.op == Op::EmitVertex || inst.op == Op::EmitStreamVertex) copy(id, Mode::Output);
    });
  }
  copy(start_of(shader, entry_function_of(entry_point)), Mode::Input);
  fixup_deref_modes(shader);
  return true;
}

}  // namespace sheen
