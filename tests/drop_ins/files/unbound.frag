#version 310 es
precision highp float;
in vec4 tint;
out vec4 color;
uniform Light { vec4 light; };
uniform highp sampler2D picture;
void main() { color = light + texture(picture, tint.xy); }
