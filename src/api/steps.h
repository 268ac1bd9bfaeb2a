// The steps that the driver's entry points share. They throw, and result_of and run_job turn that into a Result.
#pragma once

#include <functional>

#include "api/language.h"
#include "passes/manager/pipeline.h"
#include "platform/files.h"
#include "sheen/batch.h"
#include "spirv/reader.h"

namespace sheen {

Shader read_binary(std::string_view bytes, const ReadOptions& options = {});
std::string module_of(Shader& shader);
// `module` is whole words, in either order.
std::string in_own_byte_order(std::string_view module);
bool is_legal(Shader& shader);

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
