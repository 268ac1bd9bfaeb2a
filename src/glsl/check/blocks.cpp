#include "glsl/check/blocks.h"

#include <algorithm>
#include <numeric>

#include "glsl/check/block_layout.h"
#include "glsl/check/declarations.h"
#include "glsl/check/extents.h"
#include "glsl/check/layout_rules.h"
#include "glsl/check/redeclarations.h"
#include "glsl/check/resolve_type.h"
#include "glsl/check/storage_rules.h"

namespace sheen::glsl {
namespace {

void check_block_storage(Checker& checker, const WrittenQualifiers& written, Location location) {
  using enum Extension;
  const Dialect& dialect = checker.dialect;
  const Storage storage = written.given.storage;
  if (storage == Storage::Local || storage == Storage::TileImage || storage == Storage::TaskPayload) {
    checker.messages.error(location, "a block needs a storage qualifier such as 'uniform', 'buffer', 'in' or 'out'");
  } else if (storage == Storage::Shared) {
    if (dialect.require(location, {EXT_shared_memory_block}, "a shared block") && dialect.target.spirv_minor < 4)
      checker.messages.error(location, "a shared block needs SPIR-V 1.4; compile for vulkan1.2 or later");
  } else if (storage == Storage::Input && dialect.stage == Stage::Vertex) {
    checker.messages.error(location, "a vertex shader's inputs cannot be in a block");
  } else if (storage == Storage::Output && dialect.stage == Stage::Fragment) {
    checker.messages.error(location, "a fragment shader's outputs cannot be in a block");
  } else if (storage == Storage::Input || storage == Storage::Output) {
    require_available(dialect, {150, 320, {EXT_shader_io_blocks, OES_shader_io_blocks, ARB_separate_shader_objects}},
                      location, "a block of inputs or outputs");
  }
}

// With the defaults that apply to it.
Qualifiers qualifiers_of_block(Checker& checker, const WrittenQualifiers& written, Location location) {
  const DeclarationState& state = checker.declared;
  Qualifiers qualifiers = written.given;
  qualifiers.precision = Precision::None;
  LayoutQualifiers& layout = qualifiers.layout;
  const Storage keyword = qualifiers.storage;
  if (keyword == Storage::Local) qualifiers.storage = Storage::Global;
  if (keyword == Storage::Uniform && layout.push_constant) qualifiers.storage = Storage::PushConstant;
  if (keyword == Storage::Buffer && layout.shader_record) qualifiers.storage = Storage::ShaderRecord;
  if (keyword == Storage::Uniform || keyword == Storage::Buffer || keyword == Storage::Shared) {
    const LayoutQualifiers& defaults = keyword == Storage::Uniform  ? state.uniform_defaults
                                       : keyword == Storage::Buffer ? state.buffer_defaults
                                                                    : state.shared_defaults;
    if (qualifiers.storage == Storage::Uniform && layout.packing == Packing::Std430)
      checker.dialect.require(location, {Extension::EXT_scalar_block_layout}, "'std430' on a uniform block");
    if (layout.packing == Packing::None)
      layout.packing = qualifiers.storage == keyword ? defaults.packing : Packing::Std430;
    if (layout.order == MatrixOrder::None) layout.order = defaults.order;
    if (!layout.buffer_reference_align) layout.buffer_reference_align = defaults.buffer_reference_align;
  } else if (qualifiers.has(Qualifier::PerTask)) {
    if (layout.packing == Packing::None) layout.packing = Packing::Std430;
  } else {
    layout.packing = Packing::None;
  }
  if (keyword == Storage::Output) {
    if (!layout.xfb_buffer) layout.xfb_buffer = state.output_defaults.xfb_buffer;
    if (!layout.stream) layout.stream = state.output_defaults.stream;
    if (checker.dialect.pragmas.invariant_all) qualifiers.flags |= Qualifier::Invariant;
  }
  return qualifiers;
}

Qualifiers qualifiers_of_member(Checker& checker, const WrittenQualifiers& written, Storage keyword,
                                const Qualifiers& block) {
  if (written.storage_keyword != nullptr && written.given.storage != keyword)
    refuse_storage(checker, written, formatted("a member of this {} block", storage_name(keyword)));
  refuse_qualifiers(checker, written,
                    Qualifier::Const | Qualifier::NonUniform | Qualifier::SpirvByReference | Qualifier::SpirvLiteral,
                    "a member of a block");

  if (keyword == Storage::Uniform || keyword == Storage::Buffer) {
    refuse_qualifiers(checker, written,
                      interpolation_qualifiers | auxiliary_qualifiers | Qualifier::PerPrimitive | Qualifier::Invariant,
                      "a member of this block");
  } else {
    check_interface_qualifiers(checker, written, block.storage);
    if (!block.has(Qualifier::Patch))
      refuse_qualifiers(checker, written, Qualifier::Patch, "one member; it may apply to the block");
  }
  Qualifiers qualifiers = written.given;
  qualifiers.storage = block.storage;
  qualifiers.flags |= block.flags;
  if (!qualifiers.layout.align) qualifiers.layout.align = block.layout.align;
  return qualifiers;
}

void check_block_member(Checker& checker, Member& member, bool is_last) {
  const Storage storage = member.qualifiers.storage;
  if (member.type->holds.all(Holds::SpecializedLanes | Holds::Bool))
    checker.messages.error(member.location, "in a block, a vector of bools needs a plain constant as its length");
  if (member.type->holds.any(Holds::Opaque | Holds::CooperativeMatrix)) {
    checker.messages.error(member.location, "a block cannot hold '{}'", type_name(checker.names, member.type));
    member.type = error_type();
  } else if ((storage == Storage::Input || storage == Storage::Output) && !member.qualifiers.has(Qualifier::PerTask) &&
             !checker.names[member.name].starts_with("gl_")) {
    check_interface_type(checker, member.qualifiers, member.type, member.location);
  }
  if (!member.type->is_unsized_array()) return;
  const bool may_end_unsized = storage == Storage::Buffer || storage == Storage::ShaderRecord ||
                               (storage == Storage::Uniform &&
                                checker.dialect.enabled(Extension::EXT_uniform_buffer_unsized_array, member.location));
  member.type->length.implicit->runtime = is_last && may_end_unsized;
  if (!member.type->length.implicit->runtime && checker.dialect.es && !checker.names[member.name].starts_with("gl_"))
    checker.messages.error(member.location, "only the last member of a buffer can be an array without a size");
}

std::vector<Member> check_block_members(Checker& checker, const syntax::Block& block, Storage keyword,
                                        const Qualifiers& of_block) {
  std::vector<Member> members;
  for (const syntax::Variables* line : block.members) {
    const WrittenQualifiers written = read_qualifiers(checker, line->qualifiers);
    const Type* line_type = resolve_member_line(checker, *line);
    Qualifiers qualifiers = qualifiers_of_member(checker, written, keyword, of_block);
    qualifiers.precision = check_precision(checker, written.given.precision, line_type, line->type.location);
    check_layout_of_member(checker, written, of_block, line_type);
    for (const syntax::Declarator& declarator : line->declarators)
      members.push_back(
          {declarator.name, declarator.location, check_member_type(checker, line_type, declarator), qualifiers});
  }
  for (Member& member : members) check_block_member(checker, member, &member == &members.back());
  return members;
}

void check_member_locations(Checker& checker, const Structure& body, size_t spare_levels) {
  const auto is_placed = [](const Member& member) { return static_cast<bool>(member.qualifiers.layout.location); };
  for (const Member& member : body.members) {
    if (member.qualifiers.layout.component && !is_placed(member))
      checker.messages.error(member.location, "'component' needs a 'location' beside it");
  }
  if (std::ranges::none_of(body.members, is_placed)) return;
  if (!body.qualifiers.layout.location && !std::ranges::all_of(body.members, is_placed)) {
    checker.messages.error(body.location, "either the block needs a location, or each of its members does");
  } else if (spare_levels != 0) {
    checker.messages.error(body.location, "the members of an array of blocks cannot have locations");
  }
}

const Type* reference_named(Checker& checker, Name name, Location location) {
  const Symbol known = checker.scopes.find(name);
  if (known.kind == Symbol::Kind::Type && checker.declared.undefined_references.erase(known.type) != 0)
    return known.type;
  const Type* reference = checker.types.reference(name, location);
  if (check_new_name(checker, name, location) && check_name_is_free(checker, name, location))
    checker.scopes.add(name, {.kind = Symbol::Kind::Type, .location = location, .type = reference});
  return reference;
}

// Blocks of different interfaces may share a name, but nothing else may have it.
void add_block_name(Checker& checker, const syntax::Block& block, Storage keyword) {
  check_new_name(checker, block.name, block.location);
  const auto [earlier, is_new] = checker.declared.block_names.emplace(std::pair(keyword, block.name), block.location);
  if (!is_new) {
    checker.messages.error(block.location, "there is already a {} block '{}'", storage_name(keyword),
                           checker.names[block.name]);
    checker.messages.note(earlier->second, "it is declared here");
  } else if (checker.scopes.find(block.name).kind != Symbol::Kind::BlockName &&
             check_name_is_free(checker, block.name, block.location)) {
    checker.scopes.add(block.name, {.kind = Symbol::Kind::BlockName, .location = block.location});
  }
}

void add_block_instance(Checker& checker, const syntax::Block& block, const WrittenQualifiers& written,
                        const Type* type) {
  const syntax::Declarator& instance = block.instance;
  const Location location = instance.name ? instance.location : block.location;
  Variable& variable =
      *make_variable(checker, instance.name, location, with_array_sizes(checker, type, instance.array_sizes),
                     type->structure->qualifiers);
  const Storage storage = variable.storage();
  if (has_unsized_inner_level(variable.type)) {
    checker.messages.error(location, "only the outermost level of an array can be without a size");
  } else if (variable.type->is_array() && (storage == Storage::PushConstant || storage == Storage::ShaderRecord)) {
    checker.messages.error(location, "a '{}' block cannot be an array", storage_name(storage));
  } else if (variable.type->is_unsized_array() && !may_be_unsized(checker, variable)) {
    checker.messages.error(location, "in GLSL ES, this array of blocks needs a size");
  }
  add_global(checker, written, variable);
  add_to_scope(checker, variable);
  for (uint32_t index = 0; !instance.name && index < type->members().size(); ++index) {
    const Member& member = type->members()[index];
    if (find_member(type, member.name) == static_cast<int>(index) &&
        check_name_is_free(checker, member.name, member.location))
      checker.scopes.add(
          member.name,
          {.kind = Symbol::Kind::Member, .member = index, .location = member.location, .variable = &variable});
  }
}

}  // namespace

void declare_reference_ahead(Checker& checker, const syntax::Declarator& name) {
  const Symbol known = checker.scopes.find(name.name);
  if (known.kind == Symbol::Kind::Type && known.type->is_reference()) return;
  checker.declared.undefined_references.insert(reference_named(checker, name.name, name.location));
}

void declare_block(Checker& checker, const syntax::Block& block) {
  if (!checker.scopes.is_global()) checker.messages.error(block.location, "a block cannot be declared in a function");
  const WrittenQualifiers written = read_qualifiers(checker, block.qualifiers);
  const Storage keyword = written.given.storage;
  check_global_storage(checker, written);
  check_block_storage(checker, written, block.location);
  refuse_shader_layout(checker, written);
  constexpr QualifierSet allowed = memory_qualifiers | Qualifier::Patch | Qualifier::PerPrimitive |
                                   Qualifier::PerVertex | Qualifier::Precise | Qualifier::PerTask;
  refuse_qualifiers(checker, written, written.given.flags - allowed, "a block; it may apply to its members");
  if (allowed.all(written.given.flags)) check_interface_qualifiers(checker, written, keyword);

  const Qualifiers qualifiers = qualifiers_of_block(checker, written, block.location);
  const bool is_reference = qualifiers.layout.buffer_reference && keyword == Storage::Buffer;
  std::vector<Member> members = check_block_members(checker, block, keyword, qualifiers);
  const Structure body{
      .name = block.name,
      .location = block.location,
      .members = members,
      .qualifiers = qualifiers,
      .states_packing = written.given.layout.packing != Packing::None || qualifiers.storage != keyword};
  if (checker.names[block.name].starts_with("gl_") && written.given.decorations == nullptr &&
      keyword != Storage::Spirv) {
    redeclare_builtin_block(checker, block, body);
    return;
  }
  for (const Member& member : members) {
    if (checker.names[member.name].starts_with("gl_")) check_new_name(checker, member.name, member.location);
  }
  const size_t levels = block.instance.array_sizes.size();
  check_member_locations(checker, body,
                         levels != 0 && is_arrayed_interface(checker.dialect.stage, qualifiers) ? levels - 1 : levels);

  const Type* type = nullptr;
  if (is_reference) {
    const Type* reference = reference_named(checker, block.name, block.location);
    checker.types.define_referent(reference, body);
    type = reference->element;
    check_member_names(checker, type);
  } else {
    type = make_structure(checker, TypeKind::Block, body);
    add_block_name(checker, block, keyword);
  }
  if (qualifiers.layout.packing != Packing::None) checker.declared.laid_out_blocks.push_back(type);
  if (!is_reference || block.instance.name) add_block_instance(checker, block, written, type);
}

void check_block_offsets(Checker& checker, const Type* block) {
  const MemoryLayout layout = layout_of_block(block);
  const bool as_hlsl = checker.compilation.extras.switches.hlsl_offsets && !block->structure->states_packing;
  const std::span<const Member> members = block->members();
  const std::vector<uint64_t> offsets = member_offsets(block, layout, as_hlsl);
  std::vector<uint32_t> order(members.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::stable_sort(order, {}, [&](uint32_t index) { return offsets[index]; });
  uint64_t end = 0;
  const Member* previous = nullptr;
  for (const uint32_t index : order) {
    const Member& member = members[index];
    if (member.type->is_error()) return;
    const Footprint part = footprint(member.type, member_layout(member, layout));
    const LayoutValue given = member.qualifiers.layout.offset;
    if (offsets[index] % member.qualifiers.layout.align.value_or(1) != 0)
      checker.messages.warning(member.location,
                               "'align' has no effect unless the block names its packing, such as 'std140'");
    if (given && block->structure->states_packing && *given % part.alignment != 0) {
      checker.messages.error(member.location, "the offset of '{}' must be a multiple of {}", checker.names[member.name],
                             part.alignment);
    } else if (offsets[index] < end && !as_hlsl) {
      checker.messages.error(member.location, "'{}', at offset {}, overlaps '{}'", checker.names[member.name],
                             offsets[index], checker.names[previous->name]);
    } else if (offsets[index] > UINT32_MAX ||
               (member.type->holds.any(Holds::Struct | Holds::Array) && member.type->depth > 1 &&
                footprint(member.type->is_array() ? member.type->element : member.type, member_layout(member, layout))
                        .size > UINT32_MAX)) {
      checker.messages.error(member.location, "'{}' needs an offset or stride beyond 4 GiB",
                             checker.names[member.name]);
      return;
    }
    const bool is_endless = member.type->is_unsized_array() && member.type->length.implicit->runtime;
    end = is_endless ? UINT64_MAX : offsets[index] + part.size;
    previous = &member;
  }
}

}  // namespace sheen::glsl
