#include "api/session/drop_ins.h"

#include <algorithm>

#include "ir/debug_info.h"
#include "ir/preamble.h"
#include "passes/manager/pass_runner.h"
#include "passes/opt/passes.h"
#include "support/format.h"

namespace sheen {
namespace {

// Found by running spirv-opt 2026.2 on a module with each extension.
constexpr std::string_view extensions_that_allow_dropping =
    " "
    "AMD_gcn_shader AMD_gpu_shader_half_float AMD_gpu_shader_half_float_fetch AMD_gpu_shader_int16 AMD_shader_ballot "
    "AMD_shader_explicit_vertex_parameter AMD_shader_fragment_mask AMD_shader_image_load_store_lod "
    "AMD_shader_trinary_minmax AMD_texture_gather_bias_lod EXT_demote_to_helper_invocation EXT_descriptor_heap "
    "EXT_descriptor_indexing EXT_fragment_fully_covered EXT_fragment_invocation_density EXT_fragment_shader_interlock "
    "EXT_mesh_shader EXT_opacity_micromap EXT_physical_storage_buffer EXT_shader_atomic_float16_add "
    "EXT_shader_atomic_float_add EXT_shader_image_int64 EXT_shader_invocation_reorder EXT_shader_stencil_export "
    "EXT_shader_viewport_index_layer GOOGLE_decorate_string GOOGLE_hlsl_functionality1 GOOGLE_user_type "
    "KHR_16bit_storage KHR_8bit_storage KHR_abort KHR_compute_shader_derivatives KHR_constant_data "
    "KHR_cooperative_matrix KHR_device_group KHR_fragment_shader_barycentric KHR_fragment_shading_rate "
    "KHR_integer_dot_product KHR_maximal_reconvergence KHR_multiview KHR_non_semantic_info "
    "KHR_physical_storage_buffer KHR_post_depth_coverage KHR_quad_control KHR_ray_query KHR_ray_tracing "
    "KHR_ray_tracing_position_fetch KHR_shader_atomic_counter_ops KHR_shader_ballot KHR_shader_clock "
    "KHR_shader_draw_parameters KHR_storage_buffer_storage_class KHR_subgroup_uniform_control_flow KHR_subgroup_vote "
    "KHR_terminate_invocation KHR_uniform_group_instructions KHR_untyped_pointers KHR_vulkan_memory_model "
    "NVX_multiview_per_view_attributes NV_bindless_texture NV_cluster_acceleration_structure "
    "NV_compute_shader_derivatives NV_cooperative_matrix NV_fragment_shader_barycentric "
    "NV_geometry_shader_passthrough NV_linear_swept_spheres NV_mesh_shader NV_push_constant_bank NV_ray_tracing "
    "NV_sample_mask_override_coverage NV_shader_image_footprint NV_shader_invocation_reorder "
    "NV_shader_subgroup_partitioned NV_shading_rate NV_stereo_view_rendering NV_viewport_array2 ";

bool prevents_dropping(const Inst& inst) {
  if (inst.op != Op::Extension && inst.op != Op::ExtInstImport) return false;
  const std::string_view name = string_in(inst.literals());
  if (inst.op == Op::ExtInstImport)
    return name.starts_with("NonSemantic.") && name != "NonSemantic.DebugPrintf" && !is_debug_import(inst);
  return !name.starts_with("SPV_") ||
         extensions_that_allow_dropping.find(sheen::formatted(" {} ", name.substr(4))) == std::string_view::npos;
}

// What spirv-opt can find dead. Above all, it keeps each store to memory that others see, even an overwritten one.
void optimise_as_the_originals(PassRunner& runner, Shader& shader) {
  constexpr int most_rounds = 6;
  const auto parts = BitSet(Simplification::All) - Simplification::Memory;
  runner.arguments().unroll.any_size = true;
  for (const std::string_view pass : {"demand-inlining", "inline", "dead-functions", "global-vars-to-local"})
    runner.run(pass);
  for (const Id function : shader.functions) {
    bool changed = true;
    for (int round = 0; changed && round < most_rounds; ++round) {
      changed = runner.run("split-variables", function);
      changed |= runner.run("promote-variables", function);
      runner.run("loop-constants", function);
      runner.run_as("simplify", [&] { return simplify(runner.context(), function, parts); });
      changed |= runner.run("array-copies", function);
      changed |= runner.run("unroll", function);
    }
    runner.run("dce", function);
  }
  if (runner.run("dead-variables")) runner.run("dce");
}

}  // namespace

bool originals_drop_unused(const Shader& input) {
  const auto prevents = [&](Id id) { return prevents_dropping(input[id]); };
  return !has_variable_pointers(input) && std::ranges::none_of(input.preamble, prevents) &&
         std::ranges::none_of(input.globals, prevents);
}

std::vector<Id> find_spared(Shader& shader, bool originals_drop, const std::function<Shader()>& read_input) {
  std::vector<Id> spared = find_unused_declarations(shader, {});
  if (spared.empty()) return {};

  Shader input = read_input();
  const uint32_t first_new = input.id_bound();
  const auto spare_only_what_input_uses = [&] {
    SideTable<bool> is_unused;
    for (const Id id : find_unused_declarations(input, {})) is_unused[id] = true;
    std::erase_if(spared, [&](Id id) { return id.index >= first_new || input[id].removed() || is_unused.get(id); });
  };
  const PipelineOptions options;
  PassRunner runner(input, options);
  if (!originals_drop) runner.run("prune-branches");
  runner.run("dead-functions");
  spare_only_what_input_uses();
  if (originals_drop && !spared.empty()) {
    optimise_as_the_originals(runner, input);
    spare_only_what_input_uses();
  }
  return spared;
}

std::vector<Id> drop_as_the_originals(Shader& shader, KeptDeclarations kept,
                                      const std::function<Shader()>& read_input) {
  std::vector<Id> spared = find_spared(shader, true, read_input);
  kept.others = spared;
  remove_unused_declarations(shader, kept);
  return spared;
}

}  // namespace sheen
