#include "ir/types.h"

#include "ir/constants.h"

namespace sheen {
namespace {

// Without the arithmetic capability, small types can only be loaded, stored and converted.
bool is_storage_only(const Shader& shader, Contents contents) {
  return (contents.any(Content::Int8) && !shader.has_capability(spv::Capability::Int8)) ||
         (contents.any(Content::Int16) && !shader.has_capability(spv::Capability::Int16)) ||
         (contents.any(Content::Float16) && !shader.has_capability(spv::Capability::Float16));
}

bool is_variable_pointer(const Shader& shader, Id type) {
  if (!is_pointer(shader, type)) return false;
  const Mode mode = mode_of_type(shader, type);
  if (shader.has_capability(spv::Capability::VariablePointers))
    return mode == Mode::StorageBuffer || mode == Mode::Workgroup;
  return mode == Mode::StorageBuffer && shader.has_capability(spv::Capability::VariablePointersStorageBuffer);
}

}  // namespace

uint32_t element_count(const Shader& shader, Id type) {
  const Inst& inst = shader[type];
  switch (inst.op) {
    case Op::TypeVector:
    case Op::TypeMatrix: return inst.literal(0);
    case Op::TypeStruct: return static_cast<uint32_t>(inst.operands().size());
    case Op::TypeArray: return constant_index(shader, inst.operand(1)).value_or(0);
    default: return 0;
  }
}

Id element_type(const Shader& shader, Id type, uint32_t index) {
  const Inst& inst = shader[type];
  switch (inst.op) {
    case Op::TypeStruct: return index < inst.operands().size() ? inst.operand(index) : Id{};
    case Op::TypeVector:
    case Op::TypeMatrix:
    case Op::TypeArray:
    case Op::TypeRuntimeArray:
    case Op::TypeVectorIdEXT:
    case Op::TypeCooperativeMatrixKHR:
    case Op::TypeCooperativeMatrixNV:
    case Op::TypeNodePayloadArrayAMDX: return inst.operand(0);
    default: return {};
  }
}

Id type_at(const Shader& shader, Id type, Words path) {
  for (const uint32_t index : path) type = element_type(shader, type, index);
  return type;
}

bool type_allows(const Shader& shader, Id type, TypeUse use) {
  const Contents contents = shader.contents(type);
  if (contents.any(Content::Handle | Content::Unsized) || is_storage_only(shader, contents)) return false;
  if (contents.any(Content::LogicalPointer)) return use == TypeUse::Merge && is_variable_pointer(shader, type);
  switch (use) {
    case TypeUse::Merge:
    case TypeUse::Store: return true;
    case TypeUse::Constant: return !contents.any(Content::Exotic | Content::PhysicalPointer);
    case TypeUse::Select:
      if (contents.any(Content::Exotic | Content::PhysicalPointer)) return false;
      // Before 1.4, the writer widens the condition of a vector select.
      return is_scalar(shader, scalar_type(shader, type)) || shader.version >= spirv_version(1, 4);
  }
  return false;
}

}  // namespace sheen
