/* Compiles a fragment shader from standard input to standard output, through shaderc's API. */

#include <shaderc/shaderc.h>
#include <stdio.h>

int main(void) {
  static char source[1 << 16];
  const size_t size = fread(source, 1, sizeof source, stdin);
  if (size == sizeof source) return fputs("the shader is too long\n", stderr), 1;

  shaderc_compiler_t compiler = shaderc_compiler_initialize();
  shaderc_compile_options_t options = shaderc_compile_options_initialize();
  shaderc_compile_options_set_optimization_level(options, shaderc_optimization_level_performance);
  shaderc_compilation_result_t result =
      shaderc_compile_into_spv(compiler, source, size, shaderc_fragment_shader, "input", "main", options);

  const bool ok = shaderc_result_get_compilation_status(result) == shaderc_compilation_status_success;
  fputs(shaderc_result_get_error_message(result), stderr);
  fwrite(shaderc_result_get_bytes(result), 1, shaderc_result_get_length(result), stdout);

  shaderc_result_release(result);
  shaderc_compile_options_release(options);
  shaderc_compiler_release(compiler);
  return ok ? 0 : 1;
}
