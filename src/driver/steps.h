// The steps that the driver's entry points share. They throw, and result_of and run_job turn that into a Result.
#pragma once

#include <functional>

#include "driver/language.h"
#include "sheen/batch.h"
#include "spirv/reader.h"
#include "system/target_env.h"

namespace sheen {

Shader read_binary(std::string_view bytes, const ReadOptions& options = {});
std::string module_of(Shader& shader);

// The module that GLSL or assembly gives. Warnings and includes go to `result`.
std::string translate(std::string_view path, std::string_view text, Language language, const Options& options,
                      Result& result);
// From any language. Nothing is validated.
Shader read_shader(std::string_view path, std::string_view input, const Options& options, Result& result);

// The one that the options name, or else the oldest Vulkan for the module's version.
const TargetEnv& env_to_validate_for(const Options& options, uint32_t version);
// If the options ask for it. `subject` starts the message.
void validate_output(std::string_view module, uint32_t version, const Options& options, std::string_view subject);

std::string compile_or_throw(std::string_view path, std::string_view input, const Options& options,
                             std::vector<Diagnostic>& warnings, std::string& trace);

// Checks the options first. An error is blamed on `path` unless it names a file.
Result result_of(std::string_view path, const Options& options, const std::function<void(Result&)>& work);

// Reads the job's input, and on success writes the output that `produce` gives. Saves a reproducer if there is one.
Result run_job(const Job& job, const std::function<Result(std::string_view path, std::string_view input)>& produce);

}  // namespace sheen
