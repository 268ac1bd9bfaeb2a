// Subgroup operations under control flow, and atomics of the Vulkan memory model.
// Target: Vulkan 1.1, and Vulkan 1.3
#version 460
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
layout(local_size_x_id = 0) in;
layout(constant_id = 1) const uint per_thread = 2;
layout(set = 0, binding = 0) devicecoherent buffer Data { uint total; uint values[]; };
shared uint tile[gl_WorkGroupSize.x * per_thread];

void main() {
    uint value = values[gl_GlobalInvocationID.x];
    for (;;) {
        if (value == subgroupBroadcastFirst(value)) {
            value = subgroupExclusiveAdd(value) + subgroupBallotBitCount(subgroupBallot(true));
            break;
        }
    }
    tile[gl_LocalInvocationIndex] = subgroupClusteredMax(value, 4) + subgroupQuadBroadcast(value, 1);
    barrier();
    if (subgroupElect()) {
        atomicAdd(total, tile[values.length() % tile.length()], gl_ScopeDevice, gl_StorageSemanticsBuffer,
                  gl_SemanticsAcquireRelease);
    }
}
