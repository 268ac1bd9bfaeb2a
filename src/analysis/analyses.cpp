#include "analysis/analyses.h"

#include <utility>

#include "ir/walk.h"

namespace sheen {
namespace {

UseCounts count_uses(Shader& shader, Id function) {
  UseCounts counts;
  for_each_in_function(shader, function, [&](Id id) {
    if (!shader[id].has(Trait::Weak)) count_operands(shader[id], counts);
  });
  return counts;
}

}  // namespace

void Analyses::turn_to(Id function) {
  if (std::exchange(function_, function) != function) keep_only(Analysis::CallGraph);
}

const Structure& Analyses::structure(Id function) {
  turn_to(function);
  return structure_ ? *structure_ : structure_.emplace(shader_, function);
}

const UseCounts& Analyses::use_counts(Id function) {
  turn_to(function);
  return use_counts_ ? *use_counts_ : use_counts_.emplace(count_uses(shader_, function));
}

UseCounts Analyses::take_use_counts(Id function) {
  turn_to(function);
  std::optional<UseCounts> cached = std::exchange(use_counts_, std::nullopt);
  return cached ? std::move(*cached) : count_uses(shader_, function);
}

void Analyses::give_use_counts(Id function, UseCounts counts) {
  turn_to(function);
  use_counts_ = std::move(counts);
}

const CallGraph& Analyses::call_graph() { return call_graph_ ? *call_graph_ : call_graph_.emplace(shader_); }

CallGraph Analyses::take_call_graph() {
  std::optional<CallGraph> cached = std::exchange(call_graph_, std::nullopt);
  return cached ? std::move(*cached) : CallGraph(shader_);
}

Inventory& Analyses::inventory(Id function) {
  turn_to(function);
  return inventory_ ? *inventory_ : inventory_.emplace(shader_, function);
}

void Analyses::keep_only(AnalysisSet preserved) {
  if (!preserved.any(Analysis::Inventory)) inventory_.reset();
  if (!preserved.any(Analysis::Structure)) structure_.reset();
  if (!preserved.any(Analysis::UseCounts)) use_counts_.reset();
  if (!preserved.any(Analysis::CallGraph)) call_graph_.reset();
}

const char* Analyses::find_stale() {
  if (call_graph_ && *call_graph_ != CallGraph(shader_)) return "the call graph";
  if ((!structure_ && !use_counts_) || shader_[function_].removed()) return nullptr;
  const Structure structure(shader_, function_);
  const UseCounts counts = count_uses(shader_, function_);
  const char* stale = nullptr;
  Id previous;
  for_each_in_function(shader_, function_, [&](Id id) {
    if (use_counts_ && use_counts_->get(id) != counts.get(id)) stale = "the use counts";
    if (structure_ && (structure_->parent(id) != structure.parent(id) ||
                       (previous && structure_->precedes(previous, id) != structure.precedes(previous, id)))) {
      stale = "the structure";
    }
    previous = id;
  });
  return stale;
}

}  // namespace sheen
