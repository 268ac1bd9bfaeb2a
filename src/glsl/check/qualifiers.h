// What a declaration says besides its type and name.
#pragma once

#include <cstdint>
#include <spirv/unified1/spirv.hpp11>

#include "support/bit_set.h"

namespace sheen::glsl {

struct SpirvDecoration;

enum class Storage : uint8_t {
  Local,   // constants in functions too
  Global,  // no storage qualifier, or `const`
  ParameterIn,
  ParameterOut,
  ParameterInOut,
  Input,
  Output,
  Uniform,  // a block, or anything opaque
  Buffer,
  PushConstant,
  ShaderRecord,
  Shared,
  TaskPayload,
  RayPayload,
  IncomingRayPayload,
  HitAttribute,
  CallableData,
  IncomingCallableData,
  HitObjectAttribute,
  HitObjectAttributeNV,
  TileImage,
  Spirv,  // spirv_storage_class(...)
};
constexpr bool is_parameter(Storage storage) {
  return storage >= Storage::ParameterIn && storage <= Storage::ParameterInOut;
}

// In rising order. None where precision means nothing: on bools and structs, and on desktop GLSL's built-ins.
enum class Precision : uint8_t { None, Low, Medium, High };
constexpr bool is_relaxed(Precision precision) { return precision == Precision::Low || precision == Precision::Medium; }

enum class Qualifier : uint32_t {
  Const = 1U << 0,
  Precise = 1U << 1,
  Invariant = 1U << 2,
  NonUniform = 1U << 3,
  Smooth = 1U << 4,
  Flat = 1U << 5,
  NoPerspective = 1U << 6,
  ExplicitInterpolation = 1U << 7,
  PerVertex = 1U << 8,
  Centroid = 1U << 9,
  Sample = 1U << 10,
  Patch = 1U << 11,
  PerPrimitive = 1U << 12,
  ReadOnly = 1U << 13,
  WriteOnly = 1U << 14,
  Restrict = 1U << 15,
  Volatile = 1U << 16,
  Coherent = 1U << 17,
  DeviceCoherent = 1U << 18,
  QueueFamilyCoherent = 1U << 19,
  WorkgroupCoherent = 1U << 20,
  SubgroupCoherent = 1U << 21,
  ShaderCallCoherent = 1U << 22,
  NonPrivate = 1U << 23,
  NonTemporal = 1U << 24,
  SpirvByReference = 1U << 25,
  SpirvLiteral = 1U << 26,
  PerTask = 1U << 27,
};

}  // namespace sheen::glsl

template <>
inline constexpr bool sheen::is_bit_enum<sheen::glsl::Qualifier> = true;

namespace sheen::glsl {

using sheen::operator|;
using QualifierSet = BitSet<Qualifier>;

inline constexpr QualifierSet interpolation_qualifiers = Qualifier::Smooth | Qualifier::Flat |
                                                         Qualifier::NoPerspective | Qualifier::ExplicitInterpolation |
                                                         Qualifier::PerVertex;
inline constexpr QualifierSet auxiliary_qualifiers = Qualifier::Centroid | Qualifier::Sample | Qualifier::Patch;
inline constexpr QualifierSet coherence_qualifiers = Qualifier::Coherent | Qualifier::DeviceCoherent |
                                                     Qualifier::QueueFamilyCoherent | Qualifier::WorkgroupCoherent |
                                                     Qualifier::SubgroupCoherent | Qualifier::ShaderCallCoherent;
inline constexpr QualifierSet memory_qualifiers = coherence_qualifiers | Qualifier::ReadOnly | Qualifier::WriteOnly |
                                                  Qualifier::Restrict | Qualifier::Volatile | Qualifier::NonPrivate |
                                                  Qualifier::NonTemporal;

enum class Packing : uint8_t { None, Std140, Std430, Scalar };
enum class MatrixOrder : uint8_t { None, ColumnMajor, RowMajor };

// A number that a layout qualifier may give.
class LayoutValue {
 public:
  constexpr LayoutValue() = default;
  constexpr LayoutValue(uint32_t value) : value_(value) {}

  explicit constexpr operator bool() const { return value_ != absent; }
  constexpr uint32_t operator*() const { return value_; }
  constexpr uint32_t value_or(uint32_t otherwise) const { return *this ? value_ : otherwise; }
  constexpr bool operator==(const LayoutValue&) const = default;

 private:
  static constexpr uint32_t absent = UINT32_MAX;
  uint32_t value_ = absent;
};

// The layout qualifiers of one object. Those of the whole shader are in modes.h.
struct LayoutQualifiers {
  LayoutValue location;
  LayoutValue component;
  LayoutValue index;
  LayoutValue set;
  LayoutValue binding;
  LayoutValue offset;
  LayoutValue align;
  LayoutValue input_attachment_index;
  LayoutValue constant_id;
  LayoutValue xfb_buffer;
  LayoutValue xfb_offset;
  LayoutValue xfb_stride;
  LayoutValue stream;
  LayoutValue buffer_reference_align;
  LayoutValue descriptor_stride;
  spv::ImageFormat format = spv::ImageFormat::Unknown;
  Packing packing = Packing::None;
  MatrixOrder order = MatrixOrder::None;
  bool push_constant = false;
  bool shader_record = false;
  bool buffer_reference = false;
  bool descriptor_heap = false;

  bool operator==(const LayoutQualifiers&) const = default;
};

struct Qualifiers {
  Storage storage = Storage::Local;
  Precision precision = Precision::None;  // the default has been applied
  QualifierSet flags;
  LayoutQualifiers layout;
  spv::StorageClass spirv_storage{};             // of Storage::Spirv
  const SpirvDecoration* decorations = nullptr;  // from spirv_decorate(...)

  bool has(QualifierSet any_of) const { return flags.any(any_of); }
};

}  // namespace sheen::glsl
