// What Vulkan forbids a driver to be given. A driver need not notice, so these throw Unsupported first.
#pragma once

#include "execute/device/device.h"
#include "execute/device/reflection.h"
#include "execute/vulkan/context.h"

namespace sheen::run::vulkan {

// The shader as valid SPIR-V for this device: its version, extensions, capabilities and sizes.
ComputeShader fit_to_device(const Context& context, ComputeShader shader);
Sampler fit_to_device(const Context& context, Sampler sampler);

// The numbers of workgroups or rays, and of descriptors. See also execute/device/rules.h.
void check_limits(const Context& context, const Dispatch& work, bool traces_rays);

// A device multiplies cooperative matrices of only the sizes and types that it lists.

// Throws Unsupported for a type or a product that the device does not list.
void require_matrix_shapes(const Context& context, const Reflection& reflection);

}  // namespace sheen::run::vulkan
