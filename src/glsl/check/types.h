// GLSL's types. They are interned, so equal types are one pointer; the exception is an unsized array (see Extent).
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <unordered_set>

#include "glsl/check/qualifiers.h"
#include "glsl/location.h"
#include "glsl/names.h"
#include "support/arena.h"

namespace sheen::glsl {

struct Expression;
struct SpirvType;
struct Type;

// The type of a component. float32_t is Float, int32_t is Int, and so on.
enum class Base : uint8_t {
  Bool,
  Int8,
  Uint8,
  Int16,
  Uint16,
  Int,
  Uint,
  Int64,
  Uint64,
  Float16,
  Float,
  Double,
  BFloat16,
  FloatE5M2,
  FloatE4M3,
  None,  // of a type that has no components
};
inline constexpr size_t base_count = static_cast<size_t>(Base::None);

constexpr bool is_integer(Base base) { return base >= Base::Int8 && base <= Base::Uint64; }
constexpr bool is_floating(Base base) { return base >= Base::Float16 && base < Base::None; }
constexpr bool is_signed_integer(Base base) { return is_integer(base) && static_cast<int>(base) % 2 == 1; }
constexpr bool is_unsigned_integer(Base base) { return is_integer(base) && !is_signed_integer(base); }
// 32 for a bool, as in a block.
constexpr uint32_t bit_width(Base base) {
  constexpr uint8_t widths[] = {32, 8, 8, 16, 16, 32, 32, 64, 64, 16, 32, 64, 16, 8, 8, 0};
  return widths[static_cast<size_t>(base)];
}

enum class TypeKind : uint8_t {
  Error,  // a mistake was reported: whatever has this type causes no further message
  Void,
  Scalar,
  Vector,
  Matrix,
  LongVector,  // vector<T, N>, unless N is a plain 2, 3 or 4
  Array,
  Struct,
  Block,
  Reference,  // to a buffer_reference block
  CooperativeMatrix,
  CooperativeMatrixNV,
  TensorLayout,
  TensorView,
  Spirv,   // spirv_type(...)
  String,  // the format of debugPrintfEXT
  // The opaque types.
  Sampler,         // sampler, samplerShadow
  Texture,         // texture2D
  SampledTexture,  // sampler2D
  Image,           // image2D
  SubpassInput,
  Attachment,  // attachmentEXT
  AtomicCounter,
  AccelerationStructure,
  RayQuery,
  HitObject,
  HitObjectNV,
};

enum class Dim : uint8_t { D1, D2, D3, Cube, Rect, Buffer };

struct ImageShape {
  Dim dim = Dim::D2;
  bool arrayed = false;
  bool multisampled = false;
  bool shadow = false;
  // A variable's layout(rgba8) is part of its type, as in SPIR-V. Calls should compare with same_but_for_format().
  spv::ImageFormat format = spv::ImageFormat::Unknown;

  bool operator==(const ImageShape&) const = default;
};

// What the code has done with an array that was declared without a size. note_index() keeps it.
struct ImplicitSize {
  uint32_t length = 0;   // the largest constant index plus one, or else what a later declaration gave
  bool runtime = false;  // it stays unsized: the end of a buffer, or descriptors that a variable indexes
  bool holds_descriptors = false;
};

// The length of an array, or a parameter of a cooperative matrix.
struct Extent {
  uint32_t value = 0;                       // with the default values of specialisation constants; 0 if unsized
  const Expression* specialized = nullptr;  // if it depends on them
  // Each unsized array is a type of its own, so that expressions which were checked early see its final size.
  ImplicitSize* implicit = nullptr;

  bool operator==(const Extent&) const = default;
};

struct Member {
  Name name{};
  Location location{};
  const Type* type = nullptr;
  Qualifiers qualifiers;         // in a block, with what it inherits; layout.offset is the one that the source gives
  uint16_t builtin = 0;          // a row of the table of built-in variables, counted from 1
  uint32_t first_component = 0;  // among those of its struct; the TypeTable fills it in
};

// The room that a type takes in a block.
struct Footprint {
  uint64_t size = 0;
  uint32_t alignment = 0;
};

// The body of a struct or block.
struct Structure {
  Name name{};  // none for `struct { ... } s;`
  Location location{};
  std::span<Member> members;
  std::span<const uint32_t> by_name;  // their indices, sorted; the TypeTable fills it in
  Qualifiers qualifiers;              // of a block: its storage, packing, buffer_reference_align and so on
  // As in glslang, whose offsets engines rely on: a block that leaves its packing to the default ignores `align`, and
  // rounds each `offset` up to the member's alignment.
  bool states_packing = false;
  Footprint footprints[3][2];  // of a struct, by packing and matrix order, once block_layout.h has found them
  uint32_t referent_size = 0;  // likewise, of the block behind a reference
};

struct MatrixShape {
  Extent scope;
  Extent rows;
  Extent columns;
  Extent use;  // 0 for CooperativeMatrixNV

  bool operator==(const MatrixShape&) const = default;
};

// What a type holds, itself included, at any depth but not through references.
enum class Holds : uint32_t {
  Opaque = 1 << 0,
  Bool = 1 << 1,
  Int8 = 1 << 2,
  Int16 = 1 << 3,
  Float16 = 1 << 4,
  Integer = 1 << 5,  // of any width
  Bits64 = 1 << 6,   // a double or a 64-bit integer
  Double = 1 << 7,
  Matrix = 1 << 8,
  Array = 1 << 9,
  Struct = 1 << 10,
  Unsized = 1 << 11,
  SpecializedSize = 1 << 12,
  Reference = 1 << 13,
  CooperativeMatrix = 1 << 14,  // or the layout or view of a tensor
  Data = 1 << 15,               // anything that is not opaque
  LongVector = 1 << 16,
  SpecializedLanes = 1 << 17,  // a long vector whose length depends on a specialisation constant
};

}  // namespace sheen::glsl

template <>
inline constexpr bool sheen::is_bit_enum<sheen::glsl::Holds> = true;

namespace sheen::glsl {

using sheen::operator|;

struct Type {
  TypeKind kind = TypeKind::Error;
  // Of a scalar, vector, matrix or cooperative matrix; what a texture or image gives. None for an array.
  Base base = Base::None;
  uint8_t rows = 1;  // the components of a vector, or of a matrix's column
  uint8_t columns = 1;
  BitSet<Holds> holds;
  uint16_t depth = 0;  // levels of arrays and structs
  ImageShape image;
  uint32_t components = 0;              // the scalars in a value; it stops at UINT32_MAX
  Extent length;                        // Array, LongVector
  const Type* element = nullptr;        // Array; the Block of a Reference
  Structure* structure = nullptr;       // Struct, Block, Reference
  const MatrixShape* matrix = nullptr;  // CooperativeMatrix, CooperativeMatrixNV
  const SpirvType* spirv = nullptr;     // Spirv
  // TensorLayout: its dimensions and clamp mode. TensorView: its dimensions, whether it has any, and the permutation.
  std::span<const Extent> tensor;

  bool is_error() const { return kind == TypeKind::Error; }
  bool is_void() const { return kind == TypeKind::Void; }
  bool is_scalar() const { return kind == TypeKind::Scalar; }
  bool is_vector() const { return kind == TypeKind::Vector; }
  bool is_matrix() const { return kind == TypeKind::Matrix; }
  bool is_scalar_or_vector() const { return is_scalar() || is_vector(); }
  // A scalar, vector or matrix, of bools too.
  bool is_basic() const { return is_scalar_or_vector() || is_matrix(); }
  bool is_long_vector() const { return kind == TypeKind::LongVector; }
  // Operators and conversions take it component by component.
  bool is_numeric() const { return is_basic() || is_long_vector(); }
  bool is_array() const { return kind == TypeKind::Array; }
  bool is_unsized_array() const { return length.implicit != nullptr; }
  bool is_struct() const { return kind == TypeKind::Struct; }
  bool is_block() const { return kind == TypeKind::Block; }
  bool has_members() const { return is_struct() || is_block(); }
  bool is_reference() const { return kind == TypeKind::Reference; }
  bool is_cooperative_matrix() const {
    return kind == TypeKind::CooperativeMatrix || kind == TypeKind::CooperativeMatrixNV;
  }
  bool is_opaque() const { return kind >= TypeKind::Sampler; }
  std::span<Member> members() const { return structure->members; }
};

// Types that need no table. One row and one column give a scalar, and one column a vector.
const Type* error_type();
const Type* void_type();
const Type* string_type();
const Type* basic_type(Base base, uint32_t rows = 1, uint32_t columns = 1);
inline const Type* bool_type() { return basic_type(Base::Bool); }
inline const Type* int_type() { return basic_type(Base::Int); }
inline const Type* uint_type() { return basic_type(Base::Uint); }
inline const Type* float_type() { return basic_type(Base::Float); }
// Those below are for types that are is_numeric(). The first gives one of the same shape.
inline const Type* with_base(const Type* type, Base base) {
  if (type->is_long_vector())
    return type + (static_cast<int>(base) - static_cast<int>(type->base));  // see long_vector()
  return basic_type(base, type->rows, type->columns);
}
inline bool have_same_shape(const Type* first, const Type* second) {
  return first->kind == second->kind && first->rows == second->rows && first->columns == second->columns &&
         first->length == second->length;
}

// What indexing gives: an element, a column or a component. Null for any other type.
const Type* indexed_type(const Type* type);
inline const Type* without_arrays(const Type* type) {
  while (type->is_array()) type = type->element;
  return type;
}
// The index of a member of a struct, block or reference; -1 if there is none.
int find_member(const Type* type, Name name);
// Equal, or images or arrays of images that differ only in their format.
bool same_but_for_format(const Type* first, const Type* second);

// As the source would spell it: "vec3", "Light[4]".
std::string type_name(const Names& names, const Type* type);

// Makes and owns all other types. An erroneous element gives the error type.
class TypeTable {
 public:
  const Type* array(const Type* element, Extent length);
  const Type* array(const Type* element, uint32_t length) { return array(element, Extent{length}); }
  const Type* unsized_array(const Type* element, bool runtime = false);
  const Type* opaque(TypeKind kind, Base sampled = Base::None, ImageShape shape = {});
  // It makes one for each base, side by side.
  const Type* long_vector(Base component, Extent length);
  const Type* cooperative_matrix(TypeKind kind, Base component, const MatrixShape& shape);
  const Type* tensor(TypeKind kind, std::span<const Extent> parameters);
  // The caller gives equal types the same description.
  const Type* spirv(const SpirvType* description);
  // A new Struct or Block. It copies the members.
  const Type* structure(TypeKind kind, const Structure& body);
  // A new Reference, whose block has no members until define_referent().
  const Type* reference(Name name, Location location);
  void define_referent(const Type* reference, const Structure& body);

 private:
  struct Hash {
    size_t operator()(const Type* type) const;
  };
  struct Equal {
    bool operator()(const Type* first, const Type* second) const;
  };

  const Type* intern(const Type& type);
  void fill(Type& type, const Structure& body);

  Arena arena_;
  std::map<std::pair<uint32_t, const Expression*>, const Type*> long_vectors_;
  std::unordered_set<const Type*, Hash, Equal> interned_;
};

}  // namespace sheen::glsl
