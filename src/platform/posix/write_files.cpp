// Writes files as a shell's ">" would leave them, but wherever possible in one step.

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include <array>
#include <climits>
#include <csignal>
#include <list>
#include <optional>
#include <set>
#include <tuple>

#include "platform/files.h"
#include "platform/posix/file_features.h"
#include "platform/posix/open_file.h"

namespace sheen {
namespace {

constexpr size_t max_nameless_drafts = 64;  // each holds a descriptor

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = write(descriptor, bytes.data(), bytes.size());
    if (count < 0 && errno != EINTR) return false;
    if (count > 0) bytes.remove_prefix(count);
  }
  return true;
}

void write_directly(const std::string& path, std::string_view bytes) {
  OpenFile file(open(path.c_str(), O_WRONLY | O_TRUNC | O_CLOEXEC));
  if (file.get() < 0 || !write_all(file.get(), bytes) || !file.close()) fail_to("write", path);
}

std::string folder_to_open(std::string_view path) { return std::string(folder_of(path)) + '.'; }

struct Destination {
  std::string path;
  struct stat status{};
  bool is_descriptor = false;  // as /dev/stdout and /dev/fd/3 are

  bool exists() const { return status.st_mode != 0; }
};

// Follows links, dangling ones too.
Destination find_destination(const std::string& path) {
  constexpr int max_links = 40;
  Destination found{path};
  for (int hop = 0; hop < max_links; ++hop) {
    if (lstat(found.path.c_str(), &found.status) != 0) return {found.path};
    const bool is_link = S_ISLNK(found.status.st_mode);
    found.is_descriptor = (is_link || found.path.starts_with("/dev/")) && holds_descriptors(folder_to_open(found.path));
    if (found.is_descriptor) {
      if (stat(found.path.c_str(), &found.status) != 0) fail_to("write", path);
      return found;
    }
    if (!is_link) return found;
    std::array<char, PATH_MAX> target{};
    if (readlink(found.path.c_str(), target.data(), target.size() - 1) < 0) fail_to("write", path);
    found.path = std::string(target[0] == '/' ? "" : folder_of(found.path)) + target.data();
  }
  fail_to("write", path, ELOOP);
}

// Puts off Ctrl-C and the like while a draft has a name, or a file is half written.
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

// The next contents of a regular file. Where the file system allows, they have no name until they are whole, so that
// they vanish with a process that is killed. They go into the old file only if a new one could not stand in for it.
class Draft {
 public:
  Draft(std::string path, Destination destination, std::string_view bytes, bool may_be_nameless)
      : path_(std::move(path)),
        destination_(std::move(destination)),
        bytes_(bytes),
        in_place_(destination_.is_descriptor || destination_.status.st_nlink > 1 ||
                  (destination_.exists() && has_own_attributes(destination_.path))),
        nameless_(may_be_nameless && !in_place_ ? open_nameless_file(folder_to_open(destination_.path)) : -1) {
    // Android does not know AT_EACCESS.
    if (destination_.exists() && faccessat(AT_FDCWD, path_.c_str(), W_OK, AT_EACCESS) != 0 && errno != EINVAL)
      fail_to("write", path_);
    if (nameless_.get() >= 0) fill(dup(nameless_.get()));
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    if (!own_path_.empty()) unlink(own_path_.c_str());
  }

  // Does all that can fail for want of room. Only a rename can replace a file, so most drafts need a name beside it.
  void prepare(bool is_alone, size_t& names_tried) {
    if (is_alone && !destination_.exists() && link_as(destination_.path)) return;
    while (!in_place_ && own_path_.empty()) {
      const std::string name =
          sheen::formatted("{}.sheen-{}-{}.tmp", folder_of(destination_.path), getpid(), names_tried++);
      if (link_as(name)) {
        own_path_ = name;
      } else if (const int file = open(name.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666); file >= 0) {
        own_path_ = name;
        fill(file);
      } else if (errno != EEXIST) {
        stay_in_place_or_fail();
      }
    }
    if (in_place_) reserve_room();
  }

  void commit() {
    if (!in_place_ && !own_path_.empty()) {
      if (rename(own_path_.c_str(), destination_.path.c_str()) == 0) {
        own_path_.clear();
      } else {
        stay_in_place_or_fail();
      }
    }
    if (in_place_) overwrite();
  }

 private:
  void fill(int descriptor) {
    OpenFile file(descriptor);
    if (file.get() < 0) fail_to("write", path_);
    if (destination_.exists()) {
      const struct stat& old = destination_.status;
      fchmod(file.get(), old.st_mode & 0777);  // best effort, since some file systems have no permissions
      struct stat own{};
      const bool same_owner = fstat(file.get(), &own) == 0 && own.st_uid == old.st_uid && own.st_gid == old.st_gid;
      in_place_ = !same_owner && fchown(file.get(), old.st_uid, old.st_gid) != 0;
    }
    if (!in_place_ && (!write_all(file.get(), bytes_) || !file.close())) fail_to("write", path_);
  }

  bool link_as(const std::string& name) const { return nameless_.get() >= 0 && name_file(nameless_.get(), name); }

  // After a failed call: the folder may be read-only, or the file mounted on its own.
  void stay_in_place_or_fail() {
    in_place_ = destination_.exists() && (errno == EACCES || errno == EPERM || errno == EROFS || errno == EBUSY);
    if (!in_place_) fail_to("write", path_);
  }

  void reserve_room() const {
    rlimit limit{};
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes_.size() > limit.rlim_cur) fail_to("write", path_, EFBIG);
    const OpenFile file(open(path_.c_str(), O_WRONLY | O_CLOEXEC));
    if (file.get() < 0) fail_to("write", path_);
    if (std::cmp_less_equal(bytes_.size(), destination_.status.st_size)) return;
    const int error = reserve_bytes(file.get(), bytes_.size());
    if (error == ENOSPC || error == EDQUOT) fail_to("write", path_, error);
  }

  // Truncating first would give up the room.
  void overwrite() const {
    OpenFile file(open(path_.c_str(), O_WRONLY | O_CLOEXEC));
    if (file.get() < 0 || !write_all(file.get(), bytes_) ||
        ftruncate(file.get(), static_cast<off_t>(bytes_.size())) != 0 || !file.close())
      fail_to("write", path_);
  }

  std::string path_;
  Destination destination_;
  std::string_view bytes_;
  bool in_place_;
  OpenFile nameless_;
  std::string own_path_;
};

// The same for every name of a file, whether or not it exists yet.
using FileIdentity = std::tuple<dev_t, ino_t, std::string>;

FileIdentity identity_of(const Destination& destination) {
  if (destination.exists()) return {destination.status.st_dev, destination.status.st_ino, ""};
  const std::string& path = destination.path;
  struct stat folder{};
  if (stat(folder_to_open(path).c_str(), &folder) != 0) fail_to("write", path);
  return {folder.st_dev, folder.st_ino, path.substr(folder_of(path).size())};
}

}  // namespace

void write_files(const std::vector<FileContents>& files) {
  std::optional<HeldSignals> held;  // it has to outlive the drafts
  std::list<Draft> drafts;
  std::set<FileIdentity> taken;
  for (const auto& [path, bytes] : files) {
    if (path == standard_stream) {
      if (!write_all(STDOUT_FILENO, bytes)) fail_to("write", "<stdout>");
    } else if (Destination found = find_destination(path); !found.exists() || S_ISREG(found.status.st_mode)) {
      if (files.size() > 1 && !taken.insert(identity_of(found)).second)
        throw LocatedError({.file = path, .message = "two outputs would be written to this file"});
      drafts.emplace_back(path, std::move(found), bytes, drafts.size() < max_nameless_drafts);
    } else {
      write_directly(path, bytes);
    }
  }
  if (drafts.empty()) return;
  held.emplace();
  for (size_t names_tried = 0; Draft& draft : drafts) draft.prepare(drafts.size() == 1, names_tried);
  for (Draft& draft : drafts) draft.commit();
}

}  // namespace sheen
