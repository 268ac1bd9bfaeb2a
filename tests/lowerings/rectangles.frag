#version 450
layout(binding = 0) uniform sampler2DRect pictures[2];
layout(binding = 1) uniform sampler2DRectShadow shadow;
layout(binding = 2) uniform sampler2D plain;
layout(binding = 3, rgba32f) uniform readonly image2DRect stored;
layout(location = 0) in vec3 at;
layout(location = 0) out vec4 results[7];

vec4 look(sampler2DRect picture, vec2 texel) { return texture(picture, texel); }

void main() {
  vec2 texel = 16 * fract(at.xy);
  results[0] = look(pictures[0], texel) + texture(plain, texel);
  results[1] = textureProjOffset(pictures[1], vec3(texel, 2), ivec2(3, -1));
  results[2] = textureGrad(pictures[1], texel, vec2(1, 0), vec2(0, 1));
  results[3] = textureGatherOffset(pictures[0], texel, ivec2(-2, 1));
  results[4] = vec4(textureSize(pictures[0]), imageSize(stored));
  results[5] = texelFetch(pictures[0], ivec2(texel) & 7) + imageLoad(stored, ivec2(texel) & 7);
  results[6] = vec4(textureProj(shadow, vec4(texel, at.z, 2)));
}
