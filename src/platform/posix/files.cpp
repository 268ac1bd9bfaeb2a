#include "platform/files.h"

#include <fcntl.h>
#include <glob.h>
#include <sys/stat.h>

#include <filesystem>
#include <memory>

#include "platform/posix/open_file.h"
#include "platform/system_files.h"
#include "support/source_text.h"

namespace sheen {
namespace {

std::string read_all(int descriptor, const std::string& name) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) fail_to("read", name);
  const auto size = S_ISREG(status.st_mode) ? std::optional<uint64_t>(status.st_size) : std::nullopt;
  return read_whole(name, size, [&](char* room, size_t most) {
    for (;;) {
      if (const ssize_t count = read(descriptor, room, most); count >= 0) return static_cast<size_t>(count);
      if (errno != EINTR) fail_to("read", name);
    }
  });
}

}  // namespace

std::string read_file(const std::string& path) {
  if (path == standard_stream) return read_all(STDIN_FILENO, name_in_messages(path));
  const OpenFile file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) fail_to("read", path);
  return read_all(file.get(), path);
}

FileKind kind_of_file(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return FileKind::Missing;
  if (S_ISDIR(status.st_mode)) return FileKind::Folder;
  return S_ISREG(status.st_mode) ? FileKind::Regular : FileKind::Other;
}

std::optional<std::pair<uint64_t, uint64_t>> file_identity(const std::string& path) {
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return std::pair<uint64_t, uint64_t>(status.st_dev, status.st_ino);
}

std::vector<FolderEntry> list_folder(const std::string& folder, std::string& error) {
  std::vector<FolderEntry> entries;
  std::error_code code;
  std::error_code ignored;
  for (std::filesystem::directory_iterator entry(folder, code), end; entry != end; entry.increment(code))
    entries.push_back({entry->path().filename(), entry->is_directory(ignored), entry->is_symlink(ignored)});
  if (code) error = code.message();
  return entries;
}

std::string comparable_path(std::string_view path) {
#ifdef __APPLE__
  return lower_case(path);  // as a Mac's disks do by default
#else
  return std::string(path);
#endif
}

void make_folder(const std::string& path) { mkdir(path.c_str(), 0777); }

void remove_regular_file(const std::string& path) {
  struct stat status{};
  if (lstat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode)) unlink(path.c_str());
}

std::string resolved_path(const std::string& path) {
  std::error_code error;
  const std::filesystem::path whole = std::filesystem::weakly_canonical(std::filesystem::absolute(path, error), error);
  return error ? path : whole.string();
}

std::vector<std::string> expand_pattern(const std::string& pattern) {
  glob_t found{};
  const std::unique_ptr<glob_t, void (*)(glob_t*)> owner(&found, globfree);
  if (glob(pattern.c_str(), GLOB_TILDE, nullptr, &found) != 0) return {};
  return {found.gl_pathv, found.gl_pathv + found.gl_pathc};
}

}  // namespace sheen
