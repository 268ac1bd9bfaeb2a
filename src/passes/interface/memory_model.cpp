#include <algorithm>

#include "analysis/layout.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/entry_points.h"
#include "ir/preamble.h"
#include "ir/walk.h"
#include "passes/interface/semantics.h"
#include "passes/interface/sites.h"
#include "passes/interface/variable_uses.h"

namespace sheen {
namespace {

using Semantics = spv::MemorySemanticsMask;

constexpr uint32_t mask_bits(auto... masks) { return (static_cast<uint32_t>(masks) | ...); }

Inst& memory_model_of(Shader& shader) {
  return shader[*std::ranges::find(shader.preamble, Op::MemoryModel, [&](Id id) { return shader.op(id); })];
}

bool has_vulkan_memory_model(Shader& shader) {
  return spv::MemoryModel{memory_model_of(shader).literal(1)} == spv::MemoryModel::Vulkan;
}

// To the memory operands of a load or store, or the image operands of a read or write.
void add_operand_bits(Shader& shader, Id access, uint32_t bits) {
  if (shader[access].literals().empty()) shader.set_literals(access, {0});
  shader[access].literals()[0] |= bits;
}

class MemoryModelUpgrade {
 public:
  explicit MemoryModelUpgrade(Shader& shader) : shader_(shader) {}

  void run() {
    for_each_in_shader(shader_, [&](Id id) {
      if (shader_.op(id) == Op::CopyMemory) split_copy(shader_, id);
    });
    for_each_in_shader(shader_, [&](Id id) { note_sources(id); });
    for_each_in_shader(shader_, [&](Id id) { upgrade(id); });
    for (const Id entry_point : shader_.entry_points) {
      if (stage_of(model_of(shader_, entry_point)) == Stage::TessControl) order_patch_outputs(entry_point);
    }
    const auto strip = [&](Id id) {
      remove_decorations(shader_, id, {spv::Decoration::Coherent, spv::Decoration::Volatile});
    };
    for (const Id id : shader_.globals) strip(id);
    for_each_in_shader(shader_, strip);
  }

 private:
  struct Marks {
    bool is_coherent = false;
    bool is_volatile = false;

    void operator|=(Marks other) { *this = {is_coherent || other.is_coherent, is_volatile || other.is_volatile}; }
  };

  // What a parameter or a Param may be given.
  void note_sources(Id id) {
    Inst& inst = shader_[id];
    const bool is_call = inst.op == Op::FunctionCall;
    if (!is_call && inst.op != Op::Block && !is_exit(inst.op)) return;
    const std::span<const Id> values = is_call ? arguments_of(inst) : edge_values(inst);
    if (values.empty()) return;
    const Id label = is_call ? body_of(shader_, callee_of(inst)) : inst.op == Op::Block ? id : exit_label(inst);
    for (size_t index = 0; const Id param : params_of(shader_, label)) sources_[param].push_back(values[index++]);
  }

  Marks marks_within(Id root) {
    const auto describe = [&](Id type) {
      Marks marks{has_decoration_within(shader_, type, {spv::Decoration::Coherent}),
                  has_decoration_within(shader_, type, {spv::Decoration::Volatile})};
      if (is_array(shader_, type) || shader_.op(type) == Op::TypeStruct) {
        for (const Id part : shader_[type].operands()) marks |= within_.get(part).value_or(Marks{});
      }
      within_[type] = marks;
    };
    describe_parts_first(shader_, root, [&](Id type) { return within_.get(type).has_value(); }, describe);
    return *within_.get(root);
  }

  Marks marks_along(const Inst& chain) const {
    Marks marks;
    Id type = held_type(shader_, base_of(chain));
    for (const Id index : indices_of(chain)) {
      const uint32_t member = constant_index(shader_, index).value_or(0);
      marks |= {static_cast<bool>(find_member_decoration(shader_, type, member, spv::Decoration::Coherent)),
                static_cast<bool>(find_member_decoration(shader_, type, member, spv::Decoration::Volatile))};
      type = element_type(shader_, type, member);
    }
    return marks;
  }

  // Of a pointer or an image, from all that it may come from.
  Marks marks_of(Id value) {
    Marks marks;
    if (const Id held = held_type(shader_, value)) marks = marks_within(held);
    ++search_;
    for (std::vector<Id> pending{value}; !pending.empty();) {
      const Id id = take_last(pending);
      if (std::exchange(seen_[id], search_) == search_) continue;
      const Inst& inst = shader_[id];
      marks |= {has_decoration(shader_, id, spv::Decoration::Coherent),
                has_decoration(shader_, id, spv::Decoration::Volatile)};
      if (is_access_chain(inst.op)) marks |= marks_along(inst);
      pending.insert(pending.end(), sources_.get(id).begin(), sources_.get(id).end());
      if (inst.op == Op::FunctionCall || (inst.op == Op::Load && is_pointer(shader_, inst.type))) continue;
      for (const Id operand : inst.operands()) {
        if (shader_.contents(shader_.type_of(operand))
                .any(Content::Handle | Content::LogicalPointer | Content::PhysicalPointer))
          pending.push_back(operand);
      }
    }
    return marks;
  }

  Id scope_constant(spv::Scope scope) { return uint_constant(shader_, static_cast<uint32_t>(scope)); }

  void upgrade_memory_access(Id id, spv::MemoryAccessMask direction) {
    using enum spv::MemoryAccessMask;
    const Id pointer = pointer_of(shader_[id]);
    const Modes mode = mode_bit(shader_, pointer);
    if (mode == modes::handle) return;
    const Marks marks = marks_of(pointer);
    if (marks.is_volatile) add_operand_bits(shader_, id, mask_bits(Volatile));
    // In GLSL, volatile implies coherent.
    const bool is_in_buffer = (mode & (modes::uniform | modes::storage | modes::physical)) != 0;
    if (mode != modes::shared && !(is_in_buffer && (marks.is_coherent || marks.is_volatile))) return;
    add_operand_bits(shader_, id, mask_bits(direction, NonPrivatePointer));
    shader_.append_operand(id, scope_constant(mode == modes::shared ? spv::Scope::Workgroup : spv::Scope::QueueFamily));
  }

  void upgrade_image_access(Id id, spv::ImageOperandsMask direction) {
    using enum spv::ImageOperandsMask;
    const Marks marks = marks_of(image_of(shader_[id]));
    if (marks.is_volatile) add_operand_bits(shader_, id, mask_bits(VolatileTexel));
    if (!marks.is_coherent && !marks.is_volatile) return;
    add_operand_bits(shader_, id, mask_bits(direction, NonPrivateTexel));
    shader_.append_operand(id, scope_constant(spv::Scope::QueueFamily));
  }

  // What GLSL calls the device is one queue family in Vulkan's model, which has no sequential consistency.
  void upgrade_ordering(Inst& inst, size_t scope, size_t semantics_count, bool is_volatile) {
    if (scalar_bits(shader_, inst.operand(scope)) == static_cast<uint64_t>(spv::Scope::Device))
      inst.operand(scope) = scope_constant(spv::Scope::QueueFamily);
    for (Id& semantics : inst.operands().subspan(scope + 1, semantics_count)) {
      std::optional<uint64_t> bits = scalar_bits(shader_, semantics);
      if (!bits) continue;
      if ((*bits & mask_bits(Semantics::SequentiallyConsistent)) != 0) {
        const bool only_reads = inst.op == Op::AtomicLoad || &semantics != &inst.operand(scope + 1);
        *bits ^= mask_bits(Semantics::SequentiallyConsistent);
        *bits |= mask_bits(only_reads                   ? Semantics::Acquire
                           : inst.op == Op::AtomicStore ? Semantics::Release
                                                        : Semantics::AcquireRelease);
      }
      semantics =
          constant_of(shader_, shader_.type_of(semantics), *bits | (is_volatile ? mask_bits(Semantics::Volatile) : 0));
    }
  }

  void upgrade(Id id) {
    Inst& inst = shader_[id];
    switch (inst.op) {
      case Op::Load: upgrade_memory_access(id, spv::MemoryAccessMask::MakePointerVisible); break;
      case Op::Store: upgrade_memory_access(id, spv::MemoryAccessMask::MakePointerAvailable); break;
      case Op::ImageRead:
      case Op::ImageSparseRead: upgrade_image_access(id, spv::ImageOperandsMask::MakeTexelVisible); break;
      case Op::ImageWrite: upgrade_image_access(id, spv::ImageOperandsMask::MakeTexelAvailable); break;
      case Op::MemoryBarrier: upgrade_ordering(inst, 0, 1, false); break;
      case Op::ControlBarrier: upgrade_ordering(inst, 1, 1, false); break;
      default:
        if (is_atomic(inst.op))
          upgrade_ordering(inst, 1, inst.op == Op::AtomicCompareExchange ? 2 : 1,
                           marks_of(pointer_of(inst)).is_volatile);
    }
  }

  // The barrier of a tessellation control shader did this by itself.
  void order_patch_outputs(Id entry_point) {
    for (const Id function : functions_reached_by(shader_, entry_point)) {
      for_each_in_function(shader_, function, [&](Id id) {
        Inst& inst = shader_[id];
        if (inst.op != Op::ControlBarrier) return;
        const uint64_t bits = scalar_bits(shader_, inst.operand(2)).value_or(0);
        if (bits == 0) inst.operand(1) = scope_constant(spv::Scope::Workgroup);
        const uint64_t rest = bits & ~uint64_t{mask_bits(Semantics::Acquire, Semantics::Release)};
        inst.operand(2) = constant_of(shader_, word_type(shader_),
                                      rest | mask_bits(Semantics::OutputMemory, Semantics::AcquireRelease));
      });
    }
  }

  Shader& shader_;
  SideTable<std::vector<Id>> sources_;
  SideTable<std::optional<Marks>> within_;
  SideTable<uint32_t> seen_;
  uint32_t search_ = 0;
};

bool changes_while_running(const Shader& shader, spv::ExecutionModel model, spv::BuiltIn built_in) {
  using enum spv::BuiltIn;
  if (built_in == HelperInvocation)
    return model == spv::ExecutionModel::Fragment && shader.version >= spirv_version(1, 6);
  if (built_in == RayTmaxKHR) return model == spv::ExecutionModel::IntersectionKHR;
  constexpr spv::BuiltIn of_subgroup[] = {SMIDNV,         WarpIDNV,       SubgroupSize,   SubgroupLocalInvocationId,
                                          SubgroupEqMask, SubgroupGeMask, SubgroupGtMask, SubgroupLeMask,
                                          SubgroupLtMask};
  return is_ray_stage(model) && model != spv::ExecutionModel::AnyHitKHR &&
         std::ranges::count(of_subgroup, built_in) != 0;
}

}  // namespace

bool upgrade_memory_model(Shader& shader) {
  if (spv::MemoryModel{memory_model_of(shader).literal(1)} != spv::MemoryModel::GLSL450) return false;
  MemoryModelUpgrade(shader).run();
  memory_model_of(shader).literals()[1] = static_cast<uint32_t>(spv::MemoryModel::Vulkan);
  shader.version = std::max(shader.version, spirv_version(1, 3));
  add_capability(shader, spv::Capability::VulkanMemoryModel);
  if (shader.version < spirv_version(1, 5)) add_extension(shader, "SPV_KHR_vulkan_memory_model");
  return true;
}

bool mark_volatile_built_ins(Shader& shader) {
  const UserLists lists(shader);
  bool progress = false;
  for (const Id entry_point : shader.entry_points) {
    for (const Id variable : variables_used_by(shader, entry_point)) {
      if (!changes_while_running(shader, model_of(shader, entry_point), built_in_of(shader, variable)) ||
          has_decoration(shader, variable, spv::Decoration::Volatile))
        continue;
      progress = true;
      if (!has_vulkan_memory_model(shader)) {
        decorate(shader, variable, spv::Decoration::Volatile);
        continue;
      }
      for (const VariableUse& use : lists.uses_of(variable)) {
        if (shader.op(use.user) == Op::Load)
          add_operand_bits(shader, use.user, mask_bits(spv::MemoryAccessMask::Volatile));
      }
    }
  }
  return progress;
}

}  // namespace sheen
