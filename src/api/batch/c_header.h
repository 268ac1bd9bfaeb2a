// A module as an array in a header for C and C++.
#pragma once

#include <string>
#include <string_view>

namespace sheen {

// These throw a CompileError.
void check_array_name(std::string_view name);
// A header may replace an earlier one, but not someone's source.
void refuse_source_as_header(std::string_view path);

std::string c_header_of(std::string_view module, std::string_view array);

}  // namespace sheen
