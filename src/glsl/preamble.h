// The directives that glslang reads before a source: the macros of the options, and the extension for #include.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace sheen {

// Throws a CompileError for a bad definition.
std::string make_preamble(std::span<const std::string> defines);

// glslang's preprocessed text starts with what is left of the preamble. This returns text that compiles on its own.
std::string without_preamble(std::string_view preprocessed, std::string_view path, bool has_includes);

}  // namespace sheen
