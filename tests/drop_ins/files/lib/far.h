#define far 3
