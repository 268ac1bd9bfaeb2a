// The values of a rule's right side and conditions, before any instruction is made.
#pragma once

#include <optional>

#include "analysis/ranges.h"
#include "passes/opt/rules/match.h"

namespace sheen::rules {

// A value that exists, a constant, or the result of a step of a plan. A vector whose lanes are all equal is carried as
// a scalar for as long as it can be. Term{} is failure.
struct Term {
  Id element;          // its component type; the whole type for anything but a vector
  uint8_t lanes = 1;   // that it has
  uint8_t spread = 1;  // that it stands for
  bool is_constant = false;
  uint8_t step = 0;  // unless it is a constant or has an id
  Id id;
  std::array<uint64_t, max_lanes> bits{};

  explicit operator bool() const { return static_cast<bool>(element); }
  uint64_t lane(size_t index) const { return bits[lanes == 1 ? 0 : index]; }
};

inline Term constant_term(Id element, uint64_t bits) {
  return {.element = element, .is_constant = true, .bits = {bits}};
}
Term bound_term(const Shader& shader, const Binding& binding);

// Evaluates a componentwise op on constants. It fails if a lane is undefined or NaN.
Term fold_terms(const Shader& shader, Op op, Id element, std::span<const Term> operands);

// Answers the queries of one match.
class Oracle {
 public:
  Oracle(Shader& shader, const Match& match) : shader_(shader), match_(match) {}

  // Any query but As. A Width comes as an `element`, and other numbers in the type of the first argument.
  Term answer(Query query, Id element, std::span<const Term> arguments);

 private:
  const KnownBits& bits_of(Id value);

  Shader& shader_;
  const Match& match_;
  // A rule often asks about one value several times.
  Id last_asked_;
  std::optional<KnownBits> last_bits_;
};

}  // namespace sheen::rules
