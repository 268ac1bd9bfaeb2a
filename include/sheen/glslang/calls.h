/* The functions of libsheen that sheen/glslang.hpp is made of. Use that header, or glslang's C interface, instead.
 * Numbers that stand for a stage, a profile and so on are glslang's. No exception leaves these functions. */
#ifndef SHEEN_GLSLANG_CALLS_H
#define SHEEN_GLSLANG_CALLS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
/* NOLINTBEGIN(modernize-use-using, modernize-redundant-void-arg): this is C */

typedef struct SheenGlslangShader SheenGlslangShader;
typedef struct SheenGlslangProgram SheenGlslangProgram;
struct TBuiltInResource;

typedef struct SheenGlslangFile {
  const char* name; /* empty if it was not found, in which case the text may say why */
  const char* text;
  size_t size;
} SheenGlslangFile;

typedef struct SheenGlslangInput {
  const char* const* strings;
  const int* lengths;       /* NULL or negative for strings that end in a zero byte */
  const char* const* names; /* may be NULL, as may the preamble */
  int count;
  const char* preamble;
  const struct TBuiltInResource* limits;
  int default_version;
  unsigned default_profile;
  int forces_version;
  unsigned messages;
  void* includer; /* with NULL, files are read from beside the one that includes them */
  /* Returns what to release, or NULL without filling in the file. */
  void* (*include)(void* includer, const char* name, const char* from, size_t depth, int quoted,
                   SheenGlslangFile* file);
  void (*release)(void* includer, void* included);
} SheenGlslangInput;

typedef struct SheenGlslangObject {
  const char* name;
  int offset, gl_type, size, index, members, array_stride, binding;
  unsigned location, stages;
} SheenGlslangObject;

/* What a shader holds after the call that makes it. */
enum {
  SHEEN_GLSLANG_LOG,
  SHEEN_GLSLANG_DEBUG_LOG,
  SHEEN_GLSLANG_OUTPUT,
  SHEEN_GLSLANG_OUTPUT_WARNINGS,
  SHEEN_GLSLANG_OUTPUT_ERRORS
};

/* How to generate a module, as bits. */
enum {
  SHEEN_GLSLANG_LINES = 1,
  SHEEN_GLSLANG_DEBUG_INFO = 2,
  SHEEN_GLSLANG_DEBUG_SOURCE = 4,
  SHEEN_GLSLANG_STRIP = 8,
  SHEEN_GLSLANG_FOR_SIZE = 16,
  SHEEN_GLSLANG_FOR_SPEED = 32,
  SHEEN_GLSLANG_VALIDATE = 64,
  SHEEN_GLSLANG_PRINT = 128,
  SHEEN_GLSLANG_NO_LINK = 256
};

/* The lists of reflection. */
enum {
  SHEEN_GLSLANG_UNIFORMS,
  SHEEN_GLSLANG_UNIFORM_BLOCKS,
  SHEEN_GLSLANG_BUFFER_VARIABLES,
  SHEEN_GLSLANG_BUFFER_BLOCKS,
  SHEEN_GLSLANG_INPUTS,
  SHEEN_GLSLANG_OUTPUTS,
  SHEEN_GLSLANG_LIST_COUNT
};

/* The two that create return NULL when memory runs out, and the others then fail. */
SheenGlslangShader* sheen_glslang_shader_create(int stage);
void sheen_glslang_shader_free(SheenGlslangShader* shader);
/* Each setting takes the arguments that it needs. One that is unknown or wrong makes the shader fail. */
void sheen_glslang_set(SheenGlslangShader* shader, const char* setting, const char* text, unsigned first,
                       unsigned second, unsigned third);
int sheen_glslang_preprocess(SheenGlslangShader* shader, const SheenGlslangInput* input);
int sheen_glslang_parse(SheenGlslangShader* shader, const SheenGlslangInput* input);
int sheen_glslang_generate(SheenGlslangShader* shader, unsigned how);
/* The shader only holds the output, which is in the form of `glslang -H`. */
int sheen_glslang_list(SheenGlslangShader* shader, const uint32_t* words, size_t count);
/* A zero byte follows it. `size` may be NULL. */
const char* sheen_glslang_text(const SheenGlslangShader* shader, int which, size_t* size);

SheenGlslangProgram* sheen_glslang_program_create(void);
void sheen_glslang_program_free(SheenGlslangProgram* program);
int sheen_glslang_link(SheenGlslangProgram* program, SheenGlslangShader* const* shaders, size_t count,
                       unsigned messages);
int sheen_glslang_map_io(SheenGlslangProgram* program);
int sheen_glslang_reflect(SheenGlslangProgram* program, unsigned options);
/* Returns 0 past the last. */
int sheen_glslang_object(const SheenGlslangProgram* program, int list, size_t index, SheenGlslangObject* object);
unsigned sheen_glslang_local_size(const SheenGlslangProgram* program, int axis);
const char* sheen_glslang_program_log(const SheenGlslangProgram* program);

const struct TBuiltInResource* sheen_glslang_default_limits(void);
const char* sheen_glslang_default_limits_text(void);
/* For text with a fault, it prints the reason on standard error and changes nothing. */
void sheen_glslang_decode_limits(struct TBuiltInResource* limits, const char* text);

/* NOLINTEND(modernize-use-using, modernize-redundant-void-arg) */
#ifdef __cplusplus
}
#endif

#endif
