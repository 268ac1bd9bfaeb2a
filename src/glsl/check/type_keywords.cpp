#include "glsl/check/type_keywords.h"

#include <algorithm>
#include <optional>

#include "support/format.h"

namespace sheen::glsl {
namespace {

struct BaseSpelling {
  char scalar[12];
  char prefix[7];  // of its vectors and matrices
  Base base;
  Availability availability;
};

// In the order of Base, then the other names of four of them.
constexpr auto base_spellings = [] {
  using enum Extension;
  constexpr Availability int8 = with_extension(EXT_shader_explicit_arithmetic_types_int8, EXT_shader_8bit_storage);
  constexpr Availability int16 =
      with_extension(EXT_shader_explicit_arithmetic_types_int16, EXT_shader_16bit_storage, AMD_gpu_shader_int16);
  constexpr Availability int32 = with_extension(EXT_shader_explicit_arithmetic_types_int32);
  constexpr Availability int64 = with_extension(EXT_shader_explicit_arithmetic_types_int64, ARB_gpu_shader_int64);
  constexpr Availability float16 =
      with_extension(EXT_shader_explicit_arithmetic_types_float16, EXT_shader_16bit_storage, AMD_gpu_shader_half_float);
  return std::to_array<BaseSpelling>({
      {"bool", "b", Base::Bool, in_every_version},
      {"int8_t", "i8", Base::Int8, int8},
      {"uint8_t", "u8", Base::Uint8, int8},
      {"int16_t", "i16", Base::Int16, int16},
      {"uint16_t", "u16", Base::Uint16, int16},
      {"int", "i", Base::Int, in_every_version},
      {"uint", "u", Base::Uint, in_every_version},
      {"int64_t", "i64", Base::Int64, int64},
      {"uint64_t", "u64", Base::Uint64, int64},
      {"float16_t", "f16", Base::Float16, float16},
      {"float", "", Base::Float, in_every_version},
      {"double", "d", Base::Double, {400, 0, {ARB_gpu_shader_fp64, ARB_vertex_attrib_64bit}}},
      {"bfloat16_t", "bf16", Base::BFloat16, with_extension(EXT_bfloat16)},
      {"floate5m2_t", "fe5m2", Base::FloatE5M2, with_extension(EXT_float_e5m2)},
      {"floate4m3_t", "fe4m3", Base::FloatE4M3, with_extension(EXT_float_e4m3)},
      {"int32_t", "i32", Base::Int, int32},
      {"uint32_t", "u32", Base::Uint, int32},
      {"float32_t", "f32", Base::Float, with_extension(EXT_shader_explicit_arithmetic_types_float32)},
      {"float64_t", "f64", Base::Double, with_extension(EXT_shader_explicit_arithmetic_types_float64)},
  });
}();

constexpr char dim_spellings[][7] = {"1D", "2D", "3D", "Cube", "2DRect", "Buffer"};

bool take_part(std::string_view& word, std::string_view part) {
  if (!word.starts_with(part)) return false;
  word.remove_prefix(part.size());
  return true;
}

bool is_dimension(char digit) { return digit >= '2' && digit <= '4'; }

// What follows the prefix: "vec3", "mat4" or "mat2x3".
const Type* read_basic_shape(std::string_view word, Base base) {
  if (word.size() < 4 || !is_dimension(word[3])) return nullptr;
  const auto first = static_cast<uint32_t>(word[3] - '0');
  if (word.starts_with("vec")) return word.size() == 4 ? basic_type(base, first) : nullptr;
  if (!word.starts_with("mat") || base < Base::Float16 || base > Base::Double) return nullptr;
  if (word.size() == 4) return basic_type(base, first, first);
  if (word.size() != 6 || word[4] != 'x' || !is_dimension(word[5])) return nullptr;
  return basic_type(base, static_cast<uint32_t>(word[5] - '0'), first);
}

TypeKeyword read_basic_keyword(std::string_view word) {
  for (const BaseSpelling& spelling : base_spellings) {
    std::string_view rest = word;
    const Type* type = word == spelling.scalar            ? basic_type(spelling.base)
                       : take_part(rest, spelling.prefix) ? read_basic_shape(rest, spelling.base)
                                                          : nullptr;
    if (type == nullptr) continue;
    TypeKeyword keyword{type, spelling.availability, spelling.availability.desktop != 0};
    if (type->is_matrix() && type->base == Base::Float16) {
      keyword.availability =
          with_extension(Extension::EXT_shader_explicit_arithmetic_types_float16, Extension::AMD_gpu_shader_half_float);
    }
    return keyword;
  }
  return {};
}

std::optional<ImageShape> read_image_shape(std::string_view word) {
  for (const Dim dim : {Dim::Rect, Dim::D1, Dim::D2, Dim::D3, Dim::Cube, Dim::Buffer}) {
    if (!take_part(word, dim_spellings[static_cast<size_t>(dim)])) continue;
    ImageShape shape{.dim = dim};
    shape.multisampled = dim == Dim::D2 && take_part(word, "MS");
    shape.arrayed = (dim == Dim::D1 || dim == Dim::D2 || dim == Dim::Cube) && take_part(word, "Array");
    shape.shadow = dim != Dim::D3 && dim != Dim::Buffer && !shape.multisampled && take_part(word, "Shadow");
    return word.empty() ? std::optional(shape) : std::nullopt;
  }
  return std::nullopt;
}

Availability availability_of_image(TypeKind kind, Base base, const ImageShape& shape) {
  using enum Extension;
  if (bit_width(base) == 64) return with_extension(EXT_shader_image_int64);
  if (kind == TypeKind::Texture) return in_every_version;
  Availability found = in_every_version;
  if (shape.dim == Dim::D1 || shape.dim == Dim::Rect) found = {140, 0};
  if (shape.dim == Dim::Buffer) found = {140, 320, {EXT_texture_buffer, OES_texture_buffer}};
  if (shape.dim == Dim::Cube && shape.arrayed)
    found = {400, 320, {ARB_texture_cube_map_array, EXT_texture_cube_map_array, OES_texture_cube_map_array}};
  if (shape.multisampled) found = {150, 310, {ARB_texture_multisample}};
  if (shape.multisampled && shape.arrayed)
    found = {150, 320, {ARB_texture_multisample, OES_texture_storage_multisample_2d_array}};
  if (kind != TypeKind::Image) return found;
  if (shape.multisampled) found = {};
  found.desktop = 420;
  *std::ranges::find(found.extensions, None) = ARB_shader_image_load_store;
  return found;
}

TypeKeyword read_image_keyword(TypeTable& types, std::string_view word) {
  const Base base = word.starts_with("image") ? Base::Float
                    : take_part(word, "i64")  ? Base::Int64
                    : take_part(word, "u64")  ? Base::Uint64
                    : take_part(word, "i")    ? Base::Int
                    : take_part(word, "u")    ? Base::Uint
                                              : Base::Float;
  if (bit_width(base) == 64 && !word.starts_with("image")) return {};
  if (word == "subpassInput" || word == "subpassInputMS")
    return {types.opaque(TypeKind::SubpassInput, base, {.multisampled = word.ends_with("MS")})};
  if (word == "attachmentEXT")
    return {types.opaque(TypeKind::Attachment, base), with_extension(Extension::EXT_shader_tile_image), false};
  const TypeKind kind = take_part(word, "sampler")   ? TypeKind::SampledTexture
                        : take_part(word, "texture") ? TypeKind::Texture
                        : take_part(word, "image")   ? TypeKind::Image
                                                     : TypeKind::Error;
  const std::optional<ImageShape> shape = kind == TypeKind::Error ? std::nullopt : read_image_shape(word);
  if (!shape || (shape->shadow && (kind != TypeKind::SampledTexture || base != Base::Float))) return {};
  return {types.opaque(kind, base, *shape), availability_of_image(kind, base, *shape), bit_width(base) != 64};
}

TypeKeyword read_other_keyword(TypeTable& types, std::string_view word) {
  using enum Extension;
  const auto matrix = [&](TypeKind kind, Base base, Extension extension) {
    return TypeKeyword{types.cooperative_matrix(kind, base, {}), with_extension(extension), false};
  };
  if (word == "void") return {void_type()};
  if (word == "sampler") return {types.opaque(TypeKind::Sampler)};
  if (word == "samplerShadow") return {types.opaque(TypeKind::Sampler, Base::None, {.shadow = true})};
  if (word == "samplerExternalOES")
    return {types.opaque(TypeKind::SampledTexture, Base::Float),
            with_extension(OES_EGL_image_external_essl3, OES_EGL_image_external), false};
  if (word == "atomic_uint") return {types.opaque(TypeKind::AtomicCounter)};
  if (word == "accelerationStructureEXT")
    return {types.opaque(TypeKind::AccelerationStructure),
            with_extension(EXT_ray_query, EXT_ray_tracing, NV_displacement_micromap), false};
  if (word == "accelerationStructureNV")
    return {types.opaque(TypeKind::AccelerationStructure), with_extension(NV_ray_tracing), false};
  if (word == "hitObjectNV")
    return {types.opaque(TypeKind::HitObjectNV), with_extension(NV_shader_invocation_reorder), false};
  if (word == "rayQueryEXT") return {types.opaque(TypeKind::RayQuery), with_extension(EXT_ray_query), false};
  if (word == "hitObjectEXT")
    return {types.opaque(TypeKind::HitObject), with_extension(EXT_shader_invocation_reorder), false};
  if (word == "tensorLayoutNV" || word == "tensorViewNV") {
    const TypeKind kind = word == "tensorViewNV" ? TypeKind::TensorView : TypeKind::TensorLayout;
    return {types.tensor(kind, {}), with_extension(NV_cooperative_matrix2), false};
  }
  if (word == "vector") return {types.long_vector(Base::Float, {1}), with_extension(EXT_long_vector), false};
  if (word == "coopmat") return matrix(TypeKind::CooperativeMatrix, Base::Float, KHR_cooperative_matrix);
  if (word == "fcoopmatNV") return matrix(TypeKind::CooperativeMatrixNV, Base::Float, NV_cooperative_matrix);
  if (word == "icoopmatNV") return matrix(TypeKind::CooperativeMatrixNV, Base::Int, NV_integer_cooperative_matrix);
  if (word == "ucoopmatNV") return matrix(TypeKind::CooperativeMatrixNV, Base::Uint, NV_integer_cooperative_matrix);
  return {};
}

std::string_view prefix_of(Base base) { return base_spellings[static_cast<size_t>(base)].prefix; }

std::string image_type_name(const Type* type, std::string_view noun) {
  const ImageShape& shape = type->image;
  return formatted("{}{}{}{}{}{}", prefix_of(type->base), noun, dim_spellings[static_cast<size_t>(shape.dim)],
                   shape.multisampled ? "MS" : "", shape.arrayed ? "Array" : "", shape.shadow ? "Shadow" : "");
}

std::string extent_name(const Extent& extent) {
  if (extent.implicit != nullptr) return {};
  return formatted("{}{}", extent.value, extent.specialized != nullptr ? " by default" : "");
}

std::string matrix_type_name(const Type* type) {
  const MatrixShape& shape = *type->matrix;
  const std::string size =
      formatted("{}, {}, {}", extent_name(shape.scope), extent_name(shape.rows), extent_name(shape.columns));
  if (type->kind == TypeKind::CooperativeMatrixNV) {
    const char letter = is_floating(type->base) ? 'f' : prefix_of(type->base)[0];
    return formatted("{}coopmatNV<{}, {}>", letter, bit_width(type->base), size);
  }
  return formatted("coopmat<{}, {}, {}>", base_spellings[static_cast<size_t>(type->base)].scalar, size,
                   extent_name(shape.use));
}

}  // namespace

TypeKeyword read_type_keyword(TypeTable& types, std::string_view word) {
  if (word.size() < 3) return {};
  TypeKeyword keyword = read_basic_keyword(word);
  if (keyword.type == nullptr) keyword = read_image_keyword(types, word);
  return keyword.type != nullptr ? keyword : read_other_keyword(types, word);
}

std::string type_name(const Names& names, const Type* type) {
  switch (type->kind) {
    case TypeKind::Error: return "<error>";
    case TypeKind::Void: return "void";
    case TypeKind::Scalar: return base_spellings[static_cast<size_t>(type->base)].scalar;
    case TypeKind::Vector: return formatted("{}vec{}", prefix_of(type->base), type->rows);
    case TypeKind::Matrix:
      if (type->rows == type->columns) return formatted("{}mat{}", prefix_of(type->base), type->rows);
      return formatted("{}mat{}x{}", prefix_of(type->base), type->columns, type->rows);
    case TypeKind::Array: {
      std::string name = type_name(names, without_arrays(type));
      for (; type->is_array(); type = type->element) name += formatted("[{}]", extent_name(type->length));
      return name;
    }
    case TypeKind::Struct:
    case TypeKind::Block:
    case TypeKind::Reference: return std::string(type->structure->name ? names[type->structure->name] : "struct {...}");
    case TypeKind::CooperativeMatrix:
    case TypeKind::CooperativeMatrixNV: return matrix_type_name(type);
    case TypeKind::TensorLayout:
      return formatted("tensorLayoutNV<{}, {}>", type->tensor[0].value, extent_name(type->tensor[1]));
    case TypeKind::TensorView: return formatted("tensorViewNV<{}, ...>", type->tensor[0].value);
    case TypeKind::Spirv: return "spirv_type(...)";
    case TypeKind::String: return "string";
    case TypeKind::Sampler: return type->image.shadow ? "samplerShadow" : "sampler";
    case TypeKind::Texture: return image_type_name(type, "texture");
    case TypeKind::SampledTexture: return image_type_name(type, "sampler");
    case TypeKind::Image: return image_type_name(type, "image");
    case TypeKind::SubpassInput:
      return formatted("{}subpassInput{}", prefix_of(type->base), type->image.multisampled ? "MS" : "");
    case TypeKind::Attachment: return formatted("{}attachmentEXT", prefix_of(type->base));
    case TypeKind::AtomicCounter: return "atomic_uint";
    case TypeKind::AccelerationStructure: return "accelerationStructureEXT";
    case TypeKind::LongVector:
      return formatted("vector<{}, {}>", type_name(names, basic_type(type->base)), extent_name(type->length));
    case TypeKind::RayQuery: return "rayQueryEXT";
    case TypeKind::HitObject: return "hitObjectEXT";
    case TypeKind::HitObjectNV: return "hitObjectNV";
  }
  return {};
}

}  // namespace sheen::glsl
