#pragma once

#include <fmt/base.h>

#include <string>

namespace sheen {

std::string format_arguments(fmt::string_view pattern, fmt::format_args arguments);

// fmt::format, with the heavy part of fmt compiled once and linked statically.
template <class... Arguments>
std::string formatted(fmt::format_string<Arguments...> pattern, Arguments&&... arguments) {
  return format_arguments(pattern.get(), fmt::make_format_args(arguments...));
}

}  // namespace sheen
