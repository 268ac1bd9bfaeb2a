// The shape of glslang's C++ API (docs/guide/drop-in-libraries.md). It needs only C++11 and libsheen.
// Its names are in the namespace sheen, and also where glslang has them. What Sheen cannot do has no declaration here.
#pragma once

#include <cstdio>
#include <cstring>
#include <fstream>
#include <string>
#include <vector>

#include "sheen/glslang/program.hpp"
#include "sheen/glslang/version.h"

namespace sheen {
inline namespace glslang_api {

// Sheen has nothing to set up.
inline bool InitializeProcess() { return true; }
inline void FinalizeProcess() {}
inline int ShInitialize() { return 1; }
inline int ShFinalize() { return 1; }

struct Version {
  int major, minor, patch;
  const char* flavor;
};
inline Version GetVersion() {
  return {GLSLANG_VERSION_MAJOR, GLSLANG_VERSION_MINOR, GLSLANG_VERSION_PATCH, GLSLANG_VERSION_FLAVOR};
}

// The two halves of the generator's word in a module. Engines put them in the keys of their caches.
inline int GetKhronosToolId() { return 0; }
inline int GetSpirvGeneratorVersion() { return 0; }
inline const char* GetGlslVersionString() { return "4.60 Sheen"; }
inline const char* GetEsslVersionString() { return "OpenGL ES GLSL 3.20 Sheen"; }

inline const TBuiltInResource* GetDefaultResources() { return sheen_glslang_default_limits(); }
inline std::string GetDefaultTBuiltInResourceString() { return sheen_glslang_default_limits_text(); }
inline void DecodeResourceLimits(TBuiltInResource* limits, const char* text) {
  sheen_glslang_decode_limits(limits, text);
}
// One set of limits for the program to fill in. They start as zeros.
inline TBuiltInResource* GetResources() {
  static TBuiltInResource limits;
  return &limits;
}

class SpvBuildLogger {
 public:
  void warning(const std::string& text) { warnings_ += "warning: " + text + "\n"; }
  void error(const std::string& text) { errors_ += "error: " + text + "\n"; }
  std::string getAllMessages() const { return warnings_ + errors_; }

 private:
  std::string warnings_;
  std::string errors_;
};

struct SpvOptions {
  bool generateDebugInfo = false;
  bool stripDebugInfo = false;
  bool disableOptimizer = true;
  bool optimizeSize = false;
  bool optimizePerformance = false;
  bool disassemble = false;  // to standard output
  bool validate = false;     // a fault is logged, and the module is still given
  bool emitNonSemanticShaderDebugInfo = false;
  bool emitNonSemanticShaderDebugSource = false;
  bool compileOnly = false;
  bool optimizerAllowExpandedIDBound = false;  // Sheen numbers ids afresh, so it never needs this
};

// Appends the module. On failure it appends nothing; without a logger, the reason goes to standard error.
inline void GlslangToSpv(const TIntermediate& intermediate, std::vector<unsigned>& words, SpvBuildLogger* logger,
                         SpvOptions* options = nullptr) {
  const SpvOptions chosen = options ? *options : SpvOptions();
  unsigned how = 0;
  if (chosen.generateDebugInfo) how |= SHEEN_GLSLANG_LINES;
  if (chosen.emitNonSemanticShaderDebugInfo) how |= SHEEN_GLSLANG_DEBUG_INFO;
  if (chosen.emitNonSemanticShaderDebugSource) how |= SHEEN_GLSLANG_DEBUG_SOURCE;
  if (chosen.stripDebugInfo) how |= SHEEN_GLSLANG_STRIP;
  if (chosen.optimizeSize && !chosen.disableOptimizer) how |= SHEEN_GLSLANG_FOR_SIZE;
  if (chosen.optimizePerformance && !chosen.disableOptimizer) how |= SHEEN_GLSLANG_FOR_SPEED;
  if (chosen.validate) how |= SHEEN_GLSLANG_VALIDATE;
  if (chosen.disassemble) how |= SHEEN_GLSLANG_PRINT;
  if (chosen.compileOnly) how |= SHEEN_GLSLANG_NO_LINK;

  if (sheen_glslang_generate(intermediate.handle(), how)) {
    const std::string module = intermediate.text(SHEEN_GLSLANG_OUTPUT);
    const size_t start = words.size();
    words.resize(start + module.size() / sizeof(unsigned));
    std::memcpy(&words[start], module.data(), module.size());
  }
  const std::string warnings = intermediate.text(SHEEN_GLSLANG_OUTPUT_WARNINGS);
  const std::string errors = intermediate.text(SHEEN_GLSLANG_OUTPUT_ERRORS);
  if (logger && !warnings.empty()) logger->warning(warnings);
  if (logger && !errors.empty()) logger->error(errors);
  if (!logger && !errors.empty()) std::fprintf(stderr, "error: %s\n", errors.c_str());
}

inline void GlslangToSpv(const TIntermediate& intermediate, std::vector<unsigned>& words,
                         SpvOptions* options = nullptr) {
  GlslangToSpv(intermediate, words, nullptr, options);
}

inline bool OutputSpvBin(const std::vector<unsigned>& words, const char* path) {
  std::ofstream file(path, std::ios::binary);
  file.write(reinterpret_cast<const char*>(words.data()),
             static_cast<std::streamsize>(words.size() * sizeof(unsigned)));
  file.close();
  return !file.fail();
}

// In the form of `glslang -H`, or else the reason why not.
inline void Disassemble(std::ostream& out, const std::vector<unsigned>& words) {
  const TIntermediate holder(EShLangVertex);
  const bool ok = sheen_glslang_list(holder.handle(), words.data(), words.size()) != 0;
  out << holder.text(ok ? SHEEN_GLSLANG_OUTPUT : SHEEN_GLSLANG_OUTPUT_ERRORS);
}

}  // namespace glslang_api
}  // namespace sheen

// The symbols stay Sheen's, so another part of the program may link the real glslang.
namespace glslang {
using namespace sheen::glslang_api;
}
namespace spv {
using sheen::Disassemble;
using sheen::SpvBuildLogger;
}  // namespace spv
using sheen::DecodeResourceLimits;
using sheen::GetDefaultResources;
using sheen::GetDefaultTBuiltInResourceString;
using sheen::GetResources;
using sheen::ShFinalize;
using sheen::ShInitialize;
