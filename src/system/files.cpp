#include "system/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <list>
#include <system_error>

#include "system/located_error.h"
#include "system/source_text.h"

namespace sheen {
namespace {

// Far above any real shader, but it stops an endless stream.
constexpr size_t max_input_bytes = size_t{1} << 30;

class OpenFile {
 public:
  explicit OpenFile(int descriptor) : descriptor_(descriptor) {}
  OpenFile(const OpenFile&) = delete;
  OpenFile& operator=(const OpenFile&) = delete;
  ~OpenFile() {
    if (descriptor_ >= 0) ::close(descriptor_);
  }

  int get() const { return descriptor_; }
  // Some file systems report a full disk only here.
  bool close() { return ::close(std::exchange(descriptor_, -1)) == 0; }

 private:
  int descriptor_;
};

[[noreturn]] void fail_to(std::string_view action, const std::string& path, int error = errno) {
  throw LocatedError(
      {.file = path, .message = format("cannot {}: {}", action, std::generic_category().message(error))});
}

std::string read_all(int descriptor, const std::string& name) {
  struct stat status{};
  if (fstat(descriptor, &status) != 0) fail_to("read", name);
  std::string bytes;
  size_t filled = 0;
  for (size_t room = static_cast<size_t>(status.st_size) + 1;; room = 2 * filled + 4096) {
    if (room > max_input_bytes) fail_to("read", name, EFBIG);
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

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(count);
  }
  return true;
}

struct Destination {
  std::string path;
  mode_t mode = 0;  // 0 if nothing is there yet
};

// Follows links, dangling ones too, but not those that stand for an open descriptor, as /dev/stdout does.
Destination find_destination(const std::string& path) {
  constexpr int max_links = 40;
  std::string current = path;
  for (int hop = 0; hop < max_links; ++hop) {
    struct stat status{};
    if (lstat(current.c_str(), &status) != 0) return {current};
    const bool is_descriptor = current.starts_with("/proc/") || current.starts_with("/dev/fd/");
    if (!S_ISLNK(status.st_mode) || is_descriptor) return {current, status.st_mode};
    std::array<char, PATH_MAX> target{};
    if (readlink(current.c_str(), target.data(), target.size() - 1) < 0) fail_to("write", path);
    current = format("{}{}", target[0] == '/' ? "" : folder_of(current), target.data());
  }
  fail_to("write", path, ELOOP);
}

// The next contents of a regular file, beside it until they are committed.
class Draft {
 public:
  Draft(std::string path, Destination destination) : path_(std::move(path)), destination_(std::move(destination)) {}
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (!own_path_.empty()) unlink(own_path_.c_str());
  }

  void write(std::string_view bytes) {
    OpenFile file(create());
    // Best effort, since some file systems have no permissions.
    if (destination_.mode != 0) fchmod(file.get(), destination_.mode & 0777);
    if (!write_all(file.get(), bytes) || !file.close()) fail_to("write", path_);
  }

  void commit() {
    if (rename(own_path_.c_str(), destination_.path.c_str()) != 0) fail_to("write", path_);
    own_path_.clear();
  }

 private:
  int create() {
    for (int attempt = 0;; ++attempt) {
      std::string name = format("{}.sheen-{}-{}.tmp", folder_of(destination_.path), gettid(), attempt);
      const int descriptor = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
      if (descriptor < 0 && errno != EEXIST) fail_to("write", path_);
      if (descriptor < 0) continue;
      own_path_ = std::move(name);
      return descriptor;
    }
  }

  std::string path_;
  Destination destination_;
  std::string own_path_;
};

void append_to_device(const std::string& path, std::string_view bytes) {
  OpenFile file(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (file.get() < 0 || !write_all(file.get(), bytes) || !file.close()) fail_to("write", path);
}

}  // namespace

std::string read_file(const std::string& path) {
  if (path == standard_stream) return read_all(STDIN_FILENO, "<stdin>");
  const OpenFile file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) fail_to("read", path);
  return read_all(file.get(), path);
}

void write_file(const std::string& path, std::string_view bytes) { write_files({{path, bytes}}); }

void write_files(std::initializer_list<FileContents> files) {
  std::list<Draft> drafts;
  for (const auto& [path, bytes] : files) {
    if (path == standard_stream) {
      if (!write_all(STDOUT_FILENO, bytes)) fail_to("write", "<stdout>");
    } else if (Destination destination = find_destination(path); destination.mode == 0 || S_ISREG(destination.mode)) {
      drafts.emplace_back(path, std::move(destination)).write(bytes);
    } else {
      append_to_device(path, bytes);
    }
  }
  for (Draft& draft : drafts) draft.commit();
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
