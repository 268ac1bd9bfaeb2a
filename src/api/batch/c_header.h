// A module as an array in a header for C and C++.
#pragma once

#include <string>
#include <string_view>

namespace sheen {

// These throw a CompileError.
void check_array_name(std::string_view name);
// Generated code may replace an earlier file of its `kind`, which holds `mark`, but not someone's source.
void refuse_to_replace_source(std::string_view path, std::string_view mark, std::string_view kind);
void refuse_source_as_header(std::string_view path);

std::string c_header_of(std::string_view module, std::string_view array);

}  // namespace sheen
