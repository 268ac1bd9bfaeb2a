#include "api/lint/lint_flags.h"

#include "api/batch/permutations.h"
#include "api/word_parser.h"
#include "reports/lint/rule_table.h"
#include "support/error.h"

namespace sheen {
namespace {

std::vector<std::string> split_at_commas(std::span<const std::string> lists) {
  std::vector<std::string> names;
  for (const std::string& list : lists) {
    names.emplace_back();
    for (const char letter : list) letter == ',' ? void(names.emplace_back()) : names.back().push_back(letter);
  }
  return names;
}

}  // namespace

LintOptions LintFlags::options() const {
  LintOptions options{split_at_commas(given_.enable), split_at_commas(given_.disable), given_.permute};
  const linting::RuleSet known_rules(options);
  const Permutations sound_axes(options.permute);
  return options;
}

LintFormat LintFlags::format(LintFormat by_default) const {
  if (format_.empty()) return by_default;
  if (format_ == "text") return LintFormat::Text;
  if (format_ == "json") return LintFormat::Json;
  if (format_ == "sarif") return LintFormat::Sarif;
  fail("unknown format '{}'; choose from text json sarif", format_);
}

LintFlags take_lint_words(std::vector<std::string>& words) {
  LintFlags flags;
  std::erase_if(words, [&](const std::string& word) {
    WordParser parser{word};
    flags.declare(parser);
    return parser.is_known;
  });
  return flags;
}

}  // namespace sheen
