// Rule: the constructor of a storage-only 8- or 16-bit type converts a variable of another basic type. glslang alone
// gives invalid code, or extends an unsigned byte as if it had a sign.
// Dispatch: 1 1 1
// Input int: 7 -2 200 0 0 0 0 0
// Output float: 7 -2 3 1 3 200
#version 450
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_8bit_storage : require
layout(local_size_x = 1) in;
layout(std430, set = 0, binding = 0) buffer Src {
    ivec2 pair;
    uint8_t byte;
    int16_t widened;
    float16_t h;
    f16vec2 splat;
    i16vec2 whole;
    uint16_t truth;
    int8_t truncated;
};
layout(std430, set = 0, binding = 1) buffer Dst { float dst[]; };

void main() {
    h = float16_t(pair.x);
    splat = f16vec2(pair.y);
    whole = i16vec2(vec3(pair.x) * 0.5);
    truth = uint16_t(pair.x > 0);
    truncated = int8_t(float(pair.x) / 2.0);
    widened = int16_t(byte);

    dst[0] = float(h);
    dst[1] = vec2(splat).y;
    dst[2] = ivec2(whole).x;
    dst[3] = uint(truth);
    dst[4] = int(truncated);
    dst[5] = int(widened);
}
