// Demotion, interlocks and coherent images.
#version 450
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_ARB_fragment_shader_interlock : require
layout(pixel_interlock_ordered) in;
layout(set = 0, binding = 0, rgba8) uniform coherent image2D canvas;
layout(location = 0) in vec4 paint;

void main() {
    bool before = helperInvocationEXT();
    if (paint.a == 0.0) demote;
    ivec2 at = ivec2(gl_FragCoord.xy);
    beginInvocationInterlockARB();
    if (before == helperInvocationEXT()) imageStore(canvas, at, mix(imageLoad(canvas, at), paint, paint.a));
    endInvocationInterlockARB();
}
