// Dependencies in the syntax that Make, Ninja and CMake read.
#pragma once

#include <span>
#include <string>
#include <string_view>

namespace sheen::cli {

// What has no escape, such as ";", after which Make would run a command, becomes "?". Make matches that to the file,
// and Ninja finds no file and so rebuilds.
std::string escaped_for_make(std::string_view path);

// One line. `target` is written as it is. Standard input is no dependency.
std::string make_rule(std::string target, std::string_view input, std::span<const std::string> others);

}  // namespace sheen::cli
