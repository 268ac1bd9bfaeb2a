// Decides, scalar by scalar, what has to cross a boundary. A variable that loses a scalar gives way to one variable for
// each leaf that keeps some, and so do the variables that it matches.
#include <algorithm>
#include <map>
#include <tuple>
#include <utility>

#include "analysis/interface.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "passes/link/boundary.h"
#include "passes/link/rewrite.h"

namespace sheen::linking {
namespace {

using spv::Decoration;

// An output is undefined where it is not written, so it may as well hold there what it does elsewhere.
std::optional<uint64_t> constant_written(const Shader& shader, std::span<const Write> writes) {
  std::optional<uint64_t> found;
  for (const Write& write : writes) {
    const Id value = write.value.value;
    if (is_undef(shader, value)) continue;
    const std::optional<uint64_t> bits = shader.op(value) == Op::ConstantNull ? 0 : scalar_bits(shader, value);
    if (!bits || (found && found != bits)) return std::nullopt;
    found = bits;
  }
  return found.value_or(0);
}

class Trimmer {
 public:
  Trimmer(Boundary& boundary, const Settings& settings)
      : boundary_(boundary),
        settings_(settings),
        outputs_(boundary.outputs),
        inputs_(boundary.inputs),
        out_(outputs_),
        in_(inputs_),
        crosses_(outputs_.scalars.size()),
        is_matched_(outputs_.all.size()) {}

  bool run() {
    for (const auto& [output, input] : boundary_.matches) is_matched_[output.varying] = true;
    spread(&Plan::stays_whole);
    choose_what_crosses();
    bool changed = choose_what_to_rebuild();
    spread(&Plan::is_rebuilt);
    declare_new_variables();
    changed |= rebuild(outputs_, out_);
    changed |= rebuild(inputs_, in_);
    return changed;
  }

 private:
  struct Plan {
    bool stays_whole = false;
    bool is_rebuilt = false;
  };
  struct Side {
    explicit Side(const Varyings& varyings) : homes(varyings.scalars.size()) {
      for (const Varying& varying : varyings.all) plans.push_back({varying.is_whole});
    }

    std::vector<Plan> plans;  // for each varying
    std::vector<Home> homes;  // for each scalar
  };
  // Two scalars are duplicates if they agree in all of this.
  using Identity = std::tuple<std::vector<Write>, Id, Qualifiers, Qualifiers, Id>;

  // Gives a mark to every varying that is matched with a marked one, directly or not.
  void spread(bool Plan::* mark) {
    for (bool changed = true; std::exchange(changed, false);) {
      for (const auto& [output, input] : boundary_.matches) {
        if (out_.plans[output.varying].*mark == in_.plans[input.varying].*mark) continue;
        out_.plans[output.varying].*mark = in_.plans[input.varying].*mark = changed = true;
      }
    }
  }

  void choose_what_crosses() {
    // An invariant result must not depend on what the optimiser knows in one pipeline and not in another.
    const bool may_forward = !declares_invariant(inputs_.shader);
    // Wide vectors go first, so that it is the narrow ones that turn out to be duplicates.
    for (uint32_t lanes = 4; lanes > 0; --lanes) {
      for (const Boundary::Match& match : boundary_.matches) {
        if (match.input.lanes != lanes || in_.plans[match.input.varying].stays_whole) continue;
        for (uint32_t lane = 0; lane < lanes; ++lane) {
          if (!inputs_.scalars[match.input.first + lane].is_read) continue;
          const bool is_forwarded = may_forward && (forward_constant(match, lane) || forward_duplicate(match, lane));
          crosses_[match.output.first + lane] = !is_forwarded;
          in_.plans[match.input.varying].is_rebuilt |= is_forwarded;
        }
      }
    }
  }

  bool forward_constant(const Boundary::Match& match, uint32_t lane) {
    const std::optional<uint64_t> bits =
        constant_written(outputs_.shader, outputs_.scalars[match.output.first + lane].writes);
    if (!bits || !arrives_as(match.input, *bits)) return false;
    Shader& shader = inputs_.shader;
    in_.homes[match.input.first + lane] = {constant_of(shader, scalar_type(shader, match.input.type), *bits)};
    return true;
  }

  // Interpolation may round a constant, and turns an infinity into NaN.
  bool arrives_as(const Leaf& input, uint64_t bits) const {
    constexpr Qualifiers verbatim =
        qualifier(Decoration::Flat) | qualifier(Decoration::PerVertexKHR) | qualifier(Decoration::PerPrimitiveEXT);
    if (inputs_.stage.model() != spv::ExecutionModel::Fragment || (input.qualifiers & verbatim) != 0) return true;
    const uint32_t width = bit_width(inputs_.shader, input.type);
    return is_float(inputs_.shader, input.type) && !settings_.exact_float &&
           magnitude_bits(bits, width) < infinity_bits(width);
  }

  bool forward_duplicate(const Boundary::Match& match, uint32_t lane) {
    const uint32_t scalar = match.input.first + lane;
    const Identity identity{outputs_.scalars[match.output.first + lane].writes,
                            scalar_type(inputs_.shader, match.input.type), match.output.qualifiers,
                            match.input.qualifiers, inputs_.all[match.input.varying].vertices};
    const auto [original, is_new] = originals_.emplace(identity, scalar);
    if (is_new) return false;
    duplicates_.emplace_back(scalar, original->second);
    in_.plans[inputs_.leaves[inputs_.scalars[original->second].leaf].varying].is_rebuilt = true;
    return true;
  }

  bool stays(uint32_t output_scalar) const {
    return crosses_[output_scalar] || outputs_.scalars[output_scalar].is_read;
  }

  // Returns whether an output became private.
  bool choose_what_to_rebuild() {
    bool changed = false;
    for (size_t index = 0; index < outputs_.all.size(); ++index) {
      const Varying& output = outputs_.all[index];
      Plan& plan = out_.plans[index];
      const bool is_wanted = is_matched_[index] || output.is_kept;
      if (!is_wanted && !outputs_.is_read(output)) {
        plan.is_rebuilt = true;
      } else if (!is_wanted && make_private(outputs_, output)) {
        changed = true;
      } else if (!plan.stays_whole) {
        plan.is_rebuilt = settings_.pack && !output.is_plain;
        for (uint32_t scalar = 0; scalar < output.count; ++scalar) plan.is_rebuilt |= !stays(output.first + scalar);
      }
    }
    std::vector<uint32_t> matched_scalars(inputs_.all.size());
    for (const auto& [output, input] : boundary_.matches) matched_scalars[input.varying] += input.lanes;
    for (size_t index = 0; index < inputs_.all.size(); ++index) {
      const Varying& input = inputs_.all[index];
      const bool should_split = matched_scalars[index] < input.count || (settings_.pack && !input.is_plain);
      in_.plans[index].is_rebuilt |= !boundary_.is_needed(input) || (should_split && !in_.plans[index].stays_whole);
    }
    return changed;
  }

  void declare_new_variables() {
    std::vector<uint32_t> widths;  // for each leaf of the outputs
    for (const Leaf& leaf : outputs_.leaves) {
      uint32_t& width = widths.emplace_back();
      if (!out_.plans[leaf.varying].is_rebuilt) continue;
      for (uint32_t lane = 0; lane < leaf.lanes; ++lane) width += stays(leaf.first + lane) ? 1 : 0;
      if (width == 0) continue;
      Home home{declare_leaf(outputs_, leaf, width)};
      for (uint32_t lane = 0; lane < leaf.lanes; ++lane) {
        if (!stays(leaf.first + lane)) continue;
        out_.homes[leaf.first + lane] = home;
        ++home.lane;
      }
    }
    for (const auto& [output, input] : boundary_.matches) {
      const uint32_t width = widths[outputs_.scalars[output.first].leaf];
      Id variable;
      for (uint32_t lane = 0; lane < input.lanes && width != 0; ++lane) {
        if (!crosses_[output.first + lane]) continue;
        if (!variable) variable = declare_leaf(inputs_, input, width);
        in_.homes[input.first + lane] = {variable, out_.homes[output.first + lane].lane};
      }
    }
    for (const auto& [duplicate, original] : duplicates_) in_.homes[duplicate] = in_.homes[original];
  }

  static bool rebuild(Varyings& varyings, const Side& side) {
    for (size_t index = 0; index < side.plans.size(); ++index) {
      if (side.plans[index].is_rebuilt) rehome(varyings, varyings.all[index], side.homes);
    }
    return std::ranges::any_of(side.plans, &Plan::is_rebuilt);
  }

  const Boundary& boundary_;
  const Settings& settings_;
  Varyings& outputs_;
  Varyings& inputs_;
  Side out_;
  Side in_;
  std::vector<bool> crosses_;     // for each scalar of the outputs
  std::vector<bool> is_matched_;  // for each output
  std::map<Identity, uint32_t> originals_;
  std::vector<std::pair<uint32_t, uint32_t>> duplicates_;  // scalars of the inputs, each with its original
};

}  // namespace

bool trim_varyings(Boundary& boundary, const Settings& settings) { return Trimmer(boundary, settings).run(); }

}  // namespace sheen::linking
