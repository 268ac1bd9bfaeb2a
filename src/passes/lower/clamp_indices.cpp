// Clamps each index into an array, matrix or vector to the nearest element. Indices are signed. It refuses a shader
// that reaches memory whose size it cannot learn, since the caller is relying on every access being in bounds.
#include "ir/preamble.h"
#include "ir/walk.h"
#include "passes/edit/math.h"
#include "passes/lower/lowerings.h"
#include "support/error.h"

namespace sheen {
namespace {

[[noreturn]] void refuse_unbounded(std::string_view what) {
  fail("cannot keep accesses in bounds, since the shader uses {}", what);
}

void require_bounded(const Shader& shader, const Inst& inst) {
  for (const Id operand : inst.operands()) {
    const Id type = shader.type_of(operand);
    if (!type || !is_pointer(shader, type) || inst.has(Trait::Weak)) continue;
    if (shader.op(type) == Op::TypeUntypedPointerKHR) refuse_unbounded("untyped pointers");
    if (mode_of_type(shader, type) == Mode::PhysicalStorageBuffer) refuse_unbounded("buffer device addresses");
  }
}

class IndexClamper {
 public:
  IndexClamper(Shader& shader, Id user) : shader_(shader), user_(shader[user]), math_(shader, user) {}

  // From left to right, since the length of a run-time array is asked through the indices before it.
  bool clamp_chain() {
    bool progress = false;
    Id type = held_type(shader_, base_of(user_));
    for (size_t place = 1; place < user_.operands().size(); ++place) {
      if (shader_.op(type) != Op::TypeStruct) progress |= clamp(place, type);
      type = element_type(shader_, type, constant_index(shader_, user_.operand(place)).value_or(0));
    }
    return progress;
  }

  // The operand at `place` chooses an element of `type`.
  bool clamp(size_t place, Id type) {
    const Id index = user_.operand(place);
    const uint32_t count = element_count(shader_, type);
    Id clamped;
    if (const std::optional<uint64_t> bits = scalar_bits(shader_, index)) {
      const int64_t value = sign_extend(*bits, bit_width(shader_, shader_.type_of(index)));
      if (value == 0 || (value > 0 && value < count)) return false;
      if (value < 0 || count != 0) clamped = math_.integer(index, value < 0 ? 0 : count - 1);
    }
    if (!clamped) clamped = count != 0 ? clamped_below(index, count) : clamped_to_length(index, length_of(type, place));
    user_.operand(place) = clamped;
    return true;
  }

 private:
  // A narrow index may have no arithmetic, and no room for the bound.
  Id widened(Id index) {
    const bool is_narrow = bit_width(shader_, shader_.type_of(index)) < 32;
    return is_narrow ? math_.resize(int_type(shader_, 32, true), index, true) : index;
  }

  Id as_uniform_as(Id index, Id value) {
    shader_[value].flags |= shader_[index].flags & Flag::NonUniform;
    return value;
  }

  Id clamped_below(Id index, uint32_t count) {
    const Id wide = widened(index);
    return as_uniform_as(index, math_(Op::SClamp, {wide, math_.integer(wide, 0), math_.integer(wide, count - 1)}));
  }

  // A length may be 0, or too large for a signed number.
  Id clamped_to_length(Id index, Id length) {
    const Id wide = widened(index);
    const Id count = math_.resize(math_.type_of(wide), length, false);
    const Id one = math_.integer(wide, 1);
    const Id last = math_(Op::ISub, {math_(Op::UMax, {count, one}), one});
    return as_uniform_as(index, math_(Op::UMin, {math_(Op::SMax, {wide, math_.integer(wide, 0)}), last}));
  }

  Id length_of(Id type, size_t place) {
    switch (shader_.op(type)) {
      case Op::TypeArray:
      case Op::TypeVectorIdEXT: return shader_[type].operand(1);
      case Op::TypeRuntimeArray: return run_time_length(user_.operands().first(place));
      case Op::TypeCooperativeMatrixKHR: return math_.emit(Op::CooperativeMatrixLengthKHR, math_.word_type(), {type});
      case Op::TypeCooperativeMatrixNV: return math_.emit(Op::CooperativeMatrixLengthNV, math_.word_type(), {type});
      default: refuse_unbounded(op_name(shader_.op(type)));
    }
  }

  // `path` is a pointer and the indices that lead from it to the array.
  Id run_time_length(std::span<const Id> path) {
    Flags flags = user_.flags;
    while (path.size() == 1) {
      const Inst& pointer = shader_[path[0]];
      if (pointer.op == Op::Variable) refuse_unbounded("an array of descriptors that has no size");
      if (!is_access_chain(pointer.op) && pointer.op != Op::CopyObject)
        refuse_unbounded("a run-time array apart from its buffer");
      flags |= pointer.flags;
      path = pointer.operands();
    }
    Id block = path[0];
    if (path.size() > 2) {
      block = math_.part_of(path[0], path.subspan(1, path.size() - 2));
      shader_[block].flags |= flags & Flag::NonUniform;
    }
    if (shader_.op(held_type(shader_, block)) != Op::TypeStruct)
      refuse_unbounded("an array of descriptors that has no size");
    return math_.emit(Op::ArrayLength, math_.word_type(), {block}, {constant_index(shader_, path.back()).value_or(0)});
  }

  Shader& shader_;
  Inst& user_;
  Math math_;
};

}  // namespace

bool clamp_indices(PassContext& context, Id function) {
  Shader& shader = context.shader;
  if (has_variable_pointers(shader)) refuse_unbounded("variable pointers");
  return change_each(shader, function, [&](Id id) {
    const Inst& inst = shader[id];
    require_bounded(shader, inst);
    if (is_access_chain(inst.op)) return IndexClamper(shader, id).clamp_chain();
    if (inst.op != Op::VectorExtractDynamic && inst.op != Op::VectorInsertDynamic) return false;
    return IndexClamper(shader, id).clamp(inst.operands().size() - 1, shader.type_of(inst.operand(0)));
  });
}

}  // namespace sheen
