// What the path tracer's shaders share.
#extension GL_EXT_ray_tracing : require

layout(binding = 0) uniform accelerationStructureEXT scene;

// The payload of a path: what the last hit gave, and where to go on.
struct Path {
  vec3 light;
  vec3 tint;  // zero ends the path
  vec3 origin;
  vec3 direction;
  uint seed;
};

// The data of a material's callable shader, which turns `direction` and says how much of the sun it spreads.
struct Scatter {
  vec3 direction;
  vec3 normal;
  float diffuse;
  uint seed;
};

const vec3 sun = normalize(vec3(-0.5, 0.8, 0.45));

float random(inout uint seed) {
  seed = seed * 747796405u + 2891336453u;
  uint word = ((seed >> ((seed >> 28) + 4u)) ^ seed) * 277803737u;
  return float(word >> 8) / 16777216.0;
}

vec3 random_direction(inout uint seed) {
  float z = 2 * random(seed) - 1;
  float angle = 6.2831853 * random(seed);
  return vec3(sqrt(1 - z * z) * vec2(cos(angle), sin(angle)), z);
}
