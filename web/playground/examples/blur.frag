#version 450
// The loop is unrolled, and its weights become constants.

layout(set = 0, binding = 0) uniform sampler2D picture;
layout(push_constant) uniform Pass { vec2 texel; } pass;

layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

const int radius = 2;

float gaussian(float x, float sigma) {
  return exp(-x * x / (2.0 * sigma * sigma));
}

void main() {
  vec4 sum = vec4(0.0);
  float total = 0.0;
  for (int i = -radius; i <= radius; i++) {
    float weight = gaussian(float(i), 1.5);
    sum += weight * texture(picture, uv + float(i) * pass.texel);
    total += weight;
  }
  colour = sum / total;
}
