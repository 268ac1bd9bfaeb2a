#include "execute/device/ray_tracing.h"

#include "support/bits.h"

namespace sheen::run {

PackedTables::PackedTables(const ShaderTables& tables, uint32_t header_size, uint32_t handle_size, uint32_t alignment,
                           const std::function<Memory(uint32_t)>& handle_of) {
  const auto aligned = [&](size_t size) { return static_cast<uint32_t>(aligned_to(size, alignment)); };
  bytes.resize(aligned(header_size));
  for (size_t index = 0; index < regions.size(); ++index) {
    Region& region = regions[index];
    region.offset = static_cast<uint32_t>(bytes.size());
    for (const ShaderRecord& record : tables.regions[index])
      region.stride = std::max(region.stride, aligned(handle_size + record.data.size()));
    for (const ShaderRecord& record : tables.regions[index]) {
      Memory entry = record.group && handle_of ? handle_of(*record.group) : "";
      entry.resize(handle_size);
      entry += record.data;
      entry.resize(region.stride);
      bytes += entry;
      region.size += region.stride;
    }
  }
}

}  // namespace sheen::run
