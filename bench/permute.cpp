// Times `sheen opt --permute` beside one run of `glslc -O`, from the PATH, for each permutation. The shader names its
// macros, each on or off, in a line like "// Permute: FOG SHADOWS".

#include <chrono>
#include <iterator>
#include <sstream>

#include "platform/files.h"
#include "reports.h"
#include "support/error.h"
#include "support/source_text.h"

namespace sheen::bench {
namespace {

struct Stopwatch {
  double cpu = 0;  // with that of the programs' children
  double elapsed = 0;

  void run(std::vector<std::string> words) {
    const auto start = std::chrono::steady_clock::now();
    cpu += run_program(std::move(words)).seconds;
    elapsed += std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
};

std::vector<std::string> macros_to_permute(const std::string& shader) {
  const std::string source = clean_text(read_file(shader));
  for (std::string_view rest = source; !rest.empty();) {
    std::string_view line = take_line(rest);
    if (!take_prefix(line, "// Permute:")) continue;
    std::istringstream names{std::string(line)};
    return {std::istream_iterator<std::string>(names), {}};
  }
  fail("{} has no line that starts with `// Permute:`", shader);
}

void report_permuted(const std::string& shader) {
  const std::vector<std::string> macros = macros_to_permute(shader);
  const ScratchFolder scratch;
  const std::string& folder = scratch.path;

  // The same work as glslc's -O, which strips names.
  const std::string target = "--target-env=vulkan1.2";
  std::vector<std::string> words{SHEEN_PROGRAM, "opt", "-O", "--strip-debug", target, shader, "--out-dir", folder};
  for (const std::string& macro : macros) words.push_back("--permute=" + macro);
  Stopwatch ours;
  ours.run(words);
  const size_t distinct = files_under(folder, ".spv").size();

  const size_t count = size_t{1} << macros.size();
  Stopwatch theirs;
  for (size_t permutation = 0; permutation < count; ++permutation) {
    words = {"glslc", "-O", target, shader, "-o", folder + "/peer.spv"};
    for (size_t macro = 0; macro < macros.size(); ++macro) {
      if (permutation >> macro & 1) words.push_back(formatted("-D{}=1", macros[macro]));
    }
    theirs.run(words);
  }
  print_line("| {} permutations, {} distinct | CPU | Elapsed |\n|---|---|---|", count, distinct);
  print_line("| `glslc -O`, one run after another | {:.2f} s | {:.2f} s |", theirs.cpu, theirs.elapsed);
  print_line("| `sheen opt --permute` | {:.2f} s | {:.2f} s |", ours.cpu, ours.elapsed);
  print_line("| Ratio | **{:.1f}×** | **{:.1f}×** |\n", theirs.cpu / ours.cpu, theirs.elapsed / ours.elapsed);
}

}  // namespace

void report_permutations(const std::string& folder, const Settings& /*settings*/) {
  for (const std::string& shader : files_under(folder, ".frag")) report_permuted(shader);
}

}  // namespace sheen::bench
