// Hit attributes, the shader record and a callable.
#version 460
#extension GL_EXT_ray_tracing : require
layout(shaderRecordEXT, std430) buffer Record { uint material; vec4 base; };
layout(location = 0) rayPayloadInEXT vec3 light;
layout(location = 1) callableDataEXT vec4 shade;
hitAttributeEXT vec2 barycentrics;

void main() {
    shade = vec4(gl_ObjectToWorldEXT * vec4(barycentrics, gl_HitTEXT, 1.0), 0.0);
    executeCallableEXT(material, 1);
    light += shade.rgb * base.rgb;
}
