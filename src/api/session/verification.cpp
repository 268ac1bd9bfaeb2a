#include "api/session/verification.h"

#include "execute/equivalence/verifier.h"
#include "ir/entry_points.h"
#include "ir/text/text.h"
#include "ir/walk.h"
#include "passes/edit/float_controls.h"
#include "passes/manager/pass_arguments.h"
#include "support/error.h"

namespace sheen {
namespace {

Shader ready_to_run(Shader shader, bool exact = false) {
  if (exact) require_exact_floats(shader);
  resolve_all_operands(shader);
  return shader;
}

bool lowers_formulas(std::string_view call) {
  const std::string_view pass = pass_name(call);
  return pass == "backend" || pass == "lower-std450" || pass == "lower-matrices" || pass == "scalarize" ||
         pass == "lower-bit-sizes";
}

bool changes_rounding(const PipelineOptions& pipeline) {
  return std::ranges::any_of(pipeline.passes, [&](const std::string& call) {
    const std::string_view pass = pass_name(call);
    if (pass != "backend") {
      return pass == "late-algebra" || pass == "lower-textures" || pass == "lower-subgroups" ||
             pass == "switch-on-descriptors";
    }
    PassArguments given{pipeline.lowering};
    read_pass_arguments(call, given);
    return given.backend.textures || given.backend.subgroups || given.late_algebra.fuse ||
           !given.late_algebra.lacks.empty();
  });
}

struct Culprit {
  std::string pass;        // empty if the difference appears only when the shader is written
  std::string input;       // the IR that the pass was given
  bool has_moved = false;  // the pass has moved something, so the same inputs no longer suit both shaders
};

Culprit find_culprit(const Verification& verification, const run::Claim& claim, const run::Recipe& recipe) {
  Culprit culprit{.input = print_sir(claim.before)};
  PipelineOptions pipeline = verification.pipeline;
  std::vector<PassMoves> moves;
  pipeline.moves = &moves;
  pipeline.after_pass = [&](const Shader& shader, const PassReport& report) {
    if (!report.progress || !culprit.pass.empty()) return;
    culprit.has_moved = !moves.empty() && moves.back().pass == report.name;
    if (run::differs_on(
            {claim.before, claim.entry_point, shader, claim.exact_float, claim.lowers_formulas, claim.changes_rounding},
            recipe))
      culprit.pass = report.name;
    else
      culprit.input = print_sir(shader);
  };
  Shader shader = verification.read_input();
  verification.optimise(shader, pipeline);
  return culprit;
}

// A pass may behave otherwise on its own than within a level.
bool reproduces_alone(const Verification& verification, const Culprit& culprit) try {
  const bool exact = verification.pipeline.exact_float;
  const Shader before = ready_to_run(parse_sir(culprit.input), exact);
  Shader after = parse_sir(culprit.input);
  verification.optimise(after, {.passes = {culprit.pass}, .exact_float = exact});
  resolve_all_operands(after);
  return std::ranges::any_of(before.entry_points, [&](Id entry_point) {
    const run::Claim claim{
        before, entry_point, after, exact, lowers_formulas(culprit.pass), changes_rounding({.passes = {culprit.pass}})};
    return run::verify_claim(claim).kind == run::Verdict::Kind::Different;
  });
} catch (const CompileError&) {
  return false;
}

std::string flags_of(const PipelineOptions& pipeline) {
  std::string flags;
  for (const std::string& pass : pipeline.passes) flags += (flags.empty() ? "--passes=" : ",") + pass;
  if (flags.find('(') != std::string::npos) flags = formatted("'{}'", flags);
  if (flags.empty() && pipeline.level == Level::Size) flags = "-Os";
  if (flags.empty()) flags = pipeline.level == Level::Off ? "-O0" : "-O";
  return pipeline.exact_float ? flags + " --exact-float" : flags;
}

std::string make_reproducer(const Verification& verification, const Shader& input, const Culprit& culprit) {
  PipelineOptions pipeline = verification.pipeline;
  const bool alone = !culprit.pass.empty() && reproduces_alone(verification, culprit);
  if (alone) pipeline.passes = {culprit.pass};
  std::string text = alone ? culprit.input : print_sir(input);
  return text.insert(text.find('\n') + 1,
                     formatted("// To reproduce: sheen opt --verify {} THIS_FILE -o /dev/null\n", flags_of(pipeline)));
}

}  // namespace

void verify_output(const Verification& verification, Shader output, Result& result) {
  const bool exact = verification.pipeline.exact_float;
  const Shader before = ready_to_run(verification.read_input(), exact);
  const Shader after = ready_to_run(std::move(output));
  const auto warn = [&](const std::string& message) {
    result.diagnostics.push_back(
        {.severity = Severity::Warning, .file = std::string(verification.path), .message = message});
  };
  if (before.entry_points.empty()) warn("not verified: the module has no entry point");
  for (const Id entry_point : before.entry_points) {
    const run::Claim claim{before,
                           entry_point,
                           after,
                           exact,
                           std::ranges::any_of(verification.pipeline.passes, lowers_formulas),
                           changes_rounding(verification.pipeline)};
    const run::Verdict verdict = run::verify_claim(claim);
    const std::string name = formatted("{:?}", entry_point_name(before[entry_point]));
    if (verdict.kind == run::Verdict::Kind::Same) {
      result.trace += formatted("{}: verified {}: {}\n", verification.path, name, verdict.detail);
    } else if (verdict.kind == run::Verdict::Kind::Unchecked) {
      warn(formatted("{} is not verified: {}", name, verdict.detail));
    } else {
      const Culprit culprit = find_culprit(verification, claim, verdict.recipe);
      if (culprit.has_moved && !culprit.pass.empty()) {
        warn(formatted("{} is not verified: pass '{}' changes its interface", name, culprit.pass));
        continue;
      }
      result.reproducer = make_reproducer(verification, before, culprit);
      fail("{} changes what {} does: {}",
           culprit.pass.empty() ? "writing SPIR-V" : formatted("pass '{}'", culprit.pass), name, verdict.detail);
    }
  }
}

}  // namespace sheen
