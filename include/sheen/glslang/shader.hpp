// TShader, of sheen/glslang.hpp.
#pragma once

#include <string>
#include <vector>

#include "sheen/glslang/calls.h"
#include "sheen/glslang/types.hpp"

namespace sheen {
inline namespace glslang_api {

// A compiled shader, to give to GlslangToSpv. It has no syntax tree.
class TIntermediate {
 public:
  explicit TIntermediate(EShLanguage stage) : stage_(stage), handle_(sheen_glslang_shader_create(stage)) {}
  TIntermediate(const TIntermediate&) = delete;
  TIntermediate& operator=(const TIntermediate&) = delete;
  ~TIntermediate() { sheen_glslang_shader_free(handle_); }

  EShLanguage getStage() const { return stage_; }
  void setSourceFile(const char* name) { sheen_glslang_set(handle_, "source-file", name, 0, 0, 0); }
  // Debug information always holds the text that was parsed.
  void addSourceText(const char* /*text*/, size_t /*size*/) {}

  // These two are Sheen's own.
  SheenGlslangShader* handle() const { return handle_; }
  std::string text(int which) const {
    size_t size = 0;
    const char* const start = sheen_glslang_text(handle_, which, &size);
    return {start, size};
  }

 private:
  EShLanguage stage_;
  SheenGlslangShader* handle_;
};

class TShader {
 public:
  // Its functions are called on the thread that parses. A name in quotes goes to includeLocal first.
  class Includer {
   public:
    // With an empty name, the file was not found and the data may say why.
    struct IncludeResult {
      IncludeResult(const std::string& name, const char* data, size_t length, void* user_data)
          : headerName(name), headerData(data), headerLength(length), userData(user_data) {}

      const std::string headerName;
      const char* const headerData;
      const size_t headerLength;
      void* userData;
    };

    virtual IncludeResult* includeSystem(const char* /*name*/, const char* /*includer*/, size_t /*depth*/) {
      return nullptr;
    }
    virtual IncludeResult* includeLocal(const char* /*name*/, const char* /*includer*/, size_t /*depth*/) {
      return nullptr;
    }
    virtual void releaseInclude(IncludeResult* result) = 0;
    virtual ~Includer() = default;
  };

  class ForbidIncluder : public Includer {
   public:
    void releaseInclude(IncludeResult* /*result*/) override {}
  };

  explicit TShader(EShLanguage stage) : intermediate_(stage) {}
  virtual ~TShader() = default;

  // The source. These arrays and strings are borrowed until the last parse or preprocess.
  void setStrings(const char* const* strings, int count) { setStringsWithLengths(strings, nullptr, count); }
  void setStringsWithLengths(const char* const* strings, const int* lengths, int count) {
    input_.strings = strings;
    input_.lengths = lengths;
    input_.count = count;
  }
  void setStringsWithLengthsAndNames(const char* const* strings, const int* lengths, const char* const* names,
                                     int count) {
    setStringsWithLengths(strings, lengths, count);
    input_.names = names;
  }
  void getStrings(const char* const*& strings, int& count) const {
    strings = input_.strings;
    count = input_.count;
  }
  void setPreamble(const char* preamble) { input_.preamble = preamble; }
  void setOverrideVersion(int version) { set("version", static_cast<unsigned>(version)); }
  // In GLSL, the first counts only with the second, which has to be "main".
  void setEntryPoint(const char* name) { set_text("entry-point", name); }
  void setSourceEntryPoint(const char* name) { set_text("source-entry-point", name); }

  // The environment.
  void setEnvInput(EShSource language, EShLanguage /*stage*/, EShClient dialect, int /*version*/) {
    set("input", language, dialect);
  }
  void setEnvClient(EShClient client, EShTargetClientVersion version) { set("client", client, version); }
  void setEnvTarget(EShTargetLanguage language, EShTargetLanguageVersion version) { set("target", language, version); }

  // Bindings and locations. Shifts take effect in TProgram::mapIO.
  void setAutoMapBindings(bool on) { set("auto-bindings", on); }
  void setAutoMapLocations(bool on) { set("auto-locations", on); }
  void setBindingsPerResourceType() { set("bindings-per-kind", true); }
  void setShiftBinding(TResourceType kind, unsigned base) { set("shift", kind, base); }
  void setShiftBindingForSet(TResourceType kind, unsigned base, unsigned number) {
    set("shift-for-set", kind, base, number);
  }
  void setShiftSamplerBinding(unsigned base) { setShiftBinding(EResSampler, base); }
  void setShiftTextureBinding(unsigned base) { setShiftBinding(EResTexture, base); }
  void setShiftImageBinding(unsigned base) { setShiftBinding(EResImage, base); }
  void setShiftUboBinding(unsigned base) { setShiftBinding(EResUbo, base); }
  void setShiftCbufferBinding(unsigned base) { setShiftBinding(EResUbo, base); }
  void setShiftSsboBinding(unsigned base) { setShiftBinding(EResSsbo, base); }
  void setShiftUavBinding(unsigned base) { setShiftBinding(EResUav, base); }
  void setResourceSetBinding(const std::vector<std::string>& words) {
    set("no-resource-bindings", true);
    for (const std::string& word : words) set_text("resource-binding", word.c_str());
  }
  void addUniformLocationOverride(const char* name, int location) {
    set_text("uniform-location", name, static_cast<unsigned>(location));
  }
  void setUniformLocationBase(int base) { set("first-uniform-location", static_cast<unsigned>(base)); }

  // Loose uniforms and atomic counters in Vulkan.
  void setEnvInputVulkanRulesRelaxed() { set("relaxed-rules", is_relaxed_ = true); }
  bool getEnvInputVulkanRulesRelaxed() const { return is_relaxed_; }
  void setGlobalUniformBlockName(const char* name) { set_text("uniform-block-name", name); }
  void setGlobalUniformSet(unsigned number) { set("uniform-block-set", number); }
  void setGlobalUniformBinding(unsigned binding) { set("uniform-block-binding", binding); }
  void setAtomicCounterBlockName(const char* name) { set_text("counter-block-name", name); }
  void setAtomicCounterBlockSet(unsigned number) { set("counter-block-set", number); }
  void addBlockStorageOverride(const char* name, TBlockStorageClass backing) {
    set_text("block-storage", name, backing);
  }

  // The code.
  void setInvertY(bool on) { set("invert-y", on); }
  void setNanMinMaxClamp(bool on) { set("nan-clamp", on); }
  void setDiscardIsTerminate(bool on) { set("discard-terminates", on); }
  void setNoStorageFormat(bool on) { set("no-storage-format", on); }
  void setTextureSamplerTransformMode(EShTextureSamplerTransformMode mode) { set("combine-samplers", mode); }
  void setCompileOnly() { set("no-link", is_compile_only_ = true); }
  bool getCompileOnly() const { return is_compile_only_; }

  // HLSL.
  void setHlslIoMapping(bool on) { set("hlsl-bindings", on); }
  void setFlattenUniformArrays(bool on) { set("flatten-uniform-arrays", on); }
  void setDxPositionW(bool on) { set("dx-position-w", on); }
  void setEnvTargetHlslFunctionality1() { set("hlsl-functionality1", has_functionality1_ = true); }
  bool getEnvTargetHlslFunctionality1() const { return has_functionality1_; }

  // Debug information, which SpvOptions alone ask for. Sheen records no processes, and its messages have one wording.
  void setDebugInfo(bool /*on*/) {}
  void setEnhancedMsgs() {}
  void addProcesses(const std::vector<std::string>& /*notes*/) {}
  void setSourceFile(const char* name) { intermediate_.setSourceFile(name); }
  void addSourceText(const char* text, size_t size) { intermediate_.addSourceText(text, size); }

  // The version and the profile are for a source without #version, unless they are forced.
  bool parse(const TBuiltInResource* limits, int version, EProfile profile, bool forced, bool /*forward_compatible*/,
             EShMessages messages, Includer& includer) {
    const SheenGlslangInput input = input_with(limits, version, profile, forced, messages, &includer);
    return sheen_glslang_parse(intermediate_.handle(), &input) != 0;
  }
  bool parse(const TBuiltInResource* limits, int version, EProfile profile, bool forced, bool forward_compatible,
             EShMessages messages) {
    ForbidIncluder includer;
    return parse(limits, version, profile, forced, forward_compatible, messages, includer);
  }
  bool parse(const TBuiltInResource* limits, int version, bool forward_compatible, EShMessages messages,
             Includer& includer) {
    return parse(limits, version, ENoProfile, false, forward_compatible, messages, includer);
  }
  bool parse(const TBuiltInResource* limits, int version, bool forward_compatible, EShMessages messages) {
    return parse(limits, version, ENoProfile, false, forward_compatible, messages);
  }
  bool preprocess(const TBuiltInResource* limits, int version, EProfile profile, bool forced,
                  bool /*forward_compatible*/, EShMessages messages, std::string* output, Includer& includer) {
    return preprocess_input(input_with(limits, version, profile, forced, messages, &includer), *output);
  }

  const char* getInfoLog() const { return sheen_glslang_text(intermediate_.handle(), SHEEN_GLSLANG_LOG, nullptr); }
  const char* getInfoDebugLog() const {
    return sheen_glslang_text(intermediate_.handle(), SHEEN_GLSLANG_DEBUG_LOG, nullptr);
  }
  EShLanguage getStage() const { return intermediate_.getStage(); }
  TIntermediate* getIntermediate() const { return &intermediate_; }

 protected:
  SheenGlslangInput input_with(const TBuiltInResource* limits, int version, EProfile profile, bool forced,
                               EShMessages messages, Includer* includer) const {
    SheenGlslangInput input = input_;
    input.limits = limits;
    input.default_version = version;
    input.default_profile = profile;
    input.forces_version = forced;
    input.messages = messages;
    input.includer = includer;
    input.include = include;
    input.release = release;
    return input;
  }

  bool preprocess_input(const SheenGlslangInput& input, std::string& output) {
    const bool ok = sheen_glslang_preprocess(intermediate_.handle(), &input) != 0;
    output = intermediate_.text(SHEEN_GLSLANG_OUTPUT);
    return ok;
  }

 private:
  void set(const char* setting, unsigned first, unsigned second = 0, unsigned third = 0) {
    sheen_glslang_set(intermediate_.handle(), setting, nullptr, first, second, third);
  }
  void set_text(const char* setting, const char* text, unsigned number = 0) {
    sheen_glslang_set(intermediate_.handle(), setting, text, number, 0, 0);
  }

  static void* include(void* includer, const char* name, const char* from, size_t depth, int quoted,
                       SheenGlslangFile* file) {
    Includer& asked = *static_cast<Includer*>(includer);
    Includer::IncludeResult* const result =
        quoted ? asked.includeLocal(name, from, depth) : asked.includeSystem(name, from, depth);
    if (result) *file = {result->headerName.c_str(), result->headerData, result->headerLength};
    return result;
  }
  static void release(void* includer, void* result) {
    static_cast<Includer*>(includer)->releaseInclude(static_cast<Includer::IncludeResult*>(result));
  }

  mutable TIntermediate intermediate_;
  SheenGlslangInput input_{};
  bool is_relaxed_ = false;
  bool is_compile_only_ = false;
  bool has_functionality1_ = false;
};

}  // namespace glslang_api
}  // namespace sheen
