#pragma once

#include "sheen/diagnostic.h"

namespace sheen {

// The shaders at any depth, apart from those in the folder `except`. They are relative to the folder, and sorted.
std::vector<std::string> find_shaders(const std::string& folder, const std::string& except,
                                      std::vector<Diagnostic>& errors);

}  // namespace sheen
