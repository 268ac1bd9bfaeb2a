#pragma once

#include <memory>

#include "execute/device/device.h"

namespace sheen::run {

// The first device that the Vulkan loader offers. Throws a CompileError if there is none.
// To time work that is short beside a submission, each compute dispatch can be run `repeats` times in a row.
std::unique_ptr<Device> make_vulkan_device(uint32_t repeats = 1);

// Whether Vulkan's headers know a feature or a Boolean property by this name.
bool is_vulkan_feature(std::string_view name);

}  // namespace sheen::run
