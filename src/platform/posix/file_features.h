// What writing a file uses beyond POSIX. linux/ has them all, and generic/ does without.
#pragma once

#include <string>

namespace sheen {

// Whether the entries of a folder stand for open descriptors, as those of /dev/fd do.
bool holds_descriptors(const std::string& folder);

// Such as an access list, which a new file would lack.
bool has_own_attributes(const std::string& path);

// The descriptor of a new file that has no name yet, or -1.
int open_nameless_file(const std::string& folder);
bool name_file(int descriptor, const std::string& path);

// Sets room aside without changing the file's size or times. Returns the error, or 0.
int reserve_bytes(int descriptor, size_t size);

}  // namespace sheen
