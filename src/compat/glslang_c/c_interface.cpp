// glslang's C interface. As in glslang, it is a thin layer over the C++ classes.

#include <algorithm>
#include <cstring>

#include <new>

#include "sheen/glslang.hpp"
#include "sheen/libglslang/glslang/Public/resource_limits_c.h"

namespace sheen::glslang_c {
namespace {

static_assert(sizeof(glslang_resource_t) == sizeof(TBuiltInResource));

TBuiltInResource limits_in(const glslang_resource_t& resource) {
  TBuiltInResource limits;
  std::memcpy(&limits, &resource, sizeof limits);
  return limits;
}

glslang_resource_t resource_of(const TBuiltInResource& limits) {
  glslang_resource_t resource;
  std::memcpy(&resource, &limits, sizeof resource);
  return resource;
}

void* include_by_callback(void* includer, const char* name, const char* from, size_t depth, int quoted,
                          SheenGlslangFile* file) {
  const glslang_input_t& input = *static_cast<const glslang_input_t*>(includer);
  const glsl_include_local_func callback = quoted != 0 ? input.callbacks.include_local : input.callbacks.include_system;
  glsl_include_result_t* const result =
      callback != nullptr ? callback(input.callbacks_ctx, name, from, depth) : nullptr;
  if (result != nullptr)
    *file = {result->header_name != nullptr ? result->header_name : "", result->header_data, result->header_length};
  return result;
}

void release_by_callback(void* includer, void* result) {
  const glslang_input_t& input = *static_cast<const glslang_input_t*>(includer);
  if (input.callbacks.free_include_result != nullptr)
    input.callbacks.free_include_result(input.callbacks_ctx, static_cast<glsl_include_result_t*>(result));
}

SpvOptions options_in(const glslang_spv_options_t& options) {
  return {options.generate_debug_info,
          options.strip_debug_info,
          options.disable_optimizer,
          options.optimize_size,
          options.optimize_performance,
          options.disassemble,
          options.validate,
          options.emit_nonsemantic_shader_debug_info,
          options.emit_nonsemantic_shader_debug_source,
          options.compile_only};
}

}  // namespace
}  // namespace sheen::glslang_c

// NOLINTBEGIN(readability-identifier-naming): the names are glslang's

struct glslang_shader_s final : sheen::TShader {
  explicit glslang_shader_s(const glslang_input_t& input)
      : TShader(static_cast<EShLanguage>(input.stage)), code(input.code) {
    const auto client = static_cast<sheen::EShClient>(input.client);
    setStrings(&code, 1);
    setEnvInput(static_cast<sheen::EShSource>(input.language), getStage(), client, input.default_version);
    setEnvClient(client, static_cast<sheen::EShTargetClientVersion>(input.client_version));
    setEnvTarget(static_cast<sheen::EShTargetLanguage>(input.target_language),
                 static_cast<sheen::EShTargetLanguageVersion>(input.target_language_version));
  }

  // Or else it only preprocesses.
  bool read(glslang_input_t input, bool parses) {
    const TBuiltInResource limits =
        input.resource != nullptr ? sheen::glslang_c::limits_in(*input.resource) : TBuiltInResource{};
    SheenGlslangInput whole =
        input_with(input.resource != nullptr ? &limits : nullptr, input.default_version,
                   static_cast<EProfile>(input.default_profile), input.force_default_version_and_profile != 0,
                   static_cast<EShMessages>(input.messages), nullptr);
    if (input.callbacks.include_local != nullptr || input.callbacks.include_system != nullptr) whole.includer = &input;
    whole.include = sheen::glslang_c::include_by_callback;
    whole.release = sheen::glslang_c::release_by_callback;
    if (!parses) return preprocess_input(whole, preprocessed);
    const char* const text = preprocessed.c_str();
    if (!preprocessed.empty()) whole.strings = &text;
    return sheen_glslang_parse(getIntermediate()->handle(), &whole) != 0;
  }

  const char* code;
  std::string preprocessed;
};

struct glslang_program_s final : sheen::TProgram {
  sheen::TIntermediate* intermediate_of(glslang_stage_t stage) const {
    return stage < GLSLANG_STAGE_COUNT ? getIntermediate(static_cast<EShLanguage>(stage)) : nullptr;
  }

  std::vector<unsigned> words;
  std::string messages;
};

void glslang_get_version(glslang_version_t* version) {
  *version = {GLSLANG_VERSION_MAJOR, GLSLANG_VERSION_MINOR, GLSLANG_VERSION_PATCH, GLSLANG_VERSION_FLAVOR};
}
int glslang_initialize_process() { return 1; }
void glslang_finalize_process() {}

glslang_shader_t* glslang_shader_create(const glslang_input_t* input) {
  return input != nullptr && input->code != nullptr ? new (std::nothrow) glslang_shader_t(*input) : nullptr;
}
void glslang_shader_delete(glslang_shader_t* shader) { delete shader; }

void glslang_shader_set_preamble(glslang_shader_t* shader, const char* preamble) { shader->setPreamble(preamble); }
void glslang_shader_set_glsl_version(glslang_shader_t* shader, int version) { shader->setOverrideVersion(version); }
void glslang_shader_set_entry_point(glslang_shader_t* shader, const char* name) { shader->setEntryPoint(name); }
void glslang_shader_set_source_entry_point(glslang_shader_t* shader, const char* name) {
  shader->setSourceEntryPoint(name);
}
void glslang_shader_set_invert_y(glslang_shader_t* shader, bool on) { shader->setInvertY(on); }

void glslang_shader_set_options(glslang_shader_t* shader, int options) {
  if ((options & GLSLANG_SHADER_AUTO_MAP_BINDINGS) != 0) shader->setAutoMapBindings(true);
  if ((options & GLSLANG_SHADER_AUTO_MAP_LOCATIONS) != 0) shader->setAutoMapLocations(true);
  if ((options & GLSLANG_SHADER_VULKAN_RULES_RELAXED) != 0) shader->setEnvInputVulkanRulesRelaxed();
  if ((options & GLSLANG_SHADER_BINDINGS_PER_RESOURCE_TYPE) != 0) shader->setBindingsPerResourceType();
}

void glslang_shader_shift_binding(glslang_shader_t* shader, glslang_resource_type_t kind, unsigned base) {
  shader->setShiftBinding(static_cast<sheen::TResourceType>(kind), base);
}

void glslang_shader_shift_binding_for_set(glslang_shader_t* shader, glslang_resource_type_t kind, unsigned base,
                                          unsigned set) {
  shader->setShiftBindingForSet(static_cast<sheen::TResourceType>(kind), base, set);
}

void glslang_shader_set_resource_set_binding(glslang_shader_t* shader, const char* const* words, unsigned count) {
  shader->setResourceSetBinding({words, words + count});
}

void glslang_shader_set_default_uniform_block_name(glslang_shader_t* shader, const char* name) {
  shader->setGlobalUniformBlockName(name);
}

void glslang_shader_set_default_uniform_block_set_and_binding(glslang_shader_t* shader, unsigned set,
                                                              unsigned binding) {
  shader->setGlobalUniformSet(set);
  shader->setGlobalUniformBinding(binding);
}

int glslang_shader_preprocess(glslang_shader_t* shader, const glslang_input_t* input) {
  return shader->read(*input, false);
}
const char* glslang_shader_get_preprocessed_code(glslang_shader_t* shader) { return shader->preprocessed.c_str(); }
void glslang_shader_set_preprocessed_code(glslang_shader_t* shader, const char* code) { shader->preprocessed = code; }
int glslang_shader_parse(glslang_shader_t* shader, const glslang_input_t* input) { return shader->read(*input, true); }
const char* glslang_shader_get_info_log(glslang_shader_t* shader) { return shader->getInfoLog(); }
const char* glslang_shader_get_info_debug_log(glslang_shader_t* shader) { return shader->getInfoDebugLog(); }

glslang_program_t* glslang_program_create() { return new (std::nothrow) glslang_program_t; }
void glslang_program_delete(glslang_program_t* program) { delete program; }

void glslang_program_add_shader(glslang_program_t* program, glslang_shader_t* shader) { program->addShader(shader); }
int glslang_program_link(glslang_program_t* program, int messages) {
  return program->link(static_cast<EShMessages>(messages));
}
int glslang_program_map_io(glslang_program_t* program) { return program->mapIO(); }
const char* glslang_program_get_info_log(glslang_program_t* program) { return program->getInfoLog(); }
const char* glslang_program_get_info_debug_log(glslang_program_t* program) { return program->getInfoDebugLog(); }

void glslang_program_set_source_file(glslang_program_t* program, glslang_stage_t stage, const char* name) {
  if (sheen::TIntermediate* const intermediate = program->intermediate_of(stage)) intermediate->setSourceFile(name);
}

void glslang_program_add_source_text(glslang_program_t* program, glslang_stage_t stage, const char* text, size_t size) {
  if (sheen::TIntermediate* const intermediate = program->intermediate_of(stage))
    intermediate->addSourceText(text, size);
}

void glslang_program_SPIRV_generate(glslang_program_t* program, glslang_stage_t stage) {
  glslang_spv_options_t options{.disable_optimizer = true, .validate = true};
  glslang_program_SPIRV_generate_with_options(program, stage, &options);
}

void glslang_program_SPIRV_generate_with_options(glslang_program_t* program, glslang_stage_t stage,
                                                 glslang_spv_options_t* options) {
  const glslang_spv_options_t given = options != nullptr ? *options : glslang_spv_options_t{.disable_optimizer = true};
  sheen::SpvOptions chosen = sheen::glslang_c::options_in(given);
  sheen::SpvBuildLogger logger;
  program->words.clear();
  const sheen::TIntermediate* const intermediate = program->intermediate_of(stage);
  if (intermediate == nullptr) {
    logger.error("the program is not linked, or has no shader of this stage");
  } else if (given.emit_nonsemantic_shader_debug_info &&
             (given.compiler_signature || given.command_line_arguments || given.current_working_directory)) {
    logger.error("Sheen cannot record a compiler's signature, arguments or folder in debug information");
  } else {
    GlslangToSpv(*intermediate, program->words, &logger, &chosen);
  }
  program->messages = logger.getAllMessages();
}

size_t glslang_program_SPIRV_get_size(glslang_program_t* program) { return program->words.size(); }
void glslang_program_SPIRV_get(glslang_program_t* program, unsigned* words) {
  std::ranges::copy(program->words, words);
}
unsigned* glslang_program_SPIRV_get_ptr(glslang_program_t* program) { return program->words.data(); }
const char* glslang_program_SPIRV_get_messages(glslang_program_t* program) {
  return program->messages.empty() ? nullptr : program->messages.c_str();
}

const glslang_resource_t* glslang_default_resource() {
  static const glslang_resource_t resource = sheen::glslang_c::resource_of(*GetDefaultResources());
  return &resource;
}

const char* glslang_default_resource_string() { return sheen_glslang_default_limits_text(); }

void glslang_decode_resource_limits(glslang_resource_t* limits, char* text) {
  TBuiltInResource decoded = sheen::glslang_c::limits_in(*limits);
  DecodeResourceLimits(&decoded, text);
  *limits = sheen::glslang_c::resource_of(decoded);
}

glslang_resource_t* glslang_resource() {
  static glslang_resource_t resource;
  return &resource;
}

// NOLINTEND(readability-identifier-naming)
