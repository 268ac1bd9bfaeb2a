#version 450
#extension GL_ARB_sparse_texture2 : require
#extension GL_ARB_sparse_texture_clamp : require
layout(binding = 0) uniform sampler1D line;
layout(binding = 1) uniform sampler2D plain;
layout(binding = 2) uniform sampler2DArray layers;
layout(binding = 3) uniform sampler3D volume;
layout(binding = 4) uniform samplerCubeArray cubes;
layout(binding = 5) uniform sampler2DShadow shadow;
layout(location = 0) in vec4 at;
layout(location = 1) in vec3 along_x;
layout(location = 2) in vec3 along_y;
layout(location = 3) flat in ivec2 choice;
layout(location = 0) out vec4 results[16];

const ivec2 corners[] = ivec2[](ivec2(0), ivec2(3, 0), ivec2(-1, 2), ivec2(2, -3));

void main() {
  vec4 near = vec4(fract(at.xyz), 1 + fract(at.w));
  vec3 dx = fract(along_x) / 4, dy = fract(along_y) / 4;
  results[0] = textureProj(plain, near);
  results[1] = textureProjLod(line, near.xw, at.y);
  results[2] = vec4(textureProj(shadow, near));
  results[3] = textureProjGrad(volume, near, dx, dy);
  results[4] = textureGrad(line, near.x, dx.x / 16, dy.x / 16);
  results[5] = textureGradClampARB(layers, near.xyz * 2, dx.xy, dy.xy, near.z);
  results[6] = textureGrad(cubes, near - 0.5, dx, dy);
  results[7] = texelFetchOffset(layers, ivec3(choice & 1, 2), 0, ivec2(3, 1));
  results[8] = textureGatherOffset(layers, near.xyz, (choice & 7) - 4, 1);
  results[9] = textureGatherOffsets(plain, near.xy, corners, 2);
  results[10] = textureGatherOffsets(shadow, near.xy, near.z, corners);
  bool is_resident = sparseTexelsResidentARB(sparseTextureGatherOffsetsARB(plain, near.yx, corners, results[11]));
  results[12] = vec4(textureSize(layers, choice.x & 1), is_resident);
  results[13] = vec4(textureSize(cubes, choice.x & 3), textureSize(line, choice.y & 1));
  results[14] = vec4(textureSize(volume, 2), 0);
}
