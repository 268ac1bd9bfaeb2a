#pragma once

#include <algorithm>
#include <atomic>
#include <list>
#include <thread>

#include "platform/thread.h"

namespace sheen {

// Calls `task`, which must not throw, on each index below `count`. `threads` counts the caller's; 0 means one for each
// core.
template <class Task>
void in_parallel(size_t count, unsigned threads, Task task) {
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t index = next++; index < count; index = next++) task(index);
  };
  if (threads == 0 && count > 1) threads = std::thread::hardware_concurrency();
  std::list<Thread> helpers;
  while (helpers.size() + 1 < std::min<size_t>(threads, count)) {
    if (!helpers.emplace_back(work).started()) break;  // the threads that did start take the rest
  }
  work();
}

}  // namespace sheen
