#include "glsl/emit/constructors.h"

#include <algorithm>

#include "glsl/check/conversions.h"
#include "glsl/emit/depth_textures.h"
#include "glsl/emit/emitter.h"
#include "glsl/emit/expressions.h"
#include "glsl/emit/operations.h"
#include "ir/constants.h"
#include "support/small_vector.h"

namespace sheen::glsl {
namespace {

TypedValue lane_of_long_vector(Emitter& emitter, TypedValue vector, uint32_t lane) {
  const Type* type = basic_type(vector.type->base);
  return {emit_operation(emitter, Op::CompositeExtract, ir_type(emitter, type), {vector.id}, {}, {lane}), type};
}

// Builds a scalar, vector or matrix from a stream of components.
class ComponentStream {
 public:
  ComponentStream(Emitter& emitter, const Type* type, Flags flags)
      : emitter_(emitter), type_(type), column_(basic_type(type->base, type->rows)), flags_(flags) {}

  // Takes as many components of a scalar, vector or matrix as there is room for.
  void add(TypedValue value) {
    if (value.type->is_long_vector()) {
      for (uint32_t lane = 0; !is_full() && lane < std::max(value.type->components, 1U); ++lane)
        add(lane_of_long_vector(emitter_, value, lane));
      return;
    }
    if (!value.type->is_matrix()) {
      add_lanes(value, value.type->rows);
      return;
    }
    for (uint32_t index = 0; index < value.type->columns && !is_full(); ++index)
      add_lanes({emit_extract(emitter_, value.id, {index}, flags_), indexed_type(value.type)}, value.type->rows);
  }

  // The first `count` lanes of a scalar or vector.
  void add_lanes(TypedValue value, uint32_t count) {
    // Nothing can take a lane from a vector of a type that is only stored.
    if (!type_->is_scalar() || is_storage_only(emitter_.checker, value.type->base)) value = converted_value(value);
    static constexpr uint8_t in_order[] = {0, 1, 2, 3};
    for (uint32_t first = 0; first < count && !is_full();) {
      uint32_t taken = std::min(count - first, type_->rows - filled_);
      // A constant composite is made of scalars.
      if (taken != type_->rows && emitter_.shader[value.id].has(Trait::Constant)) taken = 1;
      const Id piece = emit_swizzle(emitter_, value.id, std::span(in_order).subspan(first, taken), flags_);
      add_piece(converted_value({piece, basic_type(value.type->base, taken)}).id, taken);
      first += taken;
    }
  }

  void add_number(double value) {
    add_piece(emit_filled(emitter_, basic_type(type_->base), Component::of_real(value)), 1);
  }

  Id finish() const {
    return type_->is_matrix() ? emit_composite(emitter_, ir_type(emitter_, type_), columns_, flags_) : columns_[0];
  }

  TypedValue converted_value(TypedValue value) const {
    const Type* to = with_base(value.type, type_->base);
    return {emit_conversion(emitter_, value.id, value.type, to, flags_), to};
  }

 private:
  bool is_full() const { return columns_.size() == type_->columns; }

  void add_piece(Id piece, uint32_t lanes) {
    pieces_.push_back(piece);
    filled_ += lanes;
    if (filled_ < type_->rows) return;
    columns_.push_back(pieces_.size() == 1 ? piece
                                           : emit_composite(emitter_, ir_type(emitter_, column_), pieces_, flags_));
    pieces_.clear();
    filled_ = 0;
  }

  Emitter& emitter_;
  const Type* type_;
  const Type* column_;
  Flags flags_;
  SmallVector<Id, 4> columns_;
  SmallVector<Id, 4> pieces_;  // of the next column
  uint32_t filled_ = 0;
};

// From one scalar, on the diagonal, or from another matrix. The rest is the identity's.
void fill_matrix(Emitter& emitter, ComponentStream& stream, const Type* type, TypedValue source, Flags flags) {
  if (source.type->is_scalar()) source = stream.converted_value(source);
  for (uint32_t column = 0; column < type->columns; ++column) {
    uint32_t row = 0;
    if (source.type->is_matrix() && column < source.type->columns) {
      row = std::min(type->rows, source.type->rows);
      stream.add_lanes({emit_extract(emitter, source.id, {column}, flags), indexed_type(source.type)}, row);
    }
    for (; row < type->rows; ++row) {
      if (row == column && source.type->is_scalar()) {
        stream.add(source);
      } else {
        stream.add_number(row == column ? 1 : 0);
      }
    }
  }
}

// A constant is converted now: a specialisation constant could not be.
TypedValue emit_basic_argument(Emitter& emitter, const Expression& argument, Base base) {
  if (!argument.is_constant() || !argument.type->is_scalar_or_vector())
    return {emit_value(emitter, argument), argument.type};
  SmallVector<Component, 4> values;
  for (const Component value : argument.components()) values.push_back(converted(value, argument.type->base, base));
  const Type* type = with_base(argument.type, base);
  return {emit_constant(emitter, type, values), type};
}

Id emit_basic_constructor(Emitter& emitter, const Expression& construct, Flags flags) {
  const Type* type = construct.type;
  ComponentStream stream(emitter, type, flags);
  for (const Expression* argument : construct.operands) {
    const TypedValue value = emit_basic_argument(emitter, *argument, type->base);
    if (construct.operands.size() == 1 && type->is_matrix() && (value.type->is_scalar() || value.type->is_matrix())) {
      fill_matrix(emitter, stream, type, value, flags);
    } else if (construct.operands.size() == 1 && value.type->is_scalar()) {
      return emit_splat(emitter, stream.converted_value(value).id, type->rows, flags);
    } else {
      stream.add(value);
    }
  }
  return stream.finish();
}

Id emit_long_constructor(Emitter& emitter, const Expression& construct) {
  const Type* type = construct.type;
  std::vector<Id> lanes;
  for (const Expression* argument : construct.operands) {
    const Type* given = with_base(argument->type, type->base);
    const Id value = emit_conversion(emitter, emit_value(emitter, *argument), argument->type, given);
    if (given->is_scalar() && construct.operands.size() == 1) return emit_splat(emitter, value, type);
    for (uint32_t index = 0; index < given->components && lanes.size() < type->components; ++index) {
      if (given->is_matrix()) {
        lanes.push_back(emit_extract(emitter, value, {index / given->rows, index % given->rows}));
      } else {
        lanes.push_back(given->is_scalar() ? value : emit_extract(emitter, value, {index}));
      }
    }
  }
  return emit_composite(emitter, ir_type(emitter, type), lanes);
}

}  // namespace

Id emit_constructor(Emitter& emitter, const Expression& construct) {
  const Flags flags = flags_of(construct);
  if (construct.type->is_basic()) return emit_basic_constructor(emitter, construct, flags);
  if (construct.type->is_long_vector()) return emit_long_constructor(emitter, construct);
  if (construct.type->kind == TypeKind::SampledTexture) note_sampled_texture(emitter, construct);
  SmallVector<Id> parts;
  for (const Expression* argument : construct.operands) parts.push_back(emit_value(emitter, *argument));
  const Id type = ir_type(emitter, construct.type);
  switch (construct.type->kind) {
    case TypeKind::SampledTexture:
      if (parts.size() == 1 || emitter.shader.op(type) != Op::TypeSampledImage) return parts[0];
      return emit_operation(emitter, Op::SampledImage, type, parts, flags);
    case TypeKind::AccelerationStructure:
      return emit_operation(emitter, Op::ConvertUToAccelerationStructureKHR, type, parts, flags);
    default: return emit_composite(emitter, type, parts, flags);
  }
}

}  // namespace sheen::glsl
