#include "compat/spirv_opt/recipe.h"
#include "compat/spirv_opt/values.h"
#include "ir/limits.h"

namespace sheen::spirv_opt {
namespace {

struct Flag {
  std::string_view usage;  // "--name", "--name=VALUE" or "--name[=VALUE]"
  std::string_view help;   // by default, the passes
  void (*set)(Recipe& recipe, std::string_view value) = nullptr;
  std::string_view passes;
  decltype(Step::pass_for) pass_for = nullptr;
  Level level = Level::Off;
  Removal removes;
  bool is_step = false;  // although it has no passes

  std::string_view name() const { return usage.substr(0, usage.find_first_of("[=")); }
};

constexpr Flag runs(std::string_view usage, std::string_view passes) { return {.usage = usage, .passes = passes}; }

template <bool Recipe::* Setting>
void turn_on(Recipe& recipe, std::string_view /*value*/) {
  recipe.*Setting = true;
}

template <bool LayoutRules::* Rule>
constexpr Flag layout(std::string_view usage) {
  return {usage, "For the validator", [](Recipe& recipe, std::string_view) { recipe.layout.*Rule = true; }};
}

template <bool Leniency::* Rule>
constexpr Flag waiver(std::string_view usage) {
  return {usage, "For the validator", [](Recipe& recipe, std::string_view) { recipe.leniency.*Rule = true; }};
}

void set_target_env(Recipe& recipe, std::string_view name) {
  if (name.starts_with("opencl")) fail("Sheen compiles shaders, not OpenCL kernels");
  for (const char* older : {"opengl4.0", "opengl4.1", "opengl4.2", "opengl4.3"}) {
    if (name != older) continue;
    recipe.env = {older, 0};
    return;
  }
  recipe.env = find_target_env(name);
}

// spirv-opt allows only raising the bound, and Sheen's output never passes the lowest.
void check_id_bound(Recipe& /*recipe*/, std::string_view value) {
  if (parse_number(value) < limits::id_bound) fail("the bound must be at least {}", limits::id_bound);
}

void check_threshold(Recipe& /*recipe*/, std::string_view value) {
  if (value.find_first_not_of("0123456789.") != std::string_view::npos) fail("'{}' is not a number", value);
}

std::string pass_for_sets(const Shader& /*shader*/, std::string_view value) {
  const auto [from, to] = parse_sets(value);
  return formatted("switch-descriptor-set(from={},to={})", from, to);
}

// Reading and writing a module has these effects, or inlining does not need them.
constexpr Flag implied(std::string_view usage, std::string_view help = "Always so") {
  return {.usage = usage, .help = help, .is_step = true};
}

constexpr Flag known_flags[] = {
    {.usage = "-O", .help = "Optimise for speed", .level = Level::Speed, .removes = {.unused = true}},
    {.usage = "-Os", .help = "Optimise for size", .level = Level::Size, .removes = {.unused = true}},
    {.usage = "--legalize-hlsl",
     .help = "As -O, which legalises, and --remove-unused-interface-variables",
     .set = waiver<&Leniency::before_legalization>("").set,
     .level = Level::Speed,
     .removes = {.unused = true, .from_interfaces = true}},
    {"--target-env=ENV", "vulkan1.0 to vulkan1.4, opengl4.0 to opengl4.5, or spv1.0 to spv1.6", set_target_env},

    {"--strip-debug", "Drop names, lines, sources and debug information", turn_on<&Recipe::strip_debug>},
    {.usage = "--strip-nonsemantic", .help = "Drop reflection data and debug printf", .passes = "strip-non-semantic"},
    {.usage = "--strip-reflect", .help = "As --strip-nonsemantic", .passes = "strip-non-semantic"},
    {.usage = "--set-spec-const-default-value=PAIRS",
     .help = "Set the defaults of specialisation constants, as in \"1:100 2:true\"",
     .set = [](Recipe&, std::string_view value) { parse_defaults(value); },
     .pass_for = pass_for_defaults},
    runs("--freeze-spec-const", "freeze-spec-constants"),
    runs("--fold-spec-const-op-composite", "fold-spec-constants"),
    {.usage = "--switch-descriptorset=FROM:TO",
     .help = "Move descriptors to another set",
     .set = [](Recipe&, std::string_view value) { parse_sets(value); },
     .pass_for = pass_for_sets},
    {.usage = "--canonicalize-ids",
     .help = "Give the output ids that make similar modules compress well together",
     .set = turn_on<&Recipe::canonical_ids>,
     .is_step = true},
    {.usage = "--compact-ids",
     .help = "Give the output dense ids, as by default",
     .set = [](Recipe& recipe, std::string_view) { recipe.canonical_ids = false; },
     .is_step = true},
    {"--graphics-robust-access", "Clamp every index into an array, matrix or vector", nullptr, "clamp-indices"},
    {"--relax-float-ops", "Mark all 32-bit float arithmetic as RelaxedPrecision", nullptr, "relax-floats"},
    {"--convert-relaxed-to-half", "Do RelaxedPrecision arithmetic in 16-bit floats", nullptr, "relaxed-to-half"},
    {.usage = "--remove-unused-interface-variables",
     .help = "Take what an entry point never names out of its interface",
     .removes = {.from_interfaces = true}},
    {.usage = "--eliminate-dead-variables",
     .help = "Remove the variables that no code names and no entry point lists",
     .passes = "unused-declarations(keep-interface=true,keep-outputs=false,keep-spec-constants=true)"},
    {.usage = "--eliminate-dead-const",
     .help = "Remove the constants that nothing names",
     .passes = "unused-declarations(keep-variables=true,keep-outputs=false,keep-types=true)"},
    {.usage = "--eliminate-dead-code-aggressive",
     .help = "Remove dead code, and then unused inputs, resources and constants",
     .passes = "dead-functions dead-variables dce",
     .removes = {.unused = true}},
    {"--preserve-bindings", "Keep unused descriptors from that flag and the levels",
     turn_on<&Recipe::preserve_bindings>},
    {"--preserve-interface", "Keep what the entry points list from them", turn_on<&Recipe::preserve_interface>},
    {"--preserve-spec-constants", "Keep specialisation constants from them", turn_on<&Recipe::preserve_spec_constants>},

    {"--validate", "Run Khronos' validator on the input and the output", turn_on<&Recipe::validate>},
    {"--validate-after-all", "Run it on the input and after each flag", turn_on<&Recipe::validate_after_all>},
    {"--skip-validation", "Do not hold the input to the validator or to --target-env",
     turn_on<&Recipe::skip_validation>},
    layout<&LayoutRules::relaxed_block>("--relax-block-layout"),
    layout<&LayoutRules::scalar_block>("--scalar-block-layout"),
    layout<&LayoutRules::skip_block>("--skip-block-layout"),
    layout<&LayoutRules::uniform_buffer_standard>("--uniform-buffer-standard-layout"),
    layout<&LayoutRules::workgroup_scalar_block>("--workgroup-scalar-block-layout"),
    waiver<&Leniency::local_size_id>("--allow-localsizeid"),
    waiver<&Leniency::texture_offsets>("--allow-offset-texture-operand"),
    waiver<&Leniency::bitwise_widths>("--allow-vulkan-32-bit-bitwise"),
    waiver<&Leniency::before_legalization>("--before-hlsl-legalization"),
    waiver<&Leniency::logical_pointers>("--relax-logical-pointer"),
    waiver<&Leniency::struct_stores>("--relax-struct-store"),
    {"--max-id-bound=N", "The output stays below every bound that may be given", check_id_bound},
    {"--print-all", "Print assembly before each flag's passes and after the last", turn_on<&Recipe::print_all>},
    {"--time-report", "Print the time that each flag takes", turn_on<&Recipe::time_report>},

    runs("--ccp", "loop-constants simplify-values"),
    runs("--cfg-cleanup", "prune-branches"),
    runs("--combine-access-chains", "copy-prop"),
    runs("--convert-local-access-chains", "split-variables promote-uncarried"),
    runs("--copy-propagate-arrays", "array-copies"),
    runs("--eliminate-dead-branches", "prune-branches"),
    runs("--eliminate-dead-functions", "dead-functions"),
    runs("--eliminate-dead-inserts", "dce"),
    runs("--eliminate-insert-extract", "simplify-values"),
    runs("--eliminate-local-multi-store", "promote-variables"),
    runs("--eliminate-local-single-block", "promote-uncarried"),
    runs("--eliminate-local-single-store", "promote-uncarried"),
    runs("--if-conversion", "if-to-select"),
    runs("--inline-entry-points-exhaustive", "inline"),
    runs("--inline-entry-points-opaque", "inline"),
    runs("--local-redundancy-elimination", "value-numbering"),
    runs("--loop-invariant-code-motion", "hoist"),
    runs("--loop-unroll", "unroll(any-size=true)"),
    runs("--merge-blocks", "prune-branches"),
    {"--merge-return", "Give each function one return", nullptr, "merge-returns dissolve-scopes"},
    runs("--private-to-local", "global-vars-to-local"),
    {.usage = "--reduce-load-size[=THRESHOLD]", .set = check_threshold, .passes = "shrink-loads"},
    runs("--redundancy-elimination", "value-numbering"),
    runs("--remove-dont-inline", "demand-inlining"),
    {.usage = "--scalar-replacement[=N]", .set = check_threshold, .passes = "split-variables"},
    runs("--simplify-instructions", "simplify-values"),
    runs("--ssa-rewrite", "promote-variables"),
    runs("--strength-reduction", "rules"),
    runs("--trim-capabilities", "unused-capabilities"),
    runs("--vector-dce", "dce"),

    implied("--fix-opextinst-opcodes"),
    implied("--fix-storage-class"),
    implied("--flatten-decorations"),
    implied("--remove-duplicates"),
    implied("--unify-const"),
    implied("--wrap-opkill", "Sheen inlines functions that kill without it"),
};

constexpr std::string_view refused_flags =
    "--amd-ext-to-khr --code-sink --convert-to-sampled-image "
    "--descriptor-array-scalar-replacement --descriptor-composite-scalar-replacement --descriptor-scalar-replacement "
    "--eliminate-dead-input-components --eliminate-dead-members --fix-func-call-param "
    "--interpolate-fixup --legalize-multidim-array --loop-fission --loop-fusion --loop-peeling "
    "--loop-peeling-threshold --loop-unroll-partial --loop-unswitch --modify-maximal-reconvergence "
    "--replace-desc-array-access-using-var-index --replace-invalid-opcode --resolve-binding-conflicts "
    "--split-combined-image-sampler --spread-volatile-semantics --struct-packing "
    "--upgrade-memory-model --workaround-1209";

const Flag& find_flag(std::string_view name) {
  const Flag* flag = std::ranges::find(known_flags, name, &Flag::name);
  if (flag != std::end(known_flags)) return *flag;
  if (std::ranges::count(split_words(refused_flags), name) != 0) fail("Sheen has no pass with this effect");
  fail("unknown flag; see `sheen-spirv-opt --help`");
}

void add_flag(Recipe& recipe, std::string_view name, std::string_view value, bool has_value) {
  const Flag& flag = find_flag(name);
  const bool takes_value = flag.usage.size() > name.size();
  const bool is_library_argument = flag.removes.unused && (value == preserves_interface || value == removes_outputs);
  if (has_value && !takes_value && !is_library_argument) fail("it takes no value");
  if (takes_value && value.empty() && (has_value || !flag.usage.ends_with(']'))) fail("write {}", flag.usage);
  if (flag.set) flag.set(recipe, value);
  if (!flag.is_step && !flag.pass_for && flag.passes.empty() && !flag.removes.unused && !flag.removes.from_interfaces)
    return;
  recipe.steps.push_back({flag.name(), flag.passes, flag.pass_for, flag.level, flag.removes, std::string(value)});
}

}  // namespace

Recipe parse_flags(std::span<const std::string> flags) {
  Recipe recipe;
  for (const std::string_view word : flags) {
    const std::string_view name = word.substr(0, word.find('='));
    const bool has_value = name.size() < word.size();
    try {
      add_flag(recipe, name, word.substr(name.size() + has_value), has_value);
    } catch (const CompileError& error) {
      fail("{}: {}", name, error.what());
    }
  }
  return recipe;
}

Help help() {
  std::vector<Help::Item> items{{"-h, --help", "Print this help"},
                                {"--version", "Print the version"},
                                {"-o FILE", "The output, or - for standard output. Without INPUT, read standard input"},
                                {"-Oconfig=FILE", "Take more flags from this file"}};
  for (const Flag& flag : known_flags)
    items.push_back(
        {std::string(flag.usage), flag.help.empty() ? formatted("Run {}", flag.passes) : std::string(flag.help)});
  return {"sheen-spirv-opt [OPTIONS] [INPUT] -o OUTPUT",
          "Optimise a SPIR-V module, with spirv-opt's command line",
          {{"Options", items}}};
}

}  // namespace sheen::spirv_opt
