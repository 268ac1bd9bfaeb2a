#version 450
layout(binding = 0) uniform sampler2D heights;
layout(binding = 1) uniform sampler2D fetched;
layout(binding = 2) uniform Camera { vec4 unused; vec4 shift; } cameras[3];
layout(binding = 7) uniform texture2D ramp;
layout(binding = 7) uniform sampler linear;
layout(binding = 8) uniform texture2D marks;
layout(push_constant) uniform Pushed { float idle; layout(offset = 32) float gain; };
layout(location = 0) in vec2 places[4];

// The separate sampler comes first, or else spirv-opt's splitting uses a type before declaring it.
void main() {
  gl_Position = textureLod(sampler2D(ramp, linear), places[0], gain) + textureLod(heights, places[1], 0.0) +
                texelFetch(fetched, ivec2(0), 0) + texelFetch(sampler2D(marks, linear), ivec2(0), 0) + cameras[2].shift;
}
