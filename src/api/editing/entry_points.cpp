// The members of Module for entry points and their execution modes.
#include "ir/entry_points.h"

#include "analysis/workgroup.h"
#include "api/editing/emitter.h"
#include "ir/constants.h"
#include "ir/preamble.h"

namespace sheen {
namespace {

using spv::ExecutionMode;

std::vector<uint32_t> entry_literals(const Shader& shader, ir::ExecutionModel model, std::string_view name) {
  if (name.empty() || name.find('\0') != std::string_view::npos) fail("an entry point needs a name without zero bytes");
  std::vector<uint32_t> literals = string_words(name);
  literals.insert(literals.begin(), static_cast<uint32_t>(model));
  for (const Id other : shader.entry_points) {
    if (std::ranges::equal(shader[other].literals(), literals))
      fail("that stage has an entry point '{}' already", name);
  }
  return literals;
}

Id find_entry(const ir::View& view, const Module::Entry& entry) {
  const Id function = view.require(entry.function);
  for (const Id id : view.shader().entry_points) {
    const Inst& inst = view.shader()[id];
    if (entry_function_of(inst) == function && entry_point_name(inst) == entry.name &&
        inst.literal(0) == static_cast<uint32_t>(entry.model))
      return id;
  }
  fail("there is no entry point '{}' for that stage and function", entry.name);
}

bool is_entry_function(const Shader& shader, Id function) {
  return std::ranges::any_of(shader.entry_points, [&](Id id) { return entry_function_of(shader[id]) == function; });
}

Id require_entry_function(const ir::View& view, ir::Node function) {
  const Id id = view.require(function);
  if (!is_entry_function(view.shader(), id))
    fail("{} is not the function of an entry point", describe(view.shader(), id));
  return id;
}

// With a width, only the mode for floats of that width goes.
void erase_mode(Shader& shader, Id function, ExecutionMode mode, std::optional<uint32_t> width = {}) {
  std::erase_if(shader.execution_modes, [&](Id id) {
    const Inst& inst = shader[id];
    return inst.operand(0) == function && execution_mode_of(inst) == mode && (!width || inst.literal(1) == *width);
  });
}

// A constant that is the WorkgroupSize built-in overrides the modes of every entry point.
void forget_workgroup_size(Shader& shader, Id function) {
  const auto is_size = [&](Id id) { return is_workgroup_size(shader, id); };
  if (const auto constant = std::ranges::find_if(shader.globals, is_size); constant != shader.globals.end()) {
    if (std::ranges::any_of(shader.entry_points, [&](Id id) { return entry_function_of(shader[id]) != function; }))
      fail("the constant WorkgroupSize gives all the entry points their size, so one cannot change alone");
    remove_annotations_if(shader, *constant,
                          [](const Inst& note) { return is_decoration(note, spv::Decoration::BuiltIn); });
  }
  erase_mode(shader, function, ExecutionMode::LocalSize);
  erase_mode(shader, function, ExecutionMode::LocalSizeId);
}

void put_mode(const ir::View& view, Id function, ExecutionMode mode, std::vector<uint32_t> words) {
  Shader& shader = view.shader();
  const bool is_by_width = mode >= ExecutionMode::DenormPreserve && mode <= ExecutionMode::RoundingModeRTZ;
  words.insert(words.begin(), static_cast<uint32_t>(mode));
  const Id made = shader.create(Op::ExecutionMode, {}, {function}, words);
  view.check(made, formatted("cannot set the mode {}", ir::name_of_enumerant(OperandKind::ExecutionMode, mode)));
  if (mode == ExecutionMode::LocalSize) {
    if (std::ranges::count(words, 0) != 0) fail("a workgroup cannot be empty");
    forget_workgroup_size(shader, function);
  }
  erase_mode(shader, function, mode, is_by_width ? std::optional(words[1]) : std::nullopt);
  shader.execution_modes.push_back(made);
}

bool has_mode(const Shader& shader, Id function, ExecutionMode mode) {
  return std::ranges::any_of(shader.execution_modes, [&](Id id) {
    return shader[id].operand(0) == function && execution_mode_of(shader[id]) == mode;
  });
}

}  // namespace

void ir::forget_entry_points(Shader& shader, Id function) {
  const auto is_its = [&](Id id) { return shader[id].operand(0) == function; };
  std::erase_if(shader.entry_points, is_its);
  std::erase_if(shader.execution_modes, is_its);
}

void ir::complete_fragment_shaders(State& state) {
  Shader& shader = state.shader;
  for (const Id entry_point : shader.entry_points) {
    if (model_of(shader, entry_point) != spv::ExecutionModel::Fragment) continue;
    const Id function = entry_function_of(shader[entry_point]);
    for (const Id variable : interface_of(shader[entry_point])) {
      // What was read is left as it is.
      if (variable.index < state.first_new_id || shader.op(variable) != sheen::Op::Variable) continue;
      const Id held = without_array_levels(shader, held_type(shader, variable));
      if (mode_of(shader, variable) == Mode::Input &&
          (is_int(shader, held) || (is_float(shader, held) && bit_width(shader, held) == 64)) &&
          !has_decoration_within(shader, variable, {spv::Decoration::Flat, spv::Decoration::PerVertexKHR}))
        decorate(shader, variable, spv::Decoration::Flat);
      if (built_in_of(shader, variable) == spv::BuiltIn::FragDepth)
        put_mode(View(state), function, spv::ExecutionMode::DepthReplacing, {});
    }
  }
}

void Module::add_entry_point(ir::ExecutionModel model, ir::Node function, std::string_view name) {
  ir::edit_declarations(state(), [&](const ir::View& view) {
    Shader& shader = view.shader();
    const Id id = view.require(function);
    if (shader.op(id) != Op::Function || shader.op(shader.type_of(id)) != Op::TypeVoid ||
        shader[function_type_of(shader[id])].operands().size() != 1)
      sheen::fail("the entry point '{}' needs a function without parameters or a result", name);
    const Id entry_point = shader.create(Op::EntryPoint, {}, {id}, entry_literals(shader, model, name));
    view.check(entry_point, "cannot make this entry point");
    shader.entry_points.push_back(entry_point);
    const std::optional<Stage> stage = stage_of(model_of(shader, entry_point));
    if (stage == Stage::Fragment && !has_mode(shader, id, ExecutionMode::OriginLowerLeft))
      put_mode(view, id, ExecutionMode::OriginUpperLeft, {});
    if ((stage == Stage::Compute || stage == Stage::Task || stage == Stage::Mesh) && !find_workgroup_size(shader, id))
      put_mode(view, id, ExecutionMode::LocalSize, {1, 1, 1});
  });
}

void Module::rename_entry_point(const Entry& entry, std::string_view name) {
  ir::edit_declarations(state(), [&](const ir::View& view) {
    const Id id = find_entry(view, entry);
    if (name != entry.name) view.shader().set_literals(id, entry_literals(view.shader(), entry.model, name));
  });
}

void Module::remove_entry_point(const Entry& entry) {
  ir::edit_declarations(state(), [&](const ir::View& view) {
    std::erase(view.shader().entry_points, find_entry(view, entry));
    const Id function = view.require(entry.function);
    if (!is_entry_function(view.shader(), function)) ir::forget_entry_points(view.shader(), function);
  });
}

void Module::set_execution_mode(ir::Node function, ir::ExecutionMode mode, const std::vector<ir::Word>& parameters) {
  ir::edit_declarations(state(), [&](const ir::View& view) {
    put_mode(view, require_entry_function(view, function), static_cast<ExecutionMode>(mode), ir::bits_of(parameters));
  });
}

void Module::remove_execution_mode(ir::Node function, ir::ExecutionMode mode) {
  ir::edit_declarations(state(), [&](const ir::View& view) {
    erase_mode(view.shader(), require_entry_function(view, function), static_cast<ExecutionMode>(mode));
  });
}

void Module::set_workgroup_size(ir::Node function, const ir::Value& x, const ir::Value& y, const ir::Value& z) {
  ir::edit_declarations(state(), [&](const ir::View& view) {
    Shader& shader = view.shader();
    const Id id = require_entry_function(view, function);
    const Id word = word_type(shader);
    std::vector<Id> sides;
    std::vector<uint32_t> lengths;
    for (const ir::Value& side : {x, y, z}) {
      sides.push_back(side.node() ? view.require(side) : ir::Emitter(view).number_as(word, side));
      if (!shader[sides.back()].has(Trait::Constant) || shader.type_of(sides.back()) != word)
        sheen::fail("a side of a workgroup must be a constant of 32 unsigned bits");
      const std::optional<uint64_t> known = scalar_bits(shader, sides.back());
      lengths.push_back(static_cast<uint32_t>(known.value_or(1)));
    }
    put_mode(view, id, ExecutionMode::LocalSize, lengths);
    if (std::ranges::all_of(sides, [&](Id side) { return is_known_constant(shader, side); })) return;
    // Before Vulkan 1.3, LocalSizeId needs an optional feature.
    if (shader.version >= spirv_version(1, 6)) {
      erase_mode(shader, id, ExecutionMode::LocalSize);
      shader.execution_modes.push_back(shader.create(Op::ExecutionModeId, {}, {id, sides[0], sides[1], sides[2]},
                                                     {static_cast<uint32_t>(ExecutionMode::LocalSizeId)}));
      return;
    }
    if (shader.entry_points.size() > 1)
      sheen::fail("before SPIR-V 1.6, only a module's one entry point can have a specialised workgroup size");
    const Id size = shader.add_global(Op::SpecConstantComposite, vector_type(shader, word, 3), sides);
    decorate(shader, size, spv::Decoration::BuiltIn, {static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize)});
  });
}

}  // namespace sheen
