#include <array>
#include <cstdio>

#include "platform/process.h"
#include "programs/common/messages.h"
#include "programs/sheen/commands.h"
#include "sheen/compile.h"
#include "support/located_error.h"

namespace sheen::cli {
namespace {

struct Command {
  const char* name;
  const char* summary;
  int (*run)(Arguments&);
};

constexpr auto commands = std::to_array<Command>({
    {"opt", "Compile GLSL or SPIR-V to optimised SPIR-V", opt_command},
    {"print", "Show a shader in Sheen's IR, or as SPIR-V assembly", print_command},
    {"specialize", "Fix specialisation constants, and optimise what remains", specialize_command},
    {"link", "Optimise the stages of a pipeline together", link_command},
    {"reflect", "Print a shader's bindings, layouts and constants as JSON", reflect_command},
    {"explain", "Write a web page that shows what each pass did", explain_command},
    {"test", "Run the compute and ray-tracing pipelines of AmberScript and VkScript files", test_command},
    {"run", "Dispatch a compute shader on buffers and images in files", run_command},
    {"rt split", "Cut a ray-tracing shader at its calls, and show what each keeps in memory", rt_split_command},
    {"rt fuse", "Turn a ray-tracing pipeline into one compute shader that uses ray queries", rt_fuse_command},
    {"stats", "Count what modules hold, or compare two sets of them", stats_command},
    {"passes", "List the passes that --passes can name", passes_command},
});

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
  sheen::survive_file_size_limit();
  try {
    return dispatch({words, static_cast<size_t>(count)});
  } catch (const Exit& exit) {
    return exit.status;
  } catch (const sheen::LocatedError& error) {
    print_diagnostic(error.diagnostic);
    return exit_failure;
  } catch (const std::exception& error) {
    print_diagnostic({.message = error.what()});
    return exit_failure;
  }
}
