// 8- and 16-bit types that may be loaded, converted and stored, but not merged, selected or made constants.
#version 460
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 1) in;
layout(set = 0, binding = 0) buffer Data { uint flag; uint8_t bytes[8]; float16_t halves[4]; i16vec2 pair; };

void main() {
    bytes[0] = uint8_t(7u);
    uint seven = 7u;
    bytes[1] = uint8_t(seven + uint(bytes[0]));
    if (flag > 0u) halves[0] = halves[1]; else halves[0] = halves[2];
    halves[3] = float16_t(float(halves[0]) * 2.0);
    for (uint i = 2u; i < flag; i++) bytes[i] = bytes[i - 1u];
    pair = i16vec2(ivec2(pair).yx);
}
