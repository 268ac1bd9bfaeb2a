// Patience diff. Most lines define a value of their own, so lines that occur once on each side are plenty.
#include "reports/explain/diff.h"

#include <ankerl/unordered_dense.h>

#include <algorithm>

namespace sheen {
namespace {

// Each level looks for lines that are unique within the gaps that the last one left.
constexpr int most_diff_levels = 4;

// The longest run of them that rises in `before`; they rise in `after` already.
std::vector<LineMatch> longest_rising(const std::vector<LineMatch>& candidates) {
  std::vector<size_t> ends;  // of the best run of each length
  std::vector<size_t> previous(candidates.size());
  for (size_t index = 0; index < candidates.size(); ++index) {
    const auto place = std::ranges::lower_bound(ends, candidates[index].before, {},
                                                [&](size_t end) { return candidates[end].before; });
    if (place != ends.begin()) previous[index] = place[-1];
    (place == ends.end() ? ends.emplace_back() : *place) = index;
  }
  std::vector<LineMatch> run(ends.size());
  for (size_t length = run.size(), index = ends.empty() ? 0 : ends.back(); length-- > 0; index = previous[index])
    run[length] = candidates[index];
  return run;
}

struct Matcher {
  std::span<const uint32_t> before;
  std::span<const uint32_t> after;
  std::vector<LineMatch> matches;

  std::vector<LineMatch> unique_pairs(LineMatch from, LineMatch to) const {
    struct Sightings {
      uint32_t before = 0;
      uint32_t after = 0;
      uint32_t place = 0;
    };
    ankerl::unordered_dense::map<uint32_t, Sightings> seen;
    for (uint32_t index = from.before; index < to.before; ++index) {
      Sightings& line = seen[before[index]];
      ++line.before;
      line.place = index;
    }
    for (uint32_t index = from.after; index < to.after; ++index) ++seen[after[index]].after;
    std::vector<LineMatch> pairs;
    for (uint32_t index = from.after; index < to.after; ++index) {
      const Sightings& line = seen[after[index]];
      if (line.before == 1 && line.after == 1) pairs.push_back({line.place, index});
    }
    return pairs;
  }

  void match(LineMatch from, LineMatch to, int level) {
    const auto has_both = [&] { return from.before < to.before && from.after < to.after; };
    while (has_both() && before[from.before] == after[from.after]) matches.push_back({from.before++, from.after++});
    const LineMatch end = to;
    while (has_both() && before[to.before - 1] == after[to.after - 1]) to = {to.before - 1, to.after - 1};
    if (has_both() && level < most_diff_levels) {
      const std::vector<LineMatch> anchors = longest_rising(unique_pairs(from, to));
      for (const LineMatch anchor : anchors) {
        match(from, anchor, level + 1);
        matches.push_back(anchor);
        from = {anchor.before + 1, anchor.after + 1};
      }
      if (!anchors.empty()) match(from, to, level + 1);
    }
    while (to.before < end.before) matches.push_back({to.before++, to.after++});
  }
};

}  // namespace

std::vector<LineMatch> match_lines(std::span<const uint32_t> before, std::span<const uint32_t> after) {
  Matcher matcher{before, after};
  matcher.match({0, 0}, {static_cast<uint32_t>(before.size()), static_cast<uint32_t>(after.size())}, 0);
  return std::move(matcher.matches);
}

}  // namespace sheen
