#pragma once

#include "sheen/batch.h"

namespace sheen {

using Reporter = Result (*)(std::string_view path, std::string_view input, const Options& options);

// Reads a shader and writes a report about it, but never in place of a shader.
Result report_file(const Job& job, const Options& options, Reporter report);

}  // namespace sheen
