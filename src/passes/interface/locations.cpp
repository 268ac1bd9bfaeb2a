#include <algorithm>
#include <map>

#include "analysis/interface.h"
#include "ir/annotations.h"
#include "ir/entry_points.h"
#include "passes/interface/numbering.h"

namespace sheen {
namespace {

// The locations that follow from one Location decoration, on a variable or on a member of its block.
struct LocationRun {
  Id variable;
  Id decoration;
  Modes mode = 0;
  std::string_view stage;
  std::string name;
  uint32_t first = 0;
  uint32_t count = 0;       // 0 if it is not known
  uint32_t components = 0;  // a bit for each that it takes, in any of its locations
  uint32_t wanted = 0;

  std::string describe() const {
    const std::string_view kind = mode == modes::input ? "input" : "output";
    return name.empty() ? formatted("the {} at location {}", kind, first) : formatted("the {} '{}'", kind, name);
  }
  InterfaceSite site(uint32_t location) const {
    return {.kind = mode == modes::input ? "input" : "output",
            .name = name,
            .stage = stage,
            .location = location,
            .count = count};
  }
};

uint32_t components_taken(const Shader& shader, Id type, Id component_decoration) {
  type = without_array_levels(shader, type);
  if (!is_scalar(shader, scalar_type(shader, type))) return 0xF;
  const uint32_t count = std::min(4U, lane_count(shader, type) * (bit_width(shader, type) == 64 ? 2 : 1));
  return ((1U << count) - 1) << (component_decoration ? shader[component_decoration].literals().back() % 4 : 0);
}

std::string_view stage_listing(const Shader& shader, Id variable) {
  std::string_view stage;
  for (const Id entry_point : shader.entry_points) {
    if (!lists_variable(shader[entry_point], variable)) continue;
    if (!stage.empty() && stage != stage_word(shader, entry_point))
      fail("{} belongs to two stages; extract one entry point first", describe_variable(shader, variable));
    stage = stage_word(shader, entry_point);
  }
  return stage;
}

void add_location_runs(const Shader& shader, const Interface& interface, Id variable, std::vector<LocationRun>& runs) {
  using spv::Decoration;
  const auto start = [&](Id decoration, std::string_view name, Id type, Id component) {
    const uint32_t first = shader[decoration].literals().back();
    runs.push_back({variable, decoration, mode_bit(shader, variable), stage_listing(shader, variable),
                    std::string(name), first, interface.locations(type), components_taken(shader, type, component),
                    first});
  };
  const Id type = interface.type_of(variable);
  const size_t earlier = runs.size();
  if (const Id own = find_decoration(shader, variable, Decoration::Location))
    start(own, interface_name(shader, variable), type, find_decoration(shader, variable, Decoration::Component));
  const Id block = without_array_levels(shader, type);
  if (shader.op(block) != Op::TypeStruct || !has_decoration_within(shader, block, {Decoration::Location})) return;
  if (block != type) fail("{} is an array of blocks whose members have locations", describe_variable(shader, variable));

  if (runs.size() > earlier) runs.back().count = 0;
  for (uint32_t index = 0; index < element_count(shader, type); ++index) {
    const Id member = element_type(shader, type, index);
    if (const Id own = find_member_decoration(shader, type, index, Decoration::Location)) {
      if (index == 0 && runs.size() > earlier) runs.pop_back();  // nothing follows from the variable's
      start(own, member_name(shader, type, index), member,
            find_member_decoration(shader, type, index, Decoration::Component));
    } else if (runs.size() > earlier) {
      runs.back().count += interface.locations(member);
      runs.back().components = 0xF;
    }
  }
}

std::vector<LocationRun> find_location_runs(const Shader& shader) {
  const Interface interface(shader);
  std::vector<LocationRun> runs;
  for (const Id variable : global_variables(shader, modes::input | modes::output))
    add_location_runs(shader, interface, variable, runs);
  return runs;
}

bool runs_overlap(const LocationRun& one, const LocationRun& other, uint32_t LocationRun::* start) {
  const auto end = [&](const LocationRun& run) { return uint64_t{run.*start} + std::max(run.count, 1U); };
  return one.*start < end(other) && other.*start < end(one) && (one.components & other.components) != 0;
}

void check_location_run(const Shader& shader, const LocationRun& run, std::span<const LocationRun> all) {
  if (decoration_value(shader, run.variable, spv::Decoration::Index).value_or(0) != 0 && run.wanted != 0)
    fail("{} is the second source of blending, which has to be at location 0", run.describe());
  for (const LocationRun& other : all) {
    if (other.decoration == run.decoration && other.wanted != run.wanted)
      fail("{} has its location in a type that another variable shares", run.describe());
    if (other.mode != run.mode || !runs_overlap(run, other, &LocationRun::wanted)) continue;
    const auto lists_both = [&](Id id) {
      return lists_variable(shader[id], run.variable) && lists_variable(shader[id], other.variable);
    };
    if (!runs_overlap(run, other, &LocationRun::first) && std::ranges::any_of(shader.entry_points, lists_both))
      fail("{} and {} would overlap at location {}", run.describe(), other.describe(),
           std::max(run.wanted, other.wanted));
  }
}

bool move_location_runs(PassContext& context, std::span<const LocationRun> runs) {
  for (const LocationRun& run : runs) {
    if (run.wanted != run.first) check_location_run(context.shader, run, runs);
  }
  bool progress = false;
  for (const LocationRun& run : runs) {
    if (run.wanted == run.first) continue;
    context.shader[run.decoration].literals().back() = run.wanted;
    context.moves.push_back({run.site(run.first), run.site(run.wanted)});
    progress = true;
  }
  return progress;
}

}  // namespace

bool remap_locations(PassContext& context, const std::vector<LocationRule>& rules) {
  std::vector<LocationRun> runs = find_location_runs(context.shader);
  for (const bool by_name : {false, true}) {
    for (const LocationRule& rule : rules) {
      if (rule.name.empty() == by_name) continue;
      if (by_name && std::ranges::count(runs, rule.name, &LocationRun::name) == 0)
        fail("no input or output with a location is named '{}'", rule.name);
      for (LocationRun& run : runs) {
        if (by_name ? run.name == rule.name : run.mode == rule.mode && run.first == rule.from) run.wanted = rule.to;
      }
    }
  }
  return move_location_runs(context, runs);
}

bool shift_locations(PassContext& context, LocationShift shift) {
  std::vector<LocationRun> runs = find_location_runs(context.shader);
  for (LocationRun& run : runs) {
    if ((run.mode & shift.modes) != 0) run.wanted = shifted_number(run.first, shift.by);
  }
  return move_location_runs(context, runs);
}

bool compact_locations(PassContext& context, LocationCompaction options) {
  std::vector<LocationRun> runs = find_location_runs(context.shader);
  std::ranges::stable_sort(runs, {}, &LocationRun::first);
  struct Progress {
    uint64_t end = 0;
    uint32_t skipped = 0;
  };
  std::map<std::pair<std::string_view, Modes>, Progress> interfaces;
  for (LocationRun& run : runs) {
    if ((run.mode & options.modes) == 0) continue;
    if (run.count == 0) fail("how many locations {} takes is not known", run.describe());
    Progress& done = interfaces[{run.stage, run.mode}];
    if (run.first > done.end) done.skipped += static_cast<uint32_t>(run.first - done.end);
    done.end = std::max(done.end, uint64_t{run.first} + run.count);
    run.wanted = run.first - done.skipped;
  }
  return move_location_runs(context, runs);
}

}  // namespace sheen
