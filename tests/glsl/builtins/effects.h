// What a shader does, as text that does not depend on ids or on the order of pure instructions.
#pragma once

#include <map>
#include <set>
#include <string>

#include "ir/shader.h"

namespace sheen::testing {

// Each effect with the whole expression of its operands. A store to the buffer at binding 0 marks the start of a
// numbered part.
std::map<uint32_t, std::string> effects_by_part(const Shader& shader);

// With those that they imply.
std::set<std::string> capabilities_of(const Shader& shader);

}  // namespace sheen::testing
