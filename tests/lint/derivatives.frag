#version 450
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_EXT_nonuniform_qualifier : require
layout(binding = 0) uniform sampler2D image;
layout(binding = 1) uniform Settings { int mode; };
layout(binding = 2) uniform texture2D textures[];
layout(binding = 3) uniform sampler linear;
layout(binding = 4) buffer Tints { vec4 tint; } tints[];
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int kind;
layout(location = 2) in Block { flat int side; float fade; } block;
layout(location = 0) out vec4 colour;

vec4 look_up(vec2 at) { return texture(image, at); }  // finds divergent-derivative
vec4 silenced(vec2 at) { return texture(image, at); }

void main() {
  colour = vec4(0.0);
  if (kind == 1 || mode == 2 || gl_FrontFacing || block.side == 0) colour += texture(image, uv);
  if (block.fade > 0.0) colour += look_up(uv);
  if (uv.x > 0.0) colour += silenced(uv);  // sheen-lint: ignore divergent-derivative -- one level
  // sheen-lint: ignore
  if (uv.y > 0.0) colour += fwidth(uv.x);
  if (uv.y > 1.0) colour += fwidth(uv.y);  // sheen-lint: ignore uninitialized -- finds divergent-derivative
  if (uv.x > 2.0) colour += textureLod(image, uv, 0.0) + texture(image, vec2(0.5));
  for (int i = 0; i < mode; ++i) {
    colour += texture(image, uv * float(i));  // finds divergent-derivative
    if (colour.a > 1.0) break;
  }
  if (colour.a < 0.1) demote;
  colour += texture(image, uv * 3.0);

  colour += texture(sampler2D(textures[mode], linear), uv);
  colour += texture(nonuniformEXT(sampler2D(textures[kind], linear)), uv);
  colour += texture(sampler2D(textures[kind], linear), uv * 2.0);  // finds missing-nonuniform
  colour += tints[nonuniformEXT(kind)].tint;
  colour += tints[kind + 1].tint;  // finds missing-nonuniform
}
