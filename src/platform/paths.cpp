#include "platform/paths.h"

#include <algorithm>

#include "support/source_text.h"

namespace sheen {
namespace {

constexpr std::string_view slashes = has_windows_paths ? "/\\" : "/";

}  // namespace

std::string_view without_extension(std::string_view path) {
  const size_t dot = path.rfind('.');
  return dot != std::string_view::npos && dot >= folder_of(path).size() ? path.substr(0, dot) : path;
}

std::string extension_of(std::string_view path) {
  const size_t dot = without_extension(path).size();
  return dot < path.size() ? lower_case(path.substr(dot + 1)) : "";
}

std::string_view drive_of(std::string_view path) {
  if (!has_windows_paths || path.size() < 2 || path[1] != ':') return {};
  const int letter = path[0] | ' ';
  return path.substr(0, letter >= 'a' && letter <= 'z' ? 2 : 0);
}

std::string_view folder_of(std::string_view path) {
  return path.substr(0, std::max(path.find_last_of(slashes) + 1, drive_of(path).size()));
}

bool is_rooted(std::string_view path) { return path.find_first_of(slashes) == 0 || !drive_of(path).empty(); }

std::string joined_path(std::string_view folder, std::string_view name) {
  if (is_rooted(name)) return std::string(name);
  return std::string(folder).append(file_name_of(folder).empty() ? "" : "/").append(name);
}

std::string with_forward_slashes(std::string_view path) {
  std::string changed(path);
  if (has_windows_paths) std::ranges::replace(changed, '\\', '/');
  return changed;
}

bool names_device(std::string_view path) {
  if (!has_windows_paths) return path.starts_with("/dev/");
  const std::string plain = comparable_path(path);
  return plain.starts_with("//./") || plain == "nul" || plain == "con" || plain == "conout$";
}

}  // namespace sheen
