// A forward renderer's material, with the usual switches.
// Permute: NORMAL_MAP ALPHA_TEST EMISSIVE SHADOWS ENVIRONMENT FOG
#version 450

struct Light {
    vec4 position_and_range;
    vec4 colour;
};

layout(set = 0, binding = 0) uniform Frame {
    mat4 shadow_from_world;
    vec4 eye;
    vec4 sun_direction;
    vec4 sun_colour;
    vec4 fog;  // colour and density
    Light lights[16];
    int light_count;
    float exposure;
} frame;
layout(set = 0, binding = 1) uniform sampler2DShadow shadow_map;
layout(set = 0, binding = 2) uniform samplerCube environment;
layout(set = 1, binding = 0) uniform sampler2D albedo_map;
layout(set = 1, binding = 1) uniform sampler2D surface_map;  // occlusion, roughness, metalness
layout(set = 1, binding = 2) uniform sampler2D normal_map;
layout(set = 1, binding = 3) uniform sampler2D emission_map;
layout(push_constant) uniform Material {
    vec4 tint;
    vec3 emission;
    float cutoff;
} material;

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 uv;
layout(location = 0) out vec4 colour;

const float pi = 3.14159265;

struct Surface {
    vec3 diffuse;
    vec3 reflectance;
    vec3 normal;
    vec3 view;
    float roughness;
};

vec3 fresnel(vec3 reflectance, float cosine) {
    return reflectance + (1.0 - reflectance) * pow(1.0 - cosine, 5.0);
}

float distribution(float cosine, float alpha) {
    float spread = cosine * cosine * (alpha * alpha - 1.0) + 1.0;
    return alpha * alpha / (pi * spread * spread);
}

float visibility(float to_view, float to_light, float alpha) {
    return 0.5 / max(mix(2.0 * to_view * to_light, to_view + to_light, alpha), 1e-4);
}

vec3 reflected(Surface surface, vec3 light) {
    vec3 halfway = normalize(surface.view + light);
    float to_light = max(dot(surface.normal, light), 0.0);
    float to_view = max(dot(surface.normal, surface.view), 1e-4);
    float alpha = surface.roughness * surface.roughness;
    vec3 share = fresnel(surface.reflectance, max(dot(halfway, surface.view), 0.0));
    float lobe = distribution(max(dot(surface.normal, halfway), 0.0), alpha) * visibility(to_view, to_light, alpha);
    return ((1.0 - share) * surface.diffuse / pi + share * lobe) * to_light;
}

vec3 surface_normal() {
    vec3 up = normalize(normal);
#ifdef NORMAL_MAP
    vec3 along = normalize(tangent.xyz - up * dot(up, tangent.xyz));
    up = normalize(mat3(along, cross(up, along) * tangent.w, up) * (texture(normal_map, uv).xyz * 2.0 - 1.0));
#endif
    return up;
}

float sunlight() {
#ifdef SHADOWS
    vec4 projected = frame.shadow_from_world * vec4(position, 1.0);
    vec2 texel = 1.0 / vec2(textureSize(shadow_map, 0));
    float lit = 0.0;
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            lit += texture(shadow_map, projected.xyz / projected.w + vec3(vec2(x, y) * texel, 0.0));
        }
    }
    return lit / 9.0;
#else
    return 1.0;
#endif
}

vec3 ambient(Surface surface) {
#ifdef ENVIRONMENT
    float last_level = float(textureQueryLevels(environment) - 1);
    vec3 mirrored = textureLod(environment, reflect(-surface.view, surface.normal), surface.roughness * last_level).rgb;
    vec3 share = fresnel(surface.reflectance, max(dot(surface.normal, surface.view), 0.0));
    return mix(textureLod(environment, surface.normal, last_level).rgb * surface.diffuse, mirrored, share);
#else
    return 0.03 * surface.diffuse;
#endif
}

void main() {
    vec4 albedo = texture(albedo_map, uv) * material.tint;
#ifdef ALPHA_TEST
    if (albedo.a < material.cutoff) discard;
#endif
    vec3 maps = texture(surface_map, uv).rgb;
    Surface surface = Surface(albedo.rgb * (1.0 - maps.b), mix(vec3(0.04), albedo.rgb, maps.b), surface_normal(),
                              normalize(frame.eye.xyz - position), clamp(maps.g, 0.05, 1.0));
    vec3 sum = ambient(surface) * maps.r + reflected(surface, frame.sun_direction.xyz) * frame.sun_colour.rgb * sunlight();
    for (int index = 0; index < frame.light_count; ++index) {
        Light light = frame.lights[index];
        vec3 offset = light.position_and_range.xyz - position;
        float falloff = clamp(1.0 - length(offset) / light.position_and_range.w, 0.0, 1.0);
        sum += reflected(surface, normalize(offset)) * light.colour.rgb * falloff * falloff;
    }
#ifdef EMISSIVE
    sum += texture(emission_map, uv).rgb * material.emission;
#endif
#ifdef FOG
    sum = mix(frame.fog.rgb, sum, exp(-frame.fog.a * distance(frame.eye.xyz, position)));
#endif
    sum *= frame.exposure;
    colour = vec4(sum / (1.0 + sum), albedo.a);
}
