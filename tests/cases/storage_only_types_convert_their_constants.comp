// Rule: the constructor of a storage-only 8- or 16-bit type converts a constant of another basic type, however the
// macros spell it. glslang alone reinterprets the constant's bits.
// Dispatch: 1 1 1
// Input float: 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0
// Output float: 3 5 1 2 6 7 8 9 10 11 0.5 7 7 1 4 -3 1 200 -4 40000 2 12
#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(local_size_x = 1) in;
layout(std430, set = 0, binding = 0) buffer Src {
    float16_t h[11];
    f16vec4 v[2];
    int16_t i[2];
    uint8_t u;
    int8_t c;
    uint16_t w;
    i16vec2 pair;
    u8vec3 triple;
};
layout(std430, set = 0, binding = 1) buffer Dst { float dst[]; };

const int five = 5;
#define HALF float16_t
#define SAME(x) x
#define MAKE(type, x) type(x)
#define JOIN(a, b) a##b

void main() {
    h[0] = float16_t(3);
    h[1] = HALF(five);
    h[2] = float16_t (true);
    h[3] = float16_t(2.0lf);
    h[4] = SAME(SAME(HALF(6u)));
    h[5] = MAKE(HALF, 7);
    h[6] = SAME(float16_t)(8);
    h[7] = JOIN(float, 16_t)(9);
    h[8] = HALF(float(HALF(max(10,
                               five))));
    h[9] = MAKE(float16_t, MAKE(float16_t, 11));
    h[10] = float16_t(0.5);
    v[0] = f16vec4(7);
    v[1] = f16vec4(ivec4(1, 2, 3, 4));
    i[0] = int16_t(-3.0);
    i[1] = int16_t(true);
    u = uint8_t(200.0);
    c = int8_t(-4.5);
    w = uint16_t(40000.0);
    pair = i16vec2(2.0);
    triple = u8vec3(vec3(10, 11, 12));

    for (int k = 0; k < 11; ++k) dst[k] = float(h[k]);
    dst[11] = vec4(v[0]).x;
    dst[12] = vec4(v[0]).w;
    dst[13] = vec4(v[1]).x;
    dst[14] = vec4(v[1]).w;
    dst[15] = int(i[0]);
    dst[16] = int(i[1]);
    dst[17] = uint(u);
    dst[18] = int(c);
    dst[19] = uint(w);
    dst[20] = ivec2(pair).y;
    dst[21] = uvec3(triple).z;
}
