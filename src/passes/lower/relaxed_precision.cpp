// Marks 32-bit float arithmetic as RelaxedPrecision, and turns arithmetic so marked into 16-bit arithmetic. Variables,
// parameters, images and derivatives keep their types, so values are converted on the way in and out.
#include <cmath>

#include "ir/preamble.h"
#include "ir/walk.h"
#include "passes/edit/float_controls.h"
#include "passes/edit/math.h"
#include "passes/lower/lowerings.h"
#include "passes/opt/passes.h"

namespace sheen {
namespace {

// A scalar, vector or matrix of IEEE floats of this width.
bool holds_floats_of(const Shader& shader, Id type, uint32_t width) {
  if (!type || shader.contents(type).any(Content::Exotic)) return false;
  if (shader.op(type) == Op::TypeMatrix) type = element_type(shader, type, 0);
  return is_float(shader, type) && bit_width(shader, type) == width;
}

bool is_single(const Shader& shader, Id value) { return holds_floats_of(shader, shader.type_of(value), 32); }

// It passes numbers on as they are.
bool only_moves(Op op) {
  using enum Op;
  constexpr Op moves[] = {CompositeConstruct,   CompositeExtract,    CompositeInsert, CopyObject, Select,
                          VectorExtractDynamic, VectorInsertDynamic, VectorShuffle,   Transpose};
  return std::ranges::count(moves, op) != 0;
}

// Whether the op means the same at any width.
bool has_half_form(Op op) {
  if (op == Op::FConvert || op == Op::QuantizeToF16) return false;
  return only_moves(op) || has_trait(op, Trait::Componentwise) || in_family(op, Family::Scaling | Family::Geometry);
}

bool is_merged_value(const Shader& shader, Id id) {
  return shader.op(id) == Op::Param && !is_function_parameter(shader, id);
}

class Halver {
 public:
  Halver(Shader& shader, Id function) : shader_(shader), function_(function) {}

  bool run() {
    const std::vector<Id> code = find_in_function(shader_, function_, [](Id /*id*/) { return true; });
    halve_params(code);
    for (const Id id : code) {
      if (shader_[id].removed()) continue;
      shader_.resolve_operands(shader_[id]);
      for_each_passed_value(id, [&](Id& value, Id param) {
        if (shader_.type_of(value) != shader_.type_of(param)) value = narrowed(value);
      });
      if (is_worth_halving(shader_[id])) halve(id);
    }
    return progress_;
  }

 private:
  template <class Action>
  void for_each_passed_value(Id id, Action action) {
    Inst& edge = shader_[id];
    if ((edge.op != Op::Block && !is_exit(edge.op)) || edge_values(edge).empty()) return;
    size_t index = 0;
    for (const Id param : params_of(shader_, edge.op == Op::Block ? id : exit_label(edge)))
      action(edge_values(edge)[index++], param);
  }

  void halve_params(const std::vector<Id>& code) {
    SideTable<bool> stays;
    for (const Id id : code)
      for_each_passed_value(id, [&](Id value, Id param) { stays[param] |= is_beyond_half(value); });
    for (const Id id : code) {
      const Flags flags = shader_[id].flags;
      if (!flags.any(Flag::RelaxedPrecision) || flags.any(Flag::Pinned | Flag::FloatMode) || stays.get(id)) continue;
      if (!is_single(shader_, id) || !is_merged_value(shader_, id)) continue;
      const Id half = Builder(shader_, id).param(half_type(shader_.type_of(id)), flags);
      replace_by_half(id, half, after_params(shader_, id));
    }
  }

  bool is_worth_halving(const Inst& inst) const {
    if (!has_half_form(inst.op) || inst.flags.any(Flag::Pinned | Flag::FloatMode)) return false;
    const bool tests = in_family(inst.op, Family::FloatComparison | Family::FloatTest);
    if (!tests && !holds_floats_of(shader_, inst.type, 32)) return false;
    bool any_is_half = false;
    bool loses_nothing = true;
    for (const Id operand : inst.operands()) {
      if (is_int(shader_, shader_.type_of(operand)) || is_bool(shader_, shader_.type_of(operand))) continue;
      if (!is_single(shader_, operand) || is_beyond_half(operand)) return false;
      any_is_half |= static_cast<bool>(half_source(operand));
      loses_nothing &= half_source(operand) || is_exact_as_half(operand);
    }
    const bool is_relaxed = inst.flags.any(Flag::RelaxedPrecision);
    // These compute no new float, so halving them helps only where it saves a conversion.
    return tests || only_moves(inst.op) ? any_is_half && (is_relaxed || loses_nothing) : is_relaxed;
  }

  void halve(Id id) {
    for (Id& operand : shader_[id].operands()) {
      if (is_single(shader_, operand)) operand = narrowed(operand);
    }
    progress_ = true;
    if (!is_single(shader_, id)) return;
    const Id half = Builder(shader_, id).copy(id);
    shader_[half].type = half_type(shader_.type_of(id));
    replace_by_half(id, half, id);
  }

  void replace_by_half(Id single, Id half, Id position) {
    const Id widened = convert(position, shader_.type_of(single), half);
    widened_from_[widened] = half;
    shader_.replace(single, widened);
    progress_ = true;
  }

  // The 16-bit value that this one was widened from, if any.
  Id half_source(Id value) const {
    const Inst& inst = shader_[value];
    const bool widens = inst.op == Op::FConvert && holds_floats_of(shader_, shader_.type_of(inst.operand(0)), 16);
    return widens ? inst.operand(0) : widened_from_.get(value);
  }

  // A value is converted once, where it is defined, and so is there for all its users.
  Id narrowed(Id value) {
    if (const Id source = half_source(value)) return source;
    Id& half = narrowed_[value];
    if (half) return half;
    const Id type = half_type(shader_.type_of(value));
    if (!shader_.is_global(value)) return half = convert(after_params(shader_, value), type, value);
    if (is_undef(shader_, value)) return half = undef(shader_, type);
    if (const std::optional<uint64_t> bits = scalar_bits(shader_, value))
      return half = constant_of(shader_, type, double_to_half(to_double(*bits, 32)));
    if (shader_.op(value) != Op::ConstantComposite) return half = convert(start_of(shader_, function_), type, value);
    SmallVector<Id> elements;
    for (const Id element : shader_[value].operands()) elements.push_back(narrowed(element));
    return half = composite_constant(shader_, type, elements);
  }

  Id convert(Id position, Id type, Id value) {
    Math math(shader_, position);
    if (shader_.op(type) != Op::TypeMatrix) return math.emit(Op::FConvert, type, {value});
    return math.tabulate(type, [&](uint32_t column) {
      return math.emit(Op::FConvert, element_type(shader_, type, 0), {math.extract(value, {column})});
    });
  }

  Id half_type(Id type) {
    if (shader_.op(type) != Op::TypeMatrix)
      return vector_type(shader_, float_type(shader_, 16), lane_count(shader_, type));
    return shader_.intern(Op::TypeMatrix, {}, {half_type(element_type(shader_, type, 0))}, shader_[type].literals());
  }

  // Whether a constant, or a specialisation constant's default, has a number for which `test(as_single, as_half)`
  // holds.
  template <class Test>
  bool has_number(Id value, Test test) const {
    const Op op = shader_.op(value);
    if (op == Op::ConstantComposite || op == Op::SpecConstantComposite)
      return std::ranges::any_of(shader_[value].operands(), [&](Id element) { return has_number(element, test); });
    const std::optional<uint64_t> bits =
        op == Op::SpecConstant ? shader_[value].literal(0) : scalar_bits(shader_, value);
    return bits && test(to_double(*bits, 32), rounded(to_double(*bits, 32), 16));
  }

  // A bound such as 1e30 would become infinite, and a guard such as 1e-6 a denormal, which a GPU may take for zero.
  bool is_beyond_half(Id value) const {
    static constexpr double least_normal = 0x1p-14;
    return is_single(shader_, value) && has_number(value, [](double single, double half) {
             return std::isinf(half) != std::isinf(single) || (single != 0 && std::abs(half) < least_normal);
           });
  }

  bool is_exact_as_half(Id value) const {
    return (is_known_constant(shader_, value) || is_undef(shader_, value)) &&
           !has_number(value, [](double single, double half) { return single != half; });
  }

  Shader& shader_;
  Id function_;
  SideTable<Id> narrowed_;
  SideTable<Id> widened_from_;
  bool progress_ = false;
};

bool forget_relaxed_precision(Shader& shader) {
  bool progress = false;
  const auto forget = [&](Id id) {
    progress |= shader[id].flags.any(Flag::RelaxedPrecision) && !shader[id].removed();
    shader[id].flags = shader[id].flags - Flag::RelaxedPrecision;
  };
  std::ranges::for_each(shader.globals, forget);
  std::ranges::for_each(shader.functions, forget);
  for_each_in_shader(shader, forget);
  return progress;
}

}  // namespace

bool relax_float_ops(PassContext& context, Id function) {
  Shader& shader = context.shader;
  return change_each(shader, function, [&](Id id) {
    Inst& inst = shader[id];
    if (inst.flags.any(Flag::RelaxedPrecision)) return false;
    const bool may_relax =
        has_half_form(inst.op) || inst.op == Op::Load || inst.op == Op::FConvert || is_merged_value(shader, id) ||
        in_family(inst.op, Family::Sampling | Family::Gather | Family::Fetch) || inst.op == Op::ImageRead;
    if (!may_relax || !is_single(shader, in_family(inst.op, Family::FloatComparison) ? inst.operand(0) : id))
      return false;
    inst.flags |= Flag::RelaxedPrecision;
    return true;
  });
}

bool convert_relaxed_to_half(PassContext& context) {
  Shader& shader = context.shader;
  bool has_halved = false;
  for (const Id function : shader.functions) {
    if (!Halver(shader, function).run()) continue;
    has_halved = true;
    add_capability(shader, spv::Capability::Float16);
    context.analyses.keep_only({});
    remove_dead_code(context, function);  // the conversions between one 16-bit instruction and the next
  }
  if (has_halved) resolve_float_controls(shader);  // execution modes may treat 16 bits otherwise
  return forget_relaxed_precision(shader) || has_halved;
}

}  // namespace sheen
