#version 450
layout(set = 0, binding = 0) uniform sampler2D albedo;
layout(location = 0) in vec2 uv;
layout(location = 0) out vec4 colour;

vec4 tint(vec4 texel, float exposure) {
    if (exposure <= 0.0) return vec4(0.0);
    return texel * exp2(exposure);
}

void main() {
    colour = tint(texture(albedo, uv), 2.0);
}
