// Named passes, and the orders in which the optimisation levels run them.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "ir/shader.h"
#include "passes/interface/moves.h"
#include "sheen/lowering.h"
#include "sheen/passes.h"

namespace sheen {

struct PassReport {
  std::string_view name;
  bool progress;
  double seconds;
};

struct PipelineOptions {
  Level level = Level::Speed;
  std::vector<std::string> passes;  // if not empty, these run in place of the level's
  bool exact_float = false;
  bool specializing = false;
  bool for_opengl = false;
  LoweringOptions lowering;
  // After each pass, verify the shader, that "no progress" was true and that kept analyses still hold.
  bool check_passes = false;
  // Called around each run of a pass, with operands up to date. An inliner runs other passes within its own run.
  std::function<void(const Shader&, std::string_view pass)> before_pass;
  std::function<void(const Shader&, const PassReport&)> after_pass;
  std::vector<PassMoves>* moves = nullptr;  // gets an entry for each pass that moves anything
};

inline std::string_view pass_name(std::string_view call) { return call.substr(0, call.find('(')); }
// A list of passes may name a level, as "-O" or "-Os". Off for any other call.
inline Level level_named(std::string_view call) {
  return call == "-O" ? Level::Speed : call == "-Os" ? Level::Size : Level::Off;
}
// Throws a CompileError unless `call` is a level or a pass, with arguments that it takes.
void check_pass_call(std::string_view call);

// Returns whether any pass changed the shader. Throws a CompileError for a bad call, before running any.
// Afterwards, operands may need resolve_all_operands.
bool run_pipeline(Shader& shader, const PipelineOptions& options);

// A level's pipeline in two halves, around specialisation. The first returns whether the shader is legal: it may choose
// between resources by a constant that is not known yet.
bool prepare_for_specialization(Shader& shader, const PipelineOptions& options);
void finish_specialization(Shader& shader, const PipelineOptions& options, bool is_legal);

class PassRunner;

// What `backend` does after it has inlined and optimised.
void lower_for_back_end(PassRunner& runner, const LoweringOptions::Backend& steps);
// Whether that may run this pass, with arguments.
bool is_step_of_back_end(std::string_view pass);

}  // namespace sheen
