#include "glsl/emit/decorations.h"

#include "glsl/check/builtin_variables.h"
#include "glsl/emit/expressions.h"
#include "ir/annotations.h"
#include "ir/strings.h"

namespace sheen::glsl {
namespace {

using spv::Decoration;

struct FlagDecoration {
  QualifierSet qualifiers;
  Decoration decoration;
};
constexpr FlagDecoration flag_decorations[] = {
    {Qualifier::Flat, Decoration::Flat},
    {Qualifier::NoPerspective, Decoration::NoPerspective},
    {Qualifier::PerVertex, Decoration::PerVertexKHR},
    {Qualifier::Centroid, Decoration::Centroid},
    {Qualifier::Sample, Decoration::Sample},
    {Qualifier::Patch, Decoration::Patch},
    {Qualifier::PerPrimitive, Decoration::PerPrimitiveEXT},
    {Qualifier::PerTask, Decoration::PerTaskNV},
    {Qualifier::Invariant, Decoration::Invariant},
    {Qualifier::Restrict, Decoration::Restrict},
    {Qualifier::Volatile, Decoration::Volatile},
    // As in glslang, the scopes within a workgroup have no decoration.
    {Qualifier::Coherent | Qualifier::DeviceCoherent | Qualifier::QueueFamilyCoherent | Qualifier::Volatile,
     Decoration::Coherent},
    {Qualifier::ReadOnly, Decoration::NonWritable},
    {Qualifier::WriteOnly, Decoration::NonReadable},
};

// Decorates a variable or type, or one member of a struct.
class Decorator {
 public:
  Decorator(Emitter& emitter, Id target, std::optional<uint32_t> member = {})
      : emitter_(emitter), target_(target), member_(member) {}

  void add(Decoration decoration) { annotate(Op::Decorate, {target_}, {static_cast<uint32_t>(decoration)}); }
  void add(Decoration decoration, LayoutValue value) {
    if (value) annotate(Op::Decorate, {target_}, {static_cast<uint32_t>(decoration), *value});
  }

  void add_flags(QualifierSet flags) {
    // Under the Vulkan memory model, each access says it.
    if (emitter_.checker.modes.vulkan_memory_model) flags -= coherence_qualifiers | Qualifier::Volatile;
    if (flags.empty()) return;
    for (const auto& [qualifiers, decoration] : flag_decorations) {
      if (flags.any(qualifiers)) add(decoration);
    }
    if (flags.any(Qualifier::PerVertex)) require_capability(emitter_, spv::Capability::FragmentBarycentricKHR);
    if (flags.any(Qualifier::PerPrimitive)) {
      require_capability(emitter_, has_older_meshes(emitter_.checker.dialect) ? spv::Capability::MeshShadingNV
                                                                              : spv::Capability::MeshShadingEXT);
    }
  }

  void add_place(const Qualifiers& qualifiers, uint16_t builtin) {
    if (builtin != 0) add(Decoration::BuiltIn, static_cast<uint32_t>(builtin_variable(builtin).built_in));
    add(Decoration::Location, qualifiers.layout.location);
    add(Decoration::Component, qualifiers.layout.component);
    add(Decoration::Index, qualifiers.layout.index);
    add(Decoration::Offset, qualifiers.layout.xfb_offset);
  }

  void add_from_source(const Qualifiers& qualifiers) {
    for (const SpirvDecoration* next = qualifiers.decorations; next != nullptr; next = next->next) {
      const SpirvOperands operands = emit_spirv_operands(emitter_, next->operands, target_);
      annotate(next->op, operands.ids, operands.literals);
    }
  }

  void annotate(Op op, Ids operands, Words literals) {
    SmallVector<uint32_t> words;
    if (member_) {
      words.push_back(*member_);
      op = op == Op::Name         ? Op::MemberName
           : op == Op::Decorate   ? Op::MemberDecorate
           : op == Op::DecorateId ? Op::MemberDecorateIdEXT
                                  : Op::MemberDecorateString;
    }
    words.append(literals);
    emitter_.shader.annotate(emitter_.shader.create(op, {}, operands, words));
  }

 private:
  Emitter& emitter_;
  Id target_;
  std::optional<uint32_t> member_;
};

bool takes_location(Storage storage) {
  return storage == Storage::Input || storage == Storage::Output || storage == Storage::TileImage ||
         storage == Storage::Spirv;
}

QualifierSet flags_with_effect(const Qualifiers& qualifiers) {
  return takes_location(qualifiers.storage) ? qualifiers.flags
                                            : qualifiers.flags - interpolation_qualifiers - auxiliary_qualifiers;
}

void decorate_member(Decorator& decorator, const Member& member, MemoryLayout layout) {
  const Qualifiers& qualifiers = member.qualifiers;
  if (is_relaxed(qualifiers.precision)) decorator.add(Decoration::RelaxedPrecision);
  QualifierSet flags = flags_with_effect(qualifiers) - Qualifier::PerVertex;  // the variable has that
  if (qualifiers.storage != Storage::Buffer && qualifiers.storage != Storage::ShaderRecord) flags -= memory_qualifiers;
  if (layout.is_invariant) flags |= Qualifier::Invariant;
  decorator.add_flags(flags);
  decorator.add_place(qualifiers, member.builtin);
  decorator.add_from_source(qualifiers);
  if (const Type* matrix = without_arrays(member.type); matrix->is_matrix() && layout.packing != Packing::None) {
    decorator.add(layout.row_major ? Decoration::RowMajor : Decoration::ColMajor);
    decorator.add(Decoration::MatrixStride, matrix_stride(matrix, layout));
  }
}

void decorate_output_stream(Emitter& emitter, Decorator& decorator, const LayoutQualifiers& layout) {
  const Checker& checker = emitter.checker;
  if (checker.modes.several_streams) decorator.add(Decoration::Stream, layout.stream);
  if (!checker.modes.transform_feedback || !layout.xfb_buffer) return;
  const auto buffer = checker.declared.feedback.find(*layout.xfb_buffer);
  decorator.add(Decoration::XfbBuffer, layout.xfb_buffer);
  decorator.add(Decoration::XfbStride,
                buffer != checker.declared.feedback.end() ? buffer->second.stride : LayoutValue(0));
}

}  // namespace

SpirvOperands emit_spirv_operands(Emitter& emitter, std::span<const SpirvOperand> operands, Id target) {
  SpirvOperands emitted;
  if (target) emitted.ids.push_back(target);
  for (const SpirvOperand& operand : operands) {
    if (const Expression* value = operand.value) {
      emitted.ids.push_back(value->is_constant_expression() ? emit_value(emitter, *value)
                                                            : variable_pointer(emitter, *value->variable));
    } else if (operand.type != nullptr) {
      emitted.ids.push_back(ir_type(emitter, operand.type));
    } else {
      emitted.literals.push_back(operand.word);
    }
  }
  return emitted;
}

void add_spirv_decorations(Emitter& emitter, Id id, const Qualifiers& qualifiers) {
  Decorator(emitter, id).add_from_source(qualifiers);
}

void decorate_structure(Emitter& emitter, Id id, const Type* type, MemoryLayout layout) {
  const Checker& checker = emitter.checker;
  set_name(emitter.shader, id, checker.names[type->structure->name]);
  if (type->is_block()) {
    const bool is_old_buffer =
        type->structure->qualifiers.storage == Storage::Buffer && !checker.modes.storage_buffer_class;
    decorate(emitter.shader, id, is_old_buffer ? Decoration::BufferBlock : Decoration::Block);
  }
  std::vector<uint64_t> offsets;
  if (layout.packing != Packing::None)
    offsets = member_offsets(type, layout, checker.compilation.extras.switches.hlsl_offsets);
  for (uint32_t index = 0; const Member& member : type->members()) {
    Decorator decorator(emitter, id, index);
    decorator.annotate(Op::Name, {id}, string_words(checker.names[member.name]));
    decorate_member(decorator, member, member_layout(member, layout));
    if (!offsets.empty()) decorator.add(Decoration::Offset, static_cast<uint32_t>(offsets[index]));
    ++index;
  }
}

void decorate_member_flags(Emitter& emitter, Id structure, uint32_t member, QualifierSet flags) {
  Decorator(emitter, structure, member).add_flags(flags_with_effect({.flags = flags}));
}

void decorate_global(Emitter& emitter, Id id, const Variable& variable) {
  const Qualifiers& qualifiers = variable.qualifiers;
  const Storage storage = qualifiers.storage;
  const Type* element = without_arrays(variable.type);
  Decorator decorator(emitter, id);
  set_name(emitter.shader, id, emitter.checker.names[variable.name]);
  if (is_relaxed(qualifiers.precision)) emitter.shader[id].flags |= Flag::RelaxedPrecision;

  QualifierSet flags = flags_with_effect(qualifiers);
  if (element->is_block()) flags = flags & (memory_qualifiers | Qualifier::PerVertex);  // its members have the rest
  const bool is_resource = storage == Storage::Uniform || storage == Storage::Buffer;
  if (!is_resource && variable.builtin == 0) flags -= memory_qualifiers;
  decorator.add_flags(flags);
  if (takes_location(storage)) decorator.add_place(qualifiers, variable.builtin);
  if (storage == Storage::Output) decorate_output_stream(emitter, decorator, qualifiers.layout);
  decorator.add(Decoration::InputAttachmentIndex, qualifiers.layout.input_attachment_index);
  decorator.add_from_source(qualifiers);
  if (element->is_reference())
    decorator.add(qualifiers.has(Qualifier::Restrict) ? Decoration::RestrictPointer : Decoration::AliasedPointer);
  if (storage == Storage::Shared && element->is_block()) {
    require_capability(emitter, spv::Capability::WorkgroupMemoryExplicitLayoutKHR);
    decorator.add(Decoration::Aliased);
  }
}

}  // namespace sheen::glsl
