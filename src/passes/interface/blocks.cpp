#include "passes/interface/blocks.h"

#include <algorithm>

#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/preamble.h"
#include "passes/edit/declarations.h"
#include "passes/edit/stale_types.h"

namespace sheen {
namespace {

// Uniform buffers and push constants each have capabilities of their own for narrow types.
void allow_narrow_types(Shader& shader, Id variable) {
  using enum spv::Capability;
  const Contents contents = shader.contents(held_type(shader, variable));
  const bool is_pushed = mode_of(shader, variable) == Mode::PushConstant;
  if (contents.any(Content::Int16 | Content::Float16))
    add_capability(shader, is_pushed ? StoragePushConstant16 : UniformAndStorageBuffer16BitAccess);
  if (contents.any(Content::Int8))
    add_capability(shader, is_pushed ? StoragePushConstant8 : UniformAndStorageBuffer8BitAccess);
}

// Its uses have been exposed.
void change_block(Shader& shader, Id variable, Mode mode, Id type) {
  const std::vector<VariableUse> uses = UserLists(shader).uses_of(variable);
  const bool changes_mode = mode != mode_of(shader, variable);
  shader[variable].type = pointer_type(shader, mode, type);
  shader[variable].literals()[0] = static_cast<uint32_t>(mode);
  retype_variable(shader, variable, type);
  for (const VariableUse& use : uses) redirect_converting(shader, use, variable, use.indices);
  remove_abandoned_accesses(shader);
  if (changes_mode) allow_narrow_types(shader, variable);
}

// The members are listed only if their layout has changed.
void report_block(PassContext& context, const InterfaceSite& origin, Id old_block, Id variable) {
  Shader& shader = context.shader;
  const Id block = without_array_levels(shader, held_type(shader, variable));
  const InterfaceMove blocks{origin, site_of(shader, variable)};
  InterfaceMove& whole = context.moves.emplace_back(blocks);
  whole.from.size = bytes_taken(shader, {old_block});
  whole.to.size = bytes_taken(shader, {block});
  if (block != old_block) report_members(shader, blocks, {old_block}, {block}, context.moves);
}

void refuse_untyped(const Shader& shader, Id variable) {
  if (shader.op(variable) == Op::UntypedVariableKHR)
    fail("{} is accessed through untyped pointers", describe_variable(shader, variable));
}

void refuse_run_time_indices(Shader& shader, Id buffer) {
  for (const VariableUse& use : UserLists(shader).uses_of(buffer)) {
    Id type = held_type(shader, buffer);
    for (const Id index : use.indices) {
      if (is_array(shader, type) && !shader[index].has(Trait::Constant)) {
        fail(
            "{} has an array that is indexed at run time. In push constants, all invocations must use the same index; "
            "if they do, give uniform-indices=true",
            describe_variable(shader, buffer));
      }
      type = element_type(shader, type, constant_index(shader, index).value_or(0));
    }
  }
}

void refuse_second_push_block(Shader& shader) {
  for (const Id entry_point : shader.entry_points) {
    std::vector<Id> blocks = variables_used_by(shader, entry_point);
    std::erase_if(blocks, [&](Id variable) { return mode_of(shader, variable) != Mode::PushConstant; });
    if (blocks.size() > 1) {
      fail("{} and {} would both be push constants, of which an entry point has one block",
           describe_variable(shader, blocks[0]), describe_variable(shader, blocks[1]));
    }
    // From SPIR-V 1.4, it may not list two either.
    SmallVector<Id> listed;
    for (const Id id : shader[entry_point].operands()) {
      const bool is_pushed = is_global_variable(shader, id) && mode_of(shader, id) == Mode::PushConstant;
      if (!is_pushed || std::ranges::count(blocks, id) != 0) listed.push_back(id);
    }
    shader.set_operands(entry_point, listed);
  }
}

// Between two layouts of one type, and from words to Booleans.
Id converted_value(Builder& builder, Id value, Id type) {
  constexpr size_t most_parts = 1 << 16;
  Shader& shader = builder.shader();
  struct Part {
    Id value;
    Id type;
    size_t first_child = 0;
  };
  std::vector<Part> parts{{value, type}};
  for (size_t next = 0; next < parts.size(); ++next) {
    const Part part = parts[next];
    const Id from = shader.type_of(part.value);
    if (from == part.type) continue;
    if (is_bool(shader, part.type)) {
      parts[next].value = builder.emit(Op::INotEqual, part.type, {part.value, constant_of(shader, from, 0)});
      continue;
    }
    const uint32_t count = element_count(shader, part.type);
    if (count == 0 || parts.size() + count > most_parts)
      fail("a value of {} is loaded or stored whole, and is too large to convert", describe(shader, type));
    parts[next].first_child = parts.size();
    for (uint32_t index = 0; index < count; ++index)
      parts.push_back({builder.extract(part.value, {index}), element_type(shader, part.type, index)});
  }
  for (size_t next = parts.size(); next-- > 0;) {
    Part& part = parts[next];
    if (part.first_child == 0) continue;
    SmallVector<Id> children;
    for (uint32_t index = 0; index < element_count(shader, part.type); ++index)
      children.push_back(parts[part.first_child + index].value);
    part.value = builder.emit(Op::CompositeConstruct, part.type, children);
  }
  return parts[0].value;
}

std::vector<uint64_t> scalars_in_constant(Shader& shader, Id constant) {
  std::vector<uint64_t> scalars;
  for (std::vector<Id> pending{constant}; !pending.empty();) {
    const Id value = take_last(pending);
    if (!value) continue;
    if (const std::optional<uint64_t> bits = scalar_bits(shader, value)) scalars.push_back(*bits);
    for (uint32_t index = element_count(shader, shader.type_of(value)); index-- > 0;)
      pending.push_back(constant_element(shader, value, index));
  }
  return scalars;
}

}  // namespace

void redirect_converting(Shader& shader, const VariableUse& use, Id variable, Ids indices) {
  redirect_use(shader, use, variable, indices);
  Inst& inst = shader[use.user];
  Builder builder(shader, use.user);
  if (inst.op == Op::Store) {
    stored_value(inst) = converted_value(builder, stored_value(inst), held_type(shader, pointer_of(inst)));
  } else if (inst.op == Op::Load && inst.type != held_type(shader, pointer_of(inst))) {
    const Id load = builder.copy(use.user);
    shader[load].type = held_type(shader, pointer_of(inst));
    const Id value = converted_value(builder, load, inst.type);
    inst.op = Op::CopyObject;
    shader.reshape(use.user, {value}, {});
  }
}

bool push_constants_to_buffer(PassContext& context, PushConstantsToBuffer options) {
  Shader& shader = context.shader;
  for (const Id id : shader.globals) {
    if (is_global_variable(shader, id) && mode_of(shader, id) == Mode::PushConstant) refuse_untyped(shader, id);
  }
  const std::vector<Id> variables = global_variables(shader, modes::push_constant);
  if (variables.empty()) return false;
  const BindingSlot slot{options.set, options.binding ? *options.binding : next_free_binding(shader, options.set)};
  for (const Id other : bound_variables(shader)) {
    if (slot_of(shader, other) == slot) {
      fail("push constants cannot move to set {}, binding {}, which {} has", slot.set, slot.binding,
           describe_variable(shader, other));
    }
  }
  expose_uses(context, variables);
  TypePacker packer(shader, options.layout, true);
  for (const Id variable : variables) {
    const InterfaceSite origin = site_of(shader, variable);
    const Id block = held_type(shader, variable);
    change_block(shader, variable, Mode::Uniform, packer.packed(block));
    set_slot(shader, variable, slot);
    report_block(context, origin, block, variable);
  }
  return true;
}

bool buffer_to_push_constants(PassContext& context, BufferToPushConstants options) {
  Shader& shader = context.shader;
  std::vector<Id> buffers = bound_variables(shader);
  std::erase_if(buffers, [&](Id id) { return slot_of(shader, id) != BindingSlot{options.set, options.binding}; });
  if (buffers.empty()) return false;
  for (const Id buffer : buffers) {
    refuse_untyped(shader, buffer);
    const Id type = held_type(shader, buffer);
    if (kind_of_descriptor(shader, buffer) != DescriptorKind::UniformBuffer || is_array(shader, type))
      fail("{} is not a single uniform buffer", describe_variable(shader, buffer));
  }
  expose_uses(context, buffers);
  TypePacker packer(shader, options.layout, false);
  for (const Id buffer : buffers) {
    if (!options.uniform_indices) refuse_run_time_indices(shader, buffer);
    const InterfaceSite origin = site_of(shader, buffer);
    const Id block = held_type(shader, buffer);
    const Id packed = packer.packed(block);
    if (const uint32_t size = bytes_taken(shader, {packed}); size > options.most_bytes)
      fail("{} takes {} bytes, and most-bytes is {}", describe_variable(shader, buffer), size, options.most_bytes);
    change_block(shader, buffer, Mode::PushConstant, packed);
    using enum spv::Decoration;
    remove_decorations(shader, buffer, {DescriptorSet, Binding, NonWritable, Restrict, Aliased, Coherent, Volatile});
    report_block(context, origin, block, buffer);
  }
  refuse_second_push_block(shader);
  return true;
}

bool pack_struct(PassContext& context, const StructPacking& options) {
  Shader& shader = context.shader;
  if (options.name.empty()) fail("give the struct's name, as name=NAME");
  NamedStructPacker packer(shader, options.layout, options.name);
  const auto block_of = [&](Id variable) { return without_array_levels(shader, held_type(shader, variable)); };
  std::vector<Id> variables = global_variables(shader, modes::uniform | modes::storage | modes::push_constant);
  std::erase_if(variables, [&](Id variable) { return packer.packed(block_of(variable)) == block_of(variable); });
  if (!packer.has_found()) fail("no buffer or push constants have a struct named '{}'", options.name);
  if (variables.empty()) return false;
  expose_uses(context, variables);
  for (const Id variable : variables) {
    const Id block = block_of(variable);
    change_block(shader, variable, mode_of(shader, variable),
                 with_array_element(shader, held_type(shader, variable), packer.packed(block)));
    report_block(context, site_of(shader, variable), block, variable);
  }
  return true;
}

bool gather_loose_uniforms(PassContext& context, BindingSlot slot) {
  Shader& shader = context.shader;
  std::vector<Id> uniforms = global_variables(shader, modes::handle);
  std::erase_if(uniforms, [&](Id id) { return kind_of_descriptor(shader, id) != DescriptorKind::LooseUniform; });
  if (uniforms.empty()) return false;
  std::ranges::stable_sort(uniforms, {}, [&](Id uniform) {
    return decoration_value(shader, uniform, spv::Decoration::Location).value_or(UINT32_MAX);
  });
  // Specialisation may lengthen an array, so nothing can follow it.
  const auto growing = std::ranges::stable_partition(uniforms, [&](Id uniform) {
    const Id type = held_type(shader, uniform);
    return !is_array(shader, type) || element_count(shader, type) != 0;
  });
  if (growing.size() > 1) {
    fail("{} and {} both have lengths that are specialisation constants, so one block cannot hold them",
         describe_variable(shader, growing[0]), describe_variable(shader, growing[1]));
  }
  expose_uses(context, uniforms);

  SmallVector<Id> members;
  for (const Id uniform : uniforms) members.push_back(held_type(shader, uniform));
  const Id block =
      TypePacker(shader, PackingRule::Std140, false).packed(shader.add_global(Op::TypeStruct, {}, members));
  decorate(shader, block, spv::Decoration::Block);
  set_name(shader, block, "gl_DefaultUniformBlock");
  const Id buffer = add_global_variable(shader, Mode::Uniform, block);
  set_slot(shader, buffer, slot);
  allow_narrow_types(shader, buffer);
  const InterfaceSite site = site_of(shader, buffer);
  context.moves.push_back({{}, site});
  context.moves.back().to.size = bytes_taken(shader, {block});

  const UserLists lists(shader);
  for (uint32_t member = 0; member < uniforms.size(); ++member) {
    const Id uniform = uniforms[member];
    for (VariableUse& use : lists.uses_of(uniform)) {
      use.indices.insert(use.indices.begin(), uint_constant(shader, member));
      redirect_converting(shader, use, buffer, use.indices);
    }
    InterfaceSite origin = site_of(shader, uniform);
    if (const Id initializer = initializer_of(shader[uniform]))
      origin.initial_value = scalars_in_constant(shader, initializer);
    std::vector<uint32_t> name = string_words(origin.name);
    name.insert(name.begin(), member);
    if (!origin.name.empty()) shader.annotate(shader.create(Op::MemberName, {}, {block}, name));
    const BufferPart part = BufferPart{block}.at(shader, member);
    context.moves.push_back({origin, site_of_part(shader, site, origin.name, part)});
    shader.remove(uniform);
  }
  remove_abandoned_accesses(shader);
  return true;
}

}  // namespace sheen
