#include "passes/manager/pass_table.h"

#include <algorithm>

#include "passes/debug/debug_edits.h"
#include "passes/edit/repairs.h"
#include "passes/legalize/legalize.h"
#include "passes/lower/lowerings.h"
#include "passes/opt/capabilities/capabilities.h"
#include "passes/opt/functions/functions.h"
#include "passes/opt/passes.h"
#include "passes/raytracing/lower_shader_calls.h"
#include "passes/specialize/blueprint.h"
#include "support/error.h"

namespace sheen {
namespace {

constexpr Pass on_shader(std::string_view name, std::string_view summary, bool (*run)(PassContext&),
                         AnalysisSet preserves = {}) {
  return {name, summary, run, nullptr, preserves};
}

constexpr Pass on_function(std::string_view name, std::string_view summary, bool (*run)(PassContext&, Id),
                           AnalysisSet preserves = {}) {
  return {name, summary, nullptr, run, preserves | Analysis::Inventory};
}

constexpr Pass lowering(Pass pass) {
  pass.finishes = true;
  return pass;
}

template <Simplification Parts>
bool simplify_with(PassContext& context, Id function) {
  return simplify(context, function, Parts);
}

template <bool (*Transform)(Shader&)>
bool transform(PassContext& context) {
  return Transform(context.shader);
}

constexpr AnalysisSet calls = Analysis::CallGraph;

// The other parts would put together again what the lowerings took apart.
bool simplify_lowered(PassContext& context, Id function) {
  return simplify(
      context, function,
      Simplification::Copies | Simplification::Constants | Simplification::ValueNumbers | Simplification::Branches);
}

constexpr Pass passes[] = {
    on_shader("dead-functions", "Remove the functions that no entry point reaches", remove_dead_functions, calls),
    on_shader("inline", "Replace calls with their callees' code",
              [](PassContext& context) { return inline_functions(context, {}); }),
    on_shader("inline-unshared", "Inline the functions that have one call",
              [](PassContext& context) { return inline_unshared_functions(context, {}); }),
    on_shader("inline-smaller", "Inline the functions that are smaller so",
              [](PassContext& context) { return inline_where_smaller(context, {}); }),
    on_shader("promote-parameters", "Pass and return values in place of pointers to local variables",
              promote_parameters, calls),
    on_shader("trim-signatures", "Remove the parameters, results and calls that serve nothing", trim_signatures),
    on_shader("merge-functions", "Merge identical functions", merge_functions),
    on_shader("global-vars-to-local", "Move a private variable into the one entry point that uses it",
              lower_global_vars_to_local, calls),
    on_shader("fixup-deref-modes", "Give each deref the mode of its variable", transform<fixup_deref_modes>,
              calls | Analysis::Structure | Analysis::UseCounts),
    on_shader("dead-variables", "Remove private and shared variables that nothing reads", remove_dead_variables, calls),
    on_function("split-variables", "Split local structs, arrays and copies into their elements", split_variables,
                calls),
    on_function("promote-variables", "Turn local variables into SSA values", promote_variables, calls),
    on_function("simplify", "Fold, rewrite, number values, forward memory and prune branches, in one walk",
                simplify_with<Simplification::All>),
    on_function("copy-prop", "Forward copies and Params that have one value, and flatten access chains",
                simplify_with<Simplification::Copies>, calls),
    on_function("fold-constants", "Evaluate arithmetic on constants", simplify_with<Simplification::Constants>, calls),
    on_function("rules", "Apply the algebraic rules", simplify_with<Simplification::Rules>, calls),
    on_function("composites", "Join chains of extracts, inserts, constructs and shuffles",
                simplify_with<Simplification::Composites>, calls),
    on_function("value-numbering", "Compute equal values once", simplify_with<Simplification::ValueNumbers>, calls),
    on_function("forward-memory", "Reuse loaded and stored values, and drop overwritten stores",
                simplify_with<Simplification::Memory>, calls),
    on_function("prune-branches", "Remove dead control flow and straighten the rest",
                simplify_with<Simplification::Branches>),
    on_function("dissolve-scopes", "Turn early exits into nested ifs", dissolve_scopes, calls),
    on_function("if-to-select", "Replace ifs whose arms are cheap with selects", convert_ifs, calls),
    on_function("merge-branches", "Merge equal arms and cases, and ifs that one condition can serve", merge_branches,
                calls),
    on_function("hoist", "Move values out of loops, and up to where one serves for several", hoist_values, calls),
    on_function("loop-constants", "Find the values that a loop never changes from a constant", propagate_constants,
                calls),
    on_function("array-copies", "Share constant tables, and index an array in place of its copy", forward_array_copies,
                calls),
    on_function("shrink-loads", "Load only the part that is used", shrink_loads, calls),
    on_function("unroll", "Unroll counted loops that ask for it or shrink by it", unroll_loops),
    on_function("dce", "Remove code, components and stores whose results nothing needs", remove_dead_code,
                Analysis::UseCounts),
    on_shader("repair-descriptors", "Split structs of resources, and lay out buffers' counters", repair_descriptors),
    on_shader("trace-resources", "Use descriptors and inputs in place of their copies", trace_resources),
    on_function("trace-params", "Turn a choice between resources into a choice of index", trace_params),
    on_shader("flatten-descriptors", "Make one array of an array of arrays of descriptors", flatten_descriptors),
    on_function("trace-interpolants", "Interpolate inputs in place of what is put together from them",
                trace_interpolants),
    on_shader("place-interlocks", "Begin and end a fragment shader's interlock exactly once", place_interlocks),
    on_shader("demand-inlining", "Mark every called function for inlining", demand_inlining),
    on_function("demand-unrolling", "Mark the loops around illegal code for unrolling", demand_unrolling),
    on_function("index-by-switch", "Index local arrays of resources with a switch", index_by_switch),
    on_shader("lower-shader-calls",
              "Split a ray-tracing shader into a start shader and one that resumes after each call",
              [](PassContext& context) { return rt::lower_shader_calls_pass(context.shader); }),
    on_function(
        "legalize-exits", "Rewrite the exits that SPIR-V cannot express",
        [](PassContext& context, Id function) { return legalize_exits(context.shader, function); }, calls),
    on_shader("unused-capabilities", "Remove the capabilities and extensions that nothing needs",
              transform<remove_unused_capabilities>, calls | Analysis::Structure | Analysis::UseCounts),
    on_shader("freeze-spec-constants", "Fix every specialisation constant at its default",
              transform<freeze_spec_constants>),
    on_shader("fold-spec-constants", "Evaluate the specialisation constants that depend on no other",
              transform<fold_spec_constants>),
    on_shader("strip-debug", "Remove names, lines and debug information", transform<strip_debug>,
              calls | Analysis::UseCounts),

    lowering(on_function("lower-var-copies", "Turn copies of memory into loads and stores", lower_var_copies, calls)),
    lowering(on_function("lower-large-values", "Move large structs and arrays from values into variables",
                         lower_large_values, calls)),
    lowering(on_function("lower-indirect-derefs", "Turn run-time indices into binary searches", lower_indirect_derefs,
                         calls)),
    lowering(on_shader("unused-variables", "Remove the variables that no code names, from the interface too",
                       remove_unused_variables, calls | Analysis::Structure | Analysis::UseCounts)),
    lowering(on_shader("lower-scratch", "Move local variables to scratch memory, and constant ones to tables",
                       lower_scratch, calls)),
    lowering(on_shader("lower-io-types", "Split inputs and outputs that are structs into separate variables",
                       lower_io_types, calls)),
    lowering(on_shader("lower-io-to-temporaries", "Read inputs at the start, and write outputs at the end",
                       lower_io_to_temporaries, calls)),
    lowering(on_shader("lower-io", "Access inputs and outputs by location and component", lower_io, calls)),
    lowering(on_shader("lower-system-values", "Access built-ins by name, and compute those that follow from others",
                       lower_system_values, calls)),
    lowering(on_shader("lower-atomic-counters",
                       "Move OpenGL's atomic counters to storage buffers, and make the shader one for Vulkan",
                       opengl_to_vulkan, calls)),
    lowering(on_shader("lower-explicit-io", "Access buffers, push constants and shared memory at byte offsets",
                       lower_explicit_io, calls)),
    lowering(on_function("lower-bounds-checks", "Skip each access at an offset that is out of bounds",
                         lower_bounds_checks, calls)),
    lowering(
        on_function("lower-buffer-addresses", "Access buffers at 64-bit addresses", lower_buffer_addresses, calls)),
    lowering(on_function("merge-accesses", "Merge loads, and stores, at adjacent offsets", merge_accesses, calls)),
    lowering(on_function("shrink-stores", "Leave out the components of stores that are undefined or unused",
                         shrink_stores, calls)),
    lowering(
        on_function("lower-matrices", "Turn arithmetic on matrices into arithmetic on vectors", lower_matrices, calls)),
    lowering(on_function("lower-std450", "Turn GLSL.std.450 into basic operations", lower_std450, calls)),
    lowering(on_shader("allow-small-arithmetic", "Declare arithmetic on the 8- and 16-bit types that are only stored",
                       allow_small_arithmetic, calls | Analysis::Structure | Analysis::UseCounts)),
    lowering(on_function("scalarize-params", "Pass composites to labels as scalars", scalarize_params, calls)),
    lowering(on_function("scalarize", "Turn operations on composites into operations on scalars", scalarize, calls)),
    lowering(
        on_function("lower-division", "Turn integer division by constants into multiplication", lower_division, calls)),
    lowering(on_function("lower-int64", "Turn 64-bit integers into pairs of 32-bit ones", lower_int64, calls)),
    on_function("simplify-lowered", "The parts of simplify that undo no lowering", simplify_lowered),
    lowering(on_function("from-ssa", "Replace Params with registers", convert_from_ssa, calls)),
    lowering(on_function("regs-to-ssa", "Replace registers with Params", lower_regs_to_ssa, calls)),
};

}  // namespace

std::span<const Pass> all_passes() { return passes; }

const Pass& find_pass(std::string_view name) {
  const Pass* found = std::ranges::find(passes, name, &Pass::name);
  if (found == std::end(passes)) fail("there is no pass named '{}'; `sheen passes` lists them", name);
  return *found;
}

}  // namespace sheen
