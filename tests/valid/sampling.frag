// Handles passed to functions, derivatives, constant-only operands, interpolation, and a discard in a continue clause.
// Target: Vulkan 1.0, and Vulkan 1.3
#version 450
layout(set = 0, binding = 0) uniform texture2D albedo;
layout(set = 0, binding = 1) uniform sampler filters[2];
layout(set = 0, binding = 2) uniform sampler2DShadow shadows;
layout(set = 0, binding = 3, input_attachment_index = 0) uniform subpassInput earlier;
layout(location = 0) in vec2 uv;
layout(location = 1) flat in int mode;
layout(location = 0) out vec4 colour;

vec4 fetch(texture2D image, sampler filtering, vec2 at) {
    if (at.x < 0.0) return textureGrad(sampler2D(image, filtering), at, dFdx(uv), dFdy(uv));
    return textureOffset(sampler2D(image, filtering), at, ivec2(1, -1));
}

int advance(int step) {
    if (colour.a < 0.01) discard;
    return step + 1;
}

void main() {
    colour = subpassLoad(earlier);
    for (int step = 0; step < mode; step = advance(step)) {
        switch (step) {
            case 0: colour += fetch(albedo, filters[0], uv);
            case 1: colour *= 0.5; break;
            case 2: continue;
            case 3: if (uv.y > 0.5) break; return;
            default: colour += textureGather(sampler2D(albedo, filters[1]), interpolateAtCentroid(uv), 2);
        }
        colour.rgb *= texture(shadows, vec3(uv, gl_FragCoord.z));
    }
    gl_FragDepth = fwidth(colour.r);
}
