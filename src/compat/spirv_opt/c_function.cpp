#include "api/c/calls.h"
#include "compat/spirv_opt/recipe.h"

SheenResult* sheen_spirv_opt(const uint32_t* words, size_t word_count, const char* const* flags, size_t flag_count) {
  using namespace sheen::c_api;
  return answer([&]() -> sheen::Result {
    const sheen::spirv_opt::Recipe recipe = sheen::spirv_opt::parse_flags(words_of(flags, flag_count));
    if (items(words, word_count, "words").data() == nullptr) return {.ok = true};
    return run(recipe, unnamed, bytes_of(words, word_count * sizeof *words));
  });
}
