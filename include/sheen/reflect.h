// Describes what a shader asks of an engine, as JSON (docs/reference/formats.md).
#pragma once

#include "sheen/batch.h"

namespace sheen {

// Result::output describes the module that `compile` gives for the same arguments. Options::format is ignored.
Result reflect(std::string_view path, std::string_view input, const Options& options = {});

// The same from one file to another, which is replaced as by `compile_file`.
Result reflect_file(const Job& job, const Options& options = {});

}  // namespace sheen
