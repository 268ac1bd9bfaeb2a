// The command of the npm package, which is `sheen opt` with or without the "opt".
#include <cstdio>

#include "programs/common/messages.h"
#include "programs/common/start_program.h"
#include "programs/sheen/commands.h"
#include "sheen/compile.h"

int main(int count, char** given) {
  using namespace sheen::cli;
  return exit_status_of([&] {
    std::span<char*> words = start_program(count, given).subspan(1);
    const std::string_view first = words.empty() ? "" : words[0];
    if (first == "--version") return std::printf("sheen %s\n", sheen::version().data()) > 0 ? 0 : exit_failure;
    if (first == "opt") words = words.subspan(1);
    constexpr Command command = commands.front();
    static_assert(command.name == std::string_view("opt"));
    Arguments arguments("sheen opt", command.summary, words);
    return command.run(arguments);
  });
}
