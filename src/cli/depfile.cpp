#include "cli/depfile.h"

#include <stdexcept>

namespace sheen::cli {

std::string escaped_for_make(std::string_view path) {
  std::string escaped;
  size_t backslashes = 0;  // they are special only before what they could escape
  for (const char letter : path) {
    if (letter == '\n' || letter == '\r') throw std::runtime_error("a depfile cannot hold a path with a line break");
    if (letter == ' ' || letter == '\t' || letter == '#' || letter == ':') escaped.append(backslashes + 1, '\\');
    if (letter == '$') escaped += '$';
    escaped += letter;
    backslashes = letter == '\\' ? backslashes + 1 : 0;
  }
  return escaped;
}

std::string make_rule(std::string target, std::string_view input, std::span<const std::string> others) {
  target += ':';
  if (input != "-") target.append(" ").append(escaped_for_make(input));
  for (const std::string& path : others) target.append(" ").append(escaped_for_make(path));
  return target + '\n';
}

}  // namespace sheen::cli
