#define near 2
