#include "glsl/front_end.h"

#include <memory>

#include "glsl/hand_over.h"
#include "glsl/parse/parse.h"
#include "glsl/preprocess/preprocessor.h"
#include "glsl/translate.h"

namespace sheen::glsl {
namespace {

// The source as the preprocessor leaves it for one stage.
struct Preprocessed {
  Preprocessed(const Settings& settings, Stage stage, bool keeps_directives)
      : preprocessor{settings, names, sources, messages, dialect, keeps_directives ? &kept : nullptr} {
    dialect.stage = stage;
    dialect.target = settings.target;
    dialect.is_vulkan = !settings.extras.switches.no_client;
    try {
      run(preprocessor);
      is_whole = true;
    } catch (const GiveUp&) {
      is_whole = false;
    }
  }

  Names names;
  SourceMap sources{names};
  Messages messages{sources};
  Dialect dialect{messages};
  std::vector<KeptDirective> kept;
  Preprocessor preprocessor;
  bool is_whole;
};

// A pragma may name the stage, which has a macro. So the first run is a guess.
std::unique_ptr<Preprocessed> preprocess_for_its_stage(const Settings& settings, bool keeps_directives) {
  const std::string& given = settings.options.stage;
  const Stage guess = given.empty() ? settings.stage_by_path.value_or(Stage::Vertex) : stage_named(given);
  auto source = std::make_unique<Preprocessed>(settings, guess, keeps_directives);
  const Stage stage = source->preprocessor.named_stage.value_or(guess);
  if (stage == guess) return source;
  settings.files.start_again();
  return std::make_unique<Preprocessed>(settings, stage, keeps_directives);
}

DebugLevel debug_level(const Settings& settings) {
  if (settings.options.debug_info) return DebugLevel::Full;
  return settings.extras.switches.debug_lines ? DebugLevel::Lines : DebugLevel::None;
}

template <class Product>
Outcome<Product> hand_over_for(std::string_view setting, const Settings& settings) {
  if (settings.options.front_end != FrontEnd::Sheen) return {.is_handed_over = true};
  return {.diagnostics = {{.message = formatted("{} needs glslang, which --front-end=sheen rules out", setting)}}};
}

}  // namespace

Outcome<Shader> compile(const Settings& settings) {
  if (const std::string_view setting = setting_that_needs_glslang(settings); !setting.empty())
    return hand_over_for<Shader>(setting, settings);
  const std::unique_ptr<Preprocessed> source = preprocess_for_its_stage(settings, false);
  Messages& messages = source->messages;
  if (!source->is_whole) return {.diagnostics = messages.take()};
  if (settings.options.stage.empty() && !source->preprocessor.named_stage && !settings.stage_by_path) {
    fail_for_want_of_stage();
  }

  std::optional<Shader> shader;
  try {
    if (const std::optional<HandOverCause> cause = find_hand_over_cause(source->dialect, source->sources)) {
      if (settings.options.front_end != FrontEnd::Sheen) return {.is_handed_over = true};
      messages.fatal(cause->first_use, "{} needs glslang, which --front-end=sheen rules out", cause->what);
    }
    Arena arena;
    const Compilation compilation{arena,           source->names,    source->sources, messages,
                                  source->dialect, settings.options, settings.extras, debug_level(settings)};
    shader = translate(compilation, parse(compilation));
  } catch (const GiveUp&) {
    return {.diagnostics = messages.take()};
  }
  if (messages.failed()) shader.reset();
  return {std::move(shader), messages.take()};
}

Outcome<std::string> preprocess(const Settings& settings) {
  if (const std::string_view setting = setting_that_needs_glslang(settings); !setting.empty())
    return hand_over_for<std::string>(setting, settings);
  const std::unique_ptr<Preprocessed> source = preprocess_for_its_stage(settings, true);
  if (source->messages.failed()) return {.diagnostics = source->messages.take()};
  return {preprocessed_text(source->sources, source->dialect, source->kept), source->messages.take()};
}

}  // namespace sheen::glsl
