/* Compiles a shader through each shared library, and checks the one that the build embedded. */
#include <shaderc/shaderc.h>
#include <sheen/sheen.h>
#include <string.h>

#include "red.frag.h"

int main(void) {
  const char* source =
      "#version 450\nlayout(location = 0) out vec4 color;\nvoid main() { color = vec4(1, 0, 0, 1); }\n";
  SheenResult* result = sheen_compile("red.frag", source, strlen(source), NULL, 0);
  int ok = sheen_result_ok(result) && sheen_result_size(result) == sizeof red_frag_spv &&
           memcmp(sheen_result_data(result), red_frag_spv, sizeof red_frag_spv) == 0;
  sheen_result_free(result);

  shaderc_compiler_t compiler = shaderc_compiler_initialize();
  shaderc_compilation_result_t module =
      shaderc_compile_into_spv(compiler, source, strlen(source), shaderc_fragment_shader, "red.frag", "main", NULL);
  ok = ok && shaderc_result_get_compilation_status(module) == shaderc_compilation_status_success;
  shaderc_result_release(module);
  shaderc_compiler_release(compiler);
  return ok ? 0 : 1;
}
