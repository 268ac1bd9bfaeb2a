// The subcommands. Each declares its arguments, parses them and returns the exit status.
#pragma once

#include <array>

#include "programs/common/arguments.h"

namespace sheen::cli {

int opt_command(Arguments& arguments);
int print_command(Arguments& arguments);
int specialize_command(Arguments& arguments);
int link_command(Arguments& arguments);
int lint_command(Arguments& arguments);
int merge_command(Arguments& arguments);
int reflect_command(Arguments& arguments);
int summary_command(Arguments& arguments);
int explain_command(Arguments& arguments);
int test_command(Arguments& arguments);
int run_command(Arguments& arguments);
int rt_split_command(Arguments& arguments);
int rt_fuse_command(Arguments& arguments);
int stats_command(Arguments& arguments);
int passes_command(Arguments& arguments);

struct Command {
  const char* name;
  const char* summary;
  int (*run)(Arguments&);
};

inline constexpr auto commands = std::to_array<Command>({
    {"opt", "Compile GLSL or SPIR-V to optimised SPIR-V", opt_command},
    {"print", "Show a shader in Sheen's IR, or as SPIR-V assembly", print_command},
    {"specialize", "Fix specialisation constants, and optimise what remains", specialize_command},
    {"link", "Optimise the stages of a pipeline together", link_command},
    {"lint", "Find bugs in shaders that compile", lint_command},
    {"merge", "Make one module of several, resolving imports and exports", merge_command},
    {"reflect", "Print a shader's bindings, layouts and constants as JSON, C, C++ or Rust", reflect_command},
    {"summary", "Print what each entry point reads, writes and needs, as JSON", summary_command},
    {"explain", "Write a web page that shows what each pass did", explain_command},
    {"test", "Run the compute and ray-tracing pipelines of AmberScript and VkScript files", test_command},
    {"run", "Dispatch a compute shader on buffers and images in files", run_command},
    {"rt split", "Cut a ray-tracing shader at its calls, and show what each keeps in memory", rt_split_command},
    {"rt fuse", "Turn a ray-tracing pipeline into one compute shader that uses ray queries", rt_fuse_command},
    {"stats", "Count what modules hold, or compare two sets of them", stats_command},
    {"passes", "List the passes that --passes can name", passes_command},
});

}  // namespace sheen::cli
