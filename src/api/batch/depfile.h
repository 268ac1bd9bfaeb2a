// Dependencies in the syntax that Make, Ninja and CMake read. A path that one of them would misread however it is
// spelled throws a CompileError, since the build would miss changes or never be done.
#pragma once

#include <span>
#include <string>

namespace sheen {

std::string make_target(const std::string& output);

// One line. `target` is written as it is. Standard input is no dependency.
std::string make_rule(std::string target, const std::string& input, std::span<const std::string> others);

}  // namespace sheen
