// Gives every variable and output a mark as its first value, so that promoting variables carries the marks to wherever
// something unwritten is used. unwritten_values.cpp follows them there.
#include "analysis/memory.h"
#include "ir/annotations.h"
#include "ir/walk.h"
#include "passes/edit/repairs.h"
#include "passes/opt/promotable_variables.h"
#include "reports/lint/marks.h"
#include "reports/lint/rules/rules.h"

namespace sheen::linting {
namespace {

// Makes a local variable of each output, and hands it over wherever the stage ends or emits a vertex.
class OutputMarker {
 public:
  OutputMarker(Shader& shader, Id entry_point) : shader_(shader), function_(entry_function_of(shader[entry_point])) {
    Builder builder(shader, start_of(shader, function_));
    for (const Id output : interface_of(shader[entry_point])) {
      if (shader.op(output) != Op::Variable || mode_of(shader, output) != Mode::Output ||
          initializer_of(shader[output]) || locals_.get(output))
        continue;
      builder.set_location(shader[output].location());
      locals_[output] = builder.variable(held_type(shader, output));
      outputs_.push_back(output);
    }
    forget(builder);
  }

  void run(bool emits_vertices) {
    for_each_in_function(shader_, function_, [&](Id id) {
      Inst& inst = shader_[id];
      // Nobody sees the other outputs of a vertex that is put out of sight, or of a fragment that is dropped.
      if (inst.op == Op::DemoteToHelperInvocation || hides_vertex(inst)) excuse(id);
      for (Id& operand : inst.operands()) operand = locals_.get(operand) ? locals_.get(operand) : operand;
      if (inst.op != (emits_vertices ? Op::EmitVertex : Op::Return)) return;
      Builder builder(shader_, id);
      for (const Id output : outputs_) deliver(builder, output);
      if (emits_vertices) forget(builder);
    });
    fixup_deref_modes(shader_, function_);
  }

 private:
  void forget(Builder& builder) {
    for (const Id output : outputs_)
      builder.store(locals_.get(output), add_mark(builder, Mark::UnwrittenOutput, output, held_type(shader_, output)));
  }

  void excuse(Id position) {
    Builder builder(shader_, position);
    for (const Id output : outputs_) builder.store(locals_.get(output), undef(shader_, held_type(shader_, output)));
  }

  bool hides_vertex(const Inst& inst) const {
    if (inst.op != Op::Store || !is_known_constant(shader_, stored_value(inst))) return false;
    const Place place = place_of(shader_, pointer_of(inst));
    if (place.path.empty()) return built_in_of(shader_, place.root) == spv::BuiltIn::Position;
    const uint32_t member = constant_index(shader_, place.path[0]).value_or(0);
    const Id note = find_member_decoration(shader_, held_type(shader_, place.root), member, spv::Decoration::BuiltIn);
    return note && place.path.size() == 1 &&
           static_cast<spv::BuiltIn>(shader_[note].literals().back()) == spv::BuiltIn::Position;
  }

  void deliver(Builder& builder, Id output) {
    const Id type = held_type(shader_, output);
    const bool has_members = shader_.op(type) == Op::TypeStruct;
    for (uint32_t member = 0; member < (has_members ? element_count(shader_, type) : 1); ++member) {
      const Id whole = locals_.get(output);
      const Id value =
          builder.load(has_members ? builder.access_chain(whole, {uint_constant(shader_, member)}) : whole);
      add_mark(builder, Mark::Delivery, output, {}, {value}, has_members ? member + 1 : 0);
    }
  }

  Shader& shader_;
  Id function_;
  std::vector<Id> outputs_;
  SideTable<Id> locals_;
};

}  // namespace

void mark_missing_values(Subject& subject, Id function) {
  Shader& shader = subject.shader;
  for_each_in_function(shader, function, [&](Id id) {
    Inst& inst = shader[id];
    if ((inst.op != Op::ReturnValue && inst.op != Op::Store) || !is_undef(shader, inst.operands().back())) return;
    Builder builder(shader, id);
    Id& value = inst.operands().back();
    if (inst.op == Op::ReturnValue) {
      value = add_mark(builder, Mark::NoResult, function, shader.type_of(value));
    } else if (shader.op(pointer_of(inst)) == Op::Variable && mode_of(shader, pointer_of(inst)) == Mode::Function) {
      value = add_mark(builder, Mark::UnwrittenLocal, pointer_of(inst), shader.type_of(value));
    }
  });
}

void mark_outputs(Subject& subject, Id entry_point) {
  Shader& shader = subject.shader;
  const std::optional<Stage> stage = stage_of(model_of(shader, entry_point));
  // In the other stages, invocations write each other's outputs.
  if (stage != Stage::Vertex && stage != Stage::TessEvaluation && stage != Stage::Geometry && stage != Stage::Fragment)
    return;
  const auto is_call = [&](Id id) { return shader.op(id) == Op::FunctionCall; };
  if (find_in_function(shader, entry_function_of(shader[entry_point]), is_call).empty())
    OutputMarker(shader, entry_point).run(stage == Stage::Geometry);
}

void mark_unwritten_variables(Subject& subject, Id function) {
  Shader& shader = subject.shader;
  SideTable<bool> is_marked;
  const PromotableVariables found(shader, function);
  for (const PromotableVariables::Variable& variable : found.variables()) {
    const Id type = held_type(shader, variable.id);
    if (variable.home_block || initializer_of(shader[variable.id]) || !type ||
        shader.contents(type).any(Content::Handle | Content::LogicalPointer))
      continue;
    const Id original = subject.origins.original(variable.id);
    Builder builder(shader, variable.id);
    builder.move_to(shader[variable.id].next);
    builder.store(variable.id, add_mark(builder, Mark::UnwrittenLocal, original, type));
  }
  for_each_in_function(shader, function, [&](Id id) {
    const Inst& inst = shader[id];
    if (mark_of(inst) != Mark::None) is_marked[marked_variable(inst)] = true;
    if (inst.op != Op::Load || mode_of(shader, pointer_of(inst)) != Mode::Function) return;
    const Id original = subject.origins.original(root_of(shader, pointer_of(inst)));
    if (!is_marked.get(original) || !subject.origins.subject_of(id)) return;
    Builder builder(shader, id);
    builder.move_to(inst.next);
    add_mark(builder, Mark::Read, original, {}, {id});
  });
}

}  // namespace sheen::linting
