#version 450
// Edit this shader, and watch the result change.

layout(set = 0, binding = 0) uniform sampler2D albedo;
layout(push_constant) uniform Sun {
  vec3 direction;
  float power;
} sun;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 colour;

const bool toon = false;  // try true

float diffuse(vec3 n, vec3 to_light) {
  float lit = max(dot(n, to_light), 0.0);
  if (toon) return floor(lit * 4.0) / 4.0;
  return lit;
}

vec3 expose(vec3 light, float stops) {
  return light * exp2(stops);
}

void main() {
  vec4 base = texture(albedo, uv);
  float lit = diffuse(normalize(normal), -sun.direction);
  vec3 light = base.rgb * (0.1 + lit * sun.power);
  colour = vec4(expose(light, 2.0), base.a);
}
