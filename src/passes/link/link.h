// Optimises the stages of one graphics pipeline together (docs/guide/pipelines.md).
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "ir/entry_points.h"
#include "ir/shader.h"
#include "support/error.h"

namespace sheen::linking {

struct Stage {
  spv::ExecutionModel model() const { return model_of(shader, shader.entry_points[0]); }

  std::string path;  // for messages
  Shader shader;
};

class StageError : public CompileError {
 public:
  StageError(const Stage& stage, const std::string& message) : CompileError(message), path(stage.path) {}

  std::string path;
};

struct Settings {
  bool pack = false;
  bool exact_float = false;
  std::function<void(Stage&)> optimise;  // called on each stage that has changed
  std::function<void(const Stage&, const std::string& message)> warn;
};

// Throws a StageError unless they are the stages of one graphics pipeline.
std::vector<Stage*> in_pipeline_order(std::vector<Stage>& stages);

// The stages may come in any order. Throws a StageError if they do not fit together.
void link(std::vector<Stage>& stages, const Settings& settings);

}  // namespace sheen::linking
