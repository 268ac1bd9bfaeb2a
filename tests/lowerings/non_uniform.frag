#version 450
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_KHR_shader_subgroup_basic : require
layout(binding = 0) uniform texture2D maps[4];
layout(binding = 1) uniform sampler samplers[2];
layout(binding = 2) uniform Material { vec4 tint; uint map; } materials[3];
layout(binding = 3) buffer Counts { uint total; uint own[]; } counts[2];
layout(binding = 4, r32ui) uniform uimage2D boards[2];
layout(location = 0) in vec2 at;
layout(location = 1) flat in uint seed;
layout(location = 0) out vec4 results[4];

void main() {
  uint lane = gl_SubgroupInvocationID;
  uint key = seed + lane * lane;
  uint map = materials[nonuniformEXT(key % 3)].map & 3;
  results[0] = texture(nonuniformEXT(sampler2D(maps[nonuniformEXT(map)], samplers[nonuniformEXT(key & 1)])), at, 0.5);
  results[1] = textureLod(nonuniformEXT(sampler2D(maps[nonuniformEXT(key & 3)], samplers[0])), at, 1);
  results[2] = materials[nonuniformEXT(lane % 3)].tint;
  results[3] = vec4(imageSize(boards[nonuniformEXT(key & 1)]), counts[nonuniformEXT(key & 1)].own.length(), 0);
  counts[nonuniformEXT(key & 1)].own[lane] = key;
  atomicAdd(counts[nonuniformEXT(lane & 1)].total, key);
  imageAtomicAdd(boards[nonuniformEXT(lane / 2)], ivec2(1), key);
}
