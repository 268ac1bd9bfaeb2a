#include "platform/files.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>
#include <algorithm>
#include <filesystem>
#include <memory>

#include "platform/posix/open_file.h"
#include "support/source_text.h"

namespace sheen {
namespace {

constexpr size_t max_file_bytes = size_t{1} << 30;
constexpr size_t max_stream_bytes = size_t{1} << 28;  // less, since an endless one has to be read that far

std::string read_all(int descriptor, const std::string& name) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) fail_to("read", name);
  const size_t most = S_ISREG(status.st_mode) ? max_file_bytes : max_stream_bytes;
  std::string bytes;
  size_t filled = 0;
  for (size_t room = static_cast<size_t>(status.st_size) + 1;; room = std::min(2 * filled + 4096, most + 1)) {
    if (room > most + 1 || filled > most)
      throw LocatedError({.file = name, .message = formatted("it is larger than the limit of {} MiB", most >> 20)});
    bytes.resize(room);
    while (filled < room) {
      const ssize_t count = read(descriptor, bytes.data() + filled, room - filled);
      if (count < 0 && errno != EINTR) fail_to("read", name);
      if (count > 0) filled += count;
      if (count != 0) continue;
      bytes.resize(filled);
      return bytes;
    }
  }
}

}  // namespace

std::string read_file(const std::string& path) {
  if (path == standard_stream) return read_all(STDIN_FILENO, name_in_messages(path));
  const OpenFile file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) fail_to("read", path);
  return read_all(file.get(), path);
}

bool is_same_regular_file(const std::string& first, const std::string& second) {
  struct stat one{};
  struct stat other{};
  return first != standard_stream && second != standard_stream && stat(first.c_str(), &one) == 0 &&
         stat(second.c_str(), &other) == 0 && S_ISREG(one.st_mode) && one.st_dev == other.st_dev &&
         one.st_ino == other.st_ino;
}

FolderContents list_files(const std::string& root, const std::string& except) {
  namespace fs = std::filesystem;
  FolderContents contents;
  for (std::vector<fs::path> pending{""}; !pending.empty();) {
    const fs::path folder = std::move(pending.back());
    pending.pop_back();
    std::error_code error;
    std::error_code ignored;
    const fs::path whole = folder.empty() ? fs::path(root) : root / folder;
    for (fs::directory_iterator entry(whole, error), end; entry != end; entry.increment(error)) {
      const fs::path name = entry->path().filename();
      if (name.string().starts_with('.')) continue;
      if (!entry->is_directory(ignored)) {
        contents.files.push_back((folder / name).string());
      } else if (!entry->is_symlink(ignored) && !fs::equivalent(*entry, except, ignored)) {
        pending.push_back(folder / name);
      }
    }
    if (error) contents.unread.emplace_back(whole.string(), error.message());
  }
  std::ranges::sort(contents.files);
  return contents;
}

std::vector<std::string> expand_pattern(const std::string& pattern) {
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, globfree);
  if (glob(pattern.c_str(), GLOB_TILDE, nullptr, &found) != 0) return {};
  return {found.gl_pathv, found.gl_pathv + found.gl_pathc};
}

std::string_view without_extension(std::string_view path) {
  const size_t last = path.find_last_of("./");
  return last != std::string_view::npos && path[last] == '.' ? path.substr(0, last) : path;
}

std::string extension_of(std::string_view path) {
  const size_t dot = without_extension(path).size();
  return dot < path.size() ? lower_case(path.substr(dot + 1)) : "";
}

}  // namespace sheen
