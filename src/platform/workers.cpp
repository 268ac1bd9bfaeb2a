#include "platform/workers.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <list>
#include <system_error>
#include <thread>
#include <utility>

namespace sheen {
namespace {

[[noreturn]] void serve(int socket, Tasks& tasks) noexcept {
  // Not SIGKILL, which would not wait for a draft to be renamed.
  std::signal(SIGTERM, SIG_DFL);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  Channel requests(socket, Channel::Direction::Receive);
  Channel answers(socket, Channel::Direction::Send);
  for (size_t task = 0; requests.carry(task);) {
    tasks.run(task);
    tasks.carry_result(task, answers);
  }
  _exit(0);
}

// A socket must not take the number of a standard stream that is closed, or messages would go into it.
bool open_sockets(std::array<int, 2>& ends) {
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return false;
  for (int& end : ends) {
    if (end <= STDERR_FILENO) close(std::exchange(end, fcntl(end, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)));
  }
  return ends[0] >= 0 && ends[1] >= 0;
}

class Worker {
 public:
  explicit Worker(Tasks& tasks) : tasks_(tasks) {
    std::array<int, 2> ends{-1, -1};
    if (!open_sockets(ends) || (process_ = fork()) < 0) {
      const int error = errno;
      for (const int end : ends) close(end);
      throw std::system_error(error, std::generic_category(), "cannot start a process");
    }
    if (process_ == 0) {
      close(ends[0]);
      serve(ends[1], tasks);
    }
    close(ends[1]);
    socket_ = ends[0];
  }
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  ~Worker() {
    if (alive()) stop();
    close(socket_);
  }

  int socket() const { return socket_; }
  bool alive() const { return process_ > 0; }

  void start(size_t task) {
    task_ = task;
    started_ = std::chrono::steady_clock::now();
    Channel(socket_, Channel::Direction::Send).carry(task);
  }

  // Returns the task, which now has a result.
  size_t finish() {
    Channel answers(socket_, Channel::Direction::Receive);
    if (!tasks_.carry_result(task_, answers)) tasks_.fail(task_, stop());
    return task_;
  }

 private:
  WorkerEnd stop() {
    int status = 0;
    kill(process_, SIGKILL);
    waitpid(process_, &status, 0);
    process_ = 0;
    return {.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0,
            .status = WEXITSTATUS(status),
            .seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count()};
  }

  Tasks& tasks_;
  pid_t process_ = 0;
  int socket_ = -1;
  size_t task_ = 0;
  std::chrono::steady_clock::time_point started_;
};

// Where the system allows no more, those that did start take the rest.
bool add_worker(std::list<Worker>& workers, Tasks& tasks) try {
  workers.emplace_back(tasks);
  return true;
} catch (const std::system_error&) {
  if (workers.empty()) throw;
  return false;
}

std::list<Worker>::iterator wait_for_any(std::list<Worker>& workers) {
  std::vector<pollfd> sockets;
  for (const Worker& worker : workers) sockets.push_back({worker.socket(), POLLIN});
  while (poll(sockets.data(), sockets.size(), -1) < 0) {
    if (errno != EINTR) throw std::system_error(errno, std::generic_category(), "cannot wait for a process");
  }
  auto worker = workers.begin();
  for (size_t index = 0; sockets[index].revents == 0; ++index) ++worker;
  return worker;
}

}  // namespace

void Channel::carry_bytes(void* start, size_t size) {
  for (char* bytes = static_cast<char*>(start); ok_ && size > 0;) {
    const ssize_t count =
        direction_ == Direction::Send ? send(socket_, bytes, size, MSG_NOSIGNAL) : recv(socket_, bytes, size, 0);
    if (count < 0 && errno == EINTR) continue;
    ok_ = count > 0;
    bytes += count;
    size -= count;
  }
}

void Channel::carry_one(std::string& text) {
  if (size_t size = text.size(); carry(size)) text.resize(size);
  carry_bytes(text.data(), text.size());
}

bool WorkerEnd::ran_out_of_time() const { return signal == SIGALRM; }

bool WorkerEnd::touched_bad_memory() const { return signal == SIGSEGV; }

void WorkerEnd::follow_broken_pipe() const {
  if (signal == SIGPIPE) std::raise(SIGPIPE);
}

std::string WorkerEnd::describe() const {
  if (signal == 0) return "ended its process, with status " + std::to_string(status);
  return std::string("crashed its process: ") + strsignal(signal);
}

void run_in_workers(Tasks& tasks, size_t count, unsigned workers) {
  if (workers == 0) workers = std::max(std::thread::hardware_concurrency(), 1U);
  std::vector<bool> finished(count);
  std::list<Worker> busy;
  for (size_t started = 0, reported = 0; reported < count;) {
    while (busy.size() < workers && started < count && add_worker(busy, tasks)) busy.back().start(started++);
    const auto worker = wait_for_any(busy);
    finished[worker->finish()] = true;
    if (worker->alive() && started < count) {
      worker->start(started++);
    } else {
      busy.erase(worker);
    }
    for (; reported < count && finished[reported]; ++reported) tasks.report(reported);
  }
}

}  // namespace sheen
