#include "reports/explain/history.h"

#include <nlohmann/json.hpp>

namespace sheen {
namespace {

constexpr std::string_view page_template =
#include "generated/explain_page.inc"
    ;
constexpr std::string_view data_slot = "{{data}}";

using PageData = nlohmann::ordered_json;

uint64_t nanoseconds(double seconds) { return static_cast<uint64_t>(std::max(seconds, 0.0) * 1e9); }

// web/explain/history.js reads this.
PageData data_of(std::string_view title, const History& history) {
  PageData data;
  data["title"] = title;
  for (const char* list : {"sources", "steps", "totals", "lines"}) data[list] = PageData::array();
  data["texts"] = history.texts();
  for (PageData& lines = data["lines"]; const History::Line& line : history.lines())
    for (const uint32_t number : line) lines.push_back(number);
  for (const SourceText& source : history.sources())
    data["sources"].push_back({{"name", source.name}, {"text", source.text}});
  for (const History::Step& step : history.steps()) {
    PageData edits = PageData::array();
    for (const History::Edit& edit : step.edits) edits.push_back({edit.start, edit.removed, edit.is_quiet, edit.added});
    data["steps"].push_back({{"pass", step.pass},
                             {"function", step.function},
                             {"time", nanoseconds(step.seconds)},
                             {"size", step.size},
                             {"edits", std::move(edits)}});
  }
  for (const History::Total& total : history.totals()) {
    data["totals"].push_back({{"pass", total.pass},
                              {"runs", total.runs},
                              {"changes", total.changes},
                              {"time", nanoseconds(total.seconds)},
                              {"growth", total.growth}});
  }
  for (const PassSummary& pass : list_passes()) data["summaries"][std::string(pass.name)] = pass.summary;
  return data;
}

}  // namespace

std::string write_page(std::string_view title, const History& history) {
  const size_t slot = page_template.find(data_slot);
  std::string page(page_template.substr(0, slot));
  // Only a '<' can end a script element or start a comment in one, and JSON has it only inside strings.
  for (const char letter : data_of(title, history).dump(-1, ' ', false, PageData::error_handler_t::replace)) {
    if (letter == '<')
      page += "\\u003c";
    else
      page += letter;
  }
  return page.append(page_template.substr(slot + data_slot.size()));
}

}  // namespace sheen
