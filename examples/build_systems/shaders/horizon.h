#define HORIZON vec3(0.9, 0.8, 0.7)
