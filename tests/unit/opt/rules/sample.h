// Builds the left sides of rules as real instructions, with random types and constants.
#pragma once

#include <vector>

#include "passes/opt/rewriter.h"
#include "passes/opt/rules/rule.h"

namespace sheen::rules {

// std::uniform_int_distribution differs between libraries, and the tests should not.
class Dice {
 public:
  explicit Dice(uint64_t seed) : state_(seed) {}

  uint64_t bits() {
    state_ += 0x9E3779B97F4A7C15;
    const uint64_t mixed = (state_ ^ state_ >> 30) * 0xBF58476D1CE4E5B9;
    return (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
  }
  uint32_t below(size_t count) { return static_cast<uint32_t>((bits() >> 32) % count); }
  bool one_in(size_t count) { return below(count) == 0; }
  template <class T>
  T pick(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }

  uint64_t edge_integer(uint32_t width);
  // A tame float is special, or so small and short that sums and products stay accurate.
  uint64_t edge_float(uint32_t width, bool tame);

 private:
  uint64_t state_;
};

bool may_round_differently(const Rule& rule);

// A block with one expression in it.
class Sample {
 public:
  // The same `type_seed` gives the same types, so that a caller can search for constants once the types are valid.
  Sample(Shader& shader, uint64_t type_seed, Dice& dice);

  // None if the types that it drew are not valid. Where `depth` allows, a variable may be the left side of another
  // rule.
  Id build(const Rule& rule, int depth = 0);
  void prefer_bytes() { bytes_ = true; }

  Id block() const { return block_; }
  const std::vector<Id>& matched() const { return matched_; }
  SideTable<uint32_t>& use_counts() { return use_counts_; }

 private:
  struct Scope {
    const Rule& rule;
    int depth;
    std::array<Id, max_slots> named{};
  };

  Id value(Scope& scope, const Node& use, Id type);
  Id instruction(Scope& scope, const Node& node, Id type);
  Id variable(const Scope& scope, Id type);
  Id bounded(const Scope& scope, Id input);
  Id constant(const Scope& scope, Id type);
  uint64_t related_integer(uint32_t width);
  Id emit(Op op, Id type, Ids operands);

  Id any_type();
  Id any_scalar();
  Id any_integer();
  Id any_matrix(Id real);
  Id operand_type(Op op, size_t index, size_t arity, Id result, Id previous);
  Id with_any_sign(Id type);

  Shader& shader_;
  Dice types_;
  Dice& dice_;
  Id block_;
  Builder builder_;
  Id root_type_;
  bool bytes_ = false;
  uint32_t lanes_;  // of most vectors
  uint32_t offset_ = 0;
  uint32_t count_ = 0;  // with offset_, a bit field that most integer constants relate to
  std::vector<Id> inputs_;
  std::vector<Id> matched_;
  SideTable<uint32_t> use_counts_;
};

// With every arithmetic capability.
Shader capable_shader();
bool is_valid(const Shader& shader, Id id);
std::span<const Rule> rule_forms();

}  // namespace sheen::rules
