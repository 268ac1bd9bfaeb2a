// The members of Module that declare constants and variables.
#include "api/editing/buffer_layout.h"
#include "api/editing/emitter.h"
#include "ir/annotations.h"
#include "ir/entry_points.h"
#include "ir/preamble.h"

namespace sheen {
namespace {

using ir::Node;
using ir::View;

Node at_descriptor(Node variable, ir::Descriptor place) {
  return variable.decorate(ir::Decoration::DescriptorSet, {place.set})
      .decorate(ir::Decoration::Binding, {place.binding});
}

Node block_type(ir::State& state, Node type, ir::Layout layout) {
  return ir::edit_declarations(state, [&](const View& view) {
    Shader& shader = view.shader();
    const Id whole = view.require_type(type);
    const Id structure = is_array(shader, whole) ? shader[whole].operand(0) : whole;
    if (shader.op(structure) != Op::TypeStruct)
      fail("a buffer holds a struct, and not a {}", op_name(shader.op(structure)));
    state.has_scalar_layout |= layout == ir::Layout::Scalar;
    const Id block = lay_out(shader, structure, layout);
    decorate(shader, block, spv::Decoration::Block);
    if (whole == structure) return block;
    return shader.op(whole) == Op::TypeArray ? shader.intern(Op::TypeArray, {}, {block, shader[whole].operand(1)})
                                             : shader.intern(Op::TypeRuntimeArray, {}, {block});
  });
}

void allow_narrow_storage(Shader& shader, Contents contents, std::optional<spv::Capability> for_8,
                          spv::Capability for_16) {
  // Once a module declares narrow storage, the writer no longer takes the types to need arithmetic.
  const auto allow = [&](spv::Capability storage, spv::Capability arithmetic) {
    add_capability(shader, storage);
    add_capability(shader, arithmetic);
  };
  if (for_8 && contents.any(Content::Int8)) allow(*for_8, spv::Capability::Int8);
  if (contents.any(Content::Int16)) allow(for_16, spv::Capability::Int16);
  if (contents.any(Content::Float16)) allow(for_16, spv::Capability::Float16);
}

}  // namespace

void ir::declare_variable_needs(Shader& shader, Id variable) {
  using enum spv::Capability;
  const Id held = held_type(shader, variable);
  const Contents contents = shader.contents(held);
  if (shader.op(held) == sheen::Op::TypeRuntimeArray) add_capability(shader, RuntimeDescriptorArray);
  switch (mode_of(shader, variable)) {
    case Mode::StorageBuffer:
      return allow_narrow_storage(shader, contents, StorageBuffer8BitAccess, StorageBuffer16BitAccess);
    case Mode::Uniform:
      return allow_narrow_storage(shader, contents, UniformAndStorageBuffer8BitAccess,
                                  UniformAndStorageBuffer16BitAccess);
    case Mode::PushConstant: return allow_narrow_storage(shader, contents, StoragePushConstant8, StoragePushConstant16);
    case Mode::Input:
    case Mode::Output: return allow_narrow_storage(shader, contents, {}, StorageInputOutput16);
    default: return;
  }
}

ir::Types Module::types() const { return state().types(); }

Node Module::constant(Node type, const ir::Value& number) {
  return ir::edit(View(state()),
                  [&](const View& view) { return ir::Emitter(view).number_as(view.require_type(type), number); });
}

Node Module::add_spec_constant(std::string_view name, Node type, uint32_t spec_id, const ir::Value& default_number) {
  const Node made = ir::edit_declarations(state(), [&](const View& view) {
    Shader& shader = view.shader();
    const Id scalar = view.require_type(type);
    if (!is_scalar(shader, scalar)) sheen::fail("the specialisation constant '{}' has to be a scalar", name);
    for (const Id other : shader.globals) {
      if (!shader[other].removed() && decoration_value(shader, other, spv::Decoration::SpecId) == spec_id)
        sheen::fail("{} has the SpecId {} already", describe(shader, other), spec_id);
    }
    const Inst& known = shader[ir::Emitter(view).number_as(scalar, default_number)];
    const Op op = known.op == Op::Constant       ? Op::SpecConstant
                  : known.op == Op::ConstantTrue ? Op::SpecConstantTrue
                                                 : Op::SpecConstantFalse;
    return shader.add_global(op, scalar, {}, known.literals());
  });
  return made.set_name(name).decorate(ir::Decoration::SpecId, {spec_id});
}

Node Module::add_variable(std::string_view name, ir::StorageClass storage, Node type) {
  const Node pointer = types().pointer(storage, type);
  const Node made = ir::edit_declarations(state(), [&](const View& view) {
    if (storage == ir::StorageClass::Function)
      sheen::fail("'{}' would be local, so Code::variable has to make it", name);
    const Id variable =
        ir::add_checked(view, Op::Variable, view.require(pointer), {}, {static_cast<uint32_t>(storage)});
    ir::declare_variable_needs(view.shader(), variable);
    return variable;
  });
  return made.set_name(name);
}

Node Module::add_input(std::string_view name, Node type, uint32_t location) {
  return add_variable(name, ir::StorageClass::Input, type).decorate(ir::Decoration::Location, {location});
}

Node Module::add_output(std::string_view name, Node type, uint32_t location) {
  return add_variable(name, ir::StorageClass::Output, type).decorate(ir::Decoration::Location, {location});
}

Node Module::built_in(ir::BuiltIn which, std::optional<ir::StorageClass> storage) {
  return ir::edit_declarations(state(),
                               [&](const View& view) { return ir::declare_built_in(view.shader(), which, storage); });
}

Node Module::add_buffer(std::string_view name, Node type, ir::Descriptor place, ir::Layout layout) {
  return at_descriptor(add_variable(name, ir::StorageClass::StorageBuffer, block_type(state(), type, layout)), place);
}

Node Module::add_uniform_buffer(std::string_view name, Node type, ir::Descriptor place, ir::Layout layout) {
  return at_descriptor(add_variable(name, ir::StorageClass::Uniform, block_type(state(), type, layout)), place);
}

Node Module::add_push_constants(std::string_view name, Node type, ir::Layout layout) {
  return add_variable(name, ir::StorageClass::PushConstant, block_type(state(), type, layout));
}

Node Module::add_resource(std::string_view name, Node type, ir::Descriptor place) {
  return at_descriptor(add_variable(name, ir::StorageClass::UniformConstant, type), place);
}

uint32_t Module::unused_descriptor_set() const {
  uint32_t unused = 0;
  for (const Id id : state().shader.globals) {
    const Node global = state().node(id);
    if (global.decoration(ir::Decoration::Binding))
      unused = std::max(unused, global.decoration(ir::Decoration::DescriptorSet).value_or(0) + 1);
  }
  return unused;
}

}  // namespace sheen
