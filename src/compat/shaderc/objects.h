// What shaderc's handles point to. shaderc is the library under glslc, so its options are those of a command line.
#pragma once

#include <map>

#include "compat/glslc/command_line.h"
#include "sheen/libshaderc/shaderc/shaderc.h"

// NOLINTBEGIN(readability-identifier-naming): the names are shaderc's

struct shaderc_compiler {};

struct shaderc_compile_options {
  sheen::glslc::CommandLine line = sheen::glslc::default_command_line();
  std::map<std::string, std::string> macros;
  bool is_hlsl = false;
  shaderc_target_env target = shaderc_target_env_vulkan;
  uint32_t target_version = 0;
  shaderc_include_resolve_fn resolve = nullptr;
  shaderc_include_result_release_fn release = nullptr;
  void* user_data = nullptr;
  sheen::Result fault{.ok = true};  // of a setter, which has no way to report it
};

struct shaderc_compilation_result {
  shaderc_compilation_status status = shaderc_compilation_status_internal_error;
  std::vector<uint32_t> words{0};  // the output and a zero byte
  size_t length = 0;
  std::string messages;
  size_t warnings = 0;
  size_t errors = 0;
};

// NOLINTEND(readability-identifier-naming)

namespace sheen::shaderc {

// Such as "frag", for the kinds that decide the stage and for those that only give a default. Else empty.
std::string forced_stage(shaderc_shader_kind kind);
std::string default_stage(shaderc_shader_kind kind);

}  // namespace sheen::shaderc
