// Rules in the form that the rule compiler (tools/rules) gives them. docs/internals/extending.md has the language.
#pragma once

#include <array>

#include "ir/inst.h"

namespace sheen::rules {

inline constexpr size_t max_slots = 8;          // names in a rule
inline constexpr size_t max_pattern_size = 16;  // nodes
inline constexpr size_t max_operands = 4;       // of an op in a rule

enum class NodeKind : uint8_t { Op, Variable, Constant, Literal, Query };

// What a rule can ask about its match. The answers are constants.
enum class Query : uint8_t {
  Width,
  MayBeSet,
  SurelySet,
  Most,
  Low,
  High,
  NotNegative,
  IsNormal,
  IsUniform,
  Narrower,
  SelectsByScalar,
  As,
};

constexpr bool asks_analysis(Query query) { return query >= Query::MayBeSet && query <= Query::NotNegative; }

// Trees are stored in preorder.
struct Node {
  static constexpr uint8_t unnamed = max_slots;

  NodeKind kind;
  uint8_t slot;  // of its name
  uint8_t arity;
  uint8_t size;   // of its tree
  uint16_t code;  // an Op, a Query or an index into the literals
  bool one_use;   // the match fails if anything else uses it
  bool kept;      // the replacement uses it

  Op op() const { return static_cast<Op>(code); }
  Query query() const { return static_cast<Query>(code); }
  const Node& child(size_t index) const {
    const Node* node = this + 1;
    for (; index > 0; --index) node += node->size;
    return *node;
  }
};

// One order of the operands of one rule.
struct Rule {
  uint16_t pattern;      // an index into the nodes
  uint16_t replacement;  // followed by the conditions
  uint16_t source;       // the same for all commuted forms
  uint16_t forbidden;    // Flags that no matched instruction may have
  uint8_t condition_count;
  bool accepts_tie;
  bool is_inexact;  // it is only for instructions that ask for fast math
};

// A signature sums up the top of an expression in a word, so that one comparison rules out most patterns. It has a
// field for each place (operands 0, 1 and 2, then operands 0 and 1 of the first two), and a bit for each of some pairs
// of places that hold the same value.
namespace signature {

inline constexpr size_t place_count = 7;
constexpr size_t inner_place(size_t outer, size_t inner) { return 3 + 2 * outer + inner; }

inline constexpr uint64_t field_mask = 0x7F;
inline constexpr uint64_t constant = 0x40;  // smaller values are classes of ops
inline constexpr uint64_t zero = constant | 1;
inline constexpr uint64_t one = constant | 2;
inline constexpr uint64_t negative = constant | 3;  // -0 or -1
inline constexpr size_t class_count = negative + 1;
constexpr uint64_t field(size_t place, uint64_t value) { return value << 7 * place; }

inline constexpr std::array<std::array<uint8_t, 2>, 15> pairs = {{{0, 1},
                                                                  {0, 5},
                                                                  {0, 6},
                                                                  {1, 3},
                                                                  {1, 4},
                                                                  {3, 5},
                                                                  {3, 6},
                                                                  {4, 5},
                                                                  {4, 6},
                                                                  {3, 4},
                                                                  {5, 6},
                                                                  {1, 2},
                                                                  {0, 2},
                                                                  {2, 3},
                                                                  {2, 4}}};
constexpr uint64_t pair_bit(size_t pair) { return field(place_count, 1) << pair; }

struct Filter {
  uint64_t mask;
  uint64_t wanted;
};

// Which of 64 consecutive rules can match, given the first two operands.
struct Sieve {
  uint64_t by_class[2][class_count];
  uint64_t if_distinct;
  uint64_t without_fast_math;
};

}  // namespace signature

// Generated from the .rules files. The rules for an op run from first_rule[op] to first_rule[op + 1], best first.
extern const uint16_t first_rule[op_count + 1];
extern const uint8_t op_classes[op_count];  // 0 for an op that no pattern or analysis looks into
extern const signature::Sieve sieves[];
extern const signature::Filter filters[];
extern const Rule all_rules[];
extern const Node nodes[];
extern const double literals[];

}  // namespace sheen::rules
