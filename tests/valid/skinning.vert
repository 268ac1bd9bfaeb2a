// Matrices, a row-major block copied to a local, push constants, clip distances and an invariant output.
// Target: Vulkan 1.0, and the default
#version 450
struct Joint { mat4 pose; vec4 tint; };
layout(set = 0, binding = 0, row_major) uniform Skeleton { Joint joints[16]; };
layout(push_constant) uniform View { mat4 projection; vec4 plane; };
layout(location = 0) in vec3 position;
layout(location = 1) in uvec4 indices;
layout(location = 2) in vec4 weights;
layout(location = 0) out Varyings { vec4 tint; flat int instance; } varyings;
invariant gl_Position;

void main() {
    mat4 pose = mat4(0.0);
    varyings.tint = vec4(0.0);
    for (int i = 0; i < 4; i++) {
        Joint joint = joints[indices[i]];
        pose += joint.pose * weights[i];
        varyings.tint += joint.tint;
    }
    vec4 world = pose * vec4(position, 1.0);
    varyings.instance = gl_InstanceIndex;
    gl_ClipDistance[0] = dot(world, plane);
    gl_Position = projection * world;
}
