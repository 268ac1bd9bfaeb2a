#include "execute/equivalence/verifier.h"

#include <algorithm>

#include "execute/equivalence/trial.h"
#include "execute/interpreter/execute.h"

namespace sheen::run {
namespace {

constexpr uint32_t plain_seeds = NumberSource::style_count;
constexpr uint32_t cheap_tries = 3 * plain_seeds;  // for a shader that takes no more than cheap_steps in all
constexpr uint64_t cheap_steps = 100'000;
constexpr uint32_t most_tries = 160;
constexpr uint32_t patience = 40;  // tries in a row that reach no new code
constexpr uint32_t quads_for_each_seed = 4;
constexpr uint64_t variations = 32;
constexpr uint64_t steps_for_each_run = 300'000;
constexpr uint64_t steps_for_long_run = 4'000'000;  // once the first few have all been too long
constexpr uint64_t steps_in_all = 3'000'000;
constexpr uint64_t most_slowdown = 16;  // beyond which the optimised shader is taken not to end

Id counterpart_of(const Claim& claim) {
  for (const Id id : claim.after.entry_points) {
    if (std::ranges::equal(claim.after[id].literals(), claim.before[claim.entry_point].literals())) return id;
  }
  return {};
}

FloatMatch float_match_for(const Claim& claim) {
  if (claim.exact_float) return FloatMatch::Bits;
  bool may_round_otherwise = claim.lowers_formulas || claim.changes_rounding;
  for (Id id{1}; id.index < claim.before.id_bound(); ++id.index)
    may_round_otherwise |= !withheld_freedoms(claim.before[id].flags).all(keep_rounding);
  return may_round_otherwise ? FloatMatch::Near : FloatMatch::Value;
}

// Generated constants that the shader cannot take.
class Misfit : public CompileError {
 public:
  using CompileError::CompileError;
};

cpu::Program decode_original(const Claim& claim, std::span<const SpecConstant> constants, const cpu::Options& options) {
  try {
    return cpu::decode(claim.before, claim.entry_point, constants, options);
  } catch (const CompileError& error) {
    if (constants.empty()) throw;
    fail<Misfit>("{}", error.what());
  }
}

class Session {
 public:
  explicit Session(const Claim& claim) : claim_(claim), float_match_(float_match_for(claim)) {}

  // Returns the difference, if there is one. Throws if the original cannot be decoded.
  std::optional<std::string> try_inputs(const Recipe& recipe, uint64_t step_limit) {
    const uint32_t seed = recipe.seed;
    const std::vector<SpecConstant> constants = generate_constants(claim_.before, seed);
    cpu::Options options{.checks = cpu::Checks::Track,
                         .undefined_results = true,
                         .loose_formulas = claim_.lowers_formulas,
                         .loose_arithmetic = claim_.changes_rounding,
                         .subgroup_size = seed % 4 == 3 ? 8U : 32U,
                         .step_limit = step_limit,
                         .memory_limit = size_t{256} << 20};
    const cpu::Program before = decode_original(claim_, constants, options);
    const Id entry_point = counterpart_of(claim_);
    if (!entry_point) return "the entry point is gone";
    options.undefined_results = false;
    options.nan_wins = true;  // where the original has such a NaN, its result is undefined
    options.step_limit *= most_slowdown;
    options.memory_limit *= 4;
    const cpu::Program after = cpu::decode(claim_.after, entry_point, constants, options);

    Trial trial(before, recipe);
    std::optional<std::string> difference;
    const uint32_t quads = before.stage == spv::ExecutionModel::GLCompute ? 1 : quads_for_each_seed;
    for (uint32_t quad = 0; quad < quads && !difference; ++quad) difference = try_run(trial, before, after, quad);
    steps_ += trial.steps;
    return difference;
  }

  // After the plain seeds, it tries by turns a new seed and two changes to inputs that have reached new code.
  Verdict run() {
    std::vector<Recipe> fruitful;
    uint32_t last_gain = 0;
    for (uint32_t turn = 0; turn < most_tries && steps_ < steps_in_all; ++turn) {
      const bool satisfied = compared_ > 0 && (reached_count_ == instructions_ || turn > last_gain + patience);
      if (satisfied && turn >= (steps_ > cheap_steps ? plain_seeds : cheap_tries)) break;
      Recipe recipe{turn};
      if (turn >= plain_seeds) {
        if (!satisfied && turn % 3 != 0 && !fruitful.empty())
          recipe = turn % 3 == 1 ? fruitful.back() : fruitful[turn % fruitful.size()];
        recipe.changes.push_back(scramble(turn));
      }
      const size_t reached_before = reached_count_;
      const bool all_too_long = runs_ == 0 && steps_ >= 3 * steps_for_each_run;
      try {
        if (auto difference = try_inputs(recipe, all_too_long ? steps_for_long_run : steps_for_each_run))
          return {Verdict::Kind::Different, std::move(*difference), recipe};
      } catch (const Misfit& misfit) {
        if (obstacle_.empty()) obstacle_ = misfit.what();
      }
      if (reached_count_ == reached_before) continue;
      last_gain = turn;
      fruitful.push_back(recipe);
    }
    return conclude();
  }

 private:
  std::optional<std::string> try_run(Trial& trial, const cpu::Program& before, const cpu::Program& after,
                                     uint32_t quad) {
    std::vector<uint64_t> lanes_run(before.steps.size());
    Observation wanted;
    try {
      wanted = trial.observe(before, {.quad = quad, .lanes_run = &lanes_run});
    } catch (const cpu::Fault& fault) {
      if (obstacle_.empty()) obstacle_ = fault.what();
      return std::nullopt;
    }
    const bool is_comparable = !trial.dropped_write || before.has_offsets == after.has_offsets;
    Agreement agreement;
    std::optional<std::string> new_fault;
    try {
      Observation got = trial.observe(after, {.quad = quad});
      trial.complete(wanted, got);
      agreement = compare(wanted, got, float_match_);
    } catch (const cpu::Fault& fault) {
      new_fault = formatted("now {}", fault.what());
    }

    // The original may itself be that sensitive to what SPIR-V leaves open.
    std::vector<Mismatch>& mismatches = agreement.mismatches;
    if (!is_comparable && (new_fault || !mismatches.empty())) {
      if (obstacle_.empty()) obstacle_ = "it writes out of bounds";
      return std::nullopt;
    }
    for (uint64_t variation = 1; variation <= variations && (new_fault || !mismatches.empty()); ++variation) {
      try {
        Observation variant = trial.observe(before, {quad, variation});
        trial.complete(wanted, variant);
        const size_t excused = std::erase_if(
            mismatches, [&](const Mismatch& mismatch) { return explains(variant, mismatch, float_match_); });
        agreement.compared -= std::min<uint64_t>(excused, agreement.compared);
        unstable_ += excused;
      } catch (const cpu::Fault&) {
        return std::nullopt;
      }
    }
    if (new_fault) return new_fault;
    if (!mismatches.empty()) return describe(mismatches.front());
    ++runs_;
    compared_ += agreement.compared;
    undefined_ += agreement.undefined;
    note_reached(before, lanes_run);
    return std::nullopt;
  }

  void note_reached(const cpu::Program& program, const std::vector<uint64_t>& lanes_run) {
    for (size_t index = 0; index < lanes_run.size(); ++index) {
      if (!program.steps[index].source) continue;
      const bool reached = lanes_run[index] > 0;
      Coverage& coverage = coverage_[program.steps[index].source];
      if (coverage == Coverage::Unknown) ++instructions_;
      if (reached && coverage != Coverage::Reached) ++reached_count_;
      coverage = std::max(coverage, reached ? Coverage::Reached : Coverage::Missed);
    }
  }

  Verdict conclude() const {
    if (runs_ == 0) return {Verdict::Kind::Unchecked, "on the generated inputs, " + obstacle_};
    const bool has_no_effect = reached_count_ == instructions_ && undefined_ + unstable_ == 0;
    if (compared_ == 0 && !has_no_effect)
      return {Verdict::Kind::Unchecked, "it writes nothing defined on the generated inputs"};
    std::string detail = formatted("{} values agree in {} runs", compared_, runs_);
    if (reached_count_ < instructions_) {
      detail += formatted("; no run reaches {} of its {} instructions, which are not checked",
                          instructions_ - reached_count_, instructions_);
    }
    if (unstable_ > 0) detail += formatted("; {} values depend too much on rounding or order to be checked", unstable_);
    return {Verdict::Kind::Same, std::move(detail)};
  }

  enum class Coverage : uint8_t { Unknown, Missed, Reached };

  const Claim& claim_;
  FloatMatch float_match_;
  uint64_t steps_ = 0;
  uint32_t runs_ = 0;
  uint64_t compared_ = 0;
  uint64_t undefined_ = 0;
  uint64_t unstable_ = 0;
  std::string obstacle_;  // what ended the first run that the original did not finish
  SideTable<Coverage> coverage_;
  size_t instructions_ = 0;
  size_t reached_count_ = 0;
};

}  // namespace

Verdict verify_claim(const Claim& claim) {
  try {
    return Session(claim).run();
  } catch (const CompileError& error) {
    return {Verdict::Kind::Unchecked, error.what()};
  }
}

bool differs_on(const Claim& claim, const Recipe& recipe) {
  try {
    return Session(claim).try_inputs(recipe, steps_for_long_run).has_value();
  } catch (const CompileError&) {
    return false;
  }
}

}  // namespace sheen::run
