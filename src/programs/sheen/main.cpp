#include <cstdio>

#include "programs/common/messages.h"
#include "programs/common/start_program.h"
#include "programs/sheen/commands.h"
#include "sheen/compile.h"

namespace sheen::cli {
namespace {

void print_help(std::FILE* stream) {
  std::fputs("Usage: sheen COMMAND [--help] ...\n       sheen --version\n\n", stream);
  for (const Command& command : commands) std::fprintf(stream, "  %-10s %s\n", command.name, command.summary);
  std::fputs("\nExample: sheen opt shader.frag -o shader.spv\n", stream);
}

int dispatch(std::span<char*> words) {
  if (words.size() < 2) {
    print_help(stderr);
    return exit_usage;
  }
  std::string name = words[1];
  if (name == "rt") {
    words = words.subspan(1);
    if (words.size() < 2 || words[1][0] == '-') usage_error("choose `sheen rt split` or `sheen rt fuse`");
    name.append(" ").append(words[1]);
  }
  for (const Command& command : commands) {
    if (name != command.name) continue;
    Arguments arguments("sheen " + name, command.summary, words.subspan(2));
    return command.run(arguments);
  }
  if (name == "--version") {
    std::printf("sheen %s\n", std::string(version()).c_str());
  } else if (name == "--help" || name == "-h" || name == "help") {
    print_help(stdout);
  } else {
    usage_error("unknown command '" + name + "'; see `sheen --help`");
  }
  return std::fflush(stdout) == 0 ? 0 : exit_failure;
}

}  // namespace
}  // namespace sheen::cli

int main(int count, char** words) {
  using namespace sheen::cli;
  return exit_status_of([&] { return dispatch(start_program(count, words)); });
}
