// Turns 64-bit integers into pairs of 32-bit ones. Where an instruction needs the whole, such as an atomic or an
// address, a Bitcast joins the pair or takes it apart.
#include "passes/lower/int64.h"

#include <algorithm>

#include "ir/walk.h"
#include "passes/lower/addresses.h"
#include "passes/lower/lowerings.h"
#include "passes/lower/split_params.h"

namespace sheen {
namespace {

using enum Op;

Id pair_type(Math& math) { return vector_type(math.shader(), math.word_type(), 2); }
Id as_number(Math& math, Id truth) { return math(Select, {truth, math.word(1), math.word(0)}); }
Id signs_of(Math& math, Id word) { return math(ShiftRightArithmetic, {word, math.word(31)}); }

Halves add(Math& math, Halves x, Halves y) {
  const Id low = math(IAdd, {x.low, y.low});
  return {low, math(IAdd, {math.plus(x.high, y.high), as_number(math, math(ULessThan, {low, x.low}))})};
}

Halves multiply(Math& math, Halves x, Halves y) {
  auto [low, high] = math.both(UMulExtended, x.low, y.low);
  if (scalar_bits(math.shader(), y.high) != 0U) high = math(IAdd, {high, math(IMul, {x.low, y.high})});
  if (scalar_bits(math.shader(), x.high) != 0U) high = math(IAdd, {high, math(IMul, {x.high, y.low})});
  return {low, high};
}

// `near` is the half that bits leave, and `far` the one that they enter.
Halves shift(Math& math, Op op, Halves x, Id amount) {
  const bool goes_left = op == ShiftLeftLogical;
  const Id near = goes_left ? x.low : x.high;
  const Id far = goes_left ? x.high : x.low;
  const Op back = goes_left ? ShiftRightLogical : ShiftLeftLogical;
  const Id count = math(BitwiseAnd, {amount, math.word(31)});
  // In two steps, since a shift by 32 is undefined.
  const Id crossing = math(back, {math(back, {near, math.word(1)}), math(BitwiseXor, {count, math.word(31)})});
  const Id near_moved = math(op, {near, count});
  const Id far_moved = math(BitwiseOr, {math(goes_left ? op : ShiftRightLogical, {far, count}), crossing});
  const Id is_short = math(ULessThan, {amount, math.word(32)});
  const Id new_near =
      math(Select, {is_short, near_moved, op == ShiftRightArithmetic ? signs_of(math, near) : math.word(0)});
  const Id new_far = math(Select, {is_short, far_moved, near_moved});
  return goes_left ? Halves{new_near, new_far} : Halves{new_far, new_near};
}

Halves shift_by_constant(Math& math, Op op, Halves x, uint32_t count) {
  const auto moved = [&](Op how, Id word, uint32_t by) { return by == 0 ? word : math(how, {word, math.word(by)}); };
  if (count == 0) return x;
  if (count >= 32 && op == ShiftLeftLogical) return {math.word(0), moved(op, x.low, count % 32)};
  if (count >= 32)
    return {moved(op, x.high, count % 32), op == ShiftRightLogical ? math.word(0) : signs_of(math, x.high)};
  const uint32_t down = op == ShiftLeftLogical ? 32 - count : count;
  const Id middle =
      math(BitwiseOr, {moved(ShiftRightLogical, x.low, down), moved(ShiftLeftLogical, x.high, 32 - down)});
  return op == ShiftLeftLogical ? Halves{moved(op, x.low, count), middle} : Halves{middle, moved(op, x.high, count)};
}

Op unsigned_comparison(Op op) {
  switch (op) {
    case SGreaterThan: return UGreaterThan;
    case SGreaterThanEqual: return UGreaterThanEqual;
    case SLessThan: return ULessThan;
    case SLessThanEqual: return ULessThanEqual;
    default: return op;
  }
}

Id compare(Math& math, Op op, Halves x, Halves y) {
  if (op == IEqual || op == INotEqual)
    return math(op == IEqual ? LogicalAnd : LogicalOr, {math(op, {x.low, y.low}), math(op, {x.high, y.high})});
  const Op on_low = unsigned_comparison(op);
  return math(Select, {math(IEqual, {x.high, y.high}), math(on_low, {x.low, y.low}), math(op, {x.high, y.high})});
}

Id narrow_amount(Math& math, Id amount) {
  return is_int64(math.shader(), math.type_of(amount)) ? halves_of(math, amount).low
                                                       : math.resize(math.word_type(), amount, false);
}

// For an op whose result is a 64-bit scalar. None if it has no such form.
Halves compute(Math& math, const Inst& inst) {
  const auto operand = [&](size_t index) { return halves_of(math, inst.operand(index)); };
  switch (inst.op) {
    case UConvert:
    case SConvert: {
      const Id low = math.resize(math.word_type(), inst.operand(0), inst.op == SConvert);
      return {low, inst.op == SConvert ? signs_of(math, low) : math.word(0)};
    }
    case Not:
    case BitReverse: {
      const Halves x = operand(0);
      return {math(inst.op, {inst.op == Not ? x.low : x.high}), math(inst.op, {inst.op == Not ? x.high : x.low})};
    }
    case Select: {
      const Halves x = operand(1);
      const Halves y = operand(2);
      return {math(Select, {inst.operand(0), x.low, y.low}), math(Select, {inst.operand(0), x.high, y.high})};
    }
    case ShiftLeftLogical:
    case ShiftRightLogical:
    case ShiftRightArithmetic: {
      const Halves x = operand(0);
      const Id amount = narrow_amount(math, inst.operand(1));
      const std::optional<uint32_t> known = constant_index(math.shader(), amount);
      return known ? shift_by_constant(math, inst.op, x, *known) : shift(math, inst.op, x, amount);
    }
    case IAdd:
    case ISub:
    case IMul:
    case BitwiseAnd:
    case BitwiseOr:
    case BitwiseXor: break;
    default: return {};
  }
  const Halves x = operand(0);
  const Halves y = operand(1);
  if (inst.op == IAdd) return add(math, x, y);
  if (inst.op == IMul) return multiply(math, x, y);
  const Halves result{math(inst.op, {x.low, y.low}), math(inst.op, {x.high, y.high})};
  if (inst.op != ISub) return result;
  return {result.low, math(ISub, {result.high, as_number(math, math(ULessThan, {x.low, y.low}))})};
}

// The pair that a value was joined from, if there is one.
Id pair_in(const Shader& shader, Id value) {
  const Inst& inst = shader[shader.resolve(value)];
  if (inst.op != Bitcast) return {};
  const Id pair = shader.resolve(inst.operand(0));
  const Id type = shader.type_of(pair);
  return lane_count(shader, type) == 2 && is_int(shader, type) && !is_signed(shader, type) ? pair : Id{};
}

// Only a cast between a 64-bit integer and a pair stays.
Id lower_cast(Math& math, const Inst& cast) {
  Shader& shader = math.shader();
  const Id source = cast.operand(0);
  const Id from = shader.type_of(source);
  if (is_pointer(shader, from) || is_pointer(shader, cast.type)) return {};
  if (!is_int64(shader, from))
    return from == pair_type(math) ? Id{} : math.bitcast(cast.type, math.bitcast(pair_type(math), source));
  if (const Id pair = pair_in(shader, source)) return math.bitcast(cast.type, pair);
  return cast.type == pair_type(math) ? Id{} : math.bitcast(cast.type, math.bitcast(pair_type(math), source));
}

bool involves_int64(const Shader& shader, const Inst& inst) {
  return is_int64(shader, inst.type) ||
         std::ranges::any_of(inst.operands(), [&](Id operand) { return is_int64(shader, shader.type_of(operand)); });
}

bool is_arithmetic(const Inst& inst) {
  return inst.has(Trait::Componentwise) || in_family(inst.op, Family::BitField | Family::Extended);
}

Id expand(Math& math, const Inst& inst) {
  const Shader& shader = math.shader();
  if (!is_arithmetic(inst) || !involves_int64(shader, inst)) return {};
  if ((shader.contents(inst.type) | shader.contents(shader.type_of(inst.operand(0)))).any(Content::Exotic)) return {};
  const bool has_lanes = is_vector(shader, inst.type) || is_vector(shader, shader.type_of(inst.operand(0)));
  return has_lanes ? lane_by_lane(math, inst) : expand_int64(math, inst);
}

Id lower_value(Math& math, const Inst& inst) {
  Shader& shader = math.shader();
  if (inst.op == CompositeExtract && inst.literals().size() == 1 && has_known_elements(shader, inst.operand(0))) {
    const bool is_own = is_int64(shader, inst.type) || shader.type_of(inst.operand(0)) == pair_type(math);
    return is_own ? math.element(inst.operand(0), inst.literal(0)) : Id{};
  }
  if (inst.op == CopyObject && is_int64(shader, inst.type)) return inst.operand(0);
  if ((!is_arithmetic(inst) && inst.op != Bitcast) || !involves_int64(shader, inst)) return {};
  const Id first = inst.operand(0);
  if (inst.op == Bitcast) {
    const auto is_many = [&](Id type) { return is_int64(shader, type) && is_vector(shader, type); };
    return is_many(inst.type) || is_many(shader.type_of(first)) ? Id{} : lower_cast(math, inst);
  }
  if (const Id expanded = expand(math, inst)) return expanded;
  if (is_int64(shader, inst.type)) {
    const Halves result = compute(math, inst);
    return result.low ? join_halves(math, inst.type, result) : Id{};
  }
  if (inst.op == UConvert || inst.op == SConvert) return math.resize(inst.type, halves_of(math, first).low, false);
  if (inst.op == ShiftRightLogical || inst.op == ShiftRightArithmetic || inst.op == ShiftLeftLogical)
    return math.typed(inst.op, inst.type, {first, narrow_amount(math, inst.operand(1))});
  if (!in_family(inst.op, Family::IntegerComparison)) return {};
  const Halves x = halves_of(math, first);
  return compare(math, inst.op, x, halves_of(math, inst.operand(1)));
}

void lower_access(Shader& shader, Id id) {
  const Inst& inst = shader[id];
  const Id type = accessed_type(shader, inst);
  Math math(shader, id);
  const auto at = [&](uint32_t lane) { return advanced(memory_access(inst), 8 * lane); };
  if (inst.op == LoadMemory) {
    shader.replace(id, math.tabulate(type, [&](uint32_t lane) {
      return math.bitcast(scalar_type(shader, type), emit_access(math, LoadMemory, pair_type(math), at(lane)));
    }));
    return;
  }
  for (uint32_t lane = 0; lane < lane_count(shader, type); ++lane) {
    const Halves halves = halves_of(math, math.element(inst.operand(2), lane));
    emit_access(math, StoreMemory, {}, at(lane), {math.construct(pair_type(math), {halves.low, halves.high})});
  }
  shader.remove(id);
}

// The cases are numbered anew, and the selector becomes the number of the one that it matches.
void lower_switch(Shader& shader, Id id) {
  Math math(shader, id);
  const Halves selector = halves_of(math, shader[id].operand(0));
  Id chosen = math.word(0);
  uint32_t number = 0;
  for (const Id block : blocks_of(shader[id])) {
    const std::span<uint32_t> literals = shader[block].literals();
    for (size_t at = 1; at < literals.size(); at += 2) {
      const Id matches = compare(math, IEqual, selector, {math.word(literals[at]), math.word(literals[at + 1])});
      chosen = math(Select, {matches, math.word(++number), chosen});
      literals[at] = number;
      literals[at + 1] = 0;
    }
  }
  shader[id].operand(0) = chosen;
}

bool split_int64_params(Shader& shader, Id function) {
  const auto choose = [&](Id param, ParamSplit::Parts& types) {
    const Id type = shader.type_of(param);
    if (is_int64(shader, type)) types.resize(size_t{2} * lane_count(shader, type), word_type(shader));
    return !types.empty();
  };
  const auto split = [&](Math& math, Id /*param*/, Id value, ParamSplit::Parts& parts) {
    for (uint32_t lane = 0; lane < lane_count(shader, shader.type_of(value)); ++lane) {
      const Halves halves = halves_of(math, math.element(value, lane));
      parts.append(Ids{halves.low, halves.high});
    }
  };
  const auto join = [&](Math& math, Id param, Ids parts) {
    const Id type = shader.type_of(param);
    return math.tabulate(type, [&](size_t lane) {
      return join_halves(math, scalar_type(shader, type), {parts[2 * lane], parts[2 * lane + 1]});
    });
  };
  return split_params(shader, function, {choose, split, join});
}

}  // namespace

Halves halves_of(Math& math, Id value) {
  Shader& shader = math.shader();
  if (is_undef(shader, value)) return {undef(shader, math.word_type()), undef(shader, math.word_type())};
  if (const std::optional<uint64_t> bits = scalar_bits(shader, value))
    return {math.word(static_cast<uint32_t>(*bits)), math.word(static_cast<uint32_t>(*bits >> 32))};
  Id pair = pair_in(shader, value);
  if (!pair) pair = math.bitcast(pair_type(math), value);
  return {math.element(pair, 0), math.element(pair, 1)};
}

Id join_halves(Math& math, Id type, Halves halves) {
  return math.bitcast(type, math.construct(pair_type(math), {halves.low, halves.high}));
}

bool lower_int64(PassContext& context, Id function) {
  Shader& shader = context.shader;
  if (std::ranges::none_of(shader.globals, [&](Id id) { return shader.op(id) == TypeInt && is_int64(shader, id); }))
    return false;
  // Division makes loops, whose Params have to be there when Params are split.
  bool progress = rewrite_instructions(shader, function, expand);
  progress |= split_int64_params(shader, function);
  for_each_in_function(shader, function, [&](Id id) {
    const Inst& inst = shader[id];
    const bool moves = inst.op == LoadMemory || inst.op == StoreMemory;
    if (inst.op == Switch ? !is_int64(shader, shader.type_of(inst.operand(0)))
                          : !moves || !is_int64(shader, accessed_type(shader, inst)))
      return;
    moves ? lower_access(shader, id) : lower_switch(shader, id);
    progress = true;
  });
  return rewrite_instructions(shader, function, lower_value) || progress;
}

}  // namespace sheen
