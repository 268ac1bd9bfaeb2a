// What sheen-glslang prints and writes, each on the stream that glslang uses.
#pragma once

#include <cstdio>
#include <set>

#include "compat/glslang/run.h"

namespace sheen::glslang_cli {

void print(std::FILE* stream, std::string_view text);

// A file's name and its messages, or its preprocessed text.
void report_input(const CommandLine& line, const Input& input, std::string_view log, std::string_view text = "");
// Messages about no one input.
void report_log(const CommandLine& line, std::string_view log);
// Returns `status`.
Status report_failure(const CommandLine& line, Status status);

// Validates, lists and writes the modules, and the depfile. If anything fails, no file is written.
Status deliver(const CommandLine& line, const std::map<Stage, std::string>& modules,
               const std::set<std::string>& includes);

}  // namespace sheen::glslang_cli
