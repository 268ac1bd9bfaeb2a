#include "cli/test_workers.h"

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <cstring>
#include <list>
#include <system_error>

namespace sheen::cli {
namespace {

// One end of a socket. Once it fails, it does nothing more.
class Channel {
 public:
  enum class Direction : uint8_t { Send, Receive };
  Channel(int socket, Direction direction) : socket_(socket), direction_(direction) {}

  // Sends each value, or receives into it.
  bool carry(auto&... values) { return (carry_one(values), ..., ok_); }

 private:
  void carry_bytes(void* start, size_t size) {
    for (char* bytes = static_cast<char*>(start); ok_ && size > 0;) {
      const ssize_t count =
          direction_ == Direction::Send ? send(socket_, bytes, size, MSG_NOSIGNAL) : recv(socket_, bytes, size, 0);
      if (count < 0 && errno == EINTR) continue;
      ok_ = count > 0;
      bytes += count;
      size -= count;
    }
  }
  void carry_size(auto& list) {
    size_t size = list.size();
    if (carry(size)) list.resize(size);
  }

  template <class Plain>
    requires std::is_scalar_v<Plain>
  void carry_one(Plain& value) {
    carry_bytes(&value, sizeof(value));
  }
  void carry_one(std::string& text) {
    carry_size(text);
    carry_bytes(text.data(), text.size());
  }
  void carry_one(TestResult& result) {
    carry(result.verdict, result.skip_reason, result.log, result.seconds);
    carry_size(result.diagnostics);
    for (Diagnostic& d : result.diagnostics) carry(d.severity, d.file, d.line, d.column, d.message, d.excerpt);
  }

  int socket_;
  Direction direction_;
  bool ok_ = true;
};

bool send_to(int socket, auto... values) { return Channel(socket, Channel::Direction::Send).carry(values...); }
bool receive_from(int socket, auto&... values) { return Channel(socket, Channel::Direction::Receive).carry(values...); }

// Answers each index of a script with why the device does not open, if so, and the script's result.
[[noreturn]] void serve(int socket, const TestPlan& plan) noexcept {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  Executor executor(plan.device);
  for (size_t index = 0; receive_from(socket, index);) {
    alarm(plan.timeout_seconds);
    const std::optional<Diagnostic> error = executor.open();
    const TestResult result = error ? TestResult() : executor.test(plan.scripts[index], plan.options);
    alarm(0);
    send_to(socket, error ? error->message : "", result);
  }
  _exit(0);
}

class Worker {
 public:
  explicit Worker(const TestPlan& plan) : plan_(plan) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0 || (process_ = fork()) < 0) {
      throw std::system_error(errno, std::generic_category(), "cannot start a process");
    }
    if (process_ == 0) {
      std::signal(SIGALRM, SIG_DFL);
      serve(ends[1], plan);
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
  size_t script() const { return script_; }

  void start(size_t script) {
    script_ = script;
    started_ = std::chrono::steady_clock::now();
    send_to(socket_, script);
  }

  TestResult finish() {
    const std::string& path = plan_.scripts[script_];
    std::string device_error;
    TestResult result{.path = path};
    const bool answered = receive_from(socket_, device_error, result);
    if (answered && !device_error.empty()) throw std::runtime_error(device_error);
    if (answered) return result;
    return {.path = path,
            .diagnostics = {{.file = path, .message = cause_of(stop())}},
            .seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - started_).count()};
  }

 private:
  int stop() {
    int status = 0;
    kill(process_, SIGKILL);
    waitpid(process_, &status, 0);
    process_ = 0;
    return status;
  }

  std::string cause_of(int status) const {
    if (!WIFSIGNALED(status)) return "the script ended its process, with status " + std::to_string(WEXITSTATUS(status));
    if (WTERMSIG(status) != SIGALRM)
      return std::string("the script crashed its process: ") + strsignal(WTERMSIG(status));
    return "the script did not end within " + std::to_string(plan_.timeout_seconds) + " s; --timeout sets the limit";
  }

  const TestPlan& plan_;
  pid_t process_ = 0;
  int socket_ = -1;
  size_t script_ = 0;
  std::chrono::steady_clock::time_point started_;
};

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

void run_in_workers(const TestPlan& plan, const std::function<void(TestResult)>& report) {
  const size_t count = plan.scripts.size();
  std::vector<std::optional<TestResult>> results(count);
  std::list<Worker> busy;
  for (size_t started = 0, reported = 0; reported < count;) {
    while (busy.size() < plan.workers && started < count) busy.emplace_back(plan).start(started++);
    const auto worker = wait_for_any(busy);
    results[worker->script()] = worker->finish();
    if (worker->alive() && started < count) {
      worker->start(started++);
    } else {
      busy.erase(worker);
    }
    for (; reported < count && results[reported]; ++reported) report(std::move(*results[reported]));
  }
}

}  // namespace sheen::cli
