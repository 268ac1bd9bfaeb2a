// The flags of `sheen opt` that set Options, for the command line and the C API alike.
#pragma once

#include <span>
#include "sheen/compile.h"

namespace sheen {

class OptionFlags {
 public:
  // A shader that is to be run is always validated and never written, so it has fewer flags. So has one that is
  // reported on. A program that embeds Sheen gets no trace, so it lacks the flags that look inside.
  // Reflection takes the checks too, so that a build can give it the flags that it compiles with. Lint only reads.
  enum class Purpose : uint8_t { Write, Run, Report, Reflect, Embed, Lint };

  // `parser` is like cli::Arguments, and writes to this object as it parses.
  template <class Parser>
  void declare(Parser& parser, Purpose purpose) {
    purpose_ = purpose;
    const bool writes = purpose == Purpose::Write || purpose == Purpose::Embed;
    if (writes) parser.option("--emit", "FORMAT", emit_, "Write spv, spvasm or sir, whatever the output's extension");
    parser.option("--target-env", "ENV", options_.target_env,
                  "vulkan1.0 to vulkan1.4, opengl, or spv1.0 to spv1.6 (GLSL's default: vulkan1.2)");
    if (purpose != Purpose::Lint) declare_optimisation(parser, writes);

    parser.section("GLSL");
    GlslOptions& glsl = options_.glsl;
    if (purpose != Purpose::Run) {
      parser.option("--stage", "STAGE", glsl.stage, "vert, frag, comp and so on (default: by pragma or extension)");
    }
    parser.option("--language", "NAME", language_, "Read source as glsl or hlsl (default: by extension)");
    parser.option("--entry-point", "NAME", glsl.entry_point,
                  "The entry point's name, and HLSL's function (default: main)");
    parser.repeated("-I", "FOLDER", glsl.include_folders, "Look here for #include files");
    parser.repeated("-D", "NAME[=VALUE]", glsl.defines, "Define a macro");
    parser.flag("-g", glsl.debug_info, "Emit source-level debug information");
    parser.repeated("-U", "NAME", glsl.undefines, "Cancel every -D of this macro");
    parser.option("--front-end", "NAME", front_end_, "Compile GLSL only with sheen, or only with glslang");
    parser.repeated("--limit", "NAME=N", limits_, "Set a limit of the device, such as MaxDrawBuffers=4");
    parser.flag("--auto-bindings", glsl.auto_bindings, "Give bindings to resources without one");
    parser.flag("--auto-locations", glsl.auto_locations, "Give locations to inputs and outputs without one");
    parser.flag("--all-errors", glsl.all_errors, "Make glslang go on after its first error, as Sheen's front end does");

    if (writes || purpose == Purpose::Reflect) {
      parser.section("Warnings");
      parser.prefix("-W", "-Werror", warning_words_, "Treat warnings as errors");
      parser.flag("-w", hides_warnings_, "Print no warnings");
      declare_validation(parser);
    }

    if (purpose == Purpose::Embed || purpose == Purpose::Lint) return;
    parser.section("Looking inside");
    parser.repeated("--print-after", "PASS", options_.print_after, "Print the IR after this pass, or after 'all'", ',');
    parser.flag("--time-passes", options_.time_passes, "Print the time that each step takes");
    parser.flag("--check-passes", options_.check_passes, "Verify the IR after every pass");
  }

  // With what to use where no flag chooses. Throws a CompileError for flags that make no sense.
  Options resolve(Level default_level, Format default_format) const;

 private:
  template <class Parser>
  void declare_optimisation(Parser& parser, bool writes) {
    parser.section("Optimisation");
    parser.prefix("-O", "-Os -O0", levels_,
                  purpose_ != Purpose::Run ? "Optimise for speed, for size, or not at all"
                                           : "Optimise for speed, for size, or not at all (the default)");
    parser.repeated("--passes", "A,B", options_.passes, "Run these passes in place of a level; see `sheen passes`");
    parser.flag("--exact-float", options_.exact_float, "Keep floating-point results bit for bit");
    parser.flag("--strip-debug", options_.strip_debug, "Drop debug information and all names");
    if (writes) {
      parser.flag("--keep-unknown", options_.keep_unknown, "Copy a module that is too new for Sheen, with a warning");
    }
  }

  template <class Parser>
  void declare_validation(Parser& parser) {
    parser.section("Validation");
    LayoutRules& layout = options_.layout;
    parser.flag("--validate", options_.validate, "Run Khronos' validator on the input and the output");
    parser.flag("--verify", options_.verify, "Run the shader before and after on generated inputs, and compare");
    parser.flag("--relax-block-layout", layout.relaxed_block, "Allow VK_KHR_relaxed_block_layout");
    parser.flag("--uniform-buffer-standard-layout", layout.uniform_buffer_standard, "Allow std430 uniform buffers");
    parser.flag("--scalar-block-layout", layout.scalar_block, "Allow scalar layout");
    parser.flag("--workgroup-scalar-block-layout", layout.workgroup_scalar_block, "Allow it in shared memory");
    parser.flag("--skip-block-layout", layout.skip_block, "Do not check layouts");
  }

  Purpose purpose_ = Purpose::Write;
  Options options_;
  std::vector<std::string> levels_;
  std::string emit_;
  std::string front_end_;
  std::string language_;
  std::vector<std::string> limits_;
  std::vector<std::string> warning_words_;
  bool hides_warnings_ = false;
};

// Each flag is one word with its value. Throws a CompileError for any other.
Options parse_option_words(std::span<const std::string> words);

}  // namespace sheen
