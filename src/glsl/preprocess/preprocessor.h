#pragma once

#include <optional>
#include <string>
#include <vector>

#include "glsl/extensions.h"
#include "glsl/messages.h"
#include "glsl/settings.h"
#include "glsl/source_map.h"

namespace sheen::glsl {

// A line that preprocessed text must keep.
struct KeptDirective {
  enum class Kind : uint8_t { Version, Verbatim, Line, FileChange };

  Kind kind;
  Location before;     // the token that follows it
  uint32_t offset;     // of the directive; 0 if it is not in the source
  uint32_t continues;  // of a Line or FileChange: the offset of the line that comes next
  std::string text;    // of the others
};

struct Preprocessor {
  const Settings& settings;
  Names& names;
  SourceMap& sources;
  Messages& messages;
  Dialect& dialect;                            // its stage and target are given
  std::vector<KeptDirective>* kept = nullptr;  // for preprocessed text
  std::optional<Stage> named_stage;            // by a pragma; set even if `run` throws
  std::string definitions;                     // the text that defines the macros of the options
};

// Before version 330, #line gives the number of its own line and not of the next.
inline uint32_t line_directive_lag(const Dialect& dialect) { return dialect.at_least(330, 300) ? 0 : 1; }

// Fills in the source map's tokens and the dialect. May throw GiveUp.
void run(Preprocessor& preprocessor);

// Text that compiles as the source does, and on the same lines.
std::string preprocessed_text(const SourceMap& sources, const Dialect& dialect, std::span<const KeptDirective> kept);

}  // namespace sheen::glsl
