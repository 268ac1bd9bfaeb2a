// Runs tasks side by side. On Linux they run in child processes, so that one that crashes or hangs fails alone.
// Elsewhere they run on threads. Only the programs have this, and not the library.
#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include "sheen/diagnostic.h"

namespace sheen {

extern const bool workers_are_processes;

// Carries results between processes. Once it fails, it does nothing more.
class Channel {
 public:
  virtual ~Channel() = default;

  // Sends each value, or receives into it.
  bool carry(auto&... values) { return (carry_one(values), ..., ok_); }

 private:
  template <class Plain>
    requires std::is_scalar_v<Plain>
  void carry_one(Plain& value) {
    carry_bytes(&value, sizeof(value));
  }
  void carry_one(std::string& text) {
    if (size_t size = text.size(); carry(size)) text.resize(size);
    carry_bytes(text.data(), text.size());
  }
  void carry_one(Diagnostic& d) {
    carry(d.severity, d.file, d.line, d.column, d.message, d.excerpt, d.length, d.notes);
  }
  void carry_one(Note& note) { carry(note.file, note.line, note.column, note.length, note.message, note.excerpt); }
  template <class Item>
  void carry_one(std::vector<Item>& items) {
    if (size_t size = items.size(); carry(size)) items.resize(size);
    for (Item& item : items) carry_one(item);
  }
  void carry_bytes(void* start, size_t size) { ok_ = ok_ && transfer(static_cast<char*>(start), size); }
  virtual bool transfer(char* bytes, size_t size) = 0;

  bool ok_ = true;
};

// How a worker ended in the middle of a task.
struct WorkerEnd {
  std::string description;  // "crashed its process: Aborted", or the like
  bool ran_out_of_time = false;
  bool touched_bad_memory = false;
  double seconds = 0;  // since the task began
};

// Numbered tasks and their results. A process has its own copy, and keeps it from one task to the next. Threads share
// one.
class Tasks {
 public:
  virtual ~Tasks() = default;

  // Makes a result, in a worker. It must not throw.
  virtual void run(size_t task) = 0;
  // Sends it from the worker, or receives it in the parent. Returns whether it all came.
  virtual bool carry_result(size_t task, Channel& channel) = 0;
  // Makes the result of a task whose worker ended.
  virtual void fail(size_t task, const WorkerEnd& end) = 0;
  // Called in the order of the tasks.
  virtual void report(size_t task) = 0;
};

// `workers` is 0 for one for each core. Throws if not even one process can be started. A task fails after
// `limit_seconds`, unless that is 0. A thread cannot be stopped, so there the program then ends with status 1.
void run_in_workers(Tasks& tasks, size_t count, unsigned workers, unsigned limit_seconds = 0);

}  // namespace sheen
