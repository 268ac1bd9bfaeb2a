/* Sheen for C, and for any language that can call it. docs/reference/library.md says what later releases may change.
 *
 * Any number of threads may call these at once, with the same handles too, except to free them. No exception leaves
 * them, and nothing that they are given is kept. A function that returns a SheenResult returns NULL only when memory
 * runs out; the functions on results take NULL as a failure without messages. */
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

/* Only Sheen makes these, so later releases may add members at the end. No string is NULL. */
typedef struct SheenMessage {
  const char* text; /* all of the below and the source line, ready to print */
  const char* file; /* empty if the flags are at fault */
  const char* message;
  uint32_t line;   /* from 1; 0 where the input is not text */
  uint32_t column; /* likewise */
  int is_error;    /* else it is a warning */
} SheenMessage;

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

/* Runs spirv-opt's flags, each as one word, on a module. With NULL and 0 for that, it only checks the flags. */
SheenResult* sheen_spirv_opt(const uint32_t* words, size_t word_count, const char* const* flags, size_t flag_count);

/* Reads what sheen_compile reads, to be specialised many times. The result has no data; unless it is ok, `*prepared`
 * becomes NULL. */
SheenResult* sheen_prepare(const char* path, const void* input, size_t size, const char* const* flags,
                           size_t flag_count, SheenPrepared** prepared);
/* Fixes these constants and optimises. An unknown name is an error, and an unknown id a warning. */
SheenResult* sheen_specialize(const SheenPrepared* prepared, const SheenSpecValue* values, size_t count, int unset);
/* This one is silent about unknown ids, since the stages of a pipeline often share one list. */
SheenResult* sheen_specialize_bits(const SheenPrepared* prepared, const SheenSpecBits* values, size_t count, int unset);
void sheen_prepared_free(SheenPrepared* prepared);

/* What these return lasts until the result is freed. */
int sheen_result_ok(const SheenResult* result);
/* The output. It is aligned for uint32_t, and a zero byte that the size does not count follows it. */
const void* sheen_result_data(const SheenResult* result);
size_t sheen_result_size(const SheenResult* result); /* in bytes */
/* Warnings, then one error unless the result is ok. NULL past the last. */
const SheenMessage* sheen_result_message(const SheenResult* result, size_t index);
/* For people to read: what flags such as "--print-all" and "--verify" have to say. */
const char* sheen_result_trace(const SheenResult* result);
void sheen_result_free(SheenResult* result);

/* NOLINTEND(modernize-use-using, modernize-redundant-void-arg) */
#ifdef __cplusplus
}
#endif

#endif
