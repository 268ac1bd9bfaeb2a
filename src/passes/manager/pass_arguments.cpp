#include "passes/manager/pass_arguments.h"

#include <algorithm>
#include <variant>

#include "passes/manager/argument_values.h"
#include "passes/manager/pipeline.h"
#include "support/error.h"
#include "support/source_text.h"

namespace sheen {
namespace {

struct Parameter {
  std::string_view pass;
  std::string_view key;
  std::variant<bool*, uint32_t*, int32_t*, std::optional<uint32_t>*, std::string*, std::optional<Stage>*, PackingRule*,
               DepthRange*, std::vector<DescriptorKind>*, std::vector<BindingSlot>*, ModeSet, FeatureSet, OpNames*,
               AddressFormat*, AttachmentLayer*>
      place;
};

std::vector<Parameter> parameters_of(std::string_view pass, PassArguments& in) {
  std::vector<Parameter> parameters = {
      {"unroll", "may-grow", &in.unroll.may_grow},
      {"unroll", "any-size", &in.unroll.any_size},
      {"switch-descriptor-set", "from", &in.set_move.from},
      {"switch-descriptor-set", "to", &in.set_move.to},
      {"unused-declarations", "keep-variables", &in.kept.variables},
      {"unused-declarations", "keep-interface", &in.kept.interface},
      {"unused-declarations", "keep-outputs", &in.kept.outputs},
      {"unused-declarations", "keep-bindings", &in.kept.bindings},
      {"unused-declarations", "keep-types", &in.kept.types},
      {"unused-declarations", "keep-spec-constants", &in.kept.spec_constants},
      {"shift-bindings", "by", &in.binding_shift.by},
      {"shift-bindings", "sets-by", &in.binding_shift.sets_by},
      {"shift-bindings", "set", &in.binding_shift.set},
      {"shift-bindings", "kinds", &in.binding_shift.kinds},
      {"compact-bindings", "sets", &in.binding_compaction.sets},
      {"resolve-binding-conflicts", "keep-aliases", &in.conflicts.keep_aliases},
      {"resolve-binding-conflicts", "unused", &in.conflicts.unused},
      {"shift-locations", "by", &in.location_shift.by},
      {"shift-locations", "modes", ModeSet{&in.location_shift.modes}},
      {"compact-locations", "modes", ModeSet{&in.location_compaction.modes}},
      {"push-constants-to-buffer", "set", &in.to_buffer.set},
      {"push-constants-to-buffer", "binding", &in.to_buffer.binding},
      {"push-constants-to-buffer", "layout", &in.to_buffer.layout},
      {"buffer-to-push-constants", "set", &in.to_push_constants.set},
      {"buffer-to-push-constants", "binding", &in.to_push_constants.binding},
      {"buffer-to-push-constants", "layout", &in.to_push_constants.layout},
      {"buffer-to-push-constants", "most-bytes", &in.to_push_constants.most_bytes},
      {"buffer-to-push-constants", "uniform-indices", &in.to_push_constants.uniform_indices},
      {"pack-struct", "name", &in.struct_packing.name},
      {"pack-struct", "layout", &in.struct_packing.layout},
      {"split-samplers", "set", &in.sampler_split.set},
      {"split-samplers", "shift", &in.sampler_split.shift},
      {"split-descriptors", "arrays", &in.descriptor_split.arrays},
      {"split-descriptors", "structs", &in.descriptor_split.structs},
      {"split-descriptors", "make-room", &in.descriptor_split.make_room},
      {"split-descriptors", "keep-unsized", &in.descriptor_split.keep_unsized},
      {"dead-members", "storage-buffers", &in.dead_members.storage_buffers},
      {"dead-members", "empty-structs", &in.dead_members.empty_structs},
      {"dead-components", "modes", ModeSet{&in.dead_components.modes}},
      {"dead-components", "between-stages", &in.dead_components.between_stages},
      {"extract-entry-point", "name", &in.extraction.name},
      {"extract-entry-point", "stage", &in.extraction.stage},
      {"flip-y", "stage", &in.y_flip.stage},
      {"remap-depth", "from", &in.depth_remap.from},
      {"remap-depth", "to", &in.depth_remap.to},
      {"remap-depth", "stage", &in.depth_remap.stage},
      {"opengl-to-vulkan", "set", &in.opengl_port.set},
      {"opengl-to-vulkan", "uniform-blocks", &in.opengl_port.uniform_blocks},
      {"opengl-to-vulkan", "textures", &in.opengl_port.textures},
      {"opengl-to-vulkan", "images", &in.opengl_port.images},
      {"opengl-to-vulkan", "storage-blocks", &in.opengl_port.storage_blocks},
      {"opengl-to-vulkan", "counters", &in.opengl_port.counters},
      {"opengl-to-vulkan", "uniforms", &in.opengl_port.uniforms},
      {"opengl-to-vulkan", "flip", &in.opengl_port.flip},
      {"opengl-to-vulkan", "position", &in.opengl_port.position},
      {"opengl-to-vulkan", "depth", &in.opengl_port.depth},
      {"maximal-reconvergence", "enable", &in.reconvergence.enable},
      {"images-to-combined", "bindings", &in.combined_slots},
      {"rename-entry-point", "name", &in.renaming.entry_point.name},
      {"rename-entry-point", "stage", &in.renaming.entry_point.stage},
      {"rename-entry-point", "to", &in.renaming.to},
      {"lower-indirect-derefs", "modes", ModeSet{&in.indirect_derefs.modes}},
      {"lower-indirect-derefs", "most-elements", &in.indirect_derefs.most_elements},
      {"unused-variables", "modes", ModeSet{&in.unused_variables.modes}},
      {"lower-scratch", "least-bytes", &in.scratch.least_bytes},
      {"lower-io-to-temporaries", "modes", ModeSet{&in.io_to_temporaries.modes}},
      {"lower-io", "modes", ModeSet{&in.io.modes}},
      {"lower-system-values", "derive-ids", &in.system_values.derive_ids},
      {"lower-explicit-io", "modes", ModeSet{&in.explicit_io.modes}},
      {"lower-explicit-io", "buffer-alignment", &in.explicit_io.buffer_alignment},
      {"merge-accesses", "most-bytes", &in.merge_accesses.most_bytes},
      {"merge-accesses", "aligned", &in.merge_accesses.aligned},
      {"lower-bounds-checks", "modes", ModeSet{&in.bounds_checks.modes}},
      {"lower-atomic-counters", "set", &in.atomic_counters.set},
      {"lower-atomic-counters", "first-binding", &in.atomic_counters.first_binding},
      {"lower-buffer-addresses", "modes", ModeSet{&in.buffer_addresses.modes}},
      {"lower-buffer-addresses", "format", &in.buffer_addresses.format},
      {"lower-access-sizes", "modes", ModeSet{&in.access_sizes.modes}},
      {"lower-access-sizes", "least-bits", &in.access_sizes.least_bits},
      {"lower-access-sizes", "most-bits", &in.access_sizes.most_bits},
      {"scalarize", "only", &in.scalarize.only},
      {"scalarize", "except", &in.scalarize.except},
      {"scalarize", "packed-bits", &in.scalarize.packed_bits},
      {"lower-bit-sizes", "least-int-bits", &in.bit_sizes.least_int_bits},
      {"lower-bit-sizes", "least-float-bits", &in.bit_sizes.least_float_bits},
      {"lower-bit-sizes", "only", &in.bit_sizes.only},
      {"lower-bit-sizes", "except", &in.bit_sizes.except},
      {"late-algebra", "fuse", &in.late_algebra.fuse},
      {"late-algebra", "lacks", &in.late_algebra.lacks},
      {"lower-textures", "features", texture_feature_set(&in.textures.features)},
      {"lower-input-attachments", "layer", &in.input_attachments.layer},
      {"lower-non-uniform", "modes", ModeSet{&in.non_uniform.modes}},
      {"lower-subgroups", "features", subgroup_feature_set(&in.subgroups.features)},
      {"lower-subgroups", "most-lanes", &in.subgroups.most_lanes},
      {"lower-subgroups", "fixed-size", &in.subgroups.fixed_size},
      {"backend", "split-int64", &in.backend.split_int64},
      {"backend", "bounds-checks", &in.backend.bounds_checks},
      {"backend", "buffer-addresses", &in.backend.buffer_addresses},
      {"backend", "textures", &in.backend.textures},
      {"backend", "input-attachments", &in.backend.input_attachments},
      {"backend", "non-uniform", &in.backend.non_uniform},
      {"backend", "subgroups", &in.backend.subgroups},
      {"backend", "shared-initializers", &in.backend.shared_initializers},
      {"backend", "bit-sizes", &in.backend.bit_sizes},
      {"backend", "access-sizes", &in.backend.access_sizes},
  };
  std::erase_if(parameters, [&](const Parameter& parameter) { return parameter.pass != pass; });
  return parameters;
}

// The keys of these passes name things in the shader.
struct OpenKeys {
  std::string_view pass;
  std::string_view form;
  void (*read)(std::string_view key, std::string_view value, PassArguments& arguments);
};
constexpr OpenKeys passes_with_open_keys[] = {
    {"set-spec-defaults", "NAME_OR_ID=VALUE,...",
     [](std::string_view key, std::string_view value, PassArguments& in) {
       in.spec_defaults.push_back({std::string(key), std::string(value)});
     }},
    {"remap-bindings", "NAME=SET:BINDING,SET:BINDING=SET:BINDING,SET=SET,...",
     [](std::string_view key, std::string_view value, PassArguments& in) {
       in.binding_rules.push_back(read_binding_rule(key, value));
     }},
    {"remap-locations", "NAME=LOCATION,in:LOCATION=LOCATION,out:LOCATION=LOCATION,...",
     [](std::string_view key, std::string_view value, PassArguments& in) {
       in.location_rules.push_back(read_location_rule(key, value));
     }}};

const OpenKeys* find_open_keys(std::string_view pass) {
  const OpenKeys* found = std::ranges::find(passes_with_open_keys, pass, &OpenKeys::pass);
  return found == std::end(passes_with_open_keys) ? nullptr : found;
}

void read_argument(std::string_view pass, std::string_view argument, PassArguments& arguments) {
  const size_t equals = argument.find('=');
  if (equals == std::string_view::npos) fail("write '{}' as KEY=VALUE", argument);
  std::string_view key = trimmed(argument.substr(0, equals));
  const std::string_view value = trimmed(argument.substr(equals + 1));
  // `backend` takes the arguments of its passes as PASS.KEY.
  if (const size_t dot = key.find('.'); pass == "backend" && dot != std::string_view::npos) {
    pass = key.substr(0, dot);
    key.remove_prefix(dot + 1);
    if (!is_step_of_back_end(pass)) fail("'{}' is not one of the passes that take arguments within backend", pass);
  }
  if (const OpenKeys* open = find_open_keys(pass)) {
    open->read(key, value, arguments);
    return;
  }
  const std::vector<Parameter> parameters = parameters_of(pass, arguments);
  if (parameters.empty()) fail("the pass takes no arguments");
  const auto found = std::ranges::find(parameters, key, &Parameter::key);
  if (found == parameters.end()) fail("there is no argument '{}'; the pass takes {}", key, describe_arguments(pass));
  std::visit([&](auto place) { read_value(value, place); }, found->place);
}

}  // namespace

void read_pass_arguments(std::string_view call, PassArguments& arguments) try {
  const std::string_view pass = pass_name(call);
  if (pass.size() == call.size()) return;
  if (!call.ends_with(')')) fail("the arguments must end with ')'");
  const std::string_view list = trimmed(call.substr(pass.size() + 1, call.size() - pass.size() - 2));
  if (list.empty()) return;
  for (const std::string& argument : split_outside_parentheses(list, ',')) read_argument(pass, argument, arguments);
} catch (const CompileError& error) {
  fail("{}: {}", call, error.what());
}

std::vector<std::string> split_pass_list(std::string_view list) { return split_outside_parentheses(list, ','); }

std::string describe_arguments(std::string_view pass) {
  if (const OpenKeys* open = find_open_keys(pass)) return std::string(open->form);
  PassArguments defaults;
  std::string text;
  for (const Parameter& parameter : parameters_of(pass, defaults)) {
    text += formatted("{}{}={}", text.empty() ? "" : ",", parameter.key,
                      std::visit([](auto place) { return spelling(place); }, parameter.place));
  }
  return text;
}

}  // namespace sheen
