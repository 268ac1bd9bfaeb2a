// The running program and its surroundings.
#pragma once

#include <cstdio>
#include <functional>

namespace sheen {

bool is_terminal(std::FILE* stream);

// Makes a limit on file size an error like a full disk, which leaves no draft behind. For programs, not libraries.
void survive_file_size_limit();

// Runs `work`, which must not throw, without the host program's locale: that may have a decimal comma.
void in_c_locale(const std::function<void()>& work);

}  // namespace sheen
