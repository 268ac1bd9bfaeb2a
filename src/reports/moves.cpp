#include "reports/moves.h"

#include <nlohmann/json.hpp>

namespace sheen {
namespace {

constexpr int moves_version = 1;

nlohmann::ordered_json describe_site(const InterfaceSite& site) {
  if (site.kind.empty()) return nullptr;
  nlohmann::ordered_json json{{"kind", site.kind}};
  if (!site.name.empty()) json["name"] = site.name;
  if (!site.stage.empty()) json["stage"] = site.stage;
  const std::pair<const char*, std::optional<uint32_t>> numbers[] = {{"set", site.set},
                                                                     {"binding", site.binding},
                                                                     {"element", site.element},
                                                                     {"location", site.location},
                                                                     {"count", site.count},
                                                                     {"offset", site.offset},
                                                                     {"size", site.size},
                                                                     {"array_stride", site.array_stride},
                                                                     {"matrix_stride", site.matrix_stride}};
  for (const auto& [key, number] : numbers) {
    if (number) json[key] = *number;
  }
  if (!site.initial_value.empty()) json["initial_value"] = site.initial_value;
  return json;
}

}  // namespace

std::string describe_moves(std::span<const PassMoves> passes) {
  using nlohmann::ordered_json;
  ordered_json steps = ordered_json::array();
  for (const PassMoves& pass : passes) {
    ordered_json moves;
    for (const InterfaceMove& move : pass.moves)
      moves.push_back({{"from", describe_site(move.from)}, {"to", describe_site(move.to)}});
    steps.push_back({{"pass", pass.pass}, {"moves", std::move(moves)}});
  }
  const ordered_json report{{"version", moves_version}, {"passes", std::move(steps)}};
  return report.dump(2, ' ', false, ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace sheen
