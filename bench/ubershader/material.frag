// A forward renderer's one material shader. Each pipeline picks its layers, lights and finish by specialisation.
#version 450

layout(constant_id = 0) const int BASE_PATTERN = 1;
layout(constant_id = 1) const int DETAIL_PATTERN = 0;
layout(constant_id = 2) const int DETAIL_BLEND = 0;
layout(constant_id = 3) const int DIRT_PATTERN = 0;
layout(constant_id = 4) const int DIRT_BLEND = 0;
layout(constant_id = 5) const int DECAL_PATTERN = 0;
layout(constant_id = 6) const int DECAL_BLEND = 0;
layout(constant_id = 7) const bool PARALLAX = false;
layout(constant_id = 8) const bool NORMAL_MAP = false;
layout(constant_id = 9) const int SURFACE = 0;
layout(constant_id = 10) const int KEY_LIGHT = 1;
layout(constant_id = 11) const int KEY_SHADOW = 0;
layout(constant_id = 12) const int FILL_LIGHT = 0;
layout(constant_id = 13) const int FILL_SHADOW = 0;
layout(constant_id = 14) const int RIM_LIGHT = 0;
layout(constant_id = 15) const int RIM_SHADOW = 0;
layout(constant_id = 16) const int CLUSTERED_LIGHTS = 0;
layout(constant_id = 17) const int AMBIENT = 0;
layout(constant_id = 18) const int FOG = 0;
layout(constant_id = 19) const int TONE_MAP = 0;
layout(constant_id = 20) const bool ALPHA_TEST = false;

struct Layer {
  vec4 tint, scale_offset, shape;
};
struct Light {
  mat4 to_shadow;
  vec4 position, direction, colour, cone;
};

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec4 tangent;
layout(location = 3) in vec2 vertex_uv;
layout(location = 0) out vec4 colour;

layout(binding = 0) uniform Scene {
  Layer layers[4];
  Light lights[16];
  vec4 harmonics[9];
  vec4 eye, fog, finish;  // finish: roughness, metalness, exposure, alpha cut-off
};
layout(binding = 1) uniform sampler2DArray maps;
layout(binding = 2) uniform sampler2DArrayShadow shadows;
layout(binding = 3) uniform sampler2DArray shadow_depths;
layout(binding = 4) uniform samplerCube sky;

const float pi = 3.14159265;

vec2 hash(vec2 cell) {
  uvec2 bits = uvec2(ivec2(cell)) * uvec2(0x9E3779B1u, 0x85EBCA77u);
  bits = (bits ^ bits.yx >> 13) * 0xC2B2AE3Du;
  return vec2(bits >> 8) / 16777216.0;
}

float noise(vec2 p) {
  vec2 cell = floor(p), t = smoothstep(0.0, 1.0, p - cell);
  return mix(mix(hash(cell).x, hash(cell + vec2(1, 0)).x, t.x), mix(hash(cell + vec2(0, 1)).x, hash(cell + 1).x, t.x), t.y);
}

float clouds(vec2 p) { return 0.57 * noise(p) + 0.29 * noise(p * 2.03) + 0.14 * noise(p * 4.11); }

vec2 nearest_cells(vec2 p) {
  vec2 nearest = vec2(8);
  for (int y = -1; y <= 1; ++y) {
    for (int x = -1; x <= 1; ++x) {
      vec2 cell = floor(p) + vec2(x, y);
      float d = distance(p, cell + hash(cell));
      nearest = d < nearest.x ? vec2(d, nearest.x) : vec2(nearest.x, min(nearest.y, d));
    }
  }
  return nearest;
}

vec4 pattern(int kind, int index, vec2 uv) {
  Layer layer = layers[index];
  vec2 p = uv * layer.scale_offset.xy + layer.scale_offset.zw;
  switch (kind) {
    case 1: return layer.tint * texture(maps, vec3(p, index));
    case 2: {  // from three sides
      vec3 weights = pow(abs(vertex_normal), layer.shape.xxx), q = position * layer.shape.y;
      weights /= weights.x + weights.y + weights.z;
      return layer.tint * (texture(maps, vec3(q.yz, index)) * weights.x + texture(maps, vec3(q.zx, index)) * weights.y +
                           texture(maps, vec3(q.xy, index)) * weights.z);
    }
    case 3: return layer.tint * clouds(p);
    case 4: return layer.tint * (0.5 + 0.5 * sin(p.x * layer.shape.x + clouds(p.yx) * layer.shape.y));  // marble
    case 5: return mix(layer.tint, layer.shape, fract(length(p) + noise(p * vec2(1, 8))));              // wood
    case 6: {                                                                                            // cracks
      vec2 cells = nearest_cells(p);
      return layer.tint * smoothstep(0.0, layer.shape.x, cells.y - cells.x);
    }
    case 7: {  // bricks
      p.x += 0.5 * mod(floor(p.y), 2.0);
      vec2 inside = smoothstep(vec2(0), fwidth(p), 0.5 - abs(fract(p) - 0.5) - layer.shape.xy);
      return layer.tint * inside.x * inside.y * (0.8 + 0.2 * hash(floor(p)).y);
    }
    default: return layer.tint;
  }
}

vec4 add_layer(vec4 under, int kind, int blend, int index, vec2 uv) {
  if (kind == 0) return under;
  vec4 over = pattern(kind, index, uv);
  vec3 a = under.rgb, b = over.rgb;
  if (blend == 1) b *= a;
  else if (blend == 2) b = 1 - (1 - a) * (1 - b);
  else if (blend == 3) b = mix(2 * a * b, 1 - 2 * (1 - a) * (1 - b), step(0.5, a));
  else if (blend == 4) b *= dot(a, vec3(0.21, 0.72, 0.07)) / max(dot(b, vec3(0.21, 0.72, 0.07)), 1e-4);
  return vec4(mix(a, b, over.a), under.a);
}

vec2 displace(vec2 uv, vec3 view) {
  vec2 step_size = view.xy / view.z * layers[0].shape.w / 16;
  float depth = 0, below = 1 - textureLod(maps, vec3(uv, 5), 0).r, above = below;
  for (; depth < below && depth < 1; depth += 1.0 / 16) {
    uv -= step_size;
    above = below - depth;
    below = 1 - textureLod(maps, vec3(uv, 5), 0).r;
  }
  return uv + step_size * (below - depth) / (below - depth - above);
}

float filter_disc(vec3 p, int index, float radius) {
  float sum = 0, turn = hash(gl_FragCoord.xy).x * 2 * pi;
  for (int tap = 0; tap < 24; ++tap) {
    float angle = turn + tap * 2.39996;
    sum += texture(shadows, vec4(p.xy + radius * sqrt((tap + 0.5) / 24) * vec2(cos(angle), sin(angle)), index, p.z));
  }
  return sum / 24;
}

float shadow(int kind, int index) {
  if (kind == 0) return 1;
  vec4 projected = lights[index].to_shadow * vec4(position + vertex_normal * lights[index].cone.z, 1);
  vec3 p = projected.xyz / projected.w;
  float radius = lights[index].cone.w;
  if (kind == 1) return texture(shadows, vec4(p.xy, index, p.z));
  if (kind == 2) return filter_disc(p, index, radius);
  if (kind == 3) {  // by variance
    vec2 moments = texture(shadow_depths, vec3(p.xy, index)).xy;
    float variance = max(moments.y - moments.x * moments.x, 1e-5), gap = max(p.z - moments.x, 0);
    return smoothstep(0.2, 1.0, variance / (variance + gap * gap));
  }
  vec2 blockers = vec2(0);
  for (int tap = 0; tap < 25; ++tap) {
    float depth = textureLod(shadow_depths, vec3(p.xy + radius * vec2(tap % 5 - 2, tap / 5 - 2), index), 0).x;
    if (depth < p.z) blockers += vec2(depth, 1);
  }
  return filter_disc(p, index, radius * (p.z * blockers.y / max(blockers.x, 1e-4) - 1));
}

vec3 fresnel(vec3 head_on, float cosine) { return head_on + (1 - head_on) * pow(1 - cosine, 5); }

float highlight(float roughness, float nh, float nl, float nv) {
  float a2 = pow(roughness, 4), d = nh * nh * (a2 - 1) + 1;
  return a2 / (pi * d * d) * 0.5 / (nl * sqrt(nv * nv * (1 - a2) + a2) + nv * sqrt(nl * nl * (1 - a2) + a2) + 1e-5);
}

vec3 scatter(vec3 albedo, vec3 n, vec3 v, vec3 l) {
  vec3 h = normalize(v + l), head_on = mix(vec3(0.04), albedo, finish.y), diffuse = albedo * (1 - finish.y) / pi;
  float nl = max(dot(n, l), 0), nv = abs(dot(n, v)), nh = max(dot(n, h), 0), vh = max(dot(v, h), 0);
  switch (SURFACE) {
    case 1: return nl * (diffuse + fresnel(head_on, vh) * highlight(finish.x, nh, nl, nv));
    case 2: {  // lacquered
      float coat = fresnel(vec3(0.04), vh).x;
      return nl * ((diffuse + head_on * highlight(finish.x, nh, nl, nv)) * (1 - coat) + coat * highlight(0.1, nh, nl, nv));
    }
    case 3: {  // brushed
      vec3 t = normalize(tangent.xyz), stretched = vec3(dot(t, h) / finish.x, dot(cross(n, t), h) * 4 / finish.x, nh);
      return nl * (diffuse + fresnel(head_on, vh) / (pi * finish.x * finish.x * pow(dot(stretched, stretched), 2)));
    }
    case 4: {  // cloth
      float fibres = (2 + 1 / finish.x) * pow(max(1 - nh * nh, 0.01), 0.5 / finish.x) / (2 * pi);
      return nl * (diffuse + sqrt(albedo) * fibres / (4 * (nl + nv - nl * nv) + 1e-5));
    }
    case 5: {  // skin
      vec3 wrapped = max(vec3(dot(n, l)) + vec3(0.5, 0.2, 0.1), 0) / vec3(1.5, 1.2, 1.1);
      return diffuse * (wrapped + pow(max(dot(v, -normalize(l + 0.3 * n)), 0), 8)) + 0.03 * nl * highlight(0.5, nh, nl, nv);
    }
    default: return nl * diffuse;
  }
}

vec3 shade(int kind, int shadow_kind, int index, vec3 albedo, vec3 n, vec3 v) {
  if (kind == 0) return vec3(0);
  Light light = lights[index];
  vec3 l = -light.direction.xyz, arriving = light.colour.rgb;
  if (kind > 1) {
    vec3 to_light = light.position.xyz - position;
    if (kind == 4) {  // a tube
      vec3 r = reflect(-v, n), axis = light.direction.xyz;
      float along = dot(r, axis);
      to_light += axis * clamp((dot(r, to_light) * along - dot(to_light, axis)) / (dot(axis, axis) - along * along), 0, 1);
    }
    float d2 = dot(to_light, to_light);
    l = to_light * inversesqrt(d2);
    arriving *= pow(clamp(1 - pow(d2 * light.position.w, 2), 0, 1), 2) / (d2 + 0.01);
    if (kind == 3) arriving *= smoothstep(light.cone.x, light.cone.y, dot(-l, light.direction.xyz));
  }
  return arriving * shadow(shadow_kind, index) * scatter(albedo, n, v, l);
}

vec3 ambient(vec3 albedo, vec3 n, vec3 v) {
  if (AMBIENT == 0) return albedo * harmonics[0].rgb;
  vec4 sum = harmonics[0] + harmonics[1] * n.y + harmonics[2] * n.z + harmonics[3] * n.x + harmonics[4] * n.x * n.y +
             harmonics[5] * n.y * n.z + harmonics[6] * (3 * n.z * n.z - 1) + harmonics[7] * n.x * n.z +
             harmonics[8] * (n.x * n.x - n.y * n.y);
  if (AMBIENT == 1) return albedo * sum.rgb;
  vec3 mirrored = textureLod(sky, reflect(-v, n), finish.x * 8).rgb;
  return mix(albedo * sum.rgb, mirrored, fresnel(mix(vec3(0.04), albedo, finish.y), abs(dot(n, v))));
}

vec3 add_fog(vec3 lit) {
  vec3 ray = position - eye.xyz;
  float depth = length(ray) * fog.w;
  if (FOG == 2) depth *= exp(-eye.y) * (1 - exp(-ray.y)) / ray.y;
  if (FOG == 3) {
    float density = 0;
    for (int i = 0; i < 20; ++i) density += clouds(eye.xz + ray.xz * (i + 0.5) / 20);
    depth *= density / 20;
  }
  return FOG == 0 ? lit : mix(fog.rgb, lit, exp(-depth));
}

vec3 tone_map(vec3 x) {
  x *= finish.z;
  if (TONE_MAP == 1) return x / (1 + x);
  if (TONE_MAP == 2) return smoothstep(0.0, 1.0, (log2(max(x, 1e-4)) + 8) / 12);
  if (TONE_MAP == 3) return mix(1 - exp(-x), vec3(1), smoothstep(1.0, 16.0, max(x.r, max(x.g, x.b))));
  return x;
}

void main() {
  vec3 n = normalize(vertex_normal), v = normalize(eye.xyz - position);
  mat3 frame = mat3(tangent.xyz, cross(n, tangent.xyz) * tangent.w, n);
  vec2 uv = PARALLAX ? displace(vertex_uv, v * frame) : vertex_uv;
  if (NORMAL_MAP) n = normalize(frame * (texture(maps, vec3(uv, 4)).xyz * 2 - 1));

  vec4 albedo = pattern(BASE_PATTERN, 0, uv);
  albedo = add_layer(albedo, DETAIL_PATTERN, DETAIL_BLEND, 1, uv);
  albedo = add_layer(albedo, DIRT_PATTERN, DIRT_BLEND, 2, uv);
  albedo = add_layer(albedo, DECAL_PATTERN, DECAL_BLEND, 3, uv);
  if (ALPHA_TEST && albedo.a < finish.w) discard;

  vec3 lit = ambient(albedo.rgb, n, v);
  lit += shade(KEY_LIGHT, KEY_SHADOW, 0, albedo.rgb, n, v);
  lit += shade(FILL_LIGHT, FILL_SHADOW, 1, albedo.rgb, n, v);
  lit += shade(RIM_LIGHT, RIM_SHADOW, 2, albedo.rgb, n, v);
  for (int i = 0; i < CLUSTERED_LIGHTS; ++i) lit += shade(int(lights[3 + i].colour.a), 1, 3 + i, albedo.rgb, n, v);
  colour = vec4(tone_map(add_fog(lit)), albedo.a);
}
