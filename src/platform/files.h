// Whole files, read and written with few system calls. Failures throw a LocatedError that names the path.
#pragma once

#include <string>
#include <string_view>
#include <vector>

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

// Under any names, and through links.
bool is_same_regular_file(const std::string& first, const std::string& second);

struct FolderContents {
  std::vector<std::string> files;                           // relative to the root, and sorted
  std::vector<std::pair<std::string, std::string>> unread;  // each folder that could not be read, and why
};
// At any depth, but for hidden names, links to folders and the folder `except`.
FolderContents list_files(const std::string& root, const std::string& except = "");

// The files that a shell would put in place of a word with "~" or wildcards.
std::vector<std::string> expand_pattern(const std::string& pattern);

// In lower case and without the dot; empty if there is none.
std::string extension_of(std::string_view path);
std::string_view without_extension(std::string_view path);

// Up to and including the last slash.
inline std::string_view folder_of(std::string_view path) { return path.substr(0, path.rfind('/') + 1); }

}  // namespace sheen
