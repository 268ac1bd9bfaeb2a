// What the steps of ray tracing share with whatever runs a pipeline.
#pragma once

#include "execute/interpreter/subgroup.h"
#include "execute/interpreter/traversal.h"

namespace sheen::run::cpu {

// The rows of an instruction's operands, and for a call its payload.
struct RayOperands {
  std::vector<Row> rows;
  Id payload;
};

// Ray-tracing stages run one invocation at a time, and these steps hand over to this.
class RayHost {
 public:
  virtual ~RayHost() = default;
  // For a trace, a callable, a report or the end of an any-hit shader.
  virtual void serve(Subgroup& group, const Step& step) = 0;
};

// These fault if an operand is undefined, or is what Vulkan does not allow.
uint32_t word_operand(const Subgroup& group, const Step& step, uint32_t lane, Row row);
float float_operand(const Subgroup& group, const Step& step, uint32_t lane, Row row);
// `rows` are those of the scene, the flags and the mask, and `geometry` those of the origin, t_min, direction and
// t_max.
void start_ray(Traversal& traversal, const Subgroup& group, const Step& step, uint32_t lane, std::span<const Row> rows,
               std::span<const Row> geometry);

// Rows that the answer lacks become undefined.
void set_answer(Subgroup& group, Row first, uint32_t count, uint32_t lane, const Answer& answer);

// Runs the shaders as they are, one invocation at a time, with the host's stack for their calls.
std::unique_ptr<ComputePipeline> load_ray_pipeline(const RayPipeline& source, Options options);

}  // namespace sheen::run::cpu
