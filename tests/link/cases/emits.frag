#version 450
// Expect: locations 7 4 2, components 10 5 5
layout(location = 0) in float same_each_time;
layout(location = 1) in float another_each_time;
layout(location = 2) in float original;
layout(location = 3) in float always_a_copy;
layout(location = 4) in float copy_in_another_order;
layout(location = 0) out vec4 result;

void main() { result = vec4(same_each_time + another_each_time, original, always_a_copy, copy_in_another_order); }
