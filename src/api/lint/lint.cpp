#include "sheen/lint.h"

#include <algorithm>
#include <iterator>
#include <set>

#include "api/batch/permutations.h"
#include "api/lint/lint_inputs.h"
#include "api/session/session.h"
#include "passes/link/link.h"
#include "support/failure.h"

namespace sheen {
namespace {

template <class Item>
void append_all(std::vector<Item>& list, std::vector<Item>& more) {
  std::ranges::move(more, std::back_inserter(list));
}

// Names and lines are what a finding is made of.
Options for_reading(Options options) {
  options.strip_debug = options.validate = options.verify = options.glsl.debug_info = false;
  return options;
}

LintResult lint_once(std::span<const LinkInput> inputs, linting::Grouping grouping, const Options& options,
                     const linting::RuleSet& rules) {
  LintResult result{.ok = true};
  std::vector<linking::Stage> stages;
  for (const auto& [path, bytes] : inputs) {
    Result read{.ok = true};
    attempt(read, path, [&, path = path, bytes = bytes] {
      const SessionExtras extras{.glsl = {.switches = {.debug_lines = true, .for_lint = true}}, .borrows_input = true};
      stages.push_back({std::string(path), Session(path, options, read, extras).read(bytes)});
    });
    result.ok &= read.ok;
    append_all(result.diagnostics, read.diagnostics);
    append_all(result.includes, read.includes);
  }
  attempt(result, inputs[0].path, [&] {
    try {
      result.findings = linting::find_bugs(std::move(stages), result.ok ? grouping : linting::Grouping::Apart, rules,
                                           find_target_env(options.target_env));
    } catch (const linking::StageError& error) {
      throw LocatedError({.file = error.path, .message = error.what()});
    }
  });
  return result;
}

auto key_of(const Diagnostic& diagnostic) {
  return std::tie(diagnostic.file, diagnostic.line, diagnostic.column, diagnostic.message);
}

}  // namespace

std::span<const LintRule> lint_rules() { return linting::rule_table; }

LintResult joined_results(std::vector<LintResult> results) {
  LintResult all{.ok = true};
  std::set<std::tuple<std::string, uint32_t, uint32_t, std::string>> given;
  for (LintResult& result : results) {
    all.ok &= result.ok;
    for (Finding& finding : result.findings) {
      if (given.emplace(key_of(finding.diagnostic)).second) all.findings.push_back(std::move(finding));
    }
    append_all(all.includes, result.includes);
    for (Diagnostic& diagnostic : result.diagnostics) {
      if (given.emplace(key_of(diagnostic)).second) all.diagnostics.push_back(std::move(diagnostic));
    }
  }
  std::ranges::sort(all.findings, {}, [](const Finding& finding) { return key_of(finding.diagnostic); });
  std::ranges::sort(all.includes);
  all.includes.erase(std::ranges::unique(all.includes).begin(), all.includes.end());
  return all;
}

LintResult lint_inputs(std::span<const LinkInput> inputs, linting::Grouping grouping, const Options& options,
                       const LintOptions& linting) {
  if (const std::optional<Diagnostic> error = check_options(options)) return {.diagnostics = {*error}};
  LintResult all{.ok = true};
  attempt(all, "", [&] {
    if (inputs.empty()) fail("there is no shader to check");
    const linting::RuleSet rules(linting);
    const Permutations permutations(linting.permute);
    for (size_t index = 0; index < permutations.count(); ++index) {
      LintResult one = lint_once(inputs, grouping, permutations.apply(index, for_reading(options)), rules);
      if (!linting.permute.empty()) {
        const Note macros{.message = permutations.describe(index)};
        for (Finding& finding : one.findings) finding.diagnostic.notes.push_back(macros);
        for (Diagnostic& diagnostic : one.diagnostics) diagnostic.notes.push_back(macros);
      }
      std::vector<LintResult> both(2);
      both[0] = std::exchange(all, {});
      both[1] = std::move(one);
      all = joined_results(std::move(both));
    }
  });
  return all;
}

LintResult lint(std::string_view path, std::string_view input, const Options& options, const LintOptions& linting) {
  const LinkInput shader{path, input};
  return lint_stages({&shader, 1}, options, linting);
}

LintResult lint_stages(std::span<const LinkInput> stages, const Options& options, const LintOptions& linting) {
  return lint_inputs(stages, linting::Grouping::Together, options, linting);
}

}  // namespace sheen
