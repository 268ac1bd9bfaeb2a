#pragma once

#include "execute/scripts/script.h"
#include "sheen/compile.h"

namespace sheen::script {

// What compiling and running shaders has to say, short of failing.
struct Messages {
  std::vector<Diagnostic> warnings;
  std::string log;

  // Logs what the shader prints, even if it then has a fault.
  void dispatch(run::ComputePipeline& pipeline, const run::Dispatch& work);
};

// These options give a module that is valid for a device with scalar layout.
Options for_device(Options options);
// Compiles any input of `compile`. Throws a LocatedError.
std::string compile_or_throw(const std::string& path, std::string_view input, const Options& options,
                             Messages& messages);
inline std::string compile_for_device(const std::string& path, std::string_view input, const Options& options,
                                      Messages& messages) {
  return compile_or_throw(path, input, for_device(options), messages);
}

// The same for a script's shader. Unless it or the options name a target, it gets the oldest version of SPIR-V, from
// 1.`oldest_minor` on, in which it is valid.
std::string build_shader(const ShaderSource& source, const Options& given, uint32_t oldest_minor, Messages& messages);

std::vector<uint32_t> words_of(std::string_view module);

}  // namespace sheen::script
