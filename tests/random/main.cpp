// random_programs: checks that optimisation does not change what generated programs do (docs/internals/assurance.md).
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

#include "programs/common/arguments.h"
#include "programs/common/messages.h"
#include "random/seed.h"
#include "sheen/compile.h"
#include "sheen/passes.h"

namespace sheen::test {
namespace {

struct Request {
  Settings settings;
  uint64_t first = 0;
  unsigned count = 0;
  bool print = false;
};

Request parse_request(std::span<char*> words) {
  Request request;
  Settings& settings = request.settings;
  std::string first = "0";
  std::string count = "100";
  std::string isolated;
  std::vector<std::string> lists;
  cli::Arguments arguments("random_programs", "Run generated programs before and after optimisation", words);
  arguments.option("--first", "SEED", first, "The first seed (0)");
  arguments.option("--count", "N", count, "How many seeds (100)");
  arguments.repeated("--passes", "LIST", lists, "Run only these passes, and then the IR itself");
  arguments.flag("--write", settings.write, "After --passes, run the written module");
  arguments.flag("--vulkan", settings.vulkan, "Also compare with lavapipe");
  arguments.flag("--front-ends", settings.front_ends, "Compare the two GLSL front ends, and not the optimiser");
  arguments.flag("--thorough", settings.thorough, "Check after each pass and validate, for every seed");
  arguments.flag("--print", request.print, "Print the programs and do not run them");
  arguments.flag("--no-shrink", settings.no_shrink, "Give one line for each failure");
  arguments.option("--isolate", "SEED", isolated, "Run only this seed, in child processes, to shrink a crash");
  arguments.parse();
  for (const std::string& list : lists) std::ranges::move(split_pass_list(list), std::back_inserter(settings.passes));
  if (const std::optional<Diagnostic> error = check_options({.passes = settings.passes}))
    cli::usage_error(error->message);
  settings.isolate = !isolated.empty();
  if (settings.isolate) first = isolated;
  request.first = cli::parse_count("--first", "seeds", first);
  request.count = settings.isolate ? 1 : cli::parse_count("--count", "seeds", count);
  return request;
}

// This program's command line with `--isolate` and the seed at hand, ready for a signal handler.
char current_seed[24];
std::vector<char*> isolating_command;

void shrink_crash(int signal) {
  std::signal(signal, SIG_DFL);
  if (fork() == 0) {
    execv("/proc/self/exe", isolating_command.data());
    _exit(cli::exit_failure);
  }
  wait(nullptr);
  for (const std::string_view text : {"seed ", static_cast<const char*>(current_seed), ": crashed or hung\n"}) {
    if (write(STDERR_FILENO, text.data(), text.size()) < 0) break;
  }
  std::raise(signal);
}

void catch_crashes(std::span<char*> command) {
  static char option[] = "--isolate";
  isolating_command.assign(command.begin(), command.end());
  isolating_command.insert(isolating_command.end(), {option, current_seed, nullptr});
  struct sigaction action = {};
  action.sa_handler = shrink_crash;
  action.sa_flags = SA_NODEFER;  // or the child would inherit a blocked signal
  for (const int signal : {SIGSEGV, SIGABRT, SIGFPE, SIGPROF}) sigaction(signal, &action, nullptr);
}

int run_seeds(std::span<char*> command) {
  const Request request = parse_request(command.subspan(1));
  if (!request.settings.isolate) catch_crashes(command);
  unsigned failed = 0;
  for (uint64_t number = request.first; number < request.first + request.count; ++number) {
    current_seed[std::to_string(number).copy(current_seed, sizeof current_seed - 1)] = '\0';
    limit_time(most_seconds);
    Seed seed(number, request.settings);
    if (request.print)
      std::fputs(seed.source().c_str(), stdout);
    else if (!seed.agrees())
      ++failed;
    std::fflush(stdout);
  }
  if (!request.print) std::puts(formatted("{} agreed, {} failed", request.count - failed, failed).c_str());
  return failed == 0 ? 0 : cli::exit_failure;
}

}  // namespace
}  // namespace sheen::test

int main(int count, char** words) {
  return sheen::cli::exit_status_of([&] { return sheen::test::run_seeds({words, words + count}); });
}
