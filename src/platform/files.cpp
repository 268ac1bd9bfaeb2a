#include "platform/files.h"

#include <algorithm>

#include "platform/system_files.h"
#include "support/located_error.h"

namespace sheen {

std::string read_whole(const std::string& name, std::optional<uint64_t> size_if_regular,
                       const std::function<size_t(char* room, size_t size)>& read_some) {
  constexpr size_t max_file_bytes = size_t{1} << 30;
  constexpr size_t max_stream_bytes = size_t{1} << 28;  // less, since an endless one has to be read that far
  const size_t most = size_if_regular ? max_file_bytes : max_stream_bytes;
  std::string bytes;
  size_t filled = 0;
  for (uint64_t room = size_if_regular.value_or(0) + 1;; room = std::min(2 * filled + 4096, most + 1)) {
    if (room > most + 1 || filled > most)
      throw LocatedError({.file = name, .message = formatted("it is larger than the limit of {} MiB", most >> 20)});
    bytes.resize(static_cast<size_t>(room));
    while (filled < bytes.size()) {
      const size_t count = read_some(bytes.data() + filled, bytes.size() - filled);
      filled += count;
      if (count != 0) continue;
      bytes.resize(filled);
      return bytes;
    }
  }
}

void write_file(const std::string& path, std::string_view bytes) { write_files({{path, bytes}}); }

bool is_same_regular_file(const std::string& first, const std::string& second) {
  if (first == standard_stream || second == standard_stream || !is_file(first)) return false;
  const auto identity = file_identity(second);
  return identity && identity == file_identity(first);
}

FolderContents list_files(const std::string& root, const std::string& except) {
  const auto excepted = file_identity(except);
  FolderContents contents;
  for (std::vector<std::string> pending{""}; !pending.empty();) {
    const std::string folder = std::move(pending.back());
    pending.pop_back();
    const std::string whole = folder.empty() ? root : joined_path(root, folder);
    std::string error;
    for (const FolderEntry& entry : list_folder(whole, error)) {
      if (entry.name.starts_with('.')) continue;
      std::string path = joined_path(folder, entry.name);
      if (!entry.is_folder) {
        contents.files.push_back(std::move(path));
      } else if (!entry.is_link && !(excepted && excepted == file_identity(joined_path(root, path)))) {
        pending.push_back(std::move(path));
      }
    }
    if (!error.empty()) contents.unread.emplace_back(whole, error);
  }
  std::ranges::sort(contents.files);
  std::ranges::sort(contents.unread);
  return contents;
}

void make_folders(const std::string& path) {
  if (path.empty() || is_folder(path)) return;
  for (size_t size = 1; size <= path.size(); ++size) {
    const std::string start = path.substr(0, size);
    if (size == path.size() || file_name_of(start).empty()) make_folder(start);
  }
}

std::string path_from_here(const std::string& path) {
  const std::string there = joined_path(resolved_path(joined_path(folder_of(path), ".")), file_name_of(path));
  std::string here = joined_path(resolved_path("."), "");
  std::string way_up;
  for (; !here.empty() && !there.starts_with(here); way_up += "../")
    here.resize(folder_of(std::string_view(here).substr(0, here.size() - 1)).size());
  return here.empty() ? path : way_up + there.substr(here.size());
}

}  // namespace sheen
