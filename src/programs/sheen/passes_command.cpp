#include <algorithm>
#include <cstdio>

#include "programs/sheen/commands.h"
#include "sheen/passes.h"

namespace sheen::cli {

int passes_command(Arguments& arguments) {
  arguments.parse();
  const std::vector<PassSummary> passes = list_passes();
  size_t width = 0;
  for (const PassSummary& pass : passes) width = std::max(width, pass.name.size());
  for (const PassSummary& pass : passes) {
    std::string line(pass.name);
    line.resize(width + 2, ' ');
    std::puts(line.append(pass.summary).c_str());
    const std::string defaults = describe_arguments(pass.name);
    if (!defaults.empty()) std::puts((std::string(width + 4, ' ') + "(" + defaults + ")").c_str());
  }
  return std::fflush(stdout) == 0 ? 0 : exit_failure;
}

}  // namespace sheen::cli
