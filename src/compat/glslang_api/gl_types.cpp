#include "compat/glslang_api/gl_types.h"

#include "compat/common/named.h"

namespace sheen::glslang_calls {
namespace {

constexpr auto value_types = std::to_array<Named<int>>({
    {"float", 0x1406},     {"vec2", 0x8B50},      {"vec3", 0x8B51},      {"vec4", 0x8B52},      {"int", 0x1404},
    {"ivec2", 0x8B53},     {"ivec3", 0x8B54},     {"ivec4", 0x8B55},     {"uint", 0x1405},      {"uvec2", 0x8DC6},
    {"uvec3", 0x8DC7},     {"uvec4", 0x8DC8},     {"bool", 0x8B56},      {"bvec2", 0x8B57},     {"bvec3", 0x8B58},
    {"bvec4", 0x8B59},     {"double", 0x140A},    {"dvec2", 0x8FFC},     {"dvec3", 0x8FFD},     {"dvec4", 0x8FFE},
    {"int64_t", 0x140E},   {"i64vec2", 0x8FE9},   {"i64vec3", 0x8FEA},   {"i64vec4", 0x8FEB},   {"uint64_t", 0x140F},
    {"u64vec2", 0x8FF5},   {"u64vec3", 0x8FF6},   {"u64vec4", 0x8FF7},   {"float16_t", 0x8FF8}, {"f16vec2", 0x8FF9},
    {"f16vec3", 0x8FFA},   {"f16vec4", 0x8FFB},   {"mat2", 0x8B5A},      {"mat3", 0x8B5B},      {"mat4", 0x8B5C},
    {"mat2x3", 0x8B65},    {"mat2x4", 0x8B66},    {"mat3x2", 0x8B67},    {"mat3x4", 0x8B68},    {"mat4x2", 0x8B69},
    {"mat4x3", 0x8B6A},    {"dmat2", 0x8F46},     {"dmat3", 0x8F47},     {"dmat4", 0x8F48},     {"dmat2x3", 0x8F49},
    {"dmat2x4", 0x8F4A},   {"dmat3x2", 0x8F4B},   {"dmat3x4", 0x8F4C},   {"dmat4x2", 0x8F4D},   {"dmat4x3", 0x8F4E},
    {"f16mat2", 0x91C5},   {"f16mat3", 0x91C6},   {"f16mat4", 0x91C7},   {"f16mat2x3", 0x91C8}, {"f16mat2x4", 0x91C9},
    {"f16mat3x2", 0x91CA}, {"f16mat3x4", 0x91CB}, {"f16mat4x2", 0x91CC}, {"f16mat4x3", 0x91CD},
});

struct ImageTypes {
  std::string_view dim;
  bool is_arrayed;
  bool is_multisampled;
  std::array<int, 3> samplers;  // of floats, ints and uints
  int shadow;
};

// In the order of the storage images' numbers, which run through floats, then ints, then uints.
constexpr auto image_types = std::to_array<ImageTypes>({
    {"1D", false, false, {0x8B5D, 0x8DC9, 0x8DD1}, 0x8B61},
    {"2D", false, false, {0x8B5E, 0x8DCA, 0x8DD2}, 0x8B62},
    {"3D", false, false, {0x8B5F, 0x8DCB, 0x8DD3}, 0},
    {"Rect", false, false, {0x8B63, 0x8DCD, 0x8DD5}, 0x8B64},
    {"Cube", false, false, {0x8B60, 0x8DCC, 0x8DD4}, 0x8DC5},
    {"Buffer", false, false, {0x8DC2, 0x8DD0, 0x8DD8}, 0},
    {"1D", true, false, {0x8DC0, 0x8DCE, 0x8DD6}, 0x8DC3},
    {"2D", true, false, {0x8DC1, 0x8DCF, 0x8DD7}, 0x8DC4},
    {"Cube", true, false, {0x900C, 0x900E, 0x900F}, 0x900D},
    {"2D", false, true, {0x9108, 0x9109, 0x910A}, 0},
    {"2D", true, true, {0x910B, 0x910C, 0x910D}, 0},
});
constexpr int first_storage_image = 0x904C;

}  // namespace

int gl_type_of_value(std::string_view name) { return look_up(value_types, name).value_or(0); }

int gl_type_of_image(const ImageShape& image) {
  constexpr std::array<std::string_view, 3> components{"float", "int", "uint"};
  const size_t component = std::ranges::find(components, image.component) - components.begin();
  const auto found = std::ranges::find_if(image_types, [&](const ImageTypes& row) {
    return row.dim == image.dim && row.is_arrayed == image.is_arrayed && row.is_multisampled == image.is_multisampled;
  });
  if (found == image_types.end() || component == components.size()) return 0;
  if (image.is_storage)
    return first_storage_image + static_cast<int>(component * image_types.size() + (found - image_types.begin()));
  return image.is_shadow ? found->shadow : found->samplers[component];
}

}  // namespace sheen::glslang_calls
