// Text as editors save it.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace sheen {

// Throws a CompileError if `bytes` is something that is often mistaken for a shader, such as a Git LFS pointer.
void reject_known_impostors(std::string_view bytes);

// Drops a byte-order mark and ends every line, the last included, with "\n". Throws a CompileError unless it is text.
std::string clean_text(std::string_view bytes);

// Lines count from 1. Empty if there is no such line.
std::string_view line_of(std::string_view text, uint32_t line);

// Takes the first line, without its "\n", off `text`.
std::string_view take_line(std::string_view& text);

// Each takes what it names off the front of `text`, if it is there.
bool take_prefix(std::string_view& text, std::string_view prefix);
bool take_number(std::string_view& text, uint32_t& number);

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);

// Names and lines come from the input, and must not drive the terminal. Each byte keeps its column.
std::string printable(std::string_view text);
std::string printable_lines(std::string_view text);

}  // namespace sheen
