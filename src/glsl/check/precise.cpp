#include "glsl/check/precise.h"

#include <algorithm>

#include "glsl/check/checker.h"
#include "glsl/check/nodes.h"

namespace sheen::glsl {
namespace {

// The member of its variable that an access is in. Elements of arrays are not told apart.
uint32_t outermost_member(const Expression& access) {
  uint32_t member = Definition::whole;
  for (const Expression* part = &access; !part->operands.empty(); part = part->operands[0]) {
    if (part->kind == ExpressionKind::Member) member = part->member;
  }
  return member;
}

// Both the qualifier of a member and that of a variable may come after the code, as in `precise gl_Position;`.
bool has_precise_target(const Definition& definition) {
  if (definition.is_precise) return true;
  if (definition.variable == nullptr) return false;
  const Type* type = without_arrays(definition.variable->type);
  return definition.variable->qualifiers.has(Qualifier::Precise) ||
         (definition.member != Definition::whole &&
          type->members()[definition.member].qualifiers.has(Qualifier::Precise));
}

class PreciseSpreader {
 public:
  explicit PreciseSpreader(Checker& checker) : checker_(checker) {}

  void run() {
    for (const Definition& definition : checker_.code.definitions) {
      if (has_precise_target(definition)) pending_.push_back(definition.value);
    }
    if (pending_.empty()) return;
    for (const Definition& definition : checker_.code.definitions) {
      if (definition.variable != nullptr)
        waiting_.push_back({key_of(*definition.variable, definition.member), definition.value});
    }
    std::ranges::sort(waiting_, {}, &Waiting::key);
    while (!pending_.empty()) {
      Expression& next = *pending_.back();
      pending_.pop_back();
      if (!next.is_precise) mark(next);
    }
  }

 private:
  struct Waiting {
    uint64_t key;
    Expression* value;  // null once it is pending
  };

  static uint64_t key_of(const Variable& variable, uint32_t member) { return uint64_t{variable.number} << 32 | member; }

  void mark(Expression& expression) {
    expression.is_precise = true;
    if (const Variable* variable = root_variable(expression)) {
      const uint32_t member = outermost_member(expression);
      const uint64_t whole = key_of(*variable, Definition::whole);
      release(whole, whole);
      if (member != Definition::whole) {
        release(key_of(*variable, member), key_of(*variable, member));
      } else if (released_whole_.resize(checker_.variable_count); !released_whole_[variable->number]) {
        released_whole_[variable->number] = true;
        release(key_of(*variable, 0), whole - 1);
      }
      return;
    }
    // What `=` overwrites is no input.
    const bool is_plain_store = expression.kind == ExpressionKind::Assign && expression.operation == Operation::None;
    for (Expression* operand : expression.operands.subspan(is_plain_store ? 1 : 0)) pending_.push_back(operand);
  }

  // The definitions of one key are released together, so the first tells about them all.
  void release(uint64_t first_key, uint64_t last_key) {
    auto next = std::ranges::lower_bound(waiting_, first_key, {}, &Waiting::key);
    for (; next != waiting_.end() && next->key <= last_key; ++next) {
      if (next->value == nullptr && first_key == last_key) return;
      if (next->value != nullptr) pending_.push_back(std::exchange(next->value, nullptr));
    }
  }

  Checker& checker_;
  std::vector<Expression*> pending_;
  std::vector<Waiting> waiting_;
  std::vector<bool> released_whole_;  // by Variable::number
};

}  // namespace

void note_definition(Checker& checker, const Expression& target, Expression& value) {
  Variable* variable = root_variable(target);
  checker.code.definitions.push_back({variable, variable != nullptr ? outermost_member(target) : Definition::whole,
                                      access_qualifiers(target).any(Qualifier::Precise), &value});
}

void note_definition(Checker& checker, Variable& variable, Expression& value) {
  checker.code.definitions.push_back({.variable = &variable, .value = &value});
}

void note_precise_result(Checker& checker, Expression& value) {
  checker.code.definitions.push_back({.is_precise = true, .value = &value});
}

void spread_precise(Checker& checker) { PreciseSpreader(checker).run(); }

}  // namespace sheen::glsl
