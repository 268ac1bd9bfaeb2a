// The steps that the driver's entry points share. They throw, and result_of and run_job turn that into a Result.
#pragma once

#include <functional>

#include "driver/language.h"
#include "driver/pipeline.h"
#include "glsl/extras.h"
#include "sheen/batch.h"
#include "spirv/reader.h"
#include "system/files.h"
#include "system/target_env.h"

namespace sheen {

Shader read_binary(std::string_view bytes, const ReadOptions& options = {});
std::string module_of(Shader& shader);
// parse_sir on a file's bytes, with its errors as LocatedErrors.
Shader parse_sir_file(std::string_view bytes);

PipelineOptions pipeline_for(const Options& options);

// The module that GLSL or assembly gives. Warnings and includes go to `result`.
std::string translate(std::string_view path, std::string_view text, Language language, const Options& options,
                      Result& result, const GlslExtras& extras);
// From any language. Options::validate applies to the input.
Shader read_shader(std::string_view path, std::string_view input, const Options& options, Result& result,
                   const GlslExtras& extras = {});

// The one that the options name, or else the oldest Vulkan for the module's version.
const TargetEnv& env_to_validate_for(const Options& options, uint32_t version);
// `subject` starts the message.
void validate_if_asked(std::string_view module, uint32_t version, const Options& options, std::string_view subject);
// The subject for a module that was given in this language.
std::string_view input_in_messages(Language language);

// Adds to `warnings` and `trace` what the result has for them, and throws its error.
std::string output_or_throw(Result result, std::vector<Diagnostic>& warnings, std::string& trace);
std::string compile_or_throw(std::string_view path, std::string_view input, const Options& options,
                             std::vector<Diagnostic>& warnings, std::string& trace);

// Checks the options first. An error is blamed on `path` unless it names a file.
Result result_of(std::string_view path, const Options& options, const std::function<void(Result&)>& work);

// The files of GLSL that compiling `input` read.
std::vector<std::string> sources_of(std::string_view path, std::string_view input, const Result& compiled);
// write_files, unless one would replace a source. A module may replace its own input, but GLSL could not be had back.
void write_files_sparing(std::span<const std::string> sources, const std::vector<FileContents>& files);

// Reads the job's input, and on success writes the output that `produce` gives. Saves a reproducer if there is one.
Result run_job(const Job& job, const std::function<Result(std::string_view path, std::string_view input)>& produce);

}  // namespace sheen
