// Optimises the stages of one graphics pipeline together (docs/guide/pipelines.md). Errors are values, and any number
// of threads may link at once.
#pragma once

#include "sheen/batch.h"

namespace sheen {

// What `compile` takes.
struct LinkInput {
  std::string_view path;
  std::string_view bytes;
};

struct LinkOptions {
  bool pack = false;
};

struct LinkResult {
  bool ok = false;
  std::vector<std::string> outputs;     // if ok: one for each input, in Options::format
  std::vector<Diagnostic> diagnostics;  // warnings, then one error unless ok
  std::string trace;                    // as in Result
};

// The stages may come in any order. The outputs fit each other, and no longer any other shader.
LinkResult link_stages(std::span<const LinkInput> stages, const Options& options = {}, const LinkOptions& linking = {});

// Replaces no file unless it can write them all. LinkResult::outputs is left empty.
LinkResult link_files(std::span<const Job> stages, const Options& options = {}, const LinkOptions& linking = {});

}  // namespace sheen
