#pragma once

#include <unistd.h>

#include <array>
#include <climits>
#include <cstdio>
#include <string>

namespace sheen::front {

// Replaces a statically linked program, which cannot load plug-ins, with its namesake in lib/sheen. Returns the exit
// status if that fails.
inline int hand_over(const char* program, char* const* words) {
  std::array<char, PATH_MAX> self{};
  std::string folder = readlink("/proc/self/exe", self.data(), self.size() - 1) > 0 ? self.data() : words[0];
  folder.resize(folder.rfind('/') + 1);
  for (const char* path : {"lib/sheen/", "../lib/sheen/"}) execv((folder + path + program).c_str(), words);
  std::fprintf(stderr, "%s: error: cannot run lib/sheen/%s in %s or above it; copy that folder with the program\n",
               program, program, folder.c_str());
  return 1;
}

}  // namespace sheen::front
