#pragma once

#include "execute/scripts/script.h"
#include "sheen/compile.h"

namespace sheen::script {

// sheen::compile, which lies above this folder.
using Compiler = decltype(&compile);

// What compiles shaders, and what compiling and running them has to say, short of failing.
struct Context {
  Compiler compile;
  std::vector<Diagnostic> warnings;
  std::string log;
  std::string moves;  // of the shader that was compiled last

  // Logs what the shader prints, even if it then has a fault.
  void dispatch(run::ComputePipeline& pipeline, const run::Dispatch& work);
};

// These options give a module that is valid for a device with scalar layout.
Options for_device(Options options);
// Compiles any input of `compile`. Throws a LocatedError.
std::string compile_or_throw(const std::string& path, std::string_view input, const Options& options, Context& context);
inline std::string compile_for_device(const std::string& path, std::string_view input, const Options& options,
                                      Context& context) {
  return compile_or_throw(path, input, for_device(options), context);
}

// The same for a script's shader. Unless it or the options name a target, it gets the oldest version of SPIR-V, from
// 1.`oldest_minor` on, in which it is valid.
std::string build_shader(const ShaderSource& source, const Options& given, uint32_t oldest_minor, Context& context);

std::vector<uint32_t> words_of(std::string_view module);

// SPIR-V assembly in which each instruction of a function has an OpLine that names its own line of the file `path`, so
// that a fault can point there. Every line keeps its number. Assembly that has lines already is left alone.
std::string with_own_lines(std::string_view path, std::string_view assembly);

}  // namespace sheen::script
