#include "screen.h"

#include <algorithm>
#include <cmath>

#include "check.h"

namespace sheen::rules {
namespace {

// For arithmetic that is inside no pattern.
constexpr uint64_t other_arithmetic = signature::constant - 1;

bool is_analysed(const SourceRule& rule, const Tree& operand) {
  const auto asks = [&](const Tree* tree) {
    return tree->kind == NodeKind::Query && asks_analysis(static_cast<Query>(tree->code)) &&
           tree->children[0].name == operand.name;
  };
  return std::ranges::any_of(rule.conditions,
                             [&](const Tree& tree) { return std::ranges::any_of(flatten(tree), asks); });
}

bool admits(const Screen& screen, size_t place, uint64_t value) {
  const uint64_t wrong = (signature::field(place, value) ^ screen.filter.wanted) & screen.filter.mask;
  return (wrong & signature::field(place, signature::field_mask)) == 0 && (value != 0 || !screen.analysed.at(place));
}

template <class Test>
std::string mask_of(std::span<const Screen> screens, Test test) {
  uint64_t mask = 0;
  for (size_t index = 0; index < screens.size(); ++index) mask |= test(screens[index]) ? uint64_t{1} << index : 0;
  return std::to_string(mask) + "U,";
}

}  // namespace

uint64_t Screener::class_of(Op op) const {
  if (op == Op::ConstantTrue || op == Op::ConstantFalse || op == Op::Constant || op == Op::ConstantComposite)
    return signature::constant;
  const auto found = classes_.find(op == Op::VectorTimesScalar ? Op::FMul : op);
  if (found != classes_.end()) return found->second;
  return has_trait(op, Trait::Componentwise) || (in_family(op, Family::Std450) && !is_interpolation(op))
             ? other_arithmetic
             : 0;
}

signature::Filter Screener::field_for(const Tree& tree) {
  using namespace signature;
  if (tree.kind == NodeKind::Variable) return {0, 0};
  if (tree.kind == NodeKind::Constant) return {constant, constant};
  if (tree.kind == NodeKind::Op) {
    // Ops may share a class, since a signature only filters.
    classes_.emplace(tree.op(), 1 + classes_.size() % other_arithmetic);
    return {field_mask, class_of(tree.op())};
  }
  if (tree.literal == 0) return {field_mask, std::signbit(tree.literal) ? negative : zero};
  if (std::abs(tree.literal) == 1) return {field_mask, tree.literal < 0 ? negative : one};
  // An integer such as 255 looks like a narrower -1.
  return tree.literal < 255 ? Filter{field_mask, constant} : Filter{constant, constant};
}

Screen Screener::screen_for(const SourceRule& rule, const Tree& pattern) {
  Screen screen{.is_inexact = rule.is_inexact};
  std::array<std::string, signature::place_count> names;
  const auto note = [&](size_t place, const Tree& tree) {
    const signature::Filter field = field_for(tree);
    screen.filter.mask |= signature::field(place, field.mask);
    screen.filter.wanted |= signature::field(place, field.wanted);
    names.at(place) = tree.name;
  };
  for (size_t outer = 0; outer < std::min<size_t>(pattern.children.size(), 3); ++outer) {
    const Tree& operand = pattern.children[outer];
    note(outer, operand);
    if (outer == 2) break;
    screen.analysed.at(outer) = is_analysed(rule, operand);
    for (size_t inner = 0; inner < std::min<size_t>(operand.children.size(), 2); ++inner)
      note(signature::inner_place(outer, inner), operand.children[inner]);
  }
  for (size_t pair = 0; pair < signature::pairs.size(); ++pair) {
    const auto [first, second] = signature::pairs.at(pair);
    if (names.at(first).empty() || names.at(first) != names.at(second)) continue;
    screen.filter.mask |= signature::pair_bit(pair);
    screen.filter.wanted |= signature::pair_bit(pair);
  }
  return screen;
}

std::string sieves_for(std::span<const Screen> screens) {
  std::string text;
  for (size_t base = 0; base < screens.size(); base += 64) {
    const auto group = screens.subspan(base, std::min<size_t>(64, screens.size() - base));
    text += "{{";
    for (size_t place = 0; place < 2; ++place) {
      text += "{";
      for (uint64_t value = 0; value < signature::class_count; ++value)
        text += mask_of(group, [&](const Screen& screen) { return admits(screen, place, value); });
      text += "},";
    }
    const auto if_distinct = [](const Screen& screen) { return (screen.filter.mask & signature::pair_bit(0)) == 0; };
    const auto is_exact = [](const Screen& screen) { return !screen.is_inexact; };
    text += "}," + mask_of(group, if_distinct) + mask_of(group, is_exact) + "},\n";
  }
  return text;
}

}  // namespace sheen::rules
