#version 450
#extension GL_EXT_buffer_reference : require

layout(constant_id = 3) const int count = 2;
layout(buffer_reference) buffer Fog { float density; };
layout(set = 1, binding = 2) uniform Scene { layout(row_major) mat2 turn; vec4 lights[count]; } scene;
layout(binding = 0) uniform sampler2D albedo;
layout(push_constant) uniform Push { Fog fog; } push;
layout(location = 1, component = 2) flat in vec2 uv;
layout(location = 0) out vec4 colour;

void main() { colour = texture(albedo, uv) * scene.lights[1] * push.fog.density * gl_FragCoord.z; }
