// OpenGL's numbers for types, such as GL_FLOAT_VEC4. They are 0 for a type that has none.
#pragma once

#include <string_view>

namespace sheen::glslang_calls {

// By its name in GLSL, such as "vec4".
int gl_type_of_value(std::string_view name);

struct ImageShape {
  std::string_view dim;        // as SPIR-V names it
  std::string_view component;  // "float", "int" or "uint"
  bool is_arrayed = false;
  bool is_multisampled = false;
  bool is_shadow = false;
  bool is_storage = false;
};
int gl_type_of_image(const ImageShape& image);

}  // namespace sheen::glslang_calls
