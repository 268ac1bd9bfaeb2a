#include "passes/interface/merge.h"

#include <algorithm>
#include <map>
#include <set>

#include "analysis/call_graph.h"
#include "analysis/workgroup.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/debug_info.h"
#include "ir/entry_points.h"
#include "ir/preamble.h"
#include "ir/walk.h"
#include "passes/edit/declarations.h"
#include "passes/edit/importer.h"
#include "passes/interface/sites.h"
#include "support/failure.h"

namespace sheen {
namespace {

bool has_workgroups(const Shader& shader, Id entry_point) {
  const std::optional<Stage> stage = stage_of(model_of(shader, entry_point));
  return stage == Stage::Compute || stage == Stage::Task || stage == Stage::Mesh;
}

bool is_workgroup_size_mode(const Inst& mode) {
  return execution_mode_of(mode) == spv::ExecutionMode::LocalSize ||
         execution_mode_of(mode) == spv::ExecutionMode::LocalSizeId;
}

// The WorkgroupSize built-in would set the size of the other modules' entry points too.
void confine_workgroup_size(Shader& shader, uint32_t merged_version) {
  const auto constant = std::ranges::find_if(shader.globals, [&](Id id) {
    return shader[id].has(Trait::Constant) && built_in_of(shader, id) == spv::BuiltIn::WorkgroupSize;
  });
  if (constant == shader.globals.end()) return;
  const Id built_in = *constant;
  for (const Id entry_point : shader.entry_points) {
    if (!has_workgroups(shader, entry_point)) continue;
    const Id function = entry_function_of(shader[entry_point]);
    const auto [x, y, z] = workgroup_size(shader, function);
    const std::array known{constant_index(shader, x), constant_index(shader, y), constant_index(shader, z)};
    const bool is_known = known[0] && known[1] && known[2];
    if (!is_known && (!x || merged_version < spirv_version(1, 6)))
      fail(
          "its workgroup size is a specialisation constant, which before SPIR-V 1.6 is for all entry points of a "
          "module");
    std::erase_if(shader.execution_modes,
                  [&](Id id) { return shader[id].operand(0) == function && is_workgroup_size_mode(shader[id]); });
    const auto mode = static_cast<uint32_t>(is_known ? spv::ExecutionMode::LocalSize : spv::ExecutionMode::LocalSizeId);
    shader.execution_modes.push_back(
        is_known ? shader.create(Op::ExecutionMode, {}, {function}, {mode, *known[0], *known[1], *known[2]})
                 : shader.create(Op::ExecutionModeId, {}, {function, x, y, z}, {mode}));
  }
  remove_decorations(shader, built_in, {spv::Decoration::BuiltIn});
}

void check_version(const Shader& shader, uint32_t merged_version) {
  const auto is_older_buffer = [&](Id id) { return has_decoration(shader, id, spv::Decoration::BufferBlock); };
  if (merged_version >= spirv_version(1, 4) && std::ranges::any_of(shader.globals, is_older_buffer))
    fail("its buffers have a form that SPIR-V 1.4 dropped, and another module is that new; compile all for one target");
}

void check_merged(const Shader& shader) {
  std::set<std::pair<spv::ExecutionModel, std::string_view>> names;
  for (const Id id : shader.entry_points) {
    if (!names.emplace(model_of(shader, id), entry_point_name(shader[id])).second)
      fail("an earlier module has a {} entry point named '{}' too; rename one", stage_word(shader, id),
           entry_point_name(shader[id]));
  }
  if (std::ranges::count_if(shader.globals, [&](Id id) { return is_debug_import(shader[id]); }) > 1)
    fail("its debug information is of another kind than an earlier module's; strip it");
}

class SymbolResolver {
 public:
  explicit SymbolResolver(Shader& shader) : shader_(shader) {}

  void run(bool is_library) {
    std::vector<Id> symbols = shader_.globals;
    symbols.insert(symbols.end(), shader_.functions.begin(), shader_.functions.end());
    std::erase_if(symbols, [&](Id id) { return !is_linked(shader_, id); });
    std::ranges::stable_partition(symbols, [&](Id id) { return !is_imported(shader_, id); });
    for (const Id symbol : symbols) resolve(symbol, is_library);

    for (const Ids list : {Ids(shader_.globals), Ids(shader_.entry_points)}) {
      for (const Id id : list) shader_.resolve_operands(shader_[id]);
    }
    std::erase_if(shader_.functions, [&](Id id) { return shader_[id].removed(); });
    resolve_all_operands(shader_);
    check_no_recursion(shader_);
    if (is_library) return;
    for (const Id symbol : symbols) remove_decorations(shader_, symbol, {spv::Decoration::LinkageAttributes});
    remove_capabilities(shader_, {spv::Capability::Linkage});
    remove_extensions(shader_, {"SPV_KHR_linkonce_odr"});
    if (shader_.entry_points.empty()) fail("no module has an entry point, so the result can only be a library");
  }

 private:
  const Inst& linkage_of(Id symbol) const {
    return shader_[find_decoration(shader_, symbol, spv::Decoration::LinkageAttributes)];
  }
  bool may_repeat(Id symbol) const {
    return spv::LinkageType{linkage_of(symbol).literals().back()} == spv::LinkageType::LinkOnceODR;
  }
  Id type_of_symbol(Id symbol) const {
    return shader_.op(symbol) == Op::Function ? function_type_of(shader_[symbol]) : shader_.type_of(symbol);
  }

  void resolve(Id symbol, bool is_library) {
    const std::string_view name = string_in(linkage_of(symbol).literals().subspan(1));
    const Id first = by_name_.try_emplace(name, symbol).first->second;
    const bool is_import = is_imported(shader_, symbol);
    if (first == symbol) {
      if (is_import && !is_library) fail("'{}' is imported, and no module exports it", name);
      return;
    }
    if (!is_import && !(may_repeat(symbol) && may_repeat(first))) fail("'{}' is exported twice", name);
    if (type_of_symbol(symbol) != type_of_symbol(first)) fail("two modules give '{}' different types", name);
    shader_.replace(symbol, first);
  }

  Shader& shader_;
  std::map<std::string_view, Id> by_name_;
};

}  // namespace

Shader merge_shaders(std::span<MergedShader> parts, bool is_library) {
  uint32_t version = 0;
  size_t with_workgroups = 0;
  for (const MergedShader& part : parts) {
    version = std::max(version, part.shader.version);
    with_workgroups +=
        std::ranges::any_of(part.shader.entry_points, [&](Id id) { return has_workgroups(part.shader, id); });
  }
  Shader merged;
  Importer importer(merged);
  uint32_t programs = 0;
  for (MergedShader& part : parts) {
    blaming(part.path, [&] {
      check_version(part.shader, version);
      if (with_workgroups > 1) confine_workgroup_size(part.shader, version);
      // A module without entry points shares the inputs and outputs of the first that has any.
      importer.add_whole(part.shader, part.shader.entry_points.empty() ? 0 : programs++);
      check_merged(merged);
    });
  }
  SymbolResolver(merged).run(is_library);
  return merged;
}

}  // namespace sheen
