#pragma once

#include <optional>

#include "ir/requirements.h"
#include "ir/shader.h"

namespace sheen {

// Whether find_needed_capabilities() knows every way of needing this one, and declaring it changes nothing by itself.
bool is_removable(spv::Capability capability);

// Capabilities that the written module may need: all such among the removable ones that it declares or implies. None
// if it uses a set of extended instructions whose needs are unknown.
std::optional<CapabilitySet> find_needed_capabilities(Shader& shader, const CapabilitySet& declared);

}  // namespace sheen
