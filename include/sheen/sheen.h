/* Sheen for C, and for any language that can call it. docs/reference/library.md says what later releases may change.
 *
 * Any number of threads may call these at once. They may share handles too, except to free them, and except for a
 * SheenModule. No exception leaves them, and nothing that they are given is kept. A function that returns a SheenResult
 * returns NULL only when memory runs out; the functions on results take NULL as a failure without messages. */
#ifndef SHEEN_SHEEN_H
#define SHEEN_SHEEN_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
/* NOLINTBEGIN(modernize-use-using, modernize-redundant-void-arg): this is C */

typedef struct SheenResult SheenResult;
typedef struct SheenPrepared SheenPrepared;
typedef struct SheenModule SheenModule;
typedef struct SheenIncludeAnswer SheenIncludeAnswer;

enum { SHEEN_ERROR = 0, SHEEN_WARNING = 1, SHEEN_NOTE = 2 };

/* Only Sheen makes these, so later releases may add members at the end. No string is NULL. */
typedef struct SheenMessage {
  const char* text; /* all of the below and the source line, ready to print */
  const char* file; /* empty if the flags are at fault */
  const char* message;
  uint32_t line;       /* from 1; 0 where the input is not text */
  uint32_t column;     /* likewise */
  int is_error;        /* else it is a warning or a note */
  int severity;        /* SHEEN_ERROR, SHEEN_WARNING or SHEEN_NOTE */
  uint32_t length;     /* of the text at fault, in bytes from `column`; 0 if unknown */
  const char* excerpt; /* the source line or instruction at fault, if known */
  /* More about an error or a warning, such as the macro that led there. It links to the next in the same way, and the
   * last has NULL. A note's `text` is empty, since it is part of its error's. */
  const struct SheenMessage* note;
  const char* rule; /* for a finding of sheen_lint, and otherwise empty */
} SheenMessage;

/* SPIR-V, SPIR-V assembly, .sir or GLSL. */
typedef struct SheenInput {
  const char* path; /* as for sheen_compile */
  const void* data;
  size_t size; /* in bytes */
} SheenInput;

/* Only Sheen makes these, so later releases may add members at the end. */
typedef struct SheenIncludeRequest {
  const char* name;     /* between the quotes or angle brackets */
  const char* includer; /* the path of the file that holds the directive */
  int is_quoted;        /* "name", and not <name> */
  size_t depth;         /* 1 for a directive in the shader itself */
} SheenIncludeRequest;

/* Answers an `#include` by calling sheen_include_found or sheen_include_failed before it returns. If it calls neither,
 * there is no such file. It runs on the caller's thread, and may be asked the same thing again. */
typedef void (*SheenIncludeCallback)(void* user, const SheenIncludeRequest* request, SheenIncludeAnswer* answer);

/* Wherever a function takes these, NULL means the same as all zeros. */
typedef struct SheenOptions {
  const char* const* flags; /* as for sheen_compile */
  size_t flag_count;
  SheenIncludeCallback include; /* if it is set, it finds every include, and no file is opened */
  void* user;                   /* for the callback */
} SheenOptions;

typedef struct SheenSpecValue {
  const char* constant; /* a SpecId in decimal, or a name */
  const char* value;    /* "true", "false", a decimal number, or "0x" and the bits */
} SheenSpecValue;

/* A value as VkSpecializationInfo holds it. Bits beyond the constant's width are dropped, and any but 0 is true. */
typedef struct SheenSpecBits {
  uint32_t id;
  uint64_t bits;
} SheenSpecBits;

/* What becomes of the constants that are given no value. */
enum { SHEEN_STAY_SYMBOLIC = 0, SHEEN_TAKE_DEFAULTS = 1 };

/* Such as "0.1.0". */
const char* sheen_version(void);

/* Compiles SPIR-V, SPIR-V assembly, .sir or GLSL. `path` is not opened: it names the input in messages, its extension
 * tells the language and stage of text, and `#include` looks beside it. It may be NULL.
 * `flags` are those of `sheen opt`, each as one word: "-Os", "-DFOG=1", "--target-env=vulkan1.3". */
SheenResult* sheen_compile(const char* path, const void* input, size_t size, const char* const* flags,
                           size_t flag_count);

/* The same, with the options that are not flags. */
SheenResult* sheen_compile_with(const SheenInput* input, const SheenOptions* options);

/* These copy what they are given. `path` names the file in messages, and is the includer of what it includes. */
void sheen_include_found(SheenIncludeAnswer* answer, const char* path, const void* text, size_t size);
void sheen_include_failed(SheenIncludeAnswer* answer, const char* reason);

/* The output is JSON that describes the module which sheen_compile_with gives for the same arguments. */
SheenResult* sheen_reflect(const SheenInput* input, const SheenOptions* options);

/* Optimises the stages of a graphics pipeline together, and gives an output for each, in the same order. They fit each
 * other, and no longer any other shader. It also takes the flag "--pack". */
SheenResult* sheen_link(const SheenInput* stages, size_t count, const SheenOptions* options);

/* Makes one module of several, and gives each import its export. `entry_points` is NULL, or has for each module NULL or
 * a new name for its one entry point. It also takes the flag "--library", with which exports and open imports stay. */
SheenResult* sheen_merge(const SheenInput* modules, const char* const* entry_points, size_t count,
                         const SheenOptions* options);

/* Finds bugs in one shader, or in the stages of one graphics pipeline. The result is ok if they could all be checked.
 * Each finding is a warning with a `rule`, and the output has them all as JSON. It also takes the flags
 * "--enable=RULE", "--disable=RULE", "--permute=NAME=A,B" and "--format=FORMAT". */
SheenResult* sheen_lint(const SheenInput* shaders, size_t count, const SheenOptions* options);

/* Fuses a ray-tracing pipeline. `description` is its JSON, and `shaders` has every file that it names, under the same
 * path. Output 0 is the compute shader, and output 1 its manifest. */
SheenResult* sheen_fuse(const char* description, size_t size, const SheenInput* shaders, size_t count,
                        const SheenOptions* options);

/* Runs spirv-opt's flags, each as one word, on a module. With NULL and 0 for that, it only checks the flags. */
SheenResult* sheen_spirv_opt(const uint32_t* words, size_t word_count, const char* const* flags, size_t flag_count);

/* Reads what sheen_compile reads, to be specialised many times. The result has no data; unless it is ok, `*prepared`
 * becomes NULL. */
SheenResult* sheen_prepare(const char* path, const void* input, size_t size, const char* const* flags,
                           size_t flag_count, SheenPrepared** prepared);
SheenResult* sheen_prepare_with(const SheenInput* input, const SheenOptions* options, SheenPrepared** prepared);
/* Fixes these constants and optimises. An unknown name is an error, and an unknown id a warning. */
SheenResult* sheen_specialize(const SheenPrepared* prepared, const SheenSpecValue* values, size_t count, int unset);
/* This one is silent about unknown ids, since the stages of a pipeline often share one list. */
SheenResult* sheen_specialize_bits(const SheenPrepared* prepared, const SheenSpecBits* values, size_t count, int unset);
void sheen_prepared_free(SheenPrepared* prepared);

/* Reads a shader and keeps it as it is, for one thread at a time to run passes on. The result has no data; unless it is
 * ok, `*module` becomes NULL. The level and "--passes" are for sheen_module_run to choose, and are errors here. */
SheenResult* sheen_module_read(const SheenInput* input, const SheenOptions* options, SheenModule** module);
/* Each step is "-O", "-Os", or a pass with its arguments, such as "switch-descriptor-set(from=0,to=2)". If one is
 * misspelt, none runs. After any other error the module holds nothing, and every later call gives that error.
 * `changed` may be NULL. */
SheenResult* sheen_module_run(SheenModule* module, const char* const* steps, size_t count, int* changed);
/* The output is the module as it is now, in the format that "--emit" chose when it was read. */
SheenResult* sheen_module_write(SheenModule* module);
/* The output is JSON that describes it. */
SheenResult* sheen_module_reflect(SheenModule* module);
void sheen_module_free(SheenModule* module);

/* What these return lasts until the result is freed. */
int sheen_result_ok(const SheenResult* result);
/* The output. It is aligned for uint32_t, and a zero byte that the size does not count follows it. */
const void* sheen_result_data(const SheenResult* result);
size_t sheen_result_size(const SheenResult* result); /* in bytes */
/* The same for a result with several outputs, of which that is the first. NULL past the last. `size` may be NULL. */
const void* sheen_result_output(const SheenResult* result, size_t index, size_t* size);
/* The files that compiling or reflecting one shader read for `#include`, sorted. NULL past the last. */
const char* sheen_result_include(const SheenResult* result, size_t index);
/* JSON: what the passes of sheen_module_run, sheen_merge or the flag "--passes" moved where. Otherwise empty. */
const char* sheen_result_moves(const SheenResult* result);
/* Warnings, then at least one error unless the result is ok. NULL past the last. */
const SheenMessage* sheen_result_message(const SheenResult* result, size_t index);
/* For people to read: what flags such as "--print-all" and "--verify" have to say. */
const char* sheen_result_trace(const SheenResult* result);
void sheen_result_free(SheenResult* result);

/* NOLINTEND(modernize-use-using, modernize-redundant-void-arg) */
#ifdef __cplusplus
}
#endif

#endif
