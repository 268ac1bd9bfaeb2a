// glslang's .conf files of resource limits.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace sheen {

// Where glslang's defaults are not Sheen's.
inline constexpr std::string_view glslang_default_limits = "MaxAtomicCounterBindings 1";

// What `glslang -c` prints.
const std::string& default_limits_file();

// The file's settings, to append to GlslOptions::limits. As in glslang, an unknown name is only a warning. A bad number
// throws.
std::string read_limits(std::string_view file_text, std::vector<std::string>& warnings);

}  // namespace sheen
