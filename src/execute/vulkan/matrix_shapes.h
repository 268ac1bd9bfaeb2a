// A device multiplies cooperative matrices of only the sizes and types that it lists.
#pragma once

#include "execute/device/reflection.h"
#include "execute/vulkan/context.h"

namespace sheen::run::vulkan {

// Throws Unsupported for a type or a product that the device does not list.
void require_matrix_shapes(const Context& context, const Reflection& reflection);

}  // namespace sheen::run::vulkan
