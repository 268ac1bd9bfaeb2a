// The .conf files of resource limits.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sheen::glslang_cli {

// Where glslang's defaults are not Sheen's.
inline constexpr std::string_view other_default_limits = "MaxAtomicCounterBindings 1";

// What -c prints.
std::string default_limits_file();

// The text for GlslOptions::limits. As in glslang, an unknown name is only a warning. A bad number throws.
std::string read_limits(std::string_view file_text, std::vector<std::string>& warnings);

}  // namespace sheen::glslang_cli
