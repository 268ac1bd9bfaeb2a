// Each returns what was wanted and what was found, or nothing if the expectation holds.
#pragma once

#include "execute/scripts/script.h"

namespace sheen::script {

std::optional<std::string> find_failure(const ExpectValues& expectation);
std::optional<std::string> find_failure(const ExpectPixels& expectation);
std::optional<std::string> find_failure(const ExpectBuffers& expectation);

}  // namespace sheen::script
