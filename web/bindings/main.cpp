// The command of the npm package, which is `sheen lint`, or `sheen opt` with or without the "opt".
#include <algorithm>
#include <cstdio>

#include "platform/files.h"
#include "programs/common/messages.h"
#include "programs/common/start_program.h"
#include "programs/sheen/commands.h"
#include "sheen/compile.h"

namespace sheen::cli {
namespace {

// Copied while compiling, since the table itself points to functions that are left out.
constexpr auto command_names = [] {
  std::array<std::string_view, commands.size()> words;
  std::ranges::transform(commands, words.begin(), [](const Command& command) {
    const std::string_view name = command.name;
    return name.substr(0, name.find(' '));
  });
  return words;
}();

void refuse_other_command(const std::string& word) {
  if (std::ranges::count(command_names, word) > 0 && kind_of_file(word) == FileKind::Missing)
    usage_error("only the native program has `sheen " + word + "`; this package has `sheen opt` and `sheen lint`");
}

}  // namespace
}  // namespace sheen::cli

int main(int count, char** given) {
  using namespace sheen::cli;
  return exit_status_of([&] {
    std::span<char*> words = start_program(count, given).subspan(1);
    const std::string first = words.empty() ? "" : words[0];
    if (first == "--version") return std::printf("sheen %s\n", sheen::version().data()) > 0 ? 0 : exit_failure;
    if (first == "opt" || first == "lint")
      words = words.subspan(1);
    else
      refuse_other_command(first);
    // Chosen at compile time, so that the other commands need not be linked.
    constexpr Command opt = *std::ranges::find(commands, std::string_view("opt"), &Command::name);
    constexpr Command lint = *std::ranges::find(commands, std::string_view("lint"), &Command::name);
    const Command command = first == "lint" ? lint : opt;
    Arguments arguments(std::string("sheen ") + command.name, command.summary, words);
    return command.run(arguments);
  });
}
