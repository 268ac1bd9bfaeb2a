// What each system's folder gives to files.cpp.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace sheen {

// The volume and the file's number on it, after links.
std::optional<std::pair<uint64_t, uint64_t>> file_identity(const std::string& path);

struct FolderEntry {
  std::string name;
  bool is_folder = false;  // or a link to one
  bool is_link = false;
};
// In any order. `error` is set if the folder cannot be read to its end.
std::vector<FolderEntry> list_folder(const std::string& folder, std::string& error);

void make_folder(const std::string& path);

// Reads to the end. `read_some` returns how many bytes it has put in the room, which is 0 only there.
std::string read_whole(const std::string& name, std::optional<uint64_t> size_if_regular,
                       const std::function<size_t(char* room, size_t size)>& read_some);

}  // namespace sheen
