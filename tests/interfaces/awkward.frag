#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_EXT_shader_explicit_arithmetic_types : require

struct Light { float gains[2]; mat2x3 turn; };
layout(buffer_reference) coherent buffer Node { float weight; };
layout(push_constant, row_major) uniform Pushed { float16_t tint; uint8_t which; Light lights[2]; Node node; };
layout(binding = 0) uniform sampler2DShadow shadows[3];
layout(binding = 1) uniform sampler2D bindless[];
layout(binding = 2) uniform texture2D depth;
layout(binding = 3) uniform samplerShadow comparing;
layout(binding = 4) uniform sampler linear;
layout(binding = 5, r32ui) coherent uniform uimage2D counts[2];
layout(binding = 6) volatile buffer Log { uint unused; uint size; float entries[]; } logs[2];
layout(binding = 7, input_attachment_index = 1) uniform subpassInput before[2];
layout(location = 1) flat in int index;
in Place { layout(location = 4) vec2 uv; layout(location = 9) vec3 shadow; };
layout(location = 0) out vec4 colour;

float shade(sampler2DShadow maps[3], int i) { return texture(maps[i], shadow); }
float total(Light light) { return light.gains[1] + light.turn[1].z; }

void main() {
  colour = texture(bindless[nonuniformEXT(index)], uv) * shade(shadows, int(which)) + subpassLoad(before[1]);
  colour.x += texture(sampler2DShadow(depth, comparing), shadow) + texture(sampler2D(depth, linear), uv).x;
  colour.y += texelFetch(depth, ivec2(0), 0).x + textureQueryLod(shadows[nonuniformEXT(index)], uv).x;
  for (int i = 0; i < 2; ++i) {
    colour.z += total(lights[i]) * float(tint) + node.weight + imageLoad(counts[i], ivec2(0)).x;
    logs[i].entries[atomicAdd(logs[nonuniformEXT(index)].size, 1)] = imageAtomicAdd(counts[1 - i], ivec2(0), 1u);
  }
}
