// Arithmetic, constants, conversions and a switch on 8- to 64-bit types.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_int64 : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { i8vec4 bytes; u16vec2 shorts; f16vec2 halves; int64_t wide; dvec2 doubles; };

int8_t negate(int8_t value) { return -value; }

void main() {
    i8vec4 small = bytes * int8_t(3) + negate(int8_t(-128));
    shorts = (shorts >> uint16_t(3)) ^ u16vec2(pack16(u8vec2(small.xy)), 0xFFFFus);
    halves = fma(halves, f16vec2(0.5hf), f16vec2(65504.0hf / 2.0hf));
    switch (int(small.z)) {
        case -1: atomicAdd(wide, -5000000000l); break;
        case 1: wide = (wide << 33) / int64_t(small.w); break;
    }
    doubles = sqrt(doubles) + double(wide) * 0.1lf + packDouble2x32(uvec2(0, 0x3FF00000));
    bytes = small;
}
