// The constant folder and the cpu device share one evaluator, so lavapipe checks what it makes of these.
#version 450
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
layout(local_size_x = 16) in;
layout(binding = 0) readonly buffer Numbers { vec4 numbers[]; };
layout(binding = 1) buffer Results { vec4 results[]; };
layout(binding = 2) uniform sampler1D line;
layout(binding = 3) uniform sampler2D plane;
layout(binding = 4) uniform sampler3D volume;
layout(binding = 5) uniform sampler2DArray layers;
layout(binding = 6) uniform samplerCube cube;

// A difference's place in the results tells its line.
#define PUT(value) results[16 * __LINE__ + gl_LocalInvocationIndex] = vec4(value)

void main() {
  uint first = 3 * gl_LocalInvocationIndex;
  vec4 a = numbers[first], b = numbers[first + 1], c = numbers[first + 2], whole;
  ivec4 i = floatBitsToInt(a), high, low;
  uvec4 u = floatBitsToUint(a), v = floatBitsToUint(b), carry;

  PUT(texture(line, a.x));
  PUT(texture(volume, a.xyz));
  PUT(texture(layers, a.xyz));
  PUT(texture(cube, vec3(a.xy, 0.2 * a.z * length(a.xy)))); // devices may differ at the corners
  PUT(textureLodOffset(plane, a.xy, 0, ivec2(1, -2)));
  PUT(textureProjLod(plane, a.xyz, 0));
  PUT(textureGather(plane, a.xy, 2));
  PUT(textureGatherOffsets(layers, a.xyz, ivec2[](ivec2(0), ivec2(1, 0), ivec2(-2, 1), ivec2(1))));
  PUT(texelFetchOffset(volume, ivec3(abs(a.xyz)), 0, ivec3(1)));

  PUT(refract(normalize(a), normalize(b), c.x));
  PUT(reflect(a, b) + faceforward(a, b, c));
  PUT(cross(a.xyz, b.xyz).xyzz * distance(a, c));
  PUT(inverse(mat4(a, b, c, a.wzyx + 2) + mat4(8))[1]);
  PUT(determinant(mat3(a.xyz, b.xyz, c.xyz)));
  PUT(outerProduct(a, b.xyz) * c.xyz);
  PUT(a.xyz * mat4x3(a, b, c) + transpose(mat4x3(a, b, c))[2]);
  PUT(smoothstep(a - 4, b, c) + step(a, b));
  PUT(mod(a, b));
  PUT(atan(a, b) + asin(a / 2));
  PUT(pow(abs(a), b));
  PUT(asinh(a) + acosh(abs(b) + 1) + atanh(c / 2));
  PUT(roundEven(4 * a) + trunc(4 * b) * sign(c));
  PUT(ldexp(a, ivec4(4 * b)));
  PUT(frexp(a, high) + high);
  PUT(modf(3 * a, whole) + 2 * whole);
  PUT(unpackUnorm4x8(packSnorm4x8(a)) + unpackSnorm4x8(packUnorm4x8(b)));
  PUT(unpackHalf2x16(packHalf2x16(a.xy)).xyxy);

  PUT(findMSB(i) + 32 * findLSB(i));
  PUT(bitCount(u) + (bitfieldReverse(u) >> 24));
  PUT(bitfieldExtract(i, 3, 8));
  PUT(bitfieldInsert(u, v, 2, 3) & 0xFF);
  PUT((uaddCarry(u, v, carry) >> 24) + carry);
  PUT((usubBorrow(u, v, carry) >> 24) + carry);
  imulExtended(i, ivec4(v), high, low);
  PUT(high >> 24);

  PUT(subgroupClusteredMax(a, 4) + subgroupClusteredAdd(b, 2));
  PUT(subgroupQuadSwapDiagonal(a) + subgroupQuadBroadcast(b, 2));
}
