#pragma once

#include <memory>

#include "run/device.h"

namespace sheen::run {

// The first device that the Vulkan loader offers. Throws a CompileError if there is none.
std::unique_ptr<Device> make_vulkan_device();

// Whether Vulkan's headers know a feature or a Boolean property by this name.
bool is_vulkan_feature(std::string_view name);

}  // namespace sheen::run
