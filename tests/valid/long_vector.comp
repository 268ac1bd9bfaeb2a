// With -g, glslang describes a vector of seven components by an instruction that allows four.
// Target: Vulkan 1.3
#version 460
#extension GL_EXT_long_vector : require
layout(set = 0, binding = 0) buffer Numbers { float number; int index; };

void main() {
    vector<float, 7> seven = vector<float, 7>(number);
    seven[2] = 1.0;
    number = seven[index];
}
