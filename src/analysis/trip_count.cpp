#include "analysis/trip_count.h"

#include <algorithm>

#include "ir/constants.h"
#include "ir/control_flow.h"
#include "ir/eval/constant.h"
#include "support/small_vector.h"

namespace sheen {
namespace {

constexpr int deepest_expression = 5;  // bounds the recursion
constexpr size_t most_counters = 8;
constexpr size_t most_tests = 4;

class Simulation {
 public:
  Simulation(Shader& shader, Id body) : shader_(shader), back_edge_(shader[terminator_of(shader, body)]) {
    for (size_t index = 0; const Id param : params_of(shader, body)) {
      const Id initial = shader.resolve(shader[body].operand(index));
      if (is_known_constant(shader, initial) && counters_.size() < most_counters)
        counters_.push_back({param, index, initial});
      ++index;
    }
  }

  bool has_counter() const { return !counters_.empty(); }

  // The constant that a value has in this iteration, if it is known.
  Id evaluate(Id value, int depth = 0) {
    value = shader_.resolve(value);
    const Inst& inst = shader_[value];
    if (is_known_constant(shader_, value)) return value;
    if (inst.op == Op::Param) {
      const Counter* counter = std::ranges::find(counters_, value, &Counter::param);
      return counter != counters_.end() ? counter->value : Id{};
    }
    if (depth == deepest_expression || shader_.is_global(value) || !inst.literals().empty() ||
        inst.operands().size() > 3 || inst.has(Trait::Reads | Trait::Writes | Trait::Convergent) ||
        inst.flags.any(Flag::Pinned)) {
      return {};
    }
    SmallVector<Id> operands;
    for (const Id operand : inst.operands()) {
      operands.push_back(evaluate(operand, depth + 1));
      if (!operands.back()) return {};
    }
    return evaluate_constant(shader_, inst.op, inst.type, operands, inst.flags);
  }

  void next_iteration() {
    SmallVector<Counter> next;
    for (const Counter& counter : counters_) {
      if (const Id value = evaluate(edge_values(back_edge_)[counter.index]))
        next.push_back({counter.param, counter.index, value});
    }
    counters_ = next;
  }

 private:
  struct Counter {
    Id param;
    size_t index;
    Id value;
  };

  Shader& shader_;
  const Inst& back_edge_;
  SmallVector<Counter> counters_;
};

SmallVector<Id> tests_of(const Shader& shader, Id loop) {
  SmallVector<Id> tests;
  for (const Id id : instructions_in(shader, body_of(shader, loop))) {
    if (is_conditional_exit(shader.op(id)) && exit_label(shader[id]) == loop && tests.size() < most_tests)
      tests.push_back(id);
  }
  return tests;
}

}  // namespace

bool may_count_trips(Shader& shader, Id loop) {
  Simulation simulation(shader, body_of(shader, loop));
  const auto is_known = [&](Id test) { return static_cast<bool>(simulation.evaluate(exit_condition(shader[test]))); };
  return simulation.has_counter() && std::ranges::any_of(tests_of(shader, loop), is_known);
}

std::optional<TripCount> count_trips(Shader& shader, Id loop, uint32_t most_trips) {
  const SmallVector<Id> tests = tests_of(shader, loop);
  Simulation simulation(shader, body_of(shader, loop));
  for (uint32_t trips = 0; trips <= most_trips; ++trips) {
    bool any_known = false;
    for (const Id test : tests) {
      const std::optional<uint64_t> condition = scalar_bits(shader, simulation.evaluate(exit_condition(shader[test])));
      if (condition && (*condition != 0) == (shader.op(test) == Op::ExitIf)) return TripCount{test, trips};
      any_known |= condition.has_value();
    }
    if (!any_known) break;
    simulation.next_iteration();
  }
  return std::nullopt;
}

bool stays_at_first(Shader& shader, Id body, Id test) {
  const Id condition = Simulation(shader, body).evaluate(exit_condition(shader[test]));
  return shader.op(condition) == (shader.op(test) == Op::ExitIf ? Op::ConstantFalse : Op::ConstantTrue);
}

}  // namespace sheen
