// Bounds on the GLSL that Sheen accepts. docs/reference/limits.md lists them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sheen::glsl::limits {

inline constexpr size_t source_bytes = size_t{1} << 30;  // a file counts each time that it is included
inline constexpr size_t include_depth = 10'000;
// Thirty files that each include the next twice would otherwise be read a billion times.
inline constexpr size_t inclusions = 100'000;
inline constexpr size_t expanded_tokens = 8'000'000;  // that macros produce or take as arguments, in all
inline constexpr size_t macro_argument_depth = 256;   // calls of macros inside the arguments of others
inline constexpr size_t token_length = 1024;
inline constexpr size_t type_parameter_tokens = 1024;  // between the brackets of coopmat<...>
// Of the syntax tree, so a walk of it may recurse. Chains of binary operators and of `else if` are flat.
inline constexpr size_t expression_depth = 1000;
inline constexpr size_t statement_depth = 1023;          // a statement and the braces of its body are one level
inline constexpr size_t specialization_depth = 2048;     // of specialised operations, through array lengths
inline constexpr size_t overloads = 2048;                // of one name
inline constexpr size_t constant_components = 1U << 24;  // that constant constructors make or comparisons read, in all
inline constexpr size_t constructor_arguments = 65'532;  // what one SPIR-V instruction holds
inline constexpr size_t parameters = 255;                // SPIR-V's universal limit
inline constexpr size_t case_labels = 16'383;            // likewise, for one switch
inline constexpr size_t members = 16'383;                // likewise, for a struct or block
inline constexpr size_t type_depth = 255;                // levels of arrays and structs
inline constexpr size_t vector_components = 65'532;      // of vector<T, N>: what one SPIR-V instruction holds
inline constexpr size_t locations = 8192;                // of inputs, and likewise outputs
inline constexpr size_t messages = 100;                  // errors, and likewise warnings

}  // namespace sheen::glsl::limits
