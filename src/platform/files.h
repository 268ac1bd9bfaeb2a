// Whole files, read and written with few system calls. Failures throw a LocatedError that names the path.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "platform/paths.h"

namespace sheen {

inline constexpr std::string_view standard_stream = "-";

inline std::string name_in_messages(const std::string& input) { return input == standard_stream ? "<stdin>" : input; }

std::string read_file(const std::string& path);

// A regular file, also behind symbolic links, is replaced in one step or not at all. It is written in place if it would
// otherwise lose a name, a descriptor or its owner, or if its folder is read-only. Devices and pipes are written to.
void write_file(const std::string& path, std::string_view bytes);

struct FileContents {
  std::string path;
  std::string_view bytes;
};
// The same for files that belong together: none is replaced until all are written, and then in this order.
void write_files(const std::vector<FileContents>& files);

// After links.
enum class FileKind : uint8_t { Missing, Regular, Folder, Other };
FileKind kind_of_file(const std::string& path);
inline bool is_file(const std::string& path) { return kind_of_file(path) == FileKind::Regular; }
inline bool is_folder(const std::string& path) { return kind_of_file(path) == FileKind::Folder; }

// Under any names, and through links.
bool is_same_regular_file(const std::string& first, const std::string& second);

struct FolderContents {
  std::vector<std::string> files;                           // relative to the root, and sorted
  std::vector<std::pair<std::string, std::string>> unread;  // each folder that could not be read, and why
};
// At any depth, but for hidden names, links to folders and the folder `except`.
FolderContents list_files(const std::string& root, const std::string& except = "");

// The files that a shell would put in place of a word with wildcards or, outside Windows, "~".
std::vector<std::string> expand_pattern(const std::string& pattern);

// These two say nothing if they fail. A link is not removed.
void make_folders(const std::string& path);
void remove_regular_file(const std::string& path);

// From the root, and without links or dots. The file need not exist.
std::string resolved_path(const std::string& path);
// From the current folder, unless it is on another drive.
std::string path_from_here(const std::string& path);

}  // namespace sheen
