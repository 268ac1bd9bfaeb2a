// Paths as text, in UTF-8. Nothing here looks at the disk.
#pragma once

#include <string>
#include <string_view>

namespace sheen {

// There, a backslash is a slash too, a path may start with a drive, and case does not tell names apart.
#ifdef _WIN32
inline constexpr bool has_windows_paths = true;
#else
inline constexpr bool has_windows_paths = false;
#endif

// In lower case and without the dot; empty if there is none.
std::string extension_of(std::string_view path);
std::string_view without_extension(std::string_view path);

// Up to and including the last slash, or the colon of a drive.
std::string_view folder_of(std::string_view path);
inline std::string_view file_name_of(std::string_view path) { return path.substr(folder_of(path).size()); }

// "C:" or nothing.
std::string_view drive_of(std::string_view path);
// Whether it starts at a root or a drive, so that no folder can go before it.
bool is_rooted(std::string_view path);
// With a forward slash on every system, since the result may be written into a module.
std::string joined_path(std::string_view folder, std::string_view name);

// Where backslashes are slashes.
std::string with_forward_slashes(std::string_view path);
// The same for two spellings that the system takes for one.
std::string comparable_path(std::string_view path);

// As /dev/null and NUL do. There is no folder beside a device to write in.
bool names_device(std::string_view path);

}  // namespace sheen
