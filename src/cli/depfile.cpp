#include "cli/depfile.h"

namespace sheen::cli {

std::string escaped_for_make(std::string_view path) {
  std::string escaped;
  size_t backslashes = 0;  // they are special only before what they could escape
  for (const char letter : path) {
    if (letter == ' ' || letter == '\t' || letter == '#' || letter == ':') escaped.append(backslashes + 1, '\\');
    if (letter == '$') escaped += '$';
    escaped += letter == '\n' || letter == '\r' || letter == ';' || letter == '|' ? '?' : letter;
    backslashes = letter == '\\' ? backslashes + 1 : 0;
  }
  if (backslashes > 0) escaped.replace(escaped.size() - backslashes, backslashes, backslashes, '?');
  return escaped;
}

std::string make_rule(std::string target, std::string_view input, std::span<const std::string> others) {
  target += ':';
  if (input != "-") target.append(" ").append(escaped_for_make(input));
  for (const std::string& path : others) target.append(" ").append(escaped_for_make(path));
  return target + '\n';
}

}  // namespace sheen::cli
