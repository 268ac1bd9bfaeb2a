#include "programs/sheen/compile_flags.h"

#include <algorithm>
#include <iterator>

namespace sheen::cli {

CompileFlags::CompileFlags(Arguments& arguments, Purpose purpose) {
  const bool writes = purpose == Purpose::Write;
  if (writes) arguments.option("--emit", "FORMAT", emit_, "Write spv, spvasm or sir, whatever the output's extension");
  arguments.option("--target-env", "ENV", options_.target_env,
                   "vulkan1.0 to vulkan1.4, opengl, or spv1.0 to spv1.6 (GLSL's default: vulkan1.2)");

  arguments.section("Optimisation");
  arguments.prefix("-O", "-Os -O0", levels_,
                   purpose != Purpose::Run ? "Optimise for speed, for size, or not at all"
                                           : "Optimise for speed, for size, or not at all (the default)");
  arguments.repeated("--passes", "A,B", options_.passes, "Run these passes in place of a level; see `sheen passes`");
  arguments.flag("--exact-float", options_.exact_float, "Keep floating-point results bit for bit");
  arguments.flag("--strip-debug", options_.strip_debug, "Drop debug information and all names");
  if (writes) {
    arguments.flag("--keep-unknown", options_.keep_unknown, "Copy a module that is too new for Sheen, with a warning");
  }

  arguments.section("GLSL");
  GlslOptions& glsl = options_.glsl;
  if (purpose != Purpose::Run) {
    arguments.option("--stage", "STAGE", glsl.stage, "vert, frag, comp and so on (default: by pragma or extension)");
  }
  arguments.repeated("-I", "FOLDER", glsl.include_folders, "Look here for #include files");
  arguments.repeated("-D", "NAME[=VALUE]", glsl.defines, "Define a macro");
  arguments.flag("-g", glsl.debug_info, "Emit source-level debug information");

  if (writes) declare_validation(arguments);

  arguments.section("Looking inside");
  arguments.repeated("--print-after", "PASS", options_.print_after, "Print the IR after this pass, or after 'all'",
                     ',');
  arguments.flag("--time-passes", options_.time_passes, "Print the time that each step takes");
  arguments.flag("--check-passes", options_.check_passes, "Verify the IR after every pass");
}

void CompileFlags::declare_validation(Arguments& arguments) {
  arguments.section("Validation");
  LayoutRules& layout = options_.layout;
  arguments.flag("--validate", options_.validate, "Run Khronos' validator on the input and the output");
  arguments.flag("--verify", options_.verify, "Run the shader before and after on generated inputs, and compare");
  arguments.flag("--relax-block-layout", layout.relaxed_block, "Allow VK_KHR_relaxed_block_layout");
  arguments.flag("--uniform-buffer-standard-layout", layout.uniform_buffer_standard, "Allow std430 uniform buffers");
  arguments.flag("--scalar-block-layout", layout.scalar_block, "Allow scalar layout");
  arguments.flag("--workgroup-scalar-block-layout", layout.workgroup_scalar_block, "Allow it in shared memory");
  arguments.flag("--skip-block-layout", layout.skip_block, "Do not check layouts");
}

Options CompileFlags::options(Level default_level, Format default_format) const {
  Options options = options_;
  options.passes.clear();
  for (const std::string& list : options_.passes)
    std::ranges::move(split_pass_list(list), std::back_inserter(options.passes));
  options.level = level(default_level);
  options.format = format(default_format);
  if (const std::optional<Diagnostic> error = check_options(options)) usage_error(error->message);
  return options;
}

Level CompileFlags::level(Level default_level) const {
  if (levels_.empty()) return default_level;
  if (levels_.size() > 1 || !options_.passes.empty()) usage_error("choose only one of -O, -Os, -O0 and --passes");
  if (levels_[0].empty()) return Level::Speed;
  if (levels_[0] == "s") return Level::Size;
  if (levels_[0] == "0") return Level::Off;
  usage_error("unknown level -O" + levels_[0] + "; choose from -O -Os -O0");
}

Format CompileFlags::format(Format default_format) const {
  if (emit_.empty()) return default_format;
  if (emit_ == "spv") return Format::Spirv;
  if (emit_ == "spvasm") return Format::SpirvAssembly;
  if (emit_ == "sir") return Format::Sir;
  usage_error("unknown format '" + emit_ + "'; choose from spv spvasm sir");
}

}  // namespace sheen::cli
