#include "platform/posix/file_features.h"

#include <fcntl.h>
#include <linux/magic.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <sys/xattr.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstring>
#include <string_view>

#include "support/format.h"

namespace sheen {

bool holds_descriptors(const std::string& folder) {
  struct statfs system{};
  return statfs(folder.c_str(), &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

// A new file gets its security labels from the system.
bool has_own_attributes(const std::string& path) {
  std::array<char, 1024> names{};
  const ssize_t size = listxattr(path.c_str(), names.data(), names.size());
  if (size < 0) return errno == ERANGE;
  for (const char* name = names.data(); name < names.data() + size; name += std::strlen(name) + 1) {
    if (!std::string_view(name).starts_with("security.")) return true;
  }
  return false;
}

int open_nameless_file(const std::string& folder) {
  return open(folder.c_str(), O_WRONLY | O_TMPFILE | O_CLOEXEC, 0666);
}

bool name_file(int descriptor, const std::string& path) {
  const std::string own_path = formatted("/proc/self/fd/{}", descriptor);
  return linkat(AT_FDCWD, own_path.c_str(), AT_FDCWD, path.c_str(), AT_SYMLINK_FOLLOW) == 0;
}

int reserve_bytes(int descriptor, size_t size) {
  struct stat before{};
  if (fstat(descriptor, &before) != 0) return errno;
  const int error = fallocate(descriptor, FALLOC_FL_KEEP_SIZE, 0, static_cast<off_t>(size)) == 0 ? 0 : errno;
  const std::array times{before.st_atim, before.st_mtim};
  futimens(descriptor, times.data());  // or else a build could take the old contents for new
  return error;
}

}  // namespace sheen
