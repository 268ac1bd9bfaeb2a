// A program's own callbacks for #include, called as glslang and shaderc call them.
#pragma once

#include <functional>

#include "sheen/compile.h"

namespace sheen {

struct ForeignIncluder {
  struct File {
    IncludeAnswer answer;
    void* handle = nullptr;  // to release, unless it is null
  };

  // The request's strings end in a zero byte and last until the release, since a program may answer with them.
  std::function<File(const IncludeRequest&)> open;
  std::function<void(void* handle)> release;
};

// Runs `work` on a large stack, with a callback for GlslOptions::includer. The program's callbacks run on this thread.
// A quoted name that is not found is asked for again as <name>, and a file is released after those that it includes.
void run_with_includer(const ForeignIncluder& includer, const std::function<void(const IncludeCallback&)>& work);

}  // namespace sheen
