// From TShader's setters and the arguments of its `parse` to Sheen's options.
#pragma once

#include "glsl/extras.h"
#include "sheen/compile.h"
#include "sheen/glslang/types.hpp"

namespace sheen::glslang_calls {

struct Request {
  Options options;
  GlslExtras extras;
};

struct Settings {
  Request request;  // as far as each setter alone decides it
  unsigned language = EShSourceNone;
  unsigned dialect = EShClientNone;
  unsigned client = EShClientNone;
  unsigned client_version = 0;
  unsigned spirv_version = 0;
  std::string source_file;
  std::string fault;  // of a setter, which has no way to report it
};

struct SettingValue {
  std::string text;
  unsigned first = 0;
  unsigned second = 0;
  unsigned third = 0;
};

// By the names that sheen/glslang/shader.hpp uses. Throws a CompileError.
void apply_setting(Settings& settings, std::string_view name, const SettingValue& value);

struct ParseArguments {
  std::string preamble;
  std::string limits;
  int version = 0;
  unsigned profile = ENoProfile;
  bool forces_version = false;
  unsigned messages = 0;
};

// Throws a CompileError.
Request make_request(const Settings& settings, const ParseArguments& arguments);

// As GlslOptions::limits takes them: those that differ from its defaults.
std::string limits_as_text(const TBuiltInResource& limits);
TBuiltInResource limits_from_text(std::string_view text);

}  // namespace sheen::glslang_calls
