// Which language a file is in.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "sheen/compile.h"

namespace sheen {

enum class Language : uint8_t { Spirv, SpirvAssembly, Sir, Glsl, Hlsl };

inline bool is_source(Language language) { return language == Language::Glsl || language == Language::Hlsl; }

std::optional<Language> language_from_path(std::string_view path);

// Throws a CompileError for an output that is named like GLSL, C or other source. It is likely someone's work, and a
// compiler could not read what Sheen would put there.
void refuse_source_as_output(std::string_view path);

// SPIR-V goes by its magic number, and text by its extension or else by how it starts. Throws a CompileError for a
// file that Sheen knows it cannot read.
Language detect_language(std::string_view path, std::string_view bytes);

// For source that was detected as `found`: what the options say, or else that. Throws a CompileError for what would
// be read as GLSL but looks like HLSL.
SourceLanguage source_language(Language found, const GlslOptions& options, std::string_view text);

}  // namespace sheen
