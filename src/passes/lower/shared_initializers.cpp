// Shared memory that starts as zero. zero-shared asks for that with initialisers, and lower-shared-initializers turns
// those into stores, which the invocations of a workgroup share out, and a barrier.
#include <set>

#include "analysis/resources.h"
#include "analysis/workgroup.h"
#include "ir/annotations.h"
#include "ir/entry_points.h"
#include "passes/edit/declarations.h"
#include "passes/interface/variable_uses.h"
#include "passes/lower/aggregates.h"
#include "passes/lower/built_in_inputs.h"
#include "passes/lower/lowerings.h"
#include "support/error.h"

namespace sheen {
namespace {

bool starts_as_zero(const Shader& shader, Id variable) {
  return shader.op(variable) == Op::Variable && mode_of(shader, variable) == Mode::Workgroup &&
         initializer_of(shader[variable]);
}

// At the start of an entry point.
class SharedClearer {
 public:
  SharedClearer(Shader& shader, Id function)
      : shader_(shader),
        math_(shader, start_of(shader, function)),
        counts_(shader),
        has_memory_model_(shader.has_capability(spv::Capability::VulkanMemoryModel)) {
    const std::optional<WorkgroupSize> size = find_workgroup_size(shader, function);
    if (!size) fail("cannot clear the shared memory of {}, which has no workgroup size", describe(shader, function));
    invocation_ = BuiltInInputs(shader, function).load(math_, spv::BuiltIn::LocalInvocationIndex, math_.word_type());
    invocations_ = math_.word(1);
    for (const WorkgroupSide& side : *size)
      invocations_ = math_.times(
          as_word(side.constant ? math_.element(side.constant, side.lane) : math_.word(side.length)), invocations_);
  }

  // One loop for each part that is stored whole, over all the arrays around it.
  void clear(Id variable) {
    for (std::vector<Part> pending{{held_type(shader_, variable), {}}}; !pending.empty();) {
      Part part = take_last(pending);
      for (; shader_.op(part.type) == Op::TypeArray; part.type = shader_[part.type].operand(0))
        part.path.push_back({.length = as_word(shader_[part.type].operand(1))});
      if (shader_.op(part.type) != Op::TypeStruct ||
          (counts_.is_small(part.type) && type_allows(shader_, part.type, TypeUse::Constant))) {
        store_zeros(variable, part);
        continue;
      }
      for (uint32_t member = element_count(shader_, part.type); member-- > 0;) {
        pending.push_back({shader_[part.type].operand(member), part.path});
        pending.back().path.push_back({.member = member});
      }
    }
  }

  void wait() {
    using Semantics = spv::MemorySemanticsMask;
    Semantics semantics = Semantics::AcquireRelease | Semantics::WorkgroupMemory;
    if (has_memory_model_) semantics = semantics | Semantics::MakeAvailable | Semantics::MakeVisible;
    const Id scope = math_.word(static_cast<uint32_t>(spv::Scope::Workgroup));
    math_.emit(Op::ControlBarrier, {}, {scope, scope, math_.word(static_cast<uint32_t>(semantics))});
  }

 private:
  // Into an array if it has a length, and else into a struct.
  struct Descent {
    Id length;
    uint32_t member = 0;
  };
  struct Part {
    Id type;
    std::vector<Descent> path;
  };

  Id as_word(Id value) { return math_.resize(math_.word_type(), value, false); }

  // A narrow number that the module may only store has no constants.
  Id zero_of(Math& math, Id type) {
    if (type_allows(shader_, type, TypeUse::Constant) || !is_scalar(shader_, scalar_type(shader_, type)))
      return null_constant(shader_, type);
    const Id scalar = is_float(shader_, type) ? float_type(shader_, 32) : math.word_type();
    const Id wide = constant_of(shader_, vector_type(shader_, scalar, lane_count(shader_, type)), 0);
    return math.emit(is_float(shader_, type) ? Op::FConvert : Op::SConvert, type, {wide});
  }

  void store_zeros(Id variable, const Part& part) {
    Id count = math_.word(1);
    for (const Descent& descent : part.path) count = descent.length ? math_.times(descent.length, count) : count;
    Math body = math_;
    Id rest = open_counted_loop(body, invocation_, count, invocations_);
    const auto outermost =
        std::ranges::find_if(part.path, [](const Descent& descent) { return static_cast<bool>(descent.length); });
    std::vector<Id> indices(part.path.size());
    for (size_t level = indices.size(); level-- > 0;) {
      const Descent& descent = part.path[level];
      if (!descent.length || &descent == &*outermost) {
        indices[level] = descent.length ? rest : body.word(descent.member);
        continue;
      }
      indices[level] = body(Op::UMod, {rest, descent.length});
      rest = body(Op::UDiv, {rest, descent.length});
    }
    const Id pointer = indices.empty() ? variable : body.access_chain(variable, indices);
    const Id store = body.store(pointer, zero_of(body, part.type));
    if (has_memory_model_)
      shader_.set_literals(store, {static_cast<uint32_t>(spv::MemoryAccessMask::NonPrivatePointer)});
  }

  Shader& shader_;
  Math math_;
  ScalarCounts counts_;
  bool has_memory_model_;
  Id invocation_;
  Id invocations_;
};

void clear_at_start(Shader& shader, Id entry_point) {
  const auto is_shared_block = [&](Id variable) {
    return shader.op(variable) == Op::Variable && mode_of(shader, variable) == Mode::Workgroup &&
           has_decoration(shader, held_type(shader, variable), spv::Decoration::Block);
  };
  // Blocks all lie in the same memory, so one initialiser clears them all.
  const bool clears_blocks = std::ranges::any_of(
      interface_of(shader[entry_point]), [&](Id id) { return is_shared_block(id) && starts_as_zero(shader, id); });
  std::vector<Id> variables = variables_used_by(shader, entry_point);
  std::erase_if(variables,
                [&](Id id) { return !starts_as_zero(shader, id) && !(clears_blocks && is_shared_block(id)); });
  if (variables.empty()) return;
  SharedClearer clearer(shader, entry_function_of(shader[entry_point]));
  for (const Id variable : variables) {
    clearer.clear(variable);
    if (is_shared_block(variable) || variable == variables.back()) clearer.wait();
  }
}

}  // namespace

bool zero_shared(PassContext& context) {
  Shader& shader = context.shader;
  std::vector<Id> unset = global_variables(shader, modes::shared);
  std::erase_if(unset, [&](Id variable) { return starts_as_zero(shader, variable); });
  for (const Id variable : unset) {
    if (shader.op(variable) != Op::Variable) fail("cannot zero {}, which is untyped", describe(shader, variable));
    shader.append_operand(variable, null_constant(shader, held_type(shader, variable)));
    hoist_operands(shader, variable);
  }
  return !unset.empty();
}

bool lower_shared_initializers(PassContext& context) {
  Shader& shader = context.shader;
  std::vector<Id> zeroed = global_variables(shader, modes::shared);
  std::erase_if(zeroed, [&](Id variable) { return !starts_as_zero(shader, variable); });
  if (zeroed.empty() || shader.entry_points.empty()) return false;
  std::set<Id> functions;  // entry points may share one
  for (const Id entry_point : shader.entry_points) {
    if (functions.insert(entry_function_of(shader[entry_point])).second) clear_at_start(shader, entry_point);
  }
  for (const Id variable : zeroed) shader.truncate_operands(variable, 0);
  return true;
}

}  // namespace sheen
