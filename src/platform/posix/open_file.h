// What reading and writing files share.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "support/located_error.h"

namespace sheen {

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

[[noreturn]] inline void fail_to(std::string_view action, const std::string& path, int error = errno) {
  throw LocatedError(
      {.file = path, .message = sheen::formatted("cannot {}: {}", action, std::generic_category().message(error))});
}

}  // namespace sheen
