// What the functions of the public headers share: turning exceptions into a Result, and going from file to file.
#pragma once

#include <functional>

#include "api/session/language.h"
#include "platform/files.h"
#include "sheen/batch.h"
#include "spirv/bytes.h"
#include "support/failure.h"

namespace sheen {

// Checks the options first. An error is blamed on `path` unless it names a file.
Result result_of(std::string_view path, const Options& options, const std::function<void(Result&)>& work);

// The files of GLSL that compiling `input` read.
std::vector<std::string> sources_of(std::string_view path, std::string_view input, const Result& compiled);
// write_files, unless one would replace a source. A module may replace its own input, but GLSL could not be had back.
void write_files_sparing(std::span<const std::string> sources, const std::vector<FileContents>& files);

// Throws unless Job::moves is empty, or a file that is neither the output nor a shader.
void check_moves_path(const Job& job);
// The output, and the moves if the job asks for them.
std::vector<FileContents> files_of(const Job& job, const Result& result);

// Reads the job's input, and on success writes the output that `produce` gives. Saves a reproducer if there is one.
Result run_job(const Job& job, const std::function<Result(std::string_view path, std::string_view input)>& produce,
               void (*check_output)(std::string_view path) = refuse_source_as_output);

using Reporter = Result (*)(std::string_view path, std::string_view input, const Options& options);
// Reads a shader and writes a report about it, but never in place of a shader.
Result report_file(const Job& job, const Options& options, Reporter report);

}  // namespace sheen
