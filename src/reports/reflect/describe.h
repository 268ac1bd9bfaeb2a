#pragma once

#include <string>

#include "ir/shader.h"

namespace sheen {

// The JSON of docs/reference/formats.md. `defaults` gives each constant's value before specialisation, if known.
std::string describe_as_json(const Shader& shader, const SideTable<Id>& defaults);

}  // namespace sheen
