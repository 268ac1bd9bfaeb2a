#include "api/option_flags.h"

#include <algorithm>
#include <iterator>

#include "api/word_parser.h"
#include "glsl/settings.h"
#include "support/error.h"

namespace sheen {

namespace {

Level level_with_suffix(std::string_view suffix) {
  if (suffix.empty()) return Level::Speed;
  if (suffix == "s") return Level::Size;
  if (suffix == "0") return Level::Off;
  fail("unknown level -O{}; choose from -O -Os -O0", suffix);
}

SourceLanguage language_named(std::string_view name) {
  if (name != "glsl" && name != "hlsl") fail("unknown language '{}'; choose from glsl hlsl", name);
  return name == "glsl" ? SourceLanguage::Glsl : SourceLanguage::Hlsl;
}

Format format_named(std::string_view name) {
  if (name == "spv") return Format::Spirv;
  if (name == "spvasm") return Format::SpirvAssembly;
  if (name == "sir") return Format::Sir;
  fail("unknown format '{}'; choose from spv spvasm sir", name);
}

}  // namespace

Options OptionFlags::resolve(Level default_level, Format default_format) const {
  // Through the C API, the last level counts and passes replace it.
  if (purpose_ != Purpose::Embed && levels_.size() > (options_.passes.empty() ? 1U : 0U))
    fail("choose only one of -O, -Os, -O0 and --passes");
  Options options = options_;
  options.level = levels_.empty() ? default_level : level_with_suffix(levels_.back());
  options.format = emit_.empty() ? default_format : format_named(emit_);
  if (!front_end_.empty()) options.glsl.front_end = glsl::front_end_named(front_end_);
  if (!language_.empty()) options.glsl.language = language_named(language_);
  for (const std::string_view limit : limits_) {
    const size_t equals = limit.find('=');
    if (equals == std::string_view::npos) fail("write --limit=NAME=N, as in --limit=MaxDrawBuffers=4");
    options.glsl.limits += formatted(" {} {}", limit.substr(0, equals), limit.substr(equals + 1));
  }
  for (const std::string& word : warning_words_) {
    if (word != "error") fail("unknown flag -W{}; there is only -Werror", word);
    options.warnings = Warnings::AreErrors;
  }
  if (hides_warnings_) options.warnings = Warnings::Hide;
  options.passes.clear();
  for (const std::string& list : options_.passes)
    std::ranges::move(split_pass_list(list), std::back_inserter(options.passes));
  return options;
}

Options parse_option_words(std::span<const std::string> words) {
  OptionFlags flags;
  for (const std::string& word : words) {
    WordParser parser{word};
    flags.declare(parser, OptionFlags::Purpose::Embed);
    if (!parser.is_known)
      fail("unknown flag '{}'; a flag and its value are one word, as in -DNAME or --stage=frag", word);
  }
  return flags.resolve(Level::Speed, Format::Spirv);
}

}  // namespace sheen
