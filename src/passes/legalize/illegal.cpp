// Says what Vulkan does not allow, and explains what is left of it.
#include <algorithm>

#include "analysis/growth.h"
#include "analysis/memory.h"
#include "ir/annotations.h"
#include "ir/control_flow.h"
#include "ir/image_operands.h"
#include "ir/preamble.h"
#include "ir/walk.h"
#include "passes/edit/repairs.h"
#include "passes/legalize/illegal.h"
#include "passes/legalize/legalize.h"

namespace sheen {
namespace {

bool cannot_merge(const Shader& shader, Id type) {
  if (shader.contents(type).empty() || type_allows(shader, type, TypeUse::Merge)) return false;
  return !shader.contents(type).any(Content::Handle) || must_be_traced(shader, type);
}

bool is_illegal_argument(const Shader& shader, Id argument) {
  const Id type = shader.type_of(argument);
  if (!is_pointer(shader, type) || type_allows(shader, type, TypeUse::Merge)) return false;
  switch (mode_of_type(shader, type)) {
    case Mode::Function:
    case Mode::Private:
    case Mode::Workgroup: return is_access_chain(shader.op(argument));
    case Mode::Uniform:
    case Mode::StorageBuffer:
    case Mode::PushConstant:
    case Mode::Input:
    case Mode::Output: return true;
    default: return false;
  }
}

bool is_illegal_call(const Shader& shader, const Inst& call) {
  return (is_pointer(shader, call.type) && must_be_traced(shader, call.type)) ||
         std::ranges::any_of(arguments_of(call), [&](Id id) { return is_illegal_argument(shader, id); });
}

bool is_illegal_variable(const Shader& shader, Id id) {
  if (shader.contents(held_type(shader, id)).any(Content::LogicalPointer)) return !has_variable_pointers(shader);
  return shader.is_global(id) && (is_resource_struct(shader, id) || is_counter_without_layout(shader, id));
}

bool has_illegal_offset(const Shader& shader, const Inst& inst) {
  const size_t offset = offset_operand(shader, inst);
  if (offset == 0) return false;
  if (has_image_operand(shader, inst, ImageOperands::ConstOffset))
    return !shader[inst.operand(offset)].has(Trait::Constant);
  return !in_family(inst.op, Family::Gather);
}

// The nearest thing with a name that a value comes from.
std::string origin_of(const Shader& shader, Id id) {
  while (name_of(shader, id).empty() && !shader.is_global(id) && !shader[id].operands().empty())
    id = shader[id].operand(0);
  return is_undef(shader, id) ? "unassigned" : describe(shader, id);
}

void reject_choice(const Shader& shader, const Structure& structure, Id id) {
  SmallVector<Id> values;
  if (shader.op(id) == Op::Select) {
    values.append(shader[id].operands().subspan(1));
  } else if (shader.op(shader.type_of(id)) != Op::TypeAccelerationStructureKHR) {
    structure.for_each_edge(structure.label_of(id),
                            [&](Id edge) { values.push_back(edge_values(shader[edge])[structure.index_of(id)]); });
  }
  // The writer needs no phi for one value.
  const Id* change = std::ranges::adjacent_find(values, std::not_equal_to());
  if (change == values.end()) return;
  fail<IllegalShaderError>("{} is {} or {}, depending on a run-time condition; Vulkan cannot choose between them",
                           name_of(shader, id).empty() ? "a resource" : describe(shader, id),
                           origin_of(shader, change[1]), origin_of(shader, change[0]));
}

// Returns only for what is merely better avoided.
void reject_illegal(const Shader& shader, const Structure& structure, Id id) try {
  const Inst& inst = shader[id];
  if (inst.op == Op::Param || inst.op == Op::Select) {
    reject_choice(shader, structure, id);
  } else if (inst.op == Op::Variable || inst.op == Op::Store || inst.op == Op::CopyMemory) {
    fail<IllegalShaderError>("{} holds a resource that cannot be traced to one descriptor; is it indexed at run time?",
                             origin_of(shader, inst.op == Op::Variable ? id : inst.operand(0)));
  } else if (inst.op == Op::FunctionCall) {
    fail<IllegalShaderError>("{} takes or returns a pointer that Vulkan does not allow, and nests too deep to inline",
                             describe(shader, inst.operand(0)));
  } else if (is_interpolation(inst.op)) {
    fail<IllegalShaderError>("{} is interpolated, but is not a plain copy of an input",
                             origin_of(shader, pointer_of(inst)));
  } else if (offset_operand(shader, inst) == 0) {
    fail<IllegalShaderError>("a resource in {} cannot be traced to one descriptor", origin_of(shader, inst.operand(0)));
  } else if (has_image_operand(shader, inst, ImageOperands::ConstOffset)) {
    // VK_KHR_maintenance8 allows any Offset.
    fail<IllegalShaderError>("the texel offset into {} is not a constant", origin_of(shader, image_of(inst)));
  }
} catch (const IllegalShaderError& error) {
  while (id && shader.op(id) != Op::Loop) id = structure.parent(id);
  if (!id) throw;
  fail<IllegalShaderError>(
      "{} (a loop is unrolled only if its count is constant, up to the limit of {} iterations and {} instructions)",
      error.what(), limits::unrolled_trips, limits::unrolled_size);
}

std::vector<Id> find_illegal(Shader& shader, Id function) {
  return find_in_function(shader, function, [&](Id id) { return is_illegal(shader, id); });
}

Id find_illegal_global(const Shader& shader, bool for_opengl) {
  const auto found = std::ranges::find_if(shader.globals, [&](Id id) {
    return shader.op(id) == Op::Variable &&
           (is_illegal_variable(shader, id) || (!for_opengl && is_nested_descriptor_array(shader, id)));
  });
  return found != shader.globals.end() ? *found : Id{};
}

}  // namespace

bool holds_resource(const Shader& shader, Id type) {
  if (!shader.contents(type).any(Content::Handle) || shader.has_capability(spv::Capability::BindlessTextureNV))
    return false;
  while (is_aggregate(shader, type) || shader.op(type) == Op::TypeRuntimeArray) {
    type = *std::ranges::find_if(shader[type].operands(),
                                 [&](Id part) { return shader.contents(part).any(Content::Handle); });
  }
  const Op op = shader.op(type);
  return op == Op::TypeImage || op == Op::TypeSampler || op == Op::TypeSampledImage ||
         op == Op::TypeAccelerationStructureKHR;
}

bool must_be_traced(const Shader& shader, Id type) {
  if (!shader.contents(type).any(Content::LogicalPointer)) return holds_resource(shader, type);
  return is_pointer(shader, type) ? !type_allows(shader, type, TypeUse::Merge) : !has_variable_pointers(shader);
}

size_t offset_operand(const Shader& shader, const Inst& inst) {
  const bool has_offset = has_image_operand(shader, inst, ImageOperands::Offset | ImageOperands::ConstOffset);
  return has_offset ? place_of_offset(shader, inst) : 0;
}

// OpenGL has such uniforms, and gives them a location.
bool is_resource_struct(const Shader& shader, Id variable) {
  Id type = held_type(shader, variable);
  if (!shader.contents(type).any(Content::Handle)) return false;
  while (shader.op(type) == Op::TypeArray) type = shader[type].operand(0);
  return shader.op(type) == Op::TypeStruct && holds_resource(shader, type) &&
         has_decoration(shader, variable, spv::Decoration::DescriptorSet) &&
         !has_decoration(shader, variable, spv::Decoration::Location);
}

bool is_counter_without_layout(const Shader& shader, Id variable) {
  const Id type = held_type(shader, variable);
  const Mode mode = mode_of(shader, variable);
  return (mode == Mode::Uniform || mode == Mode::StorageBuffer) && shader.op(type) == Op::TypeStruct &&
         shader[type].operands().size() == 1 && shader.op(shader[type].operand(0)) == Op::TypeInt &&
         !find_member_decoration(shader, type, 0, spv::Decoration::Offset);
}

bool is_illegal(const Shader& shader, Id id) {
  const Inst& inst = shader[id];
  switch (inst.op) {
    case Op::Param: return cannot_merge(shader, inst.type) && !is_function_parameter(shader, id);
    case Op::Select:
    case Op::CompositeConstruct:
    case Op::CompositeInsert: return !shader.contents(inst.type).empty() && must_be_traced(shader, inst.type);
    case Op::CompositeExtract: return holds_resource(shader, shader.type_of(inst.operand(0)));
    case Op::Variable: return is_illegal_variable(shader, id);
    case Op::Store: return holds_resource(shader, shader.type_of(stored_value(inst)));
    case Op::CopyMemory: return holds_resource(shader, held_type(shader, pointer_of(inst)));
    case Op::FunctionCall: return is_illegal_call(shader, inst);
    case Op::ImageTexelPointer: return mode_of(shader, pointer_of(inst)) == Mode::Function;
    case Op::InterpolateAtCentroid:
    case Op::InterpolateAtSample:
    case Op::InterpolateAtOffset: return mode_of(shader, pointer_of(inst)) != Mode::Input;
    default: return inst.has(Trait::Expensive) && has_illegal_offset(shader, inst);
  }
}

bool needs_legalization(Shader& shader, bool for_opengl) {
  return find_illegal_global(shader, for_opengl) ||
         std::ranges::any_of(shader.functions, [&](Id function) { return !find_illegal(shader, function).empty(); });
}

void require_legal(Shader& shader, bool for_opengl) {
  if (const Id variable = find_illegal_global(shader, for_opengl)) {
    if (is_nested_descriptor_array(shader, variable))
      fail<IllegalShaderError>("{} is an array of arrays of descriptors that cannot be made one array",
                               describe(shader, variable));
    // The name of a cbuffer is on its type.
    const Id named = name_of(shader, variable).empty() ? held_type(shader, variable) : variable;
    fail<IllegalShaderError>("{} holds resources that cannot be given descriptors of their own",
                             describe(shader, named));
  }
  for (const Id function : shader.functions) {
    legalize_exits(shader, function);  // as the writer will, which can add edges to a Param
    const std::vector<Id> found = find_illegal(shader, function);
    const Structure structure(shader, function);
    // A use that needs an address says more than the store to its temporary, which comes first.
    for (const Id id : found) {
      if (shader.op(id) != Op::Store) reject_illegal(shader, structure, id);
    }
    for (const Id id : found) reject_illegal(shader, structure, id);
  }
}

}  // namespace sheen
