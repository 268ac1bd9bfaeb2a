/* Compiles a fragment shader from standard input to standard output, through glslang's C interface. */

#include <glslang/Include/glslang_c_interface.h>
#include <glslang/Public/resource_limits_c.h>
#include <stdio.h>

int main(void) {
  static char source[1 << 16];
  if (fread(source, 1, sizeof source, stdin) == sizeof source) return fputs("the shader is too long\n", stderr), 1;
  const glslang_input_t input = {.language = GLSLANG_SOURCE_GLSL,
                                 .stage = GLSLANG_STAGE_FRAGMENT,
                                 .client = GLSLANG_CLIENT_VULKAN,
                                 .client_version = GLSLANG_TARGET_VULKAN_1_2,
                                 .target_language = GLSLANG_TARGET_SPV,
                                 .target_language_version = GLSLANG_TARGET_SPV_1_5,
                                 .code = source,
                                 .default_version = 450,
                                 .default_profile = GLSLANG_NO_PROFILE,
                                 .resource = glslang_default_resource()};

  glslang_initialize_process();
  glslang_shader_t* shader = glslang_shader_create(&input);
  glslang_program_t* program = glslang_program_create();
  glslang_program_add_shader(program, shader);
  const bool ok = glslang_shader_preprocess(shader, &input) && glslang_shader_parse(shader, &input) &&
                  glslang_program_link(program, GLSLANG_MSG_DEFAULT_BIT);
  fprintf(stderr, "%s%s", glslang_shader_get_info_log(shader), glslang_program_get_info_log(program));
  if (ok) {
    glslang_program_SPIRV_generate(program, input.stage);
    fwrite(glslang_program_SPIRV_get_ptr(program), 4, glslang_program_SPIRV_get_size(program), stdout);
  }

  glslang_program_delete(program);
  glslang_shader_delete(shader);
  glslang_finalize_process();
  return ok ? 0 : 1;
}
