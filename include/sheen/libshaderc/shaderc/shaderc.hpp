// shaderc's classes for C++11, over the functions of shaderc.h, which has their rules.
#ifndef SHADERC_SHADERC_HPP_
#define SHADERC_SHADERC_HPP_

#include <shaderc/shaderc.h>

#include <memory>
#include <string>
#include <vector>

namespace shaderc {
namespace detail {

struct Release {
  void operator()(shaderc_compiler_t compiler) const { shaderc_compiler_release(compiler); }
  void operator()(shaderc_compile_options_t options) const { shaderc_compile_options_release(options); }
  void operator()(shaderc_compilation_result_t result) const { shaderc_result_release(result); }
};

template <class Object>
using Handle = std::unique_ptr<Object, Release>;

}  // namespace detail

// A range of words or characters. One that was never given a result, or was moved from, is empty.
template <class Element>
class CompilationResult {
 public:
  using element_type = Element;
  using const_iterator = const Element*;

  CompilationResult() = default;
  explicit CompilationResult(shaderc_compilation_result_t result) : handle_(result) {}

  shaderc_compilation_status GetCompilationStatus() const {
    return handle_ ? shaderc_result_get_compilation_status(handle_.get())
                   : shaderc_compilation_status_null_result_object;
  }
  std::string GetErrorMessage() const { return handle_ ? shaderc_result_get_error_message(handle_.get()) : ""; }
  size_t GetNumWarnings() const { return handle_ ? shaderc_result_get_num_warnings(handle_.get()) : 0; }
  size_t GetNumErrors() const { return handle_ ? shaderc_result_get_num_errors(handle_.get()) : 0; }

  const_iterator begin() const {
    return handle_ ? reinterpret_cast<const_iterator>(shaderc_result_get_bytes(handle_.get())) : nullptr;
  }
  const_iterator end() const {
    return handle_ ? begin() + shaderc_result_get_length(handle_.get()) / sizeof(Element) : nullptr;
  }
  const_iterator cbegin() const { return begin(); }
  const_iterator cend() const { return end(); }

 private:
  detail::Handle<shaderc_compilation_result> handle_;
};

using SpvCompilationResult = CompilationResult<uint32_t>;
using AssemblyCompilationResult = CompilationResult<char>;
using PreprocessedSourceCompilationResult = CompilationResult<char>;

class CompileOptions {
 public:
  class IncluderInterface {
   public:
    virtual shaderc_include_result* GetInclude(const char* name, shaderc_include_type type, const char* includer,
                                               size_t depth) = 0;
    virtual void ReleaseInclude(shaderc_include_result* result) = 0;
    virtual ~IncluderInterface() = default;
  };

  CompileOptions() : handle_(shaderc_compile_options_initialize()) {}
  // The copy borrows the includer, so the original has to outlive it.
  CompileOptions(const CompileOptions& other) : handle_(shaderc_compile_options_clone(other.handle_.get())) {}
  CompileOptions(CompileOptions&&) = default;

  void SetIncluder(std::unique_ptr<IncluderInterface>&& includer) {
    includer_ = std::move(includer);
    shaderc_compile_options_set_include_callbacks(handle_.get(), get_include, release_include, includer_.get());
  }

  void AddMacroDefinition(const char* name, size_t name_length, const char* value, size_t value_length) {
    shaderc_compile_options_add_macro_definition(handle_.get(), name, name_length, value, value_length);
  }
  void AddMacroDefinition(const std::string& name, const std::string& value) {
    AddMacroDefinition(name.data(), name.size(), value.data(), value.size());
  }
  void AddMacroDefinition(const std::string& name) { AddMacroDefinition(name, std::string()); }
  void SetSourceLanguage(shaderc_source_language language) {
    shaderc_compile_options_set_source_language(handle_.get(), language);
  }
  void SetForcedVersionProfile(int version, shaderc_profile profile) {
    shaderc_compile_options_set_forced_version_profile(handle_.get(), version, profile);
  }
  void SetVulkanRulesRelaxed(bool on) { shaderc_compile_options_set_vulkan_rules_relaxed(handle_.get(), on); }
  void SetLimit(shaderc_limit limit, int value) { shaderc_compile_options_set_limit(handle_.get(), limit, value); }
  void SetSuppressWarnings() { shaderc_compile_options_set_suppress_warnings(handle_.get()); }
  void SetWarningsAsErrors() { shaderc_compile_options_set_warnings_as_errors(handle_.get()); }

  void SetTargetEnvironment(shaderc_target_env target, uint32_t version) {
    shaderc_compile_options_set_target_env(handle_.get(), target, version);
  }
  void SetTargetSpirv(shaderc_spirv_version version) {
    shaderc_compile_options_set_target_spirv(handle_.get(), version);
  }
  void SetOptimizationLevel(shaderc_optimization_level level) {
    shaderc_compile_options_set_optimization_level(handle_.get(), level);
  }
  void SetGenerateDebugInfo() { shaderc_compile_options_set_generate_debug_info(handle_.get()); }
  void SetPreserveBindings(bool on) { shaderc_compile_options_set_preserve_bindings(handle_.get(), on); }
  void SetMaxIdBound(uint32_t bound) { shaderc_compile_options_set_max_id_bound(handle_.get(), bound); }
  void SetInvertY(bool on) { shaderc_compile_options_set_invert_y(handle_.get(), on); }
  void SetNanClamp(bool on) { shaderc_compile_options_set_nan_clamp(handle_.get(), on); }

  void SetAutoBindUniforms(bool on) { shaderc_compile_options_set_auto_bind_uniforms(handle_.get(), on); }
  void SetAutoMapLocations(bool on) { shaderc_compile_options_set_auto_map_locations(handle_.get(), on); }
  void SetAutoSampledTextures(bool on) { shaderc_compile_options_set_auto_combined_image_sampler(handle_.get(), on); }
  void SetBindingBase(shaderc_uniform_kind kind, uint32_t base) {
    shaderc_compile_options_set_binding_base(handle_.get(), kind, base);
  }
  void SetBindingBaseForStage(shaderc_shader_kind stage, shaderc_uniform_kind kind, uint32_t base) {
    shaderc_compile_options_set_binding_base_for_stage(handle_.get(), stage, kind, base);
  }

  void SetHlslIoMapping(bool on) { shaderc_compile_options_set_hlsl_io_mapping(handle_.get(), on); }
  void SetHlslOffsets(bool on) { shaderc_compile_options_set_hlsl_offsets(handle_.get(), on); }
  void SetHlslFunctionality1(bool on) { shaderc_compile_options_set_hlsl_functionality1(handle_.get(), on); }
  void SetHlsl16BitTypes(bool on) { shaderc_compile_options_set_hlsl_16bit_types(handle_.get(), on); }
  void SetHlslRegisterSetAndBinding(const std::string& name, const std::string& set, const std::string& binding) {
    shaderc_compile_options_set_hlsl_register_set_and_binding(handle_.get(), name.c_str(), set.c_str(),
                                                              binding.c_str());
  }
  void SetHlslRegisterSetAndBindingForStage(shaderc_shader_kind stage, const std::string& name, const std::string& set,
                                            const std::string& binding) {
    shaderc_compile_options_set_hlsl_register_set_and_binding_for_stage(handle_.get(), stage, name.c_str(), set.c_str(),
                                                                        binding.c_str());
  }

 private:
  friend class Compiler;

  static shaderc_include_result* get_include(void* self, const char* name, int type, const char* includer,
                                             size_t depth) {
    return static_cast<IncluderInterface*>(self)->GetInclude(name, static_cast<shaderc_include_type>(type), includer,
                                                             depth);
  }
  static void release_include(void* self, shaderc_include_result* result) {
    static_cast<IncluderInterface*>(self)->ReleaseInclude(result);
  }

  detail::Handle<shaderc_compile_options> handle_;
  std::unique_ptr<IncluderInterface> includer_;
};

class Compiler {
 public:
  Compiler() : handle_(shaderc_compiler_initialize()) {}

  bool IsValid() const { return handle_ != nullptr; }

  SpvCompilationResult CompileGlslToSpv(const char* source, size_t size, shaderc_shader_kind kind, const char* name,
                                        const char* entry_point, const CompileOptions& options) const {
    return SpvCompilationResult(
        shaderc_compile_into_spv(handle_.get(), source, size, kind, name, entry_point, options.handle_.get()));
  }
  SpvCompilationResult CompileGlslToSpv(const char* source, size_t size, shaderc_shader_kind kind, const char* name,
                                        const CompileOptions& options) const {
    return SpvCompilationResult(
        shaderc_compile_into_spv(handle_.get(), source, size, kind, name, "main", options.handle_.get()));
  }
  SpvCompilationResult CompileGlslToSpv(const char* source, size_t size, shaderc_shader_kind kind,
                                        const char* name) const {
    return SpvCompilationResult(shaderc_compile_into_spv(handle_.get(), source, size, kind, name, "main", nullptr));
  }
  SpvCompilationResult CompileGlslToSpv(const std::string& source, shaderc_shader_kind kind, const char* name,
                                        const char* entry_point, const CompileOptions& options) const {
    return SpvCompilationResult(shaderc_compile_into_spv(handle_.get(), source.data(), source.size(), kind, name,
                                                         entry_point, options.handle_.get()));
  }
  SpvCompilationResult CompileGlslToSpv(const std::string& source, shaderc_shader_kind kind, const char* name,
                                        const CompileOptions& options) const {
    return SpvCompilationResult(shaderc_compile_into_spv(handle_.get(), source.data(), source.size(), kind, name,
                                                         "main", options.handle_.get()));
  }
  SpvCompilationResult CompileGlslToSpv(const std::string& source, shaderc_shader_kind kind, const char* name) const {
    return SpvCompilationResult(
        shaderc_compile_into_spv(handle_.get(), source.data(), source.size(), kind, name, "main", nullptr));
  }

  AssemblyCompilationResult CompileGlslToSpvAssembly(const char* source, size_t size, shaderc_shader_kind kind,
                                                     const char* name, const char* entry_point,
                                                     const CompileOptions& options) const {
    return AssemblyCompilationResult(
        shaderc_compile_into_spv_assembly(handle_.get(), source, size, kind, name, entry_point, options.handle_.get()));
  }
  AssemblyCompilationResult CompileGlslToSpvAssembly(const char* source, size_t size, shaderc_shader_kind kind,
                                                     const char* name, const CompileOptions& options) const {
    return AssemblyCompilationResult(
        shaderc_compile_into_spv_assembly(handle_.get(), source, size, kind, name, "main", options.handle_.get()));
  }
  AssemblyCompilationResult CompileGlslToSpvAssembly(const std::string& source, shaderc_shader_kind kind,
                                                     const char* name, const char* entry_point,
                                                     const CompileOptions& options) const {
    return AssemblyCompilationResult(shaderc_compile_into_spv_assembly(handle_.get(), source.data(), source.size(),
                                                                       kind, name, entry_point, options.handle_.get()));
  }
  AssemblyCompilationResult CompileGlslToSpvAssembly(const std::string& source, shaderc_shader_kind kind,
                                                     const char* name, const CompileOptions& options) const {
    return AssemblyCompilationResult(shaderc_compile_into_spv_assembly(handle_.get(), source.data(), source.size(),
                                                                       kind, name, "main", options.handle_.get()));
  }

  PreprocessedSourceCompilationResult PreprocessGlsl(const char* source, size_t size, shaderc_shader_kind kind,
                                                     const char* name, const CompileOptions& options) const {
    return PreprocessedSourceCompilationResult(
        shaderc_compile_into_preprocessed_text(handle_.get(), source, size, kind, name, "main", options.handle_.get()));
  }
  PreprocessedSourceCompilationResult PreprocessGlsl(const std::string& source, shaderc_shader_kind kind,
                                                     const char* name, const CompileOptions& options) const {
    return PreprocessedSourceCompilationResult(shaderc_compile_into_preprocessed_text(
        handle_.get(), source.data(), source.size(), kind, name, "main", options.handle_.get()));
  }

  SpvCompilationResult AssembleToSpv(const char* source, size_t size, const CompileOptions& options) const {
    return SpvCompilationResult(shaderc_assemble_into_spv(handle_.get(), source, size, options.handle_.get()));
  }
  SpvCompilationResult AssembleToSpv(const char* source, size_t size) const {
    return SpvCompilationResult(shaderc_assemble_into_spv(handle_.get(), source, size, nullptr));
  }
  SpvCompilationResult AssembleToSpv(const std::string& source, const CompileOptions& options) const {
    return SpvCompilationResult(
        shaderc_assemble_into_spv(handle_.get(), source.data(), source.size(), options.handle_.get()));
  }
  SpvCompilationResult AssembleToSpv(const std::string& source) const {
    return SpvCompilationResult(shaderc_assemble_into_spv(handle_.get(), source.data(), source.size(), nullptr));
  }

 private:
  detail::Handle<shaderc_compiler> handle_;
};

}  // namespace shaderc

#endif
