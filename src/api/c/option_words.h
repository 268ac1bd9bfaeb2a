#pragma once

#include <span>

#include "sheen/compile.h"

namespace sheen::c_api {

// The flags of `sheen opt`, each as one word. Throws a CompileError for any other.
Options parse_option_words(std::span<const std::string> words);

}  // namespace sheen::c_api
