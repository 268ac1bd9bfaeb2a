// An atomic goes through a local copy of a storage image.
#include "include/resources.hlsli"

[[vk::binding(7)]] RWTexture2D<uint> counts;

struct Target {
  RWTexture2D<uint> image;
  uint2 place;
};

void count(Target target) { InterlockedAdd(target.image[target.place], 1); }

[numthreads(8, 8, 1)] void main(uint2 id : SV_DispatchThreadID) {
  Target target = {counts, id};
  count(target);
}
