// A ray query, which cannot be copied, passed to a function.
#version 460
#extension GL_EXT_ray_query : require
layout(local_size_x = 8) in;
layout(set = 0, binding = 0) uniform accelerationStructureEXT scene;
layout(set = 0, binding = 1) buffer Distances { float distances[]; };

float nearest(rayQueryEXT query) {
    while (rayQueryProceedEXT(query)) {
        if (rayQueryGetIntersectionBarycentricsEXT(query, false).x > 0.1) rayQueryConfirmIntersectionEXT(query);
    }
    if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT) return -1.0;
    return rayQueryGetIntersectionTEXT(query, true);
}

void main() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, 0, 0xFF, vec3(gl_GlobalInvocationID), 0.0, vec3(0, 0, 1), 10.0);
    distances[gl_GlobalInvocationID.x] = nearest(query);
}
