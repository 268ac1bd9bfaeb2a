// Specialising a prepared module, beside spirv-opt's set-default, freeze and -O.
#include "sheen/specialize.h"

#include <fstream>

#include "end_to_end/lavapipe.h"
#include "passes/specialize/values.h"
#include "platform/files.h"
#include "reports.h"
#include "support/error.h"

namespace sheen::bench {
namespace {

// NAME.set, if there is one beside NAME.spv, holds words like 3=true.
std::vector<SpecValue> values_beside(const std::string& path) {
  std::vector<SpecValue> values;
  std::ifstream file(std::string(without_extension(path)) + ".set");
  for (std::string word; file >> word;)
    values.push_back({word.substr(0, word.find('=')), word.substr(word.find('=') + 1)});
  return values;
}

std::vector<std::string> peer_flags(const std::vector<SpecValue>& values) {
  std::string defaults;
  for (const auto& [id, value] : values) defaults += formatted("{}:{} ", id, value);
  std::vector<std::string> flags{"--freeze-spec-const", "-O"};
  if (!values.empty()) flags.insert(flags.begin(), "--set-spec-const-default-value=" + defaults);
  return flags;
}

std::string output_of(Result result) {
  if (!result.diagnostics.empty()) fail("{}", to_string(result.diagnostics.back()));
  return std::move(result.output);
}

}  // namespace

void report_specialization(const std::string& folder, const Settings& settings) {
  print_line("| Module | Given | Prepared | Specialised | Preparing | Specialising | Ratio |");
  print_line("|---|---|---|---|---|---|---|");
  for (const std::string& path : files_under(folder, ".spv")) {
    const std::string module = read_file(path);
    const auto size = [&](const std::string& bytes) { return measure(path, bytes); };
    if (settings.heavy_only && !is_heavy(size(module))) continue;
    if (find_settable_constants(read_binary(module)).empty()) continue;
    const std::vector<SpecValue> values = values_beside(path);
    const PreparedModule prepared = PreparedModule::read(path, module);
    PerTool<std::string> output;
    const double preparing = best_seconds(settings.repeat, [&] { PreparedModule::read(path, module); });
    const PerTool<double> seconds{
        best_seconds(settings.repeat,
                     [&] { output.sheen = output_of(prepared.specialize(values, Unset::TakeDefaults)); }),
        best_seconds(settings.repeat, [&] { output.peer = optimise_with_peer(peer_flags(values), module); })};
    print_line("| {} | {} | {} | {} / {} | {:.1f} ms | {:.3f} / {:.1f} ms | **{:.0f}×** |",
               without_extension(std::string_view(path).substr(folder_of(path).size())), size(module).instructions,
               size(output_of(prepared.specialize(std::span<const SpecBits>()))).instructions,
               size(output.sheen).instructions, size(output.peer).instructions, 1e3 * preparing, 1e3 * seconds.sheen,
               1e3 * seconds.peer, seconds.peer / seconds.sheen);
  }
}

}  // namespace sheen::bench
