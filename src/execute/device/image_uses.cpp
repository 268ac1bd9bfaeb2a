#include "execute/device/image_uses.h"

#include <bit>
#include <map>
#include <set>

#include "ir/constants.h"
#include "ir/types.h"
#include "ir/walk.h"

namespace sheen::run {
namespace {

// A combined image and sampler is both.
struct Handle {
  DescriptorSource image;
  DescriptorSource sampler;

  auto operator<=>(const Handle&) const = default;
};

using Call = std::pair<Id, std::vector<Handle>>;

}  // namespace

bool ImageUse::samples() const { return in_family(inst->op, Family::Sampling | Family::Gather); }
bool ImageUse::gathers() const { return in_family(inst->op, Family::Gather); }
bool ImageUse::compares() const { return in_family(inst->op, Family::DepthComparison); }

bool ImageUse::has(spv::ImageOperandsMask operands) const {
  return !inst->literals().empty() && (inst->literal(0) & static_cast<uint32_t>(operands)) != 0;
}

Id ImageUse::offset() const {
  using enum spv::ImageOperandsMask;
  if (has(Offsets)) return inst->operands().back();
  if (!has(ConstOffset | Offset | ConstOffsets)) return {};
  const auto later = static_cast<uint32_t>(Sample | MinLod | MakeTexelAvailable | MakeTexelVisible);
  return inst->operand(inst->operands().size() - 1 - std::popcount(inst->literal(0) & later));
}

std::vector<ImageUse> find_image_uses(const Reflection& reflection) {
  const Shader& shader = reflection.shader;
  std::vector<ImageUse> uses;
  std::map<Id, Handle> handles;  // in the current function
  std::set<Call> calls{Call(reflection.function(), {})};
  std::vector<const Call*> pending{&*calls.begin()};
  const auto handle_of = [&](Id id) {
    if (is_global_variable(shader, id) && mode_of(shader, id) == Mode::UniformConstant) return Handle{{id}, {id}};
    return handles.contains(id) ? handles.at(id) : Handle{};
  };
  const auto visit = [&](Id id) {
    const Inst& inst = shader[id];
    if (inst.op == Op::FunctionCall) {
      std::vector<Handle> arguments;
      for (const Id operand : arguments_of(inst)) arguments.push_back(handle_of(operand));
      if (const auto [known, is_new] = calls.emplace(callee_of(inst), arguments); is_new) pending.push_back(&*known);
      return;
    }
    if (inst.operands().empty()) return;
    Handle handle = handle_of(inst.operand(0));
    if (in_family(inst.op, Family::Sampling | Family::Gather | Family::Fetch | Family::StorageImageAccess))
      uses.push_back({&inst, handle.image, handle.sampler});
    if (!handle.image.variable) return;
    if (inst.op == Op::SampledImage) {
      handle.sampler = handle_of(inst.operand(1)).sampler;
    } else if (is_access_chain(inst.op) && inst.operands().size() > 1) {
      if (const Id index = inst.operand(1); shader[index].has(Trait::Constant) && !is_undef(shader, index))
        handle.image.element = handle.sampler.element = reflection.value_of(index);
    } else if (inst.op != Op::Load && inst.op != Op::CopyObject && inst.op != Op::Image) {
      return;
    }
    handles[id] = handle;
  };
  while (!pending.empty()) {
    const auto& [function, arguments] = *take_last(pending);
    handles.clear();
    Id parameter = body_of(shader, function);
    for (const Handle& argument : arguments) handles[parameter = shader[parameter].next] = argument;
    for_each_in_function(shader, function, visit);
  }
  return uses;
}

}  // namespace sheen::run
