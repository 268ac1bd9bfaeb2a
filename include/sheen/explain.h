// Shows what each pass does to a shader, as one web page (docs/guide/inspecting.md).
#pragma once

#include "sheen/batch.h"

namespace sheen {

// Takes what `compile` takes, and gives HTML in Result::output. No module is written, so `format`, `keep_unknown`,
// `validate` and `verify` are ignored.
Result explain(std::string_view path, std::string_view input, const Options& options = {});

// The same from one file to another, which is replaced as by `compile_file`.
Result explain_file(const Job& job, const Options& options = {});

}  // namespace sheen
