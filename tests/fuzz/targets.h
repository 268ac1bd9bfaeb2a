// What each fuzzer does with its bytes. Each returns the message with which Sheen refused them, or nothing. An
// exception that escapes is a finding, as is a crash.
#pragma once

#include <algorithm>

#include "api/pipeline_files.h"
#include "execute/scripts/script.h"
#include "glsl/front_end.h"
#include "ir/check/verify.h"
#include "ir/text/text.h"
#include "ir/walk.h"
#include "passes/manager/pipeline.h"
#include "spirv/bytes.h"
#include "spirv/reader.h"
#include "spirv/writer.h"
#include "support/source_text.h"

namespace sheen::fuzz {

template <class Action>
std::string refusal_of(const Action& action) {
  try {
    action();
  } catch (const CompileError& error) {
    if (std::string_view(error.what()).starts_with("internal error")) throw;
    return error.what();
  }
  return "";
}

// Whatever was accepted must be sound before and after the passes.
inline std::string optimise_and_write(Shader& shader, Level level) {
  resolve_all_operands(shader);
  verify(shader);
  std::string refusal = refusal_of([&] { run_pipeline(shader, {.level = level}); });
  if (!refusal.empty()) return refusal;
  resolve_all_operands(shader);
  verify(shader);
  return refusal_of([&] { write_spirv(shader); });
}

// The generator's number in the header chooses the level.
inline std::string try_spirv(std::string_view bytes) {
  const std::vector<uint32_t> words = words_in(bytes);
  Shader shader;
  const std::string refusal = refusal_of([&] { shader = read_spirv(words); });
  return refusal.empty() ? optimise_and_write(shader, words[2] % 4 == 1 ? Level::Size : Level::Speed) : refusal;
}

inline std::string try_sir(std::string_view bytes) {
  Shader shader;
  std::string refusal = refusal_of([&] { shader = parse_sir(clean_text(bytes)); });
  if (!refusal.empty()) return refusal;
  print_sir(shader);
  return optimise_and_write(shader, Level::Speed);
}

// A pragma may name the stage. The length chooses the debug information.
inline std::string try_glsl(std::string_view bytes) {
  std::string text;
  if (std::string refusal = refusal_of([&] { text = clean_text(bytes); }); !refusal.empty()) return refusal;
  // It must open no files, and a continued line may hide the directive's name.
  std::string letters = text;
  std::erase_if(letters, [](char letter) { return letter == '\\' || letter == '\n'; });
  if (letters.find("include") != std::string::npos) return "it may include a file";
  glsl::SourceFiles files("shader", std::move(text), {});
  const GlslOptions options{.debug_info = bytes.size() % 4 == 0, .front_end = FrontEnd::Sheen};
  const GlslExtras extras{.switches = {.debug_lines = bytes.size() % 4 == 1}};
  const glsl::Settings settings{files, Stage::Fragment, find_target_env("vulkan1.3"), options, extras};
  glsl::preprocess(settings);
  glsl::Outcome<Shader> outcome;
  if (std::string refusal = refusal_of([&] { outcome = glsl::compile(settings); }); !refusal.empty()) return refusal;
  return outcome.product ? optimise_and_write(*outcome.product, Level::Speed) : outcome.diagnostics.back().message;
}

inline std::string try_script(std::string_view bytes) {
  constexpr size_t little_memory = 1 << 20;  // filling buffers would take all the time
  // Without slashes, each file that it names lies in a folder that does not exist.
  std::string text(bytes);
  std::ranges::replace(text, '/', '_');
  const auto parse = text.starts_with("#!amber") ? script::parse_amber_script : script::parse_vk_script;
  return refusal_of([&] { parse("no such folder/script", clean_text(text), little_memory); });
}

inline std::string try_pipeline(std::string_view bytes) {
  return refusal_of([&] { manifest_of(parse_pipeline_description(bytes, ""), {}); });
}

}  // namespace sheen::fuzz
