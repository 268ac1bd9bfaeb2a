// What a GLSL front end is asked to do. Sheen's own and glslang's read the options through the same functions.
#pragma once

#include <map>
#include <optional>
#include <span>

#include "glsl/extras.h"
#include "glsl/source_files.h"
#include "ir/stages.h"
#include "ir/target_env.h"
#include "sheen/compile.h"

namespace sheen::glsl {

struct Settings {
  SourceFiles& files;
  std::optional<Stage> stage_by_path;  // GlslOptions::stage and then a pragma come before it
  TargetEnv target;                    // GlslExtras::spirv_version is applied already
  const GlslOptions& options;
  const GlslExtras& extras;
};

enum class Profile : uint8_t { None, Core, Compatibility, Es };

struct Version {
  uint32_t number = 0;
  Profile profile = Profile::None;
};

bool is_glsl_version(uint32_t number);
std::optional<Profile> find_profile(std::string_view word);

// Those below throw a CompileError for a bad option.

// "sheen" or "glslang".
FrontEnd front_end_named(std::string_view name);
// From "450core" or "310es". The number is 0 if the text is empty.
Version parse_glsl_version(std::string_view text);
// `name` is empty, or such as "spv1.4".
TargetEnv with_spirv_version(TargetEnv env, std::string_view name);

// The last of GlslOptions::defines for each name, less those that it undefines.
std::map<std::string_view, std::string_view> definitions_by_name(const GlslOptions& options);
// A #define for each of those, in that order, with `separator` after it.
std::string definition_lines(const GlslOptions& options, std::string_view separator = "\n");

// Of a setting that names a stage, or none for all.
inline bool applies_to(std::string_view named, Stage stage) { return named.empty() || stage_named(named) == stage; }

// What in the settings only glslang can do, whatever the source is. Empty if there is nothing.
std::string_view setting_that_needs_glslang(const Settings& settings);

void check_glsl_options(const GlslOptions& options);
void check_glsl_extras(const GlslExtras& extras);

[[noreturn]] void fail_for_want_of_stage();

}  // namespace sheen::glsl
