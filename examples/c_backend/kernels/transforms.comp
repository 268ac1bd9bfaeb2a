// Matrices, vectors and packing, on numbers that floats hold exactly.
#version 450
layout(local_size_x = 16) in;
layout(binding = 0) buffer Data { uvec4 quads[]; } data;

void main() {
    uint at = gl_GlobalInvocationID.x;
    vec4 v = vec4(data.quads[at] % 13) - 6;
    mat3 m = outerProduct(v.xyz, v.wzy) + mat3(2);
    vec3 moved = cross(transpose(m) * v.yzw, clamp(v.xyz, -2, 3));
    moved[at % 3] = mix(moved.x, determinant(m), 0.25);
    data.quads[at] = uvec4(ivec3(4 * moved), packHalf2x16(vec2(1 + fract(v.x / 4), ldexp(v.y + 7, int(v.z)))));
}
