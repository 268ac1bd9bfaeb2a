#include "ir/entry_points.h"

#include "ir/annotations.h"
#include "passes/edit/repairs.h"
#include "passes/interface/interface.h"
#include "passes/interface/stages.h"
#include "passes/opt/passes.h"

namespace sheen {
namespace {

InterfaceSite site_of_entry_point(const Shader& shader, Id id) {
  return {.kind = "entry_point", .name = std::string(entry_point_name(shader[id])), .stage = stage_word(shader, id)};
}

Id choose_entry_point(const Shader& shader, const EntryPointChoice& choice) {
  std::vector<Id> found;
  std::string known;
  for (const Id id : shader.entry_points) {
    const std::string_view name = entry_point_name(shader[id]);
    known += formatted("{}'{}' ({})", known.empty() ? "" : ", ", name, stage_word(shader, id));
    if ((choice.name.empty() || choice.name == name) &&
        (!choice.stage || choice.stage == stage_of(model_of(shader, id))))
      found.push_back(id);
  }
  if (found.size() == 1) return found[0];
  fail("{}; the module has {}",
       found.empty() ? "no entry point has that name and stage" : "give the entry point's name or stage",
       known.empty() ? "none" : known);
}

}  // namespace

bool rename_entry_point(PassContext& context, const EntryPointRenaming& renaming) {
  Shader& shader = context.shader;
  if (renaming.to.empty()) fail("give the entry point's new name, as to=NAME");
  const Id chosen = choose_entry_point(shader, renaming.entry_point);
  const InterfaceSite from = site_of_entry_point(shader, chosen);
  if (from.name == renaming.to) return false;
  for (const Id other : shader.entry_points) {
    if (model_of(shader, other) == model_of(shader, chosen) && entry_point_name(shader[other]) == renaming.to)
      fail("another entry point of that stage is named '{}'", renaming.to);
  }
  std::vector<uint32_t> literals = string_words(renaming.to);
  literals.insert(literals.begin(), shader[chosen].literal(0));
  shader.set_literals(chosen, literals);
  const Id function = entry_function_of(shader[chosen]);
  if (name_of(shader, function) == from.name) set_name(shader, function, renaming.to);
  context.moves.push_back({from, site_of_entry_point(shader, chosen)});
  return true;
}

bool keep_entry_point(PassContext& context, const EntryPointChoice& choice) {
  Shader& shader = context.shader;
  const Id chosen = choose_entry_point(shader, choice);
  if (shader.entry_points.size() == 1) return false;
  for (const Id other : std::exchange(shader.entry_points, {chosen})) {
    if (other != chosen) context.moves.push_back({site_of_entry_point(shader, other), {}});
  }
  const Id function = entry_function_of(shader[chosen]);
  std::erase_if(shader.execution_modes, [&](Id mode) { return shader[mode].operand(0) != function; });
  context.analyses.keep_only({});
  remove_dead_functions(context);

  const KeptDeclarations kept{.interface = true, .spec_constants = true};
  for (const Id id : find_unused_declarations(shader, kept)) {
    if (has_decoration(shader, id, spv::Decoration::Binding) || mode_of(shader, id) == Mode::PushConstant)
      context.moves.push_back({site_of(shader, id), {}});
  }
  remove_unused_declarations(shader, kept);
  remove_orphans(shader);
  remove_unused_capabilities(shader);
  return true;
}

}  // namespace sheen
