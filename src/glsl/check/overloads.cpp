// The choice among overloads; see conversions.h.
#include "glsl/check/checker.h"
#include "glsl/check/conversions.h"
#include "support/small_vector.h"

namespace sheen::glsl {
namespace {

bool passes(const Checker& checker, const Type* argument, FormalParameter parameter) {
  if (argument == parameter.type) return true;
  return (parameter.direction == Direction::Out || converts_implicitly(checker, argument, parameter.type)) &&
         (parameter.direction == Direction::In || converts_implicitly(checker, parameter.type, argument));
}

enum class Ranking : uint8_t {
  Promotions,  // of the explicit arithmetic types: to int and to double, before any other conversion
  Core,        // from float to double, then to float before to double
};

// Whether converting an argument to `first` is better than converting it to `second`.
bool is_better_conversion(Base from, Base first, Base second, Ranking ranking) {
  if (first == second || from == second) return false;
  if (from == first) return true;
  const auto is_promotion = [&](Base to) {
    if (to == Base::Double) return from == Base::Float || (from == Base::Float16 && ranking == Ranking::Promotions);
    return to == Base::Int && is_integer(from) && bit_width(from) < 32 && ranking == Ranking::Promotions;
  };
  if (is_promotion(first) || is_promotion(second)) return is_promotion(first);
  return ranking == Ranking::Core && first == Base::Float && second == Base::Double;
}

OverloadChoice rank_candidates(std::span<const Signature> candidates, std::span<const int> viable,
                               std::span<Expression* const> arguments, Ranking ranking) {
  const auto wins_an_argument = [&](int first, int second) {
    for (size_t index = 0; index < arguments.size(); ++index) {
      if (is_better_conversion(arguments[index]->type->base, candidates[first][index].type->base,
                               candidates[second][index].type->base, ranking))
        return true;
    }
    return false;
  };
  const auto beats = [&](int first, int second) {
    return wins_an_argument(first, second) && !wins_an_argument(second, first);
  };
  int best = viable[0];
  for (const int candidate : viable) {
    if (beats(candidate, best)) best = candidate;
  }
  for (const int candidate : viable) {
    if (candidate != best && !beats(best, candidate)) return {best, candidate};
  }
  return {best};
}

}  // namespace

bool accepts(const Checker& checker, Signature signature, std::span<Expression* const> arguments) {
  if (signature.size() != arguments.size()) return false;
  for (size_t index = 0; index < arguments.size(); ++index) {
    if (!passes(checker, arguments[index]->type, signature[index])) return false;
  }
  return true;
}

std::string why_not_accepted(const Checker& checker, Signature signature, std::span<Expression* const> arguments) {
  if (signature.size() != arguments.size())
    return formatted("it takes {} argument{}, not {}", signature.size(), signature.size() == 1 ? "" : "s",
                     arguments.size());
  for (size_t index = 0; index < arguments.size(); ++index) {
    const Type* given = arguments[index]->type;
    const FormalParameter parameter = signature[index];
    if (passes(checker, given, parameter)) continue;
    const bool fails_inward =
        parameter.direction != Direction::Out && !converts_implicitly(checker, given, parameter.type);
    return formatted("argument {} has type '{}', which {} '{}'", index + 1, type_name(checker.names, given),
                     fails_inward ? "does not convert to" : "cannot receive an output of type",
                     type_name(checker.names, parameter.type));
  }
  return {};
}

OverloadChoice choose_overload(const Checker& checker, std::span<const Signature> candidates,
                               std::span<Expression* const> arguments) {
  SmallVector<int> viable;
  for (size_t index = 0; index < candidates.size(); ++index) {
    if (accepts(checker, candidates[index], arguments)) viable.push_back(static_cast<int>(index));
  }
  if (viable.size() < 2) return {viable.empty() ? -1 : viable[0]};
  return rank_candidates(candidates, viable, arguments,
                         has_explicit_types(checker) ? Ranking::Promotions : Ranking::Core);
}

std::string argument_types(const Checker& checker, std::span<Expression* const> arguments) {
  std::string text;
  for (const Expression* argument : arguments)
    text += (text.empty() ? "" : ", ") + type_name(checker.names, argument->type);
  return "(" + text + ")";
}

}  // namespace sheen::glsl
