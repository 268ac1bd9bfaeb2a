// For Apple's systems, Emscripten and any other POSIX system that is not Linux.
#include "platform/posix/file_features.h"

#include <cerrno>

namespace sheen {

bool holds_descriptors(const std::string& folder) { return folder == "/dev/fd/." || folder == "/proc/self/fd/."; }

bool has_own_attributes(const std::string& /*path*/) { return false; }

int open_nameless_file(const std::string& /*folder*/) { return -1; }

bool name_file(int /*descriptor*/, const std::string& /*path*/) { return false; }

int reserve_bytes(int /*descriptor*/, size_t /*size*/) { return ENOTSUP; }

}  // namespace sheen
