// Bounds on what Sheen accepts and makes. docs/reference/limits.md lists them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sheen::limits {

inline constexpr uint32_t id_bound = 0x3FFFFF;        // SPIR-V's universal limit
inline constexpr size_t nesting_depth = 1023;         // likewise
inline constexpr size_t module_words = 1U << 26;      // 256 MiB
inline constexpr size_t preamble = 1024;              // capabilities and extensions
inline constexpr size_t annotations = 1024;           // names and decorations of one id, without its members'
inline constexpr size_t group_decorations = 100'000;  // that decoration groups stand for
inline constexpr size_t operands = 0xFFFF;            // ids or literal words in one instruction
inline constexpr uint32_t instructions = 8'000'000;   // ever created in one shader
inline constexpr size_t inlined_size = 1'000'000;     // instructions that inlining may add to one shader

}  // namespace sheen::limits
