// Vulkan's rules for a shader and what is bound to it. A driver need not notice that one is broken, and may crash or
// give any result, so they are checked before any device gets the work.
#pragma once

#include "execute/device/reflection.h"

namespace sheen::run {

// Throws a CompileError for what no device allows, and Unsupported for what this one lacks.
void check_rules(const Reflection& reflection, const Dispatch& work, const Device& device);

// The parts of that.
void check_image_rules(const Reflection& reflection, const Dispatch& work, const Device& device);
void require_at_most(uint64_t count, uint32_t most, std::string_view things);

}  // namespace sheen::run
