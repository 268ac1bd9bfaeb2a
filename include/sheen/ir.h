// Walks and builds the IR of a Module. Ops, operands and literals are those of the text form (docs/reference/ir.md),
// and docs/reference/editing.md has the layout of control flow.
#pragma once

#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "sheen/op_name.h"

namespace sheen::ir {

struct State;  // no part of the API
class Nodes;

// A literal: a number, or an enumerant such as BuiltIn::Position.
struct Word {
  template <class Number>
    requires std::is_integral_v<Number> || std::is_enum_v<Number>
  constexpr Word(Number number) : bits(static_cast<uint32_t>(number)) {}

  uint32_t bits;
};

struct SourcePlace {
  std::string_view file;
  uint32_t line = 0;  // 0 if it is not known
  uint32_t column = 0;
};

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

  // Such as Op::IAdd, Op::Sqrt, Op::TypeVector or Op::Loop. It is also a string_view of that name.
  OpName op() const;
  // Its debug name.
  std::string_view name() const;
  // Of a block, a construct or a function that has none of its own: that of the first instruction in it that has one.
  SourcePlace place() const;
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
  std::optional<uint32_t> decoration(Decoration which) const;
  std::optional<uint32_t> member_decoration(size_t member, Decoration which) const;
  std::optional<BuiltIn> built_in() const;
  // Whether a function or a variable is defined by another module.
  bool is_imported() const;
  // Whether it has to run even if its result is unused.
  bool has_effect() const;
  // Whether it asks for fast math, so that a pass may change its rounding and ignore NaN and infinity.
  bool allows_fast_math() const;

  // These two apply to a pointer or its type.
  std::optional<StorageClass> storage_class() const;
  Node pointee() const;
  // Of a type: a member of a struct, an element of an array, a column of a matrix or a component of a vector.
  Node element_type(size_t index = 0) const;
  // Of a type: how many of those it has, or 0 if that is not known before specialisation or run time.
  uint32_t element_count() const;
  // Of a struct type.
  std::string_view member_name(size_t member) const;

  // The instructions, blocks and globals that have it as an operand, each once, without debug information.
  std::vector<Node> users() const;
  // Of an instruction: the block that it is directly in.
  Node block() const;
  // Of an instruction or a block.
  Node function() const;
  // Places to build before. The first is where the code of a block or a function starts, after its Params. The second
  // follows an instruction, and the Params of a construct.
  Node start() const;
  Node after() const;

  // Of a function, a loop or a scope: its only block.
  Node body() const;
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

  // The lists above are copies. These ranges give the same Nodes and allocate nothing. A loop over one may remove,
  // replace or move the current instruction, and does not meet what it builds directly before that one.
  Nodes each_operand() const;
  Nodes each_block() const;
  Nodes each_param() const;
  Nodes each_instruction() const;
  Nodes walk() const;  // all_instructions

  // These edit an instruction inside a function. The Module verifies the result before it next uses it.
  void set_operand(size_t index, Node value) const;
  void set_literal(size_t index, Word value) const;
  // These two also apply to a global variable and a function.
  // Every use gets `value`, so `value` must not use this Node itself.
  void replace_with(Node value) const;
  void remove() const;

  // Each of these returns the Node itself, so that they can be chained. A decoration takes the place of an earlier one
  // of its kind. A type or a constant that is shared by all who spell it the same cannot be decorated, but its clone
  // can.
  Node set_name(std::string_view text) const;
  Node decorate(Decoration which, const std::vector<Word>& parameters = {}) const;
  Node decorate_with_text(Decoration which, std::string_view text, const std::vector<Word>& parameters = {}) const;
  Node undecorate(Decoration which) const;
  Node set_member_name(size_t member, std::string_view text) const;
  Node decorate_member(size_t member, Decoration which, const std::vector<Word>& parameters = {}) const;
  Node undecorate_member(size_t member, Decoration which) const;

  // These change a variable, and the types of the access chains that start from it.
  void set_pointee(Node held) const;
  void set_storage_class(StorageClass storage) const;
  // Of a variable: a constant, or null for none.
  void set_initializer(Node constant_value) const;

  // Another function, global variable, or struct, array or pointer type like this one, with its decorations.
  Node clone() const;

 private:
  friend struct State;
  Node(State* state, uint32_t index) : state_(state), index_(index) {}

  State* state_ = nullptr;
  uint32_t index_ = 0;
};

// A forward range of Nodes.
class Nodes {
 public:
  enum class Kind : uint8_t { Operands, Blocks, Params, Instructions, Nested };

  class Iterator {
   public:
    using value_type = Node;
    using reference = Node;
    using pointer = void;
    using difference_type = std::ptrdiff_t;
    using iterator_category = std::forward_iterator_tag;

    Node operator*() const;
    Iterator& operator++();
    Iterator operator++(int) { return std::exchange(*this, std::next(*this)); }
    bool operator==(const Iterator& other) const { return current_ == other.current_ && next_ == other.next_; }

   private:
    friend class Nodes;
    void settle(uint32_t candidate);

    Node root_;
    Kind kind_ = Kind::Operands;
    uint32_t current_ = 0;
    uint32_t next_ = 0;  // an instruction, or the index of an operand
    uint32_t moves_ = 0;
  };

  Nodes(Node root, Kind kind) : root_(root), kind_(kind) {}

  Iterator begin() const;
  Iterator end() const { return {}; }
  bool empty() const { return begin() == end(); }
  // It counts them.
  size_t size() const { return static_cast<size_t>(std::distance(begin(), end())); }

 private:
  Node root_;
  Kind kind_;
};

// Inserts instructions before another one, or at the end of a block. They get its source location, and its rules for
// floats besides the Module's. A mistake gives a null Node, and becomes the Module's error. sheen/code.h has a
// builder that chooses ops and types by itself.
class Builder {
 public:
  explicit Builder(Node position) : position_(position) {}

  // A type or a constant is not inserted, and equal ones are the same Node.
  Node emit(std::string_view op, Node type = {}, const std::vector<Node>& operands = {},
            const std::vector<uint32_t>& literals = {}) const;
  Node emit(Op op, Node type = {}, const std::vector<Node>& operands = {},
            const std::vector<Word>& literals = {}) const;
  // A scalar, or a vector with this value in each component.
  Node integer(Node type, uint64_t bits) const;
  Node real(Node type, double value) const;

  // These make constructs with empty blocks, which have to be filled and ended with an Exit.
  Node make_if(Node condition) const;
  Node make_loop(const std::vector<Node>& initial_values) const;
  Node make_scope() const;
  // It has a block for each list of values, and then one for the default.
  Node make_switch(Node selector, const std::vector<std::vector<uint64_t>>& cases) const;

  // These take an instruction, or a construct with its contents and its Params. In the clone, the second of each pair
  // is used in place of the first.
  Node clone(Node original, const std::vector<std::pair<Node, Node>>& substitutions = {}) const;
  void move_here(Node instruction) const;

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
