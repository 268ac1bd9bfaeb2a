// Output parameters, and the built-ins that return through a pointer or a struct.
#version 450
layout(triangles, equal_spacing, ccw) in;
layout(set = 0, binding = 0) uniform sampler2D heights;
layout(location = 0) in vec3 points[];

void split(float value, out float whole, inout int exponent) {
    int power;
    frexp(modf(value, whole), power);
    exponent += power;
}

void main() {
    vec3 point = mat3(points[0], points[1], points[2]) * gl_TessCoord;
    int exponent = 1;
    split(textureLod(heights, point.xy, 0.0).r, point.z, exponent);
    uint carry;
    uint sum = uaddCarry(uint(exponent), uint(gl_PrimitiveID), carry);
    gl_Position = vec4(point, ldexp(1.0, int(sum + carry)));
}
