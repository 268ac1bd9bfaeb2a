#version 450
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_rotate : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_ARB_shader_group_vote : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
layout(local_size_x = 64) in;
layout(binding = 0) buffer Data { uint words[]; };

uint next = 64 + gl_LocalInvocationIndex;
void put(uint value) { words[next] = value; next += 64; }

void main() {
  uint x = words[gl_LocalInvocationIndex];
  uint lane = gl_SubgroupInvocationID;
  put(subgroupShuffleXor(x, 3));
  uint above = subgroupShuffleDown(x, 1), below = subgroupShuffleUp(x, 2);
  put((lane + 1 < gl_SubgroupSize ? above : 0) - (lane >= 2 ? below : 0));
  put(subgroupRotate(x, 5) - subgroupClusteredRotate(x, 3, 4));
  put(subgroupQuadBroadcast(x, 2) + 3 * subgroupQuadSwapVertical(x) - subgroupQuadSwapDiagonal(x));
  u64vec2 wide = subgroupShuffle(u64vec2(uint64_t(x) << 20, x), gl_SubgroupSize - 1 - lane);
  put(uint(wide.x >> 24) + uint(wide.y));
  put(gl_SubgroupEqMask.x + 3 * gl_SubgroupEqMask.y + 5 * gl_SubgroupLtMask[x & 1] + 7 * gl_SubgroupLeMask.y);
  put(gl_SubgroupGeMask.x + 3 * gl_SubgroupGeMask.y + 5 * gl_SubgroupGtMask[x & 3]);

  // Only some invocations are left from here on.
  if (x % 3 == 0) return;
  put(uint(subgroupElect()) + 2 * uint(subgroupAny(x % 8 == 0)) + 4 * uint(subgroupAll(x % 8 != 1)));
  put(uint(subgroupAllEqual(vec2(1, x % 8 / 7))) + 2 * uint(subgroupAllEqual(x % 3 != 0)) + 4 * uint(anyInvocationARB(x % 8 == 2)));
  uvec4 ballot = subgroupBallot(x % 2 == 0 || subgroupElect());
  put(subgroupBallotFindLSB(ballot) + 256 * subgroupBallotFindMSB(ballot) + 65536 * subgroupBallotBitCount(~ballot));
  put(subgroupBallotInclusiveBitCount(ballot) + 256 * subgroupBallotExclusiveBitCount(ballot));
  put(uint(subgroupInverseBallot(ballot)) + 2 * uint(subgroupBallotBitExtract(ballot, x % gl_SubgroupSize)));
  put(subgroupAdd(x) + subgroupClusteredMax(x, 4));
  uvec2 pair = subgroupInclusiveMul(uvec2(x | 1, 3));
  put(pair.x ^ pair.y);
  put(subgroupExclusiveMin(int16_t(x)) + 3 * subgroupExclusiveMax(int16_t(x)));
  put(floatBitsToUint(subgroupExclusiveMax(float(x & 255))) + uint(subgroupAdd(float(x & 255))));
  put(uint(subgroupExclusiveXor(x % 2 == 0)) + 2 * subgroupExclusiveAnd(x | 0xFFF0));
}
