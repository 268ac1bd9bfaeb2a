// Runs tasks in child processes, so that one that crashes or hangs fails alone.
#pragma once

#include <string>
#include <type_traits>
#include <vector>

#include "sheen/diagnostic.h"

namespace sheen {

// One end of a socket. Once it fails, it does nothing more.
class Channel {
 public:
  enum class Direction : uint8_t { Send, Receive };
  Channel(int socket, Direction direction) : socket_(socket), direction_(direction) {}

  // Sends each value, or receives into it.
  bool carry(auto&... values) { return (carry_one(values), ..., ok_); }

 private:
  template <class Plain>
    requires std::is_scalar_v<Plain>
  void carry_one(Plain& value) {
    carry_bytes(&value, sizeof(value));
  }
  void carry_one(std::string& text);
  void carry_one(Diagnostic& d) {
    carry(d.severity, d.file, d.line, d.column, d.message, d.excerpt, d.length, d.notes);
  }
  void carry_one(Note& note) { carry(note.file, note.line, note.column, note.length, note.message, note.excerpt); }
  template <class Item>
  void carry_one(std::vector<Item>& items) {
    if (size_t size = items.size(); carry(size)) items.resize(size);
    for (Item& item : items) carry_one(item);
  }
  void carry_bytes(void* start, size_t size);

  int socket_;
  Direction direction_;
  bool ok_ = true;
};

// How a worker ended in the middle of a task.
struct WorkerEnd {
  int signal = 0;  // 0 if it exited
  int status = 0;
  double seconds = 0;  // since the task began

  bool ran_out_of_time() const;  // that of limit_time
  bool touched_bad_memory() const;
  // If the worker ended because the reader of its output has gone, ends this process in the same way.
  void follow_broken_pipe() const;
  // "crashed its process: Aborted", or the like.
  std::string describe() const;
};

// Numbered tasks and their results. Each worker has its own copy, and keeps it from one task to the next.
class Tasks {
 public:
  virtual ~Tasks() = default;

  // Makes a result, in a worker.
  virtual void run(size_t task) = 0;
  // Sends it from the worker, or receives it in the parent. Returns whether it all came.
  virtual bool carry_result(size_t task, Channel& channel) = 0;
  // Makes the result of a task whose worker ended.
  virtual void fail(size_t task, const WorkerEnd& end) = 0;
  // Called in the order of the tasks.
  virtual void report(size_t task) = 0;
};

// `workers` is 0 for one for each core. Throws if not even one process can be started.
void run_in_workers(Tasks& tasks, size_t count, unsigned workers);

}  // namespace sheen
