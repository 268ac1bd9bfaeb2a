#version 310 es
precision highp float;
layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 color;
layout(constant_id = 3) const float gain = 2.0;
layout(binding = 0) uniform Light { vec4 light; };
layout(binding = 1) uniform highp sampler2D combined;
layout(binding = 2) uniform highp texture2D picture;
layout(set = 1, binding = 0) uniform highp texture2D detail;
layout(binding = 3) uniform highp sampler filtering;
layout(binding = 4, rgba8) readonly uniform highp image2D mask;
layout(binding = 5) readonly buffer Weights { vec4 weights[]; };
layout(binding = 6) uniform Unused { vec4 unused; };
vec4 uncalled() { return unused; }
void main() {
  if (tint.a < 0.5) discard;
  color = gain * light + texture(combined, tint.xy) + texture(sampler2D(picture, filtering), tint.xy) +
          texture(sampler2D(detail, filtering), tint.xy) + imageLoad(mask, ivec2(0)) + weights[1];
}
