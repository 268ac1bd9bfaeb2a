#include "passes/manager/pass_table.h"

#include <algorithm>
#include <type_traits>

#include "passes/debug/debug_edits.h"
#include "passes/edit/repairs.h"
#include "passes/legalize/legalize.h"
#include "passes/lower/lowerings.h"
#include "passes/opt/functions/functions.h"
#include "passes/opt/passes.h"
#include "passes/raytracing/lower_shader_calls.h"
#include "passes/specialize/blueprint.h"
#include "support/error.h"

namespace sheen {
namespace {

// A row for a pass whose last parameter, if it has arguments, is that member of PassArguments.
template <auto Function, auto... Member>
constexpr Pass on_shader(std::string_view name, std::string_view summary, AnalysisSet preserves = {}) {
  const auto run = [](PassContext& context, Id /*function*/, [[maybe_unused]] const PassArguments& arguments) {
    if constexpr (std::is_invocable_v<decltype(Function), PassContext&, decltype(arguments.*Member)...>)
      return Function(context, arguments.*Member...);
    else
      return Function(context.shader, arguments.*Member...);
  };
  return {name, summary, run, false, preserves};
}

template <auto Function, auto... Member>
constexpr Pass on_function(std::string_view name, std::string_view summary, AnalysisSet preserves = {}) {
  const auto run = [](PassContext& context, Id function, [[maybe_unused]] const PassArguments& arguments) {
    return Function(context, function, arguments.*Member...);
  };
  return {name, summary, run, true, preserves | Analysis::Inventory};
}

constexpr Pass lowering(Pass pass) {
  pass.finishes = true;
  return pass;
}

template <Simplification... Parts>
bool simplify_with(PassContext& context, Id function) {
  return simplify(context, function, (BitSet<Simplification>() | ... | Parts));
}

template <bool (*Inliner)(PassContext&, const FunctionAction&)>
bool without_preparing(PassContext& context) {
  return Inliner(context, {});
}

bool legalize_exits_of(PassContext& context, Id function) { return legalize_exits(context.shader, function); }
bool fixup_all_deref_modes(Shader& shader) { return fixup_deref_modes(shader); }
bool trim_all_interfaces(Shader& shader) { return trim_interfaces(shader); }

bool port_with_counters(PassContext& context, const LoweringOptions::AtomicCounters& counters) {
  return port_to_vulkan(context, counters, false);
}

bool set_named_defaults(Shader& shader, const std::vector<SpecValue>& values) {
  std::vector<Diagnostic> unknown;
  const std::vector<SpecBits> bits = parse_spec_values("", shader, find_settable_constants(shader), values, unknown);
  if (!unknown.empty()) fail("{}", unknown[0].message);
  return set_spec_defaults(shader, bits);
}

using enum Simplification;
constexpr AnalysisSet calls = Analysis::CallGraph;
constexpr AnalysisSet code = calls | Analysis::Structure | Analysis::UseCounts;

constexpr Pass passes[] = {
    on_shader<remove_dead_functions>("dead-functions", "Remove the functions that no entry point reaches", calls),
    on_shader<without_preparing<inline_functions>>("inline", "Replace calls with their callees' code"),
    on_shader<without_preparing<inline_unshared_functions>>("inline-unshared",
                                                            "Inline the functions that have one call"),
    on_shader<without_preparing<inline_where_smaller>>("inline-smaller", "Inline the functions that are smaller so"),
    on_shader<promote_parameters>("promote-parameters",
                                  "Pass and return values in place of pointers to local variables", calls),
    on_shader<trim_signatures>("trim-signatures", "Remove the parameters, results and calls that serve nothing"),
    on_shader<merge_functions>("merge-functions", "Merge identical functions"),
    on_shader<lower_global_vars_to_local>("global-vars-to-local",
                                          "Move a private variable into the one entry point that uses it", calls),
    on_shader<fixup_all_deref_modes>("fixup-deref-modes", "Give each deref the mode of its variable", code),
    on_shader<remove_dead_variables>("dead-variables", "Remove private and shared variables that nothing reads", calls),
    on_function<split_variables>("split-variables", "Split local structs, arrays and copies into their elements",
                                 calls),
    on_function<promote_variables>("promote-variables", "Turn local variables into SSA values", calls),
    on_function<promote_uncarried_variables>("promote-uncarried",
                                             "The same, but for those that a loop carries between iterations", calls),
    on_function<select_elements>("select-elements", "Replace run-time indices into tiny local arrays with selects",
                                 calls),
    on_function<simplify_with<All>>("simplify",
                                    "Fold, rewrite, number values, forward memory and prune branches, in one walk"),
    on_function<simplify_with<Copies, Constants, Rules, Composites, ValueNumbers, Branches>>(
        "simplify-values", "The parts of simplify that leave loads and stores alone"),
    on_function<simplify_with<Copies>>(
        "copy-prop", "Forward copies and Params that have one value, and flatten access chains", calls),
    on_function<simplify_with<Constants>>("fold-constants", "Evaluate arithmetic on constants", calls),
    on_function<simplify_with<Rules>>("rules", "Apply the algebraic rules", calls),
    on_function<simplify_with<Composites>>("composites", "Join chains of extracts, inserts, constructs and shuffles",
                                           calls),
    on_function<simplify_with<ValueNumbers>>("value-numbering", "Compute equal values once", calls),
    on_function<simplify_with<Memory>>("forward-memory", "Reuse loaded and stored values, and drop overwritten stores",
                                       calls),
    on_function<simplify_with<Branches>>("prune-branches", "Remove dead control flow and straighten the rest"),
    on_function<dissolve_scopes>("dissolve-scopes", "Turn early exits into nested ifs", calls),
    on_function<convert_ifs>("if-to-select", "Replace ifs whose arms are cheap with selects", calls),
    on_function<merge_branches>("merge-branches", "Merge equal arms and cases, and ifs that one condition can serve",
                                calls),
    on_function<hoist_values>("hoist", "Move values out of loops, and up to where one serves for several", calls),
    on_function<sink_loads>("sink-loads", "Move loads of constant memory into the one branch that uses them", calls),
    on_function<propagate_constants>("loop-constants", "Find the values that a loop never changes from a constant",
                                     calls),
    on_function<forward_array_copies>("array-copies", "Share constant tables, and index an array in place of its copy",
                                      calls),
    on_function<shrink_loads>("shrink-loads", "Load only the part that is used", calls),
    on_function<unroll_loops, &PassArguments::unroll>("unroll", "Unroll counted loops that ask for it or shrink by it"),
    on_function<remove_dead_code>("dce", "Remove code, components and stores whose results nothing needs",
                                  Analysis::UseCounts),
    on_shader<repair_descriptors>("repair-descriptors", "Split structs of resources, and lay out buffers' counters"),
    on_shader<trace_resources>("trace-resources", "Use descriptors and inputs in place of their copies"),
    on_function<trace_params>("trace-params", "Turn a choice between resources into a choice of index"),
    on_shader<flatten_descriptors>("flatten-descriptors", "Make one array of an array of arrays of descriptors"),
    on_function<trace_interpolants>("trace-interpolants",
                                    "Interpolate inputs in place of what is put together from them"),
    on_shader<place_interlocks>("place-interlocks", "Begin and end a fragment shader's interlock exactly once"),
    on_shader<demand_inlining>("demand-inlining", "Mark every called function for inlining"),
    on_function<demand_unrolling>("demand-unrolling", "Mark the loops around illegal code for unrolling"),
    on_function<index_by_switch>("index-by-switch", "Index local arrays of resources with a switch"),
    on_shader<rt::lower_shader_calls_pass>(
        "lower-shader-calls", "Split a ray-tracing shader into a start shader and one that resumes after each call"),
    on_function<legalize_exits_of>("legalize-exits", "Rewrite the exits that SPIR-V cannot express", calls),
    on_shader<remove_unused_capabilities>("unused-capabilities",
                                          "Remove the capabilities and extensions that nothing needs", code),
    on_shader<freeze_spec_constants>("freeze-spec-constants", "Fix every specialisation constant at its default"),
    on_shader<fold_spec_constants>("fold-spec-constants",
                                   "Evaluate the specialisation constants that depend on no other"),
    on_shader<strip_debug>("strip-debug", "Remove names, lines and debug information", calls | Analysis::UseCounts),
    on_shader<strip_non_semantic>("strip-non-semantic", "Remove reflection data, debug printf and debug information"),
    on_function<merge_returns>("merge-returns", "Give a function one return", calls),
    on_shader<set_named_defaults, &PassArguments::spec_defaults>("set-spec-defaults",
                                                                 "Change the defaults of specialisation constants"),
    on_shader<remove_unused_declarations, &PassArguments::kept>(
        "unused-declarations", "Remove unused inputs, resources and specialisation constants"),
    on_shader<trim_all_interfaces>("trim-interfaces", "Take what an entry point never names out of its interface",
                                   code),
    on_function<clamp_indices>("clamp-indices", "Keep every index within its array, matrix or vector", calls),
    lowering(
        on_function<relax_float_ops>("relax-floats", "Mark all 32-bit float arithmetic as RelaxedPrecision", code)),
    lowering(on_shader<convert_relaxed_to_half>("relaxed-to-half", "Do RelaxedPrecision arithmetic in 16-bit floats")),

    on_shader<switch_descriptor_set, &PassArguments::set_move>("switch-descriptor-set",
                                                               "Move descriptors to another set", code),
    on_shader<remap_bindings, &PassArguments::binding_rules>("remap-bindings",
                                                             "Give descriptors the sets and bindings in a list", code),
    on_shader<shift_bindings, &PassArguments::binding_shift>("shift-bindings", "Add a number to bindings or sets",
                                                             code),
    on_shader<compact_bindings, &PassArguments::binding_compaction>(
        "compact-bindings", "Number the bindings of each set without gaps", code),
    on_shader<resolve_binding_conflicts, &PassArguments::conflicts>(
        "resolve-binding-conflicts", "Give descriptors that share a binding their own", code),
    on_shader<remap_locations, &PassArguments::location_rules>("remap-locations",
                                                               "Give inputs and outputs the locations in a list", code),
    on_shader<shift_locations, &PassArguments::location_shift>(
        "shift-locations", "Add a number to the locations of inputs and outputs", code),
    on_shader<compact_locations, &PassArguments::location_compaction>("compact-locations",
                                                                      "Number inputs and outputs without gaps", code),
    on_shader<push_constants_to_buffer, &PassArguments::to_buffer>("push-constants-to-buffer",
                                                                   "Turn push constants into a uniform buffer"),
    on_shader<buffer_to_push_constants, &PassArguments::to_push_constants>("buffer-to-push-constants",
                                                                           "Turn a uniform buffer into push constants"),
    on_shader<pack_struct, &PassArguments::struct_packing>("pack-struct", "Lay out a block by other rules"),
    on_shader<split_samplers, &PassArguments::sampler_split>("split-samplers",
                                                             "Turn each combined sampler into an image and a sampler"),
    on_shader<combine_samplers>("combine-samplers",
                                "Make a combined sampler of each image and sampler that are used together"),
    on_shader<images_to_combined, &PassArguments::combined_slots>(
        "images-to-combined", "Turn the images at some bindings into combined samplers"),
    on_shader<split_descriptors, &PassArguments::descriptor_split>(
        "split-descriptors", "Turn arrays and structs of descriptors into single ones"),
    on_shader<switch_on_descriptor_indices>("switch-on-descriptors",
                                            "Index arrays of descriptors with a switch over constants"),
    on_shader<remove_dead_members, &PassArguments::dead_members>("dead-members",
                                                                 "Remove the members of blocks that no code names"),
    on_shader<remove_dead_components, &PassArguments::dead_components>(
        "dead-components", "Shorten the input arrays and structs whose ends nothing reads"),
    on_shader<rename_entry_point, &PassArguments::renaming>("rename-entry-point", "Give an entry point another name",
                                                            code),
    on_shader<keep_entry_point, &PassArguments::extraction>("extract-entry-point",
                                                            "Remove all entry points but one, and what only they use"),
    on_shader<flip_y, &PassArguments::y_flip>("flip-y", "Negate the y of the position"),
    on_shader<remap_depth, &PassArguments::depth_remap>("remap-depth", "Move the z of the position to another range"),
    on_shader<opengl_to_vulkan, &PassArguments::opengl_port>(
        "opengl-to-vulkan", "Give an OpenGL shader Vulkan's resources, built-ins and origin"),
    on_shader<upgrade_memory_model>("upgrade-memory-model", "Change from GLSL's memory model to Vulkan's"),
    on_shader<mark_volatile_built_ins>("volatile-built-ins", "Mark the built-ins that can change while a shader runs"),
    on_shader<set_maximal_reconvergence, &PassArguments::reconvergence>(
        "maximal-reconvergence", "Ask for maximal reconvergence, or stop asking"),
    on_shader<replace_invalid_ops>("replace-invalid-ops",
                                   "Replace what a stage cannot compute, such as derivatives, with constants"),
    on_shader<copy_pointer_arguments>("copy-pointer-arguments",
                                      "Pass copies in place of pointers into local variables"),
    on_shader<replace_amd_extensions>("replace-amd-extensions",
                                      "Replace AMD's extended instructions with standard ones"),

    lowering(on_function<lower_var_copies>("lower-var-copies", "Turn copies of memory into loads and stores", calls)),
    lowering(on_function<lower_large_values>("lower-large-values",
                                             "Move large structs and arrays from values into variables", calls)),
    lowering(on_function<lower_indirect_derefs, &PassArguments::indirect_derefs>(
        "lower-indirect-derefs", "Turn run-time indices into binary searches", calls)),
    lowering(on_shader<remove_unused_variables, &PassArguments::unused_variables>(
        "unused-variables", "Remove the variables that no code names, from the interface too", code)),
    lowering(on_shader<lower_scratch, &PassArguments::scratch>(
        "lower-scratch", "Move local variables to scratch memory, and constant ones to tables", calls)),
    lowering(on_shader<lower_io_types>("lower-io-types",
                                       "Split inputs and outputs that are structs into separate variables", calls)),
    lowering(on_shader<lower_io_to_temporaries, &PassArguments::io_to_temporaries>(
        "lower-io-to-temporaries", "Read inputs at the start, and write outputs at the end", calls)),
    lowering(on_shader<lower_io, &PassArguments::io>("lower-io", "Access inputs and outputs by location and component",
                                                     calls)),
    lowering(on_shader<lower_system_values, &PassArguments::system_values>(
        "lower-system-values", "Access built-ins by name, and compute those that follow from others", calls)),
    lowering(on_shader<port_with_counters, &PassArguments::atomic_counters>(
        "lower-atomic-counters", "Move OpenGL's atomic counters to storage buffers, and make the shader one for Vulkan",
        calls)),
    lowering(on_shader<lower_explicit_io, &PassArguments::explicit_io>(
        "lower-explicit-io", "Access buffers, push constants and shared memory at byte offsets", calls)),
    lowering(on_function<lower_bounds_checks, &PassArguments::bounds_checks>(
        "lower-bounds-checks", "Skip each access at an offset that is out of bounds", calls)),
    lowering(on_function<lower_buffer_addresses, &PassArguments::buffer_addresses>(
        "lower-buffer-addresses", "Access buffers at 64-bit addresses", calls)),
    lowering(on_function<merge_accesses, &PassArguments::merge_accesses>(
        "merge-accesses", "Merge loads, and stores, at adjacent offsets", calls)),
    lowering(on_function<lower_access_sizes, &PassArguments::access_sizes>(
        "lower-access-sizes", "Split accesses of wide scalars, and widen those of narrow ones", calls)),
    lowering(on_function<shrink_stores>("shrink-stores",
                                        "Leave out the components of stores that are undefined or unused", calls)),
    lowering(on_shader<lower_textures, &PassArguments::textures>(
        "lower-textures", "Do projection, offsets and other parts of sampling in arithmetic")),
    lowering(on_shader<lower_input_attachments, &PassArguments::input_attachments>(
        "lower-input-attachments", "Fetch input attachments as sampled images")),
    lowering(on_function<lower_non_uniform, &PassArguments::non_uniform>(
        "lower-non-uniform", "Loop over the values of a non-uniform descriptor index", calls)),
    lowering(on_shader<lower_subgroups, &PassArguments::subgroups>(
        "lower-subgroups", "Turn subgroup operations into ballots, broadcasts and shuffles")),
    lowering(on_shader<zero_shared>("zero-shared", "Give every shared variable an initialiser of zero")),
    lowering(on_shader<lower_shared_initializers>("lower-shared-initializers",
                                                  "Clear shared variables with stores and a barrier")),
    lowering(
        on_function<lower_matrices>("lower-matrices", "Turn arithmetic on matrices into arithmetic on vectors", calls)),
    lowering(on_function<lower_std450>("lower-std450", "Turn GLSL.std.450 into basic operations", calls)),
    lowering(on_shader<allow_small_arithmetic>(
        "allow-small-arithmetic", "Declare arithmetic on the 8- and 16-bit types that are only stored", code)),
    lowering(on_function<scalarize_params>("scalarize-params", "Pass composites to labels as scalars", calls)),
    lowering(on_function<scalarize, &PassArguments::scalarize>(
        "scalarize", "Turn operations on composites into operations on scalars", calls)),
    lowering(
        on_function<lower_division>("lower-division", "Turn integer division by constants into multiplication", calls)),
    lowering(on_function<lower_int64>("lower-int64", "Turn 64-bit integers into pairs of 32-bit ones", calls)),
    lowering(on_function<lower_bit_sizes, &PassArguments::bit_sizes>(
        "lower-bit-sizes", "Do 8- and 16-bit arithmetic in wider numbers", calls)),
    lowering(on_function<late_algebra, &PassArguments::late_algebra>(
        "late-algebra", "Replace the ops that a target lacks, and fuse multiply-adds", calls)),
    on_function<simplify_with<Copies, Constants, ValueNumbers, Branches>>(
        "simplify-lowered", "The parts of simplify that undo no lowering"),
    lowering(on_function<convert_from_ssa>("from-ssa", "Replace Params with registers", calls)),
    lowering(on_function<lower_regs_to_ssa>("regs-to-ssa", "Replace registers with Params", calls)),
};

}  // namespace

std::span<const Pass> all_passes() { return passes; }

const Pass& find_pass(std::string_view name) {
  const Pass* found = std::ranges::find(passes, name, &Pass::name);
  if (found == std::end(passes)) fail("unknown pass '{}'; `sheen passes` lists them", name);
  return *found;
}

}  // namespace sheen
