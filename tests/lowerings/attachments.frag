#version 450
layout(binding = 0, input_attachment_index = 0) uniform subpassInput colours[2];
layout(binding = 1, input_attachment_index = 2) uniform usubpassInputMS stencil;
layout(binding = 2) uniform texture2DArray other;
layout(binding = 3) uniform sampler filtering;
layout(binding = 4) uniform Choice { int choice; };
layout(location = 0) out vec4 colour;
layout(location = 1) out uvec4 mask;

vec4 read(subpassInput attachment) { return subpassLoad(attachment); }

void main() {
  colour = read(colours[0]) - subpassLoad(colours[choice & 1]) * texture(sampler2DArray(other, filtering), vec3(0.3));
  mask = subpassLoad(stencil, choice & 3);
}
