// Moves OpenGL's atomic counters into storage buffers, one for each binding.
#include <map>

#include "analysis/memory.h"
#include "analysis/resources.h"
#include "ir/annotations.h"
#include "ir/preamble.h"
#include "ir/walk.h"
#include "passes/edit/declarations.h"
#include "passes/edit/math.h"
#include "passes/interface/interface.h"
#include "passes/interface/sites.h"
#include "passes/lower/layout.h"
#include "support/error.h"

namespace sheen {
namespace {

using spv::Decoration;

// A shader without counters may still have a barrier for them alone, which Vulkan refuses.
bool has_counter_barrier(Shader& shader) {
  using Mask = spv::MemorySemanticsMask;
  constexpr auto classes = static_cast<uint64_t>(Mask::AtomicCounterMemory | Mask::UniformMemory);
  return any_in_shader(shader, [&](const Inst& inst) {
    return (inst.op == Op::MemoryBarrier || inst.op == Op::ControlBarrier) &&
           (scalar_bits(shader, inst.operands().back()).value_or(0) & classes) ==
               static_cast<uint64_t>(Mask::AtomicCounterMemory);
  });
}

class CounterLowering {
 public:
  CounterLowering(Shader& shader, const LoweringOptions::AtomicCounters& options)
      : shader_(shader), options_(options), layout_(shader, false) {}

  void visit(Id id) {
    Inst& inst = shader_[id];
    if (inst.has(Trait::Weak) || is_access_chain(inst.op)) return;
    for (Id& operand : inst.operands()) {
      if (!is_pointer(shader_, shader_.type_of(operand)) || mode_of(shader_, operand) != Mode::AtomicCounter) continue;
      const DerefPath path(shader_, operand);
      if (!is_atomic(inst.op) || shader_.op(path.root) != Op::Variable)
        fail("the atomic counter {} is passed on as a pointer; run 'inline' first", describe(shader_, path.root));
      Math math(shader_, id);
      operand = word_of(math, path);
    }
    if (inst.op == Op::MemoryBarrier || inst.op == Op::ControlBarrier) order_buffers(inst.operands().back());
    if (is_atomic(inst.op)) order_buffers(inst.operand(2));
    if (inst.op == Op::AtomicCompareExchange) order_buffers(inst.operand(3));
  }

 private:
  // Vulkan wants no storage class in semantics that order nothing.
  void order_buffers(Id& semantics) {
    using Mask = spv::MemorySemanticsMask;
    constexpr auto counters = static_cast<uint64_t>(Mask::AtomicCounterMemory);
    constexpr auto orders =
        static_cast<uint64_t>(Mask::Acquire | Mask::Release | Mask::AcquireRelease | Mask::SequentiallyConsistent);
    const uint64_t bits = scalar_bits(shader_, semantics).value_or(0);
    if ((bits & counters) == 0) return;
    const uint64_t buffers = (bits & orders) != 0 ? static_cast<uint64_t>(Mask::UniformMemory) : 0;
    semantics = constant_of(shader_, shader_.type_of(semantics), (bits & ~counters) | buffers);
  }

  Id word_of(Math& math, const DerefPath& path) {
    Id index = math.word(decoration_value(shader_, path.root, Decoration::Offset).value_or(0) / 4);
    Id type = held_type(shader_, path.root);
    for (const Id element : path.indices) {
      const Id stride = layout_.compute(Op::UDiv, layout_.stride(type, {}), math.word(4));
      index = math.plus(math.times(math.resize(math.word_type(), element, true), stride), index);
      type = element_type(shader_, type, 0);
    }
    if (type != math.word_type())
      fail("the atomic counter {} is no 32-bit unsigned integer", describe(shader_, path.root));
    return math.access_chain(buffer_at(decoration_value(shader_, path.root, Decoration::Binding).value_or(0)),
                             {math.word(0), index});
  }

  void require_free(uint32_t binding) const {
    for (const Id variable : global_variables(shader_, modes::uniform | modes::storage | modes::handle)) {
      if (decoration_value(shader_, variable, Decoration::Binding) == binding &&
          decoration_value(shader_, variable, Decoration::DescriptorSet).value_or(0) == options_.set)
        fail("atomic counters cannot move to set {}, binding {}, which {} has", options_.set, binding,
             describe(shader_, variable));
    }
  }

  Id buffer_at(uint32_t binding) {
    Id& buffer = buffers_[binding];
    if (buffer) return buffer;
    require_free(options_.first_binding + binding);
    const bool has_own_class = shader_.version >= spirv_version(1, 3);
    const Id block = word_block_type(shader_, 0, has_own_class ? Decoration::Block : Decoration::BufferBlock);
    buffer = add_global_variable(shader_, has_own_class ? Mode::StorageBuffer : Mode::Uniform, block);
    decorate(shader_, buffer, Decoration::DescriptorSet, {options_.set});
    decorate(shader_, buffer, Decoration::Binding, {options_.first_binding + binding});
    set_name(shader_, buffer, formatted("counters_{}", binding));
    return buffer;
  }

  Shader& shader_;
  const LoweringOptions::AtomicCounters& options_;
  Layout layout_;
  std::map<uint32_t, Id> buffers_;
};

}  // namespace

bool lower_atomic_counters(PassContext& context, const LoweringOptions::AtomicCounters& options) {
  Shader& shader = context.shader;
  bool has_counters = remove_capabilities(shader, {spv::Capability::AtomicStorage, spv::Capability::AtomicStorageOps});
  has_counters |= remove_extensions(shader, {"SPV_KHR_shader_atomic_counter_ops"});
  if (!has_counters && !has_counter_barrier(shader)) return false;
  CounterLowering lowering(shader, options);
  for (const Id function : shader.functions) {
    for_each_in_function(shader, function, [&](Id id) { lowering.visit(id); });
    remove_unused_derefs(shader, function);
  }
  for (const Id variable : global_variables(shader, modes::other)) {
    if (mode_of(shader, variable) != Mode::AtomicCounter) continue;
    InterfaceSite from = site_of(shader, variable);
    from.offset = decoration_value(shader, variable, Decoration::Offset).value_or(0);
    InterfaceSite to{.kind = names_of(DescriptorKind::StorageBuffer).word,
                     .name = from.name,
                     .set = options.set,
                     .binding = options.first_binding + from.binding.value_or(0),
                     .offset = from.offset};
    context.moves.push_back({std::move(from), std::move(to)});
    shader.remove(variable);
  }
  add_capability(shader, spv::Capability::Shader);  // those that went implied it
  return true;
}

}  // namespace sheen
