// What the stages of one pipeline disagree on. `sheen link` has the same idea of a match.
#include <map>

#include "passes/link/boundary.h"
#include "reports/lint/descriptors.h"
#include "reports/lint/rules/rules.h"

namespace sheen::linting {
namespace {

void check_varyings(const PipelineStage& producer, const PipelineStage& consumer) {
  std::vector<linking::Mismatch> mismatches;
  const linking::Boundary boundary(producer.copy, consumer.copy,
                                   [&](const linking::Mismatch& mismatch) { mismatches.push_back(mismatch); });
  SideTable<bool> is_reported;
  const auto report = [&](const linking::Leaf& input, const linking::Leaf* output, std::string message) {
    const Id variable = boundary.inputs.all[input.varying].variable;
    if (std::exchange(is_reported[variable], true)) return;
    std::vector<Note> reasons;
    if (output != nullptr)
      reasons.push_back(
          producer.subject.note(boundary.outputs.all[output->varying].variable, "the output is declared here"));
    consumer.subject.report(Rule::StageMismatch, variable, std::move(message), std::move(reasons));
  };
  for (const linking::Mismatch& mismatch : mismatches) report(*mismatch.input, mismatch.output, mismatch.message);

  for (const auto& [output, input] : boundary.matches) {
    const auto is_written = [](const linking::Scalar& scalar) { return !scalar.writes.empty(); };
    if (!boundary.outputs.all[output.varying].is_whole &&
        std::ranges::none_of(std::span(boundary.outputs.scalars).subspan(output.first, output.lanes), is_written) &&
        std::ranges::any_of(std::span(boundary.inputs.scalars).subspan(input.first, input.lanes),
                            &linking::Scalar::is_read)) {
      report(input, &output,
             formatted("{} is read, but {} never writes it", boundary.inputs.describe(input), producer.copy.path));
    }
  }
}

void check_boundary(const PipelineStage& producer, const PipelineStage& consumer) try {
  if (producer.copy.model() == spv::ExecutionModel::TaskEXT) {
    linking::trim_payload(producer.copy, consumer.copy);
  } else {
    check_varyings(producer, consumer);
  }
} catch (const linking::UnknownPlaces&) {
  return;  // specialisation decides
} catch (const linking::StageError& error) {
  Subject& subject = error.path == producer.copy.path ? producer.subject : consumer.subject;
  subject.report(Rule::StageMismatch, entry_function_of(subject.shader[subject.shader.entry_points[0]]), error.what());
}

void check_shared_bindings(std::span<const PipelineStage> pipeline) {
  struct Owner {
    Subject* subject;
    Descriptor descriptor;
  };
  std::map<std::pair<uint32_t, uint32_t>, Owner> owners;
  for (const auto& [subject, copy] : pipeline) {
    for (const Descriptor& second : used_descriptors(subject.shader, Usage(subject.shader), 0)) {
      const auto& [owner, first] = owners.try_emplace(second.binding, Owner{&subject, second}).first->second;
      if (owner == &subject || can_share_binding(first.kind, second.kind)) continue;
      subject.report(
          Rule::StageMismatch, second.variable,
          formatted("set {}, binding {} is {} here, but {} in {}", second.binding.first, second.binding.second,
                    names_of(second.kind).phrase, names_of(first.kind).phrase, owner->path()),
          {owner->note(first.variable, "the other is declared here")});
    }
  }
}

}  // namespace

void check_stages(std::span<const PipelineStage> pipeline) {
  for (size_t index = 1; index < pipeline.size(); ++index) check_boundary(pipeline[index - 1], pipeline[index]);
  check_shared_bindings(pipeline);
}

}  // namespace sheen::linting
