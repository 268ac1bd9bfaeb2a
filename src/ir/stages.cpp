#include "ir/stages.h"

#include "support/error.h"

namespace sheen {

std::optional<Stage> stage_of(spv::ExecutionModel model) {
  if (model == spv::ExecutionModel::TaskNV) return Stage::Task;
  if (model == spv::ExecutionModel::MeshNV) return Stage::Mesh;
  for (size_t index = 0; index < stage_table.size(); ++index) {
    if (model == stage_table[index].model) return static_cast<Stage>(index);
  }
  return std::nullopt;
}

std::optional<Stage> find_stage(std::string_view name) {
  for (const StageInfo& info : stage_table) {
    if (name == info.extension || name == info.word) return stage_of(info.model);
  }
  return std::nullopt;
}

Stage stage_named(std::string_view name) {
  if (const std::optional<Stage> stage = find_stage(name)) return *stage;
  throw CompileError(unknown_stage(name));
}

std::string unknown_stage(std::string_view name) {
  std::string message = formatted("unknown stage '{}'; choose from", name);
  for (const StageInfo& info : stage_table) message += formatted(" {}", info.extension);
  return message;
}

}  // namespace sheen
