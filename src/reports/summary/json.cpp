#include <nlohmann/json.hpp>

#include "reports/summary/gather.h"

namespace sheen {

std::string summaries_as_json(const std::vector<EntrySummary>& summaries) {
  using nlohmann::ordered_json;
  const auto places = [](const EntrySummary::Places& used) {
    return ordered_json{{"locations", used.locations}, {"built_ins", used.built_ins}};
  };
  const auto size = [](std::optional<uint32_t> bytes) { return bytes ? ordered_json(*bytes) : ordered_json(); };
  ordered_json entries = ordered_json::array();
  for (const EntrySummary& summary : summaries) {
    ordered_json descriptors = ordered_json::array();
    for (const EntrySummary::Descriptor& used : summary.descriptors)
      descriptors.push_back({{"set", used.set}, {"binding", used.binding}, {"is_written", used.is_written}});
    entries.push_back({{"name", summary.name},
                       {"stage", summary.stage},
                       {"inputs_read", places(summary.inputs_read)},
                       {"outputs_written", places(summary.outputs_written)},
                       {"outputs_read", places(summary.outputs_read)},
                       {"descriptors", std::move(descriptors)},
                       {"uses_push_constants", summary.uses_push_constants},
                       {"shared_bytes", size(summary.shared_bytes)},
                       {"scratch_bytes", size(summary.scratch_bytes)},
                       {"int_bits", summary.int_bits},
                       {"float_bits", summary.float_bits},
                       {"discards", summary.discards},
                       {"uses_derivatives", summary.uses_derivatives},
                       {"runs_per_sample", summary.runs_per_sample},
                       {"uses_subgroups", summary.uses_subgroups},
                       {"uses_barriers", summary.uses_barriers},
                       {"uses_atomics", summary.uses_atomics},
                       {"writes_memory", summary.writes_memory}});
  }
  const ordered_json report{{"version", 1}, {"entry_points", std::move(entries)}};
  return report.dump(2, ' ', false, ordered_json::error_handler_t::replace) + '\n';
}

}  // namespace sheen
