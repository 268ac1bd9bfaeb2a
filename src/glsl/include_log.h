#pragma once

#include <string>
#include <vector>

#include "sheen/compile.h"

namespace sheen::glsl {

// What a callback answered, in order, so that a source can be read again without asking it again. A callback may have
// a memory, such as one that gives each file only once.
class IncludeLog {
 public:
  // The answer lasts until the next call. What the callback throws becomes its error.
  const IncludeAnswer& ask(const IncludeCallback& callback, const IncludeRequest& request);
  // The earlier answers are repeated for as long as the requests are.
  void rewind() { next_ = 0; }

 private:
  struct Entry {
    std::string name;
    bool quoted = false;
    size_t depth = 0;
    IncludeAnswer answer;
  };

  std::vector<Entry> entries_;
  size_t next_ = 0;
};

// An exception becomes the answer's error.
IncludeAnswer answer_of(const IncludeCallback& callback, const IncludeRequest& request);

}  // namespace sheen::glsl
