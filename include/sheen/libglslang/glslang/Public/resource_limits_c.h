#ifndef SHEEN_GLSLANG_RESOURCE_LIMITS_C_H
#define SHEEN_GLSLANG_RESOURCE_LIMITS_C_H

#include "sheen/libglslang/glslang/Include/glslang_c_interface.h"

#ifdef __cplusplus
extern "C" {
#endif
/* NOLINTBEGIN: this is C, and the names are glslang's */

const glslang_resource_t* glslang_default_resource(void);
/* The same as text, which the next function reads. */
const char* glslang_default_resource_string(void);
void glslang_decode_resource_limits(glslang_resource_t* limits, char* text);
/* One set of limits for the program to fill in. They start as zeros. */
glslang_resource_t* glslang_resource(void);

/* NOLINTEND */
#ifdef __cplusplus
}
#endif

#endif
