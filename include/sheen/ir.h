// Walks and builds the IR of a Module. Ops, operands and literals are those of the text form (docs/reference/ir.md),
// and docs/reference/library.md has the layout of control flow.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace sheen::ir {

struct State;  // no part of the API

// A handle to a type, constant, variable, function, block or instruction. It is valid for as long as its Module.
//
// A question that does not apply gets an empty answer, so a null Node can be asked anything. A Node that was replaced
// stands for its replacement.
class Node {
 public:
  Node() = default;

  // False if it is null or was removed.
  explicit operator bool() const;
  bool operator==(const Node& other) const { return state_ == other.state_ && number() == other.number(); }
  // Small, and unique within the Module: a key for tables.
  uint32_t number() const;

  // Such as "IAdd", "Sqrt", "TypeVector" or "Loop".
  std::string_view op() const;
  // Its debug name.
  std::string_view name() const;
  Node type() const;
  std::vector<Node> operands() const;
  Node operand(size_t index) const;
  std::span<const uint32_t> literals() const;
  // The name of the enumerant in a literal, such as "Storage" or "WorkgroupId".
  std::string_view enumerant(size_t index) const;
  // The bits of a scalar constant that awaits no specialisation, zero-extended.
  std::optional<uint64_t> constant() const;
  // The first parameter of a decoration such as "Binding", or 0 for one without any, such as "NonUniform". Empty if it
  // is not so decorated. A name that SPIR-V lacks becomes the Module's error.
  std::optional<uint32_t> decoration(std::string_view decoration_name) const;
  // The same for a member of a struct type.
  std::optional<uint32_t> member_decoration(size_t member, std::string_view decoration_name) const;
  // Whether it has to run even if its result is unused.
  bool has_effect() const;
  // Whether it asks for fast math, so that a pass may change its rounding and ignore NaN and infinity.
  bool allows_fast_math() const;

  // Of a function or a construct.
  std::vector<Node> blocks() const;
  // Of a block: the function or construct that it belongs to.
  Node owner() const;
  // Of a block or a construct: the Params that receive the values of the exits to it.
  std::vector<Node> params() const;
  // Of a block: those directly in it, without debug information.
  std::vector<Node> instructions() const;
  // The same at any depth, in program order, of a block, a construct or a function.
  std::vector<Node> all_instructions() const;

  // These edit an instruction inside a function. The Module verifies the result before it next uses it.
  void set_operand(size_t index, Node value) const;
  // Every use gets `value`, so `value` must not use this Node itself.
  void replace_with(Node value) const;
  void remove() const;

 private:
  friend struct State;
  Node(State* state, uint32_t index) : state_(state), index_(index) {}

  State* state_ = nullptr;
  uint32_t index_ = 0;
};

// Inserts instructions before another one, or at the end of a block. They get its source location, and its rules for
// floats besides the Module's. A mistake gives a null Node, and becomes the Module's error.
class Builder {
 public:
  explicit Builder(Node position) : position_(position) {}

  // A type or a constant is not inserted, and equal ones are the same Node.
  Node emit(std::string_view op, Node type = {}, const std::vector<Node>& operands = {},
            const std::vector<uint32_t>& literals = {}) const;
  // A scalar, or a vector with this value in each component.
  Node integer(Node type, uint64_t bits) const;
  Node real(Node type, double value) const;

  // These make constructs with empty blocks, which have to be filled and ended with an Exit.
  Node make_if(Node condition) const;
  Node make_loop(const std::vector<Node>& initial_values) const;
  Node make_scope() const;

 private:
  Node position_;
};

// What holds for a function as it is when this is made. About code that it has not seen, each answer is true.
class Analysis {
 public:
  explicit Analysis(Node function);

  // Whether a value may differ between the invocations of a subgroup, or they may part ways in a construct.
  bool is_divergent(Node value) const;
  // Whether a value may still be needed after an instruction.
  bool is_live_after(Node value, Node instruction) const;

 private:
  struct Results;
  std::shared_ptr<const Results> results_;
};

}  // namespace sheen::ir
