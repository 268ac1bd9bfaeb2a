#include "api/c/option_words.h"

#include <utility>

#include "support/error.h"
#include "support/source_text.h"

namespace sheen::c_api {
namespace {

// Sets `target` to the value that the table has for `word`, if it has one.
template <class Value>
bool choose(Value& target, std::string_view word, std::initializer_list<std::pair<std::string_view, Value>> table) {
  for (const auto& [name, value] : table) {
    if (name != word) continue;
    target = value;
    return true;
  }
  return false;
}

bool set_switch(Options& options, std::string_view word) {
  bool* setting = nullptr;
  choose(setting, word,
         {{"-g", &options.glsl.debug_info},
          {"--exact-float", &options.exact_float},
          {"--strip-debug", &options.strip_debug},
          {"--keep-unknown", &options.keep_unknown},
          {"--validate", &options.validate},
          {"--verify", &options.verify},
          {"--relax-block-layout", &options.layout.relaxed_block},
          {"--uniform-buffer-standard-layout", &options.layout.uniform_buffer_standard},
          {"--scalar-block-layout", &options.layout.scalar_block},
          {"--workgroup-scalar-block-layout", &options.layout.workgroup_scalar_block},
          {"--skip-block-layout", &options.layout.skip_block}});
  if (setting) *setting = true;
  return setting != nullptr;
}

bool set_value(Options& options, std::string_view word) {
  if (take_prefix(word, "-D")) {
    options.glsl.defines.emplace_back(word);
  } else if (take_prefix(word, "-I")) {
    options.glsl.include_folders.emplace_back(word);
  } else if (take_prefix(word, "--stage=")) {
    options.glsl.stage = word;
  } else if (take_prefix(word, "--target-env=")) {
    options.target_env = word;
  } else if (take_prefix(word, "--passes=")) {
    for (std::string& call : split_pass_list(word)) options.passes.push_back(std::move(call));
  } else {
    return false;
  }
  return !word.empty();
}

}  // namespace

Options parse_option_words(std::span<const std::string> words) {
  Options options;
  for (const std::string& word : words) {
    const bool known =
        choose(options.level, word, {{"-O", Level::Speed}, {"-Os", Level::Size}, {"-O0", Level::Off}}) ||
        choose(
            options.format, word,
            {{"--emit=spv", Format::Spirv}, {"--emit=spvasm", Format::SpirvAssembly}, {"--emit=sir", Format::Sir}}) ||
        set_switch(options, word) || set_value(options, word);
    if (!known) fail("unknown flag '{}'; a flag and its value are one word, as in -DNAME or --stage=frag", word);
  }
  return options;
}

}  // namespace sheen::c_api
