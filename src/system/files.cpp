#include "system/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <climits>
#include <csignal>
#include <list>
#include <optional>
#include <set>
#include <system_error>
#include <tuple>
#include <utility>

#include "system/located_error.h"
#include "system/source_text.h"

namespace sheen {
namespace {

constexpr size_t max_file_bytes = size_t{1} << 30;
constexpr size_t max_stream_bytes = size_t{1} << 28;  // less, since an endless one has to be read that far
constexpr size_t max_nameless_drafts = 64;            // each holds a descriptor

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
  const size_t most = S_ISREG(status.st_mode) ? max_file_bytes : max_stream_bytes;
  std::string bytes;
  size_t filled = 0;
  for (size_t room = static_cast<size_t>(status.st_size) + 1;; room = std::min(2 * filled + 4096, most + 1)) {
    if (room > most + 1 || filled > most)
      throw LocatedError({.file = name, .message = format("it is larger than the limit of {} MiB", most >> 20)});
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

// Puts off Ctrl-C and the like while a draft has a name.
class HeldSignals {
 public:
  HeldSignals() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  HeldSignals(const HeldSignals&) = delete;
  HeldSignals& operator=(const HeldSignals&) = delete;
  ~HeldSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

int open_nameless(std::string_view beside) {
  return open(format("{}.", folder_of(beside)).c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
}

// The next contents of a regular file. Where the file system allows, they have no name until they are whole, so that
// they vanish with a process that is killed.
class Draft {
 public:
  Draft(std::string path, Destination destination, std::string_view bytes, bool may_be_nameless)
      : path_(std::move(path)),
        destination_(std::move(destination)),
        bytes_(bytes),
        nameless_(may_be_nameless ? open_nameless(destination_.path) : -1) {
    if (nameless_.get() >= 0) fill(dup(nameless_.get()));
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (!own_path_.empty()) unlink(own_path_.c_str());
  }

  // Does all that can fail for want of room. Only a rename can replace a file, so most drafts need a name beside it.
  void prepare(bool is_alone, size_t& names_tried) {
    if (is_alone && destination_.mode == 0 && link_as(destination_.path)) return;
    while (own_path_.empty()) {
      const std::string name = format("{}.sheen-{}-{}.tmp", folder_of(destination_.path), gettid(), names_tried++);
      if (link_as(name)) {
        own_path_ = name;
      } else if (const int file = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666); file >= 0) {
        own_path_ = name;
        fill(file);
      } else if (errno != EEXIST) {
        fail_to("write", path_);
      }
    }
  }

  void commit() {
    if (!own_path_.empty() && rename(own_path_.c_str(), destination_.path.c_str()) != 0) fail_to("write", path_);
    own_path_.clear();
  }

 private:
  void fill(int descriptor) const {
    OpenFile file(descriptor);
    if (file.get() < 0) fail_to("write", path_);
    // Best effort, since some file systems have no permissions.
    if (destination_.mode != 0) fchmod(file.get(), destination_.mode & 0777);
    if (!write_all(file.get(), bytes_) || !file.close()) fail_to("write", path_);
  }

  bool link_as(const std::string& name) const {
    return nameless_.get() >= 0 && linkat(AT_FDCWD, format("/proc/self/fd/{}", nameless_.get()).c_str(), AT_FDCWD,
                                          name.c_str(), AT_SYMLINK_FOLLOW) == 0;
  }

  std::string path_;
  Destination destination_;
  std::string_view bytes_;
  OpenFile nameless_;
  std::string own_path_;
};

// The same for every spelling of a path, whether or not the file exists yet.
using FolderEntry = std::tuple<dev_t, ino_t, std::string>;

FolderEntry entry_of(const std::string& path) {
  const std::string_view folder = folder_of(path);
  struct stat status{};
  if (stat(format("{}.", folder).c_str(), &status) != 0) fail_to("write", path);
  return {status.st_dev, status.st_ino, path.substr(folder.size())};
}

void append_to_device(const std::string& path, std::string_view bytes) {
  OpenFile file(open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (file.get() < 0 || !write_all(file.get(), bytes) || !file.close()) fail_to("write", path);
}

}  // namespace

std::string read_file(const std::string& path) {
  if (path == standard_stream) return read_all(STDIN_FILENO, name_in_messages(path));
  const OpenFile file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) fail_to("read", path);
  return read_all(file.get(), path);
}

void write_file(const std::string& path, std::string_view bytes) { write_files({{path, bytes}}); }

void write_files(const std::vector<FileContents>& files) {
  std::optional<HeldSignals> held;  // it has to outlive the drafts
  std::list<Draft> drafts;
  std::set<FolderEntry> taken;
  for (const auto& [path, bytes] : files) {
    if (path == standard_stream) {
      if (!write_all(STDOUT_FILENO, bytes)) fail_to("write", "<stdout>");
    } else if (Destination destination = find_destination(path); destination.mode == 0 || S_ISREG(destination.mode)) {
      if (files.size() > 1 && !taken.insert(entry_of(destination.path)).second)
        throw LocatedError({.file = path, .message = "two outputs would be written to this file"});
      drafts.emplace_back(path, std::move(destination), bytes, drafts.size() < max_nameless_drafts);
    } else {
      append_to_device(path, bytes);
    }
  }
  if (drafts.empty()) return;
  held.emplace();
  for (size_t names_tried = 0; Draft& draft : drafts) draft.prepare(drafts.size() == 1, names_tried);
  for (Draft& draft : drafts) draft.commit();
}

bool is_same_regular_file(const std::string& first, const std::string& second) {
  struct stat one{};
  struct stat other{};
  return first != standard_stream && second != standard_stream && stat(first.c_str(), &one) == 0 &&
         stat(second.c_str(), &other) == 0 && S_ISREG(one.st_mode) && one.st_dev == other.st_dev &&
         one.st_ino == other.st_ino;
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
