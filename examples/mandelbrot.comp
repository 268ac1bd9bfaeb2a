// sheen run examples/mandelbrot.comp --size picture=960x640 --out picture=mandelbrot.png
#version 450
layout(local_size_x = 8, local_size_y = 8) in;
layout(set = 0, binding = 0, rgba8) uniform writeonly image2D picture;
layout(constant_id = 0) const int most_turns = 100;

// How long the point takes to escape, smoothed between whole turns; negative if it stays.
float escape_time(vec2 point) {
    vec2 z = point;
    for (int turn = 0; turn < most_turns; ++turn) {
        z = vec2(z.x * z.x - z.y * z.y, 2.0 * z.x * z.y) + point;
        float squared = dot(z, z);
        if (squared > 256.0) return float(turn) + 4.0 - log2(log2(squared));
    }
    return -1.0;
}

void main() {
    ivec2 pixel = ivec2(gl_GlobalInvocationID.xy);
    vec2 size = vec2(imageSize(picture));
    float time = escape_time((vec2(pixel) + 0.5 - 0.5 * size) * 2.4 / size.y - vec2(0.65, 0.0));
    vec3 colour = time < 0.0 ? vec3(0.0) : 0.5 + 0.5 * cos(3.0 + 0.15 * time + vec3(0.0, 0.6, 1.0));
    imageStore(picture, pixel, vec4(colour, 1.0));
}
