#pragma once

#include "ir/shader.h"

namespace sheen {

// Offsets, strides and locations do not move when a specialisation constant lengthens an array. Throws if an array now
// reaches into what follows it.
void check_arrays_fit(const Shader& shader);

}  // namespace sheen
