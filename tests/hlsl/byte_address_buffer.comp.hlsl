// A byte-address buffer is passed on twice.
#include "include/resources.hlsli"

[[vk::binding(7)]] RWByteAddressBuffer bytes;

uint read(RWByteAddressBuffer from, uint address) { return from.Load(address); }
uint read_both(RWByteAddressBuffer from) { return read(from, 0) + read(from, 4); }

[numthreads(1, 1, 1)] void main() {
  result[0] = read_both(bytes);
}
