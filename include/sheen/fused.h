/* Runs a shader from `sheen rt fuse` in place of a ray-tracing pipeline (docs/guide/ray-tracing.md). It is C99, all in
   this header, and needs neither a library nor the manifest. Include Vulkan's header first to pass its structs. */
#ifndef SHEEN_FUSED_H
#define SHEEN_FUSED_H

#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* NOLINTBEGIN(modernize-*): this is C */

enum {
  /* The bindings of two storage buffers, in the description's descriptor_set and counted from its first_binding. */
  SHEEN_FUSED_TABLE_BINDING = 0,  /* the header, and then the shader binding table */
  SHEEN_FUSED_STATUS_BINDING = 1, /* one word, which starts as zero */

  SHEEN_FUSED_HEADER_SIZE = 64,
  SHEEN_FUSED_HANDLE_SIZE = 32, /* for shaderGroupHandleSize. Handles and regions are aligned to 4 bytes */

  /* The bits of the status. */
  SHEEN_FUSED_STACK_OVERFLOW = 1,
  SHEEN_FUSED_TOO_DEEP = 2
};

#ifdef VK_KHR_ray_tracing_pipeline
typedef VkStridedDeviceAddressRegionKHR SheenFusedRegion;
#else
typedef struct SheenFusedRegion {
  uint64_t deviceAddress;
  uint64_t stride;
  uint64_t size;
} SheenFusedRegion;
#endif

typedef struct SheenFusedPipeline {
  uint32_t workgroup_size[3];
  /* Of the range that is bound as the table. Without device addresses, give 0 here and offsets in the regions. */
  uint64_t table_address;
  uint64_t table_size;
} SheenFusedPipeline;

typedef struct SheenFusedDispatch {
  uint32_t header[SHEEN_FUSED_HEADER_SIZE / 4]; /* for the start of the table */
  uint32_t group_count[3];                      /* for vkCmdDispatch */
} SheenFusedDispatch;

/* The functions that return a string give NULL, or else the cause of an error, which is never to be freed. */

/* `code` and `size`, in bytes, are as in VkShaderModuleCreateInfo. */
static inline const char* sheen_fused_open(SheenFusedPipeline* pipeline, const uint32_t* code, size_t size,
                                           uint64_t table_address, uint64_t table_size) {
  const uint32_t magic = 0x07230203, six_words_of_execution_mode = 6U << 16 | 16, local_size = 17;
  const size_t words = size / 4;
  size_t at;
  memset(pipeline, 0, sizeof *pipeline);
  if (words < 5 || code[0] != magic) return "the fused shader is not SPIR-V";
  if (table_size < SHEEN_FUSED_HEADER_SIZE) return "the table has no room for its header";
  for (at = 5; at + 6 <= words && code[at] >> 16 != 0; at += code[at] >> 16) {
    if (code[at] != six_words_of_execution_mode || code[at + 2] != local_size) continue;
    memcpy(pipeline->workgroup_size, code + at + 3, sizeof pipeline->workgroup_size);
    pipeline->table_address = table_address;
    pipeline->table_size = table_size;
    return NULL;
  }
  return "the fused shader has no workgroup size";
}

/* As vkGetRayTracingShaderGroupHandlesKHR. Groups count in the order of the description, and zeros are a null group. */
static inline void sheen_fused_group_handles(uint32_t first_group, uint32_t group_count, void* handles) {
  uint32_t index;
  for (index = 0; index < group_count; ++index) {
    const uint32_t handle[SHEEN_FUSED_HANDLE_SIZE / 4] = {first_group + index + 1};
    memcpy((char*)handles + index * sizeof handle, handle, sizeof handle);
  }
}

/* Takes the arguments of vkCmdTraceRaysKHR. The regions have to lie in the table, after its header. One that is NULL,
   or whose address or size is 0, holds null groups. After an error, the dispatch has no groups. */
static inline const char* sheen_fused_trace_rays(const SheenFusedPipeline* pipeline, const SheenFusedRegion* raygen,
                                                 const SheenFusedRegion* miss, const SheenFusedRegion* hit,
                                                 const SheenFusedRegion* callable, uint32_t width, uint32_t height,
                                                 uint32_t depth, SheenFusedDispatch* dispatch) {
  const SheenFusedRegion* const regions[4] = {raygen, miss, hit, callable};
  const uint32_t launch[3] = {width, height, depth};
  const uint32_t* const group = pipeline->workgroup_size;
  size_t index;
  memset(dispatch, 0, sizeof *dispatch);
  if (group[0] == 0 || group[1] == 0 || group[2] == 0) return "the pipeline has no workgroup size";
  for (index = 0; index < 4; ++index) {
    const SheenFusedRegion* const region = regions[index];
    uint32_t* const words = dispatch->header + 4 + 3 * index;
    uint64_t offset;
    if (region == NULL || region->deviceAddress == 0 || region->size == 0) {
      if (index == 0) return "the ray generation region is empty";
      continue;
    }
    offset = region->deviceAddress - pipeline->table_address;
    if (offset > pipeline->table_size || region->size > pipeline->table_size - offset)
      return "a region lies outside the table";
    if (offset < SHEEN_FUSED_HEADER_SIZE) return "a region overlaps the table's header";
    if ((offset | region->stride) % 4 != 0) return "a region's address or stride is not a multiple of 4";
    if (region->size < SHEEN_FUSED_HANDLE_SIZE) return "a region has no room for a handle";
    if (((offset + region->size) | region->stride) > UINT32_MAX) return "a region reaches past 4 GiB";
    words[0] = (uint32_t)offset;
    words[1] = (uint32_t)region->stride;
    words[2] = (uint32_t)(region->size / 4 * 4);
  }
  for (index = 0; index < 3; ++index) {
    dispatch->header[index] = launch[index];
    dispatch->group_count[index] = launch[index] == 0 ? 0 : (launch[index] - 1) / group[index] + 1;
  }
  return NULL;
}

/* What the status word says after a dispatch. */
static inline const char* sheen_fused_status(uint32_t status) {
  if (status & SHEEN_FUSED_STACK_OVERFLOW) return "the stack overflowed; raise stack_bytes";
  return status & SHEEN_FUSED_TOO_DEEP ? "rays nested deeper than recursion_depth" : NULL;
}

/* NOLINTEND(modernize-*) */

#endif
