#pragma once

#include <vector>

#include "spirv/write_code.h"

namespace sheen {

// Lays a function's tree out as basic blocks, as few as SPIR-V allows, and turns Params into phis. Exits must be legal.
class FunctionWriter {
 public:
  FunctionWriter(Encoder& encoder, WordList& out)
      : encoder_(encoder), shader_(encoder.shader), body_(out), code_(encoder, out) {}

  void write(Id function);

  // For walk().
  void enter_block(Id block);
  void visit(Id id);
  void leave(Id construct);

 private:
  struct Target {
    uint32_t number = 0;
    uint32_t last_arrival = 0;  // an index into arrivals_, plus one
  };
  struct Arrival {
    Id edge;
    uint32_t from;
    uint32_t earlier;
  };
  struct OpenLoop {
    Id loop;
    Id continue_scope;
    Id counter_step;  // starts the continue construct, if no scope does
    uint32_t continue_target = 0;
    size_t first_phi = 0;  // positions in body_
    size_t continue_operand = 0;
  };
  // Only a Plain block can double as a continue target. A LoopHeader has yet to get its OpLoopMerge.
  enum class BlockKind : uint8_t { Plain, Merge, LoopHeader };

  void write_body(Id body);
  uint32_t number_of(Id label);
  uint32_t arrive(Id label, Id edge);
  void begin_basic_block(uint32_t number, BlockKind kind);
  void begin_at_label(Id label);
  void write_phi(Id param, size_t index, std::span<const Arrival> arrivals);
  void end_basic_block(Op branch, Words operands);
  void end_with_conditional(const Inst& branch, Words operands);
  void leave_loop_header();
  Id sole_exit(Id block) const;

  void write_variable(Id id);
  void write_if(Id id);
  void write_switch(Id id);
  void write_scope(Id id);
  void write_loop(Id id);
  void write_exit(Id id);
  void write_conditional_exit(Id id);
  bool is_back_edge(const Inst& exit) const;
  void begin_counter_step();
  void enter_continue_construct();
  void close_back_edge(Id edge);

  Encoder& encoder_;
  Shader& shader_;
  WordList variables_;
  WordList& body_;
  CodeWriter code_;
  SideTable<Target> targets_;
  std::vector<Arrival> arrivals_;
  std::vector<OpenLoop> loops_;
  uint32_t current_ = 0;  // the basic block being written; 0 between blocks
  BlockKind kind_ = BlockKind::Plain;
};

}  // namespace sheen
