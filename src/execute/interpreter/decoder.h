// Turns instructions into steps. To teach it more ops, add a family: one file that holds the steps' actions and the
// function that emits them, declared below and listed in decoder.cpp.
#pragma once

#include <optional>

#include "analysis/interface.h"
#include "analysis/layout.h"
#include "execute/interpreter/subgroup.h"

namespace sheen::run::cpu {

// An instruction, or the one that a specialisation constant stands for.
struct Operation {
  Id id;
  Op op;
  Id type;
  std::span<const Id> operands;
  std::span<const uint32_t> literals;
};

struct Move {
  Row to;
  Row from;
  uint32_t rows;
};
using Moves = std::vector<Move>;

// What is known about a pointer before the program runs.
struct Deref {
  Row fixed_row = 0;  // if not 0, it always points there
  MatrixLayout matrix;
};

// Where an access goes, once its address is in a row.
struct Target {
  Row address;
  Mode mode;
  MatrixLayout matrix;
};

struct AtomicUpdate {
  Op op;
  Target target;
  Id type;
  Id semantics;
  Row value;
  Row comparator;
};

class Decoder {
 public:
  explicit Decoder(Program& target);

  const TypeInfo& type_of(Id value) const { return types[shader.type_of(value)]; }
  uint32_t rows_of(Id value) const { return type_of(value).rows; }
  // Where a value lies. It may emit a step, so ask before emitting the one that needs it.
  Row row(Id value);
  // The value of a scalar constant, or of one lane of a vector, after specialisation.
  std::optional<uint64_t> known(Id value, uint32_t lane = 0) const;
  Deref& deref(Id pointer) { return derefs_[pointer]; }
  const Interface& interface() { return interface_ ? *interface_ : interface_.emplace(shader); }

  // These rows are free again when the current block ends.
  Row allocate(uint32_t rows);
  Row define(Id value) { return place(value, allocate(rows_of(value))); }
  Row place(Id value, Row at) { return rows_[value] = at; }
  // Gives a part of a value, or all of it, a second name.
  void alias(Id value, Id source, Row offset = 0);

  // The reference lasts until the next step is emitted.
  Step& emit(Step::Action action, Row result = 0, uint32_t rows = 0, std::array<uint32_t, 4> in = {},
             const void* details = nullptr);
  // A step with the operation's result and the rows of its first operands.
  Step& emit_simple(Step::Action action, const Operation& operation, const void* details = nullptr);
  void emit_moves(Moves moves);
  void emit_fill(Row first, uint32_t rows, uint64_t bits, bool defined = true);
  template <class Details>
  const Details* keep(Details details) {
    return static_cast<const Details*>(
        program.details.emplace_back(std::make_shared<const Details>(std::move(details))).get());
  }

  // Finds the family that knows the operation.
  void decode(const Operation& operation);
  void decode(Id id);
  [[noreturn]] void unsupported(std::string_view what) const;

  // Runs the steps emitted so far on one lane, and drops them. That is how constants get their values.
  void evaluate_constants();
  void finish_constants();

  Program& program;
  const Shader& shader;
  const TypeTable& types;
  Id current;  // the instruction that new steps come from
  Row next_row = 0;

 private:
  SideTable<Row> rows_;
  SideTable<Deref> derefs_;
  std::optional<Interface> interface_;
  Subgroup constants_;
};

// Types, constants, global variables and the size of the workgroup. `used` holds what the functions name.
void decode_globals(Decoder& decoder, Id entry_point, SideTable<bool> used, std::span<const SpecConstant> constants);
// Each function comes after those that it calls, and the entry point's is last.
void decode_functions(Decoder& decoder, std::span<const Id> functions);
// Gives a variable in rows its first value.
void emit_initialiser(Decoder& decoder, Id variable);
// What Load and Store do, for ops that access memory on the side.
void emit_load(Decoder& decoder, Row result, Id pointer, Id type);
void emit_store(Decoder& decoder, Id pointer, Row value, Id type);
void emit_load(Decoder& decoder, Row result, const Target& source, Id type);
void emit_store(Decoder& decoder, const Target& target, Row value, Id type);
void emit_atomic(Decoder& decoder, Id result, const AtomicUpdate& update);

// The families. Each returns false for an op that is not its own.
bool decode_arithmetic(Decoder& decoder, const Operation& operation);
bool decode_atomic(Decoder& decoder, const Operation& operation);
bool decode_composite(Decoder& decoder, const Operation& operation);
bool decode_extended(Decoder& decoder, const Operation& operation);
bool decode_fragment(Decoder& decoder, const Operation& operation);
bool decode_image(Decoder& decoder, const Operation& operation);
bool decode_lowered(Decoder& decoder, const Operation& operation);
bool decode_memory(Decoder& decoder, const Operation& operation);
bool decode_pointer(Decoder& decoder, const Operation& operation);
bool decode_ray_tracing(Decoder& decoder, const Operation& operation);
bool decode_subgroup(Decoder& decoder, const Operation& operation);

// The freedoms that --verify grants to no optimiser.
Flags withheld_from(const Decoder& decoder, const Operation& operation);
// After the step of an arithmetic operation. It adds nothing unless the Options are those of --verify.
void emit_freedoms(Decoder& decoder, const Operation& operation);

}  // namespace sheen::run::cpu
