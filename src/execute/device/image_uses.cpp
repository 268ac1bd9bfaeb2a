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

bool accesses_texels(Op op) {
  return in_family(op, Family::Sampling | Family::Gather | Family::Fetch | Family::StorageImageAccess);
}

class ImageUseFinder {
 public:
  explicit ImageUseFinder(const Reflection& reflection) : reflection_(reflection), shader_(reflection.shader) {}

  std::vector<ImageUse> run() && {
    note_call({reflection_.function(), {}});
    while (!pending_.empty()) {
      const auto& [function, arguments] = *pending_.back();
      pending_.pop_back();
      handles_.clear();
      Id parameter = body_of(shader_, function);
      for (const Handle& argument : arguments) handles_[parameter = shader_[parameter].next] = argument;
      for_each_in_function(shader_, function, [&](Id id) { visit(id); });
    }
    return std::move(uses_);
  }

 private:
  using Call = std::pair<Id, std::vector<Handle>>;

  void note_call(Call call) {
    if (const auto [known, is_new] = calls_.insert(std::move(call)); is_new) pending_.push_back(&*known);
  }

  Handle handle_of(Id id) const {
    if (is_global_variable(shader_, id) && mode_of(shader_, id) == Mode::UniformConstant) return {{id}, {id}};
    const auto found = handles_.find(id);
    return found == handles_.end() ? Handle{} : found->second;
  }

  void visit(Id id) {
    const Inst& inst = shader_[id];
    if (inst.op == Op::FunctionCall) {
      std::vector<Handle> arguments;
      for (const Id operand : inst.operands().subspan(1)) arguments.push_back(handle_of(operand));
      return note_call({callee_of(inst), std::move(arguments)});
    }
    if (inst.operands().empty()) return;
    Handle handle = handle_of(inst.operand(0));
    if (accesses_texels(inst.op)) uses_.push_back({&inst, handle.image, handle.sampler});
    if (!handle.image.variable) return;
    if (inst.op == Op::SampledImage) {
      handle.sampler = handle_of(inst.operand(1)).sampler;
    } else if (is_access_chain(inst.op) && inst.operands().size() > 1) {
      if (const Id index = inst.operand(1); shader_[index].has(Trait::Constant) && !is_undef(shader_, index))
        handle.image.element = handle.sampler.element = reflection_.value_of(index);
    } else if (inst.op != Op::Load && inst.op != Op::CopyObject && inst.op != Op::Image) {
      return;
    }
    handles_[id] = handle;
  }

  const Reflection& reflection_;
  const Shader& shader_;
  std::set<Call> calls_;
  std::vector<const Call*> pending_;
  std::map<Id, Handle> handles_;  // in the current function
  std::vector<ImageUse> uses_;
};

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

std::vector<ImageUse> find_image_uses(const Reflection& reflection) { return ImageUseFinder(reflection).run(); }

}  // namespace sheen::run
