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

std::string pass_for_sets(std::string_view value) {
  const auto [from, to] = parse_sets(value);
  return formatted("switch-descriptor-set(from={},to={})", from, to);
}

std::string pass_for_images(std::string_view pairs) {
  std::string list;
  for (const std::string_view pair : split_words(pairs)) {
    if (pair.find(':') == std::string_view::npos) fail("'{}' is not of the form SET:BINDING", pair);
    const auto [set, binding] = parse_sets(pair);
    list += formatted("{}{}:{}", list.empty() ? "" : "+", set, binding);
  }
  return formatted("images-to-combined(bindings={})", list);
}

std::string pass_for_packing(std::string_view value) {
  constexpr std::pair<std::string_view, std::string_view> rules[] = {
      {"std140", "std140"},    {"std140EnhancedLayout", "std140"},
      {"std430", "std430"},    {"std430EnhancedLayout", "std430"},
      {"hlslCbuffer", "hlsl"}, {"hlslCbufferPackOffset", "hlsl"},
      {"scalar", "scalar"},    {"scalarEnhancedLayout", "scalar"}};
  const size_t colon = value.find(':');
  if (colon == 0 || colon == std::string_view::npos) fail("'{}' is not of the form NAME:RULE", value);
  for (const auto& [name, layout] : rules) {
    if (name == value.substr(colon + 1))
      return formatted("pack-struct(name={},layout={})", value.substr(0, colon), layout);
  }
  fail("there is no packing rule '{}'", value.substr(colon + 1));
}

std::string pass_for_reconvergence(std::string_view value) {
  if (value != "add" && value != "remove") fail("'{}' is neither add nor remove", value);
  return formatted("maximal-reconvergence(enable={})", value == "add");
}

// For a pass whose arguments follow from the value alone, which is checked when it is read.
template <std::string (*PassFor)(std::string_view)>
constexpr Flag runs_with_value(std::string_view usage, std::string_view help) {
  return {.usage = usage,
          .help = help,
          .set = [](Recipe&, std::string_view value) { PassFor(value); },
          .pass_for = [](const Shader&, std::string_view value) { return PassFor(value); }};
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
    runs_with_value<pass_for_sets>("--switch-descriptorset=FROM:TO", "Move descriptors to another set"),
    runs_with_value<pass_for_images>(
        "--convert-to-sampled-image=PAIRS",
        "Make combined samplers of the images at these sets and bindings, as in \"0:1 0:2\""),
    runs_with_value<pass_for_packing>("--struct-packing=NAME:RULE",
                                      "Lay out a block as std140, std430, scalar or hlslCbuffer"),
    runs_with_value<pass_for_reconvergence>("--modify-maximal-reconvergence=add|remove",
                                            "Ask for maximal reconvergence, or stop asking"),
    runs("--split-combined-image-sampler", "split-samplers"),
    runs("--resolve-binding-conflicts", "resolve-binding-conflicts(unused=false)"),
    {"--descriptor-scalar-replacement", "Turn arrays and structs of descriptors into single ones", nullptr,
     "split-descriptors(make-room=false,keep-unsized=true)"},
    {"--descriptor-array-scalar-replacement", "The same for arrays only", nullptr,
     "split-descriptors(make-room=false,keep-unsized=true,structs=false)"},
    {"--descriptor-composite-scalar-replacement", "The same for structs only", nullptr,
     "split-descriptors(make-room=false,arrays=false)"},
    runs("--replace-desc-array-access-using-var-index", "switch-on-descriptors"),
    runs("--legalize-multidim-array", "flatten-descriptors"),
    runs("--eliminate-dead-members", "dead-members(empty-structs=true)"),
    runs("--eliminate-dead-input-components", "dead-components"),
    {"--eliminate-dead-input-components-of-any-stage", "The same, although the stage before then has to match", nullptr,
     "dead-components(between-stages=true)"},
    {"--eliminate-dead-output-components", "The same for outputs", nullptr,
     "dead-components(modes=output,between-stages=true)"},
    runs("--upgrade-memory-model", "upgrade-memory-model"),
    runs("--spread-volatile-semantics", "volatile-built-ins"),
    runs("--replace-invalid-opcode", "replace-invalid-ops"),
    runs("--fix-func-call-param", "copy-pointer-arguments"),
    runs("--amd-ext-to-khr", "replace-amd-extensions"),
    runs("--interpolate-fixup", "trace-interpolants"),
    runs("--place-interlocks", "place-interlocks"),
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
    runs("--code-sink", "sink-loads"),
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
    "--loop-fission --loop-fusion --loop-peeling --loop-peeling-threshold --loop-unroll-partial --loop-unswitch "
    "--workaround-1209";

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
