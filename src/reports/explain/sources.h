#pragma once

#include <string>
#include <vector>

#include "ir/shader.h"

namespace sheen {

struct SourceText {
  Id file;  // the String that locations name it by
  std::string name;
  std::string text;
};

// The source text that a shader's debug information holds.
std::vector<SourceText> find_sources(const Shader& shader);

// Takes the debug information out of a shader, but for names and each instruction's file and line, and returns the
// source text that it held. No file is opened: a module does not get to choose what goes into the page.
std::vector<SourceText> take_sources(Shader& shader);

}  // namespace sheen
