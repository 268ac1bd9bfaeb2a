#version 310 es
#include "near.h"
void main() {}
