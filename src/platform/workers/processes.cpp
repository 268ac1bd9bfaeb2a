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

class Socket : public Channel {
 public:
  enum class Direction : uint8_t { Send, Receive };
  Socket(int socket, Direction direction) : socket_(socket), direction_(direction) {}

 private:
  bool transfer(char* bytes, size_t size) override {
    while (size > 0) {
      const ssize_t count =
          direction_ == Direction::Send ? send(socket_, bytes, size, MSG_NOSIGNAL) : recv(socket_, bytes, size, 0);
      if (count < 0 && errno == EINTR) continue;
      if (count <= 0) return false;
      bytes += count;
      size -= count;
    }
    return true;
  }

  int socket_;
  Direction direction_;
};

[[noreturn]] void serve(int socket, Tasks& tasks, unsigned limit_seconds) noexcept {
  // Not SIGKILL, which would not wait for a draft to be renamed.
  std::signal(SIGTERM, SIG_DFL);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  std::signal(SIGALRM, SIG_DFL);
  Socket requests(socket, Socket::Direction::Receive);
  Socket answers(socket, Socket::Direction::Send);
  for (size_t task = 0; requests.carry(task);) {
    alarm(limit_seconds);
    tasks.run(task);
    alarm(0);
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
  Worker(Tasks& tasks, unsigned limit_seconds) : tasks_(tasks) {
    std::array<int, 2> ends{-1, -1};
    if (!open_sockets(ends) || (process_ = fork()) < 0) {
      const int error = errno;
      for (const int end : ends) close(end);
      throw std::system_error(error, std::generic_category(), "cannot start a process");
    }
    if (process_ == 0) {
      close(ends[0]);
      serve(ends[1], tasks, limit_seconds);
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
    Socket(socket_, Socket::Direction::Send).carry(task);
  }

  // Returns the task, which now has a result.
  size_t finish() {
    Socket answers(socket_, Socket::Direction::Receive);
    if (!tasks_.carry_result(task_, answers)) tasks_.fail(task_, stop());
    return task_;
  }

 private:
  WorkerEnd stop() {
    int status = 0;
    kill(process_, SIGKILL);
    waitpid(process_, &status, 0);
    process_ = 0;
    const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    if (signal == SIGPIPE) std::raise(SIGPIPE);  // the reader of the output has gone, which is no fault of the task
    return {.description = signal == 0 ? "ended its process, with status " + std::to_string(WEXITSTATUS(status))
                                       : std::string("crashed its process: ") + strsignal(signal),
            .ran_out_of_time = signal == SIGALRM,
            .touched_bad_memory = signal == SIGSEGV,
            .seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count()};
  }

  Tasks& tasks_;
  pid_t process_ = 0;
  int socket_ = -1;
  size_t task_ = 0;
  std::chrono::steady_clock::time_point started_;
};

// Where the system allows no more, those that did start take the rest.
bool add_worker(std::list<Worker>& workers, Tasks& tasks, unsigned limit_seconds) try {
  workers.emplace_back(tasks, limit_seconds);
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

const bool workers_are_processes = true;

void run_in_workers(Tasks& tasks, size_t count, unsigned workers, unsigned limit_seconds) {
  if (workers == 0) workers = std::max(std::thread::hardware_concurrency(), 1U);
  std::vector<bool> finished(count);
  std::list<Worker> busy;
  for (size_t started = 0, reported = 0; reported < count;) {
    while (busy.size() < workers && started < count && add_worker(busy, tasks, limit_seconds))
      busy.back().start(started++);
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
