// Where each input's results go. The names are glslc's, since a build looks for them.
#pragma once

#include "compat/glslc/command_line.h"

namespace sheen::glslc {

struct FileNames {
  std::string output;   // empty if the input gives none
  std::string target;   // of its rule
  std::string depfile;  // empty without -MD
};

FileNames file_names(const CommandLine& line, const Input& input);

// Throws a CompileError if one input's file would replace another input, or its file.
void refuse_clashing_files(const CommandLine& line);

}  // namespace sheen::glslc
