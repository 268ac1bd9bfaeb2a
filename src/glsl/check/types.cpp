#include "glsl/check/types.h"

#include <algorithm>
#include <array>
#include <memory>

#include "support/hash_stack.h"

namespace sheen::glsl {
namespace {

constexpr BitSet<Holds> holds_of(Base base) {
  BitSet<Holds> holds = Holds::Data;
  if (base == Base::Bool) holds |= Holds::Bool;
  if (base == Base::Float16) holds |= Holds::Float16;
  if (base == Base::Double) holds |= Holds::Double;
  if (bit_width(base) == 64) holds |= Holds::Bits64;
  if (is_integer(base)) holds |= Holds::Integer;
  if (is_integer(base) && bit_width(base) == 8) holds |= Holds::Int8;
  if (is_integer(base) && bit_width(base) == 16) holds |= Holds::Int16;
  return holds;
}

constexpr auto basic_types = [] {
  std::array<Type, base_count * 16> types{};
  for (size_t index = 0; index < types.size(); ++index) {
    Type& type = types[index];
    type.base = static_cast<Base>(index / 16);
    type.columns = static_cast<uint8_t>(index / 4 % 4 + 1);
    type.rows = static_cast<uint8_t>(index % 4 + 1);
    type.kind = type.columns > 1 ? TypeKind::Matrix : type.rows > 1 ? TypeKind::Vector : TypeKind::Scalar;
    type.components = uint32_t{type.rows} * type.columns;
    type.holds = holds_of(type.base);
    if (type.columns > 1) type.holds |= Holds::Matrix;
  }
  return types;
}();

constexpr Type the_error_type{.kind = TypeKind::Error};
constexpr Type the_void_type{.kind = TypeKind::Void};
constexpr Type the_string_type{.kind = TypeKind::String};

uint32_t saturated(uint64_t count) { return static_cast<uint32_t>(std::min<uint64_t>(count, UINT32_MAX)); }

Type array_of(const Type* element, Extent length) {
  Type type{.kind = TypeKind::Array,
            .holds = element->holds | Holds::Array,
            .depth = static_cast<uint16_t>(element->depth + 1),
            .components = saturated(uint64_t{element->components} * length.value),
            .length = length,
            .element = element};
  if (length.specialized != nullptr) type.holds |= Holds::SpecializedSize;
  if (length.implicit != nullptr) type.holds |= Holds::Unsized;
  return type;
}

template <class T>
T* copy_to(Arena& arena, const T& value) {
  return std::construct_at(arena.allocate<T>(1), value);
}

}  // namespace

const Type* error_type() { return &the_error_type; }
const Type* void_type() { return &the_void_type; }
const Type* string_type() { return &the_string_type; }

const Type* basic_type(Base base, uint32_t rows, uint32_t columns) {
  if (base == Base::None) return error_type();
  return &basic_types[static_cast<size_t>(base) * 16 + (columns - 1) * 4 + rows - 1];
}

const Type* indexed_type(const Type* type) {
  if (type->is_array()) return type->element;
  if (type->is_matrix()) return basic_type(type->base, type->rows);
  return type->is_vector() || type->is_long_vector() || type->is_cooperative_matrix() ? basic_type(type->base)
                                                                                      : nullptr;
}

int find_member(const Type* type, Name name) {
  const std::span<const Member> members = type->members();
  const std::span<const uint32_t> sorted = type->structure->by_name;
  const auto found = std::ranges::lower_bound(sorted, name, {}, [&](uint32_t index) { return members[index].name; });
  return found != sorted.end() && members[*found].name == name ? static_cast<int>(*found) : -1;
}

bool same_but_for_format(const Type* first, const Type* second) {
  while (first != second && first->is_array() && second->is_array() && first->length == second->length) {
    first = first->element;
    second = second->element;
  }
  if (first == second) return true;
  ImageShape shape = first->image;
  shape.format = second->image.format;
  return first->kind == TypeKind::Image && second->kind == TypeKind::Image && first->base == second->base &&
         shape == second->image;
}

size_t TypeTable::Hash::operator()(const Type* type) const {
  uint32_t hash = mix_hash(static_cast<uint32_t>(type->kind), static_cast<uint32_t>(type->base));
  const auto add_address = [&](const void* address) {
    hash = mix_hash(hash, static_cast<uint32_t>(reinterpret_cast<uintptr_t>(address) >> 3));
  };
  const auto add_extent = [&](const Extent& extent) {
    hash = mix_hash(hash, extent.value);
    add_address(extent.specialized);
  };
  hash = mix_hash(hash, static_cast<uint32_t>(type->image.dim) << 8 | static_cast<uint32_t>(type->image.format));
  add_extent(type->length);
  add_address(type->element);
  add_address(type->spirv);
  if (type->matrix != nullptr) {
    for (const Extent& extent : {type->matrix->scope, type->matrix->rows, type->matrix->columns, type->matrix->use})
      add_extent(extent);
  }
  return hash;
}

bool TypeTable::Equal::operator()(const Type* first, const Type* second) const {
  return first->kind == second->kind && first->base == second->base && first->image == second->image &&
         first->length == second->length && first->element == second->element && first->spirv == second->spirv &&
         std::ranges::equal(first->tensor, second->tensor) &&
         (first->matrix == nullptr || *first->matrix == *second->matrix);
}

const Type* TypeTable::intern(const Type& type) {
  if (const auto known = interned_.find(&type); known != interned_.end()) return *known;
  Type* added = copy_to(arena_, type);
  if (type.matrix != nullptr) added->matrix = copy_to(arena_, *type.matrix);
  if (!type.tensor.empty()) {
    auto* parameters = arena_.allocate<Extent>(type.tensor.size());
    std::ranges::copy(type.tensor, parameters);
    added->tensor = {parameters, type.tensor.size()};
  }
  interned_.insert(added);
  return added;
}

const Type* TypeTable::array(const Type* element, Extent length) {
  return element->is_error() ? element : intern(array_of(element, length));
}

const Type* TypeTable::unsized_array(const Type* element, bool runtime) {
  if (element->is_error()) return element;
  return copy_to(arena_, array_of(element, {.implicit = copy_to(arena_, ImplicitSize{.runtime = runtime})}));
}

const Type* TypeTable::opaque(TypeKind kind, Base sampled, ImageShape shape) {
  return intern({.kind = kind, .base = sampled, .holds = Holds::Opaque, .image = shape, .components = 1});
}

const Type* TypeTable::long_vector(Base component, Extent length) {
  if (length.specialized == nullptr && length.value >= 2 && length.value <= 4)
    return basic_type(component, length.value);
  const Type*& first = long_vectors_[{length.value, length.specialized}];
  if (first == nullptr) {
    Type* const family = arena_.allocate<Type>(base_count);
    for (size_t index = 0; index < base_count; ++index) {
      const auto base = static_cast<Base>(index);
      BitSet<Holds> holds = holds_of(base) | Holds::LongVector;
      if (length.specialized != nullptr) holds |= Holds::SpecializedLanes;
      std::construct_at(family + index, Type{.kind = TypeKind::LongVector,
                                             .base = base,
                                             .holds = holds,
                                             .components = length.value,
                                             .length = length});
    }
    first = family;
  }
  return with_base(first, component);
}

const Type* TypeTable::cooperative_matrix(TypeKind kind, Base component, const MatrixShape& shape) {
  return intern({.kind = kind,
                 .base = component,
                 .holds = holds_of(component) | Holds::CooperativeMatrix,
                 .components = 1,
                 .matrix = &shape});
}

const Type* TypeTable::tensor(TypeKind kind, std::span<const Extent> parameters) {
  return intern({.kind = kind, .holds = Holds::Data | Holds::CooperativeMatrix, .components = 1, .tensor = parameters});
}

const Type* TypeTable::spirv(const SpirvType* description) {
  return intern({.kind = TypeKind::Spirv, .components = 1, .spirv = description});
}

void TypeTable::fill(Type& type, const Structure& body) {
  const size_t count = body.members.size();
  const std::span<Member> members(arena_.allocate<Member>(count), count);
  const std::span<uint32_t> by_name(arena_.allocate<uint32_t>(count), count);
  type.holds = Holds::Struct;
  type.depth = 1;
  for (uint32_t index = 0; index < count; ++index) {
    const Type* member = std::construct_at(&members[index], body.members[index])->type;
    members[index].first_component = type.components;
    by_name[index] = index;
    type.holds |= member->holds;
    type.depth = std::max(type.depth, static_cast<uint16_t>(member->depth + 1));
    type.components = saturated(uint64_t{type.components} + member->components);
  }
  std::ranges::sort(by_name, {}, [&](uint32_t index) { return std::pair(members[index].name, index); });
  *type.structure = body;
  type.structure->members = members;
  type.structure->by_name = by_name;
}

const Type* TypeTable::structure(TypeKind kind, const Structure& body) {
  Type* type = copy_to(arena_, Type{.kind = kind, .structure = copy_to(arena_, Structure{})});
  fill(*type, body);
  return type;
}

const Type* TypeTable::reference(Name name, Location location) {
  Structure empty{.name = name, .location = location};
  empty.qualifiers.storage = Storage::Buffer;
  empty.qualifiers.layout.packing = Packing::Std430;
  const Type* block = structure(TypeKind::Block, empty);
  return copy_to(arena_, Type{.kind = TypeKind::Reference,
                              .holds = Holds::Reference | Holds::Data,
                              .components = 1,
                              .element = block,
                              .structure = block->structure});
}

void TypeTable::define_referent(const Type* reference, const Structure& body) {
  fill(const_cast<Type&>(*reference->element), body);  // reference() made it
}

}  // namespace sheen::glsl
