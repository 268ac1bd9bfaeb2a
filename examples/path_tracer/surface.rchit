#version 460
#extension GL_GOOGLE_include_directive : require
#include "common.h"

layout(shaderRecordEXT) buffer Material {
  vec3 colour;
  uint scattering;  // the index of a callable shader
};
layout(location = 0) rayPayloadInEXT Path path;
layout(location = 1) rayPayloadEXT bool is_lit;
layout(location = 2) callableDataEXT Scatter scatter;

void main() {
#ifdef SPHERE
  vec3 object_normal = gl_ObjectRayOriginEXT + gl_HitTEXT * gl_ObjectRayDirectionEXT;
#else
  vec3 object_normal = vec3(0, 1, 0);
#endif
  vec3 point = gl_WorldRayOriginEXT + gl_HitTEXT * gl_WorldRayDirectionEXT;
  vec3 normal = normalize(vec3(object_normal * gl_WorldToObjectEXT));
  scatter = Scatter(gl_WorldRayDirectionEXT, normal, 0, path.seed);
  executeCallableEXT(scattering, 2);

  float facing = scatter.diffuse * dot(faceforward(normal, gl_WorldRayDirectionEXT, normal), sun);
  is_lit = false;
  if (facing > 0) {
    const uint flags = gl_RayFlagsTerminateOnFirstHitEXT | gl_RayFlagsSkipClosestHitShaderEXT;
    traceRayEXT(scene, flags, 0xFF, 0, 1, 1, point, 0.001, normalize(sun + 0.04 * random_direction(scatter.seed)), 1000, 1);
  }
  path = Path(is_lit ? facing * colour * vec3(0.8, 0.7, 0.55) : vec3(0), colour, point, scatter.direction, scatter.seed);
}
