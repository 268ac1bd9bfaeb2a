#include "glsl/builtins/emit_call.h"

#include "glsl/builtins/builtins.h"
#include "glsl/check/declarations.h"
#include "glsl/emit/expressions.h"
#include "glsl/emit/functions.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/strings.h"
#include "ir/types.h"
#include "support/bits.h"

namespace sheen::glsl {

EvaluatedCall::EvaluatedCall(Emitter& with, const Expression& call)
    : BuiltinCall(call), emitter(with), shader(with.shader), builder(with.builder) {
  for (size_t index = 0; index < size(); ++index) {
    const BuiltinParameter& parameter = overload.parameter(index);
    if (parameter.passing == Passing::In || parameter.passing == Passing::Const) {
      values_.push_back(evaluate(parameter, argument(index)));
      continue;
    }
    places_.resize(size());
    places_[index] = emit_place(emitter, argument(index));
    values_.push_back(parameter.passing == Passing::InOut ? load(emitter, places_[index]) : Id{});
  }
}

Id EvaluatedCall::evaluate(const BuiltinParameter& parameter, const Expression& argument) const {
  if (const Storage storage = storage_named_by(parameter.role); storage != Storage::Local)
    return variable_pointer(emitter, *variable_at_location(emitter.checker, storage, number(parameter.role)));
  if (parameter.role == Role::Committed)
    return constant_of(shader, ir_type(emitter, Base::Int), number(Role::Committed));
  if (parameter.role == Role::Callback) return function_id(emitter, *argument.function);
  if (argument.kind != ExpressionKind::String) return emit_value(emitter, argument);
  return form() == Form::Abort ? Id{} : emit_string(emitter, argument);
}

SmallVector<Id> EvaluatedCall::ids() const {
  SmallVector<Id> operands;
  if (op() == Op::ExtInst) {
    const std::string_view set = builtin_text(overload.section().instruction_set);
    operands.push_back(shader.intern(Op::ExtInstImport, {}, {}, string_words(set)));
  }
  for (const auto [is_argument, index] : overload.recipe().ids()) {
    if (!is_argument) {
      operands.push_back(uint_constant(shader, index));
    } else if (overload.parameter(index).role == Role::Rest) {
      operands.append(Ids(values_).subspan(index));
    } else {
      operands.push_back(values_[index] ? values_[index] : pointer_to(emitter, places_[index]));
    }
  }
  return operands;
}

SmallVector<uint32_t> EvaluatedCall::literals() const {
  SmallVector<uint32_t> words;
  for (const auto [is_argument, index] : overload.recipe().literals())
    words.push_back(is_argument ? static_cast<uint32_t>(argument(index).values[0].bits) : index);
  return words;
}

const Type* EvaluatedCall::type_written_to(size_t index) const {
  const BuiltinParameter& parameter = overload.parameter(index);
  return parameter.converts() ? with_base(argument(index).type, parameter.base) : argument(index).type;
}

Id EvaluatedCall::finish(Op op, Ids operands, Words words) const {
  const bool returns = !node.type->is_void();
  SmallVector<size_t> outputs;  // from the last to the first, which is the order of a struct's members
  for (size_t index = places_.size(); index-- > 0;) {
    if (overload.parameter(index).is_written()) outputs.push_back(index);
  }
  SmallVector<Id> types;
  if (returns) types.push_back(ir_type(emitter, node.type));
  for (const size_t index : outputs) types.push_back(ir_type(emitter, type_written_to(index)));
  if (types.empty()) {
    builder.emit(op, op == Op::ExtInst ? sheen::void_type(shader) : Id{}, operands, words);
    return {};
  }

  const Flags flags = flags_of(node);
  const bool is_struct = types.size() > 1;
  const Id type = is_struct ? shader.intern(Op::TypeStruct, {}, types) : types[0];
  const Id result = builder.emit(op, type, operands, words, is_struct ? Flags{} : flags);
  const auto part = [&](size_t member) {
    return is_struct ? builder.extract(result, {static_cast<uint32_t>(member)}) : result;
  };
  for (size_t member = returns ? 1 : 0; const size_t index : outputs)
    store_converted(emitter, places_[index], part(member++), type_written_to(index));
  return returns ? part(0) : Id{};
}

namespace {

// With -fnan-clamp, these give the other operand for a NaN.
Op ignoring_nan(Op op) {
  switch (op) {
    case Op::FMin: return Op::NMin;
    case Op::FMax: return Op::NMax;
    case Op::FClamp: return Op::NClamp;
    default: return op;
  }
}

Id emit_plain(const EvaluatedCall& call) {
  SmallVector<Id> operands = call.ids();
  if (has_trait(call.op(), Trait::Componentwise) && !call.node.type->is_scalar()) {
    for (Id& operand : operands) operand = emit_splat(call.emitter, operand, call.node.type);
  }
  const bool ignores_nan = call.emitter.checker.compilation.extras.switches.nan_clamp;
  return call.finish(ignores_nan ? ignoring_nan(call.op()) : call.op(), operands, call.literals());
}

Id emit_by_parts(const EvaluatedCall& call) {
  const SmallVector<Id> wholes = call.ids();
  if (call.node.type->is_scalar()) return call.finish(call.op(), wholes, call.literals());
  const Id type = ir_type(call.emitter, call.node.type);
  const Flags flags = flags_of(call.node);
  const Flags precision = flags & Flag::RelaxedPrecision;
  SmallVector<Id> parts;
  for (uint32_t index = 0; index < element_count(call.shader, type); ++index) {
    SmallVector<Id> operands = wholes;
    for (Id& operand : operands) {
      if (call.shader.type_of(operand) == type) operand = call.builder.extract(operand, {index}, precision);
    }
    parts.push_back(
        call.builder.emit(call.op(), element_type(call.shader, type, index), operands, call.literals(), flags));
  }
  return call.builder.emit(Op::CompositeConstruct, type, parts, {}, precision);
}

Id emit_saturating_conversion(const EvaluatedCall& call) {
  const Type* result = call.argument(0).type;
  const Base from = call.argument(1).type->base;
  Op op = is_signed_integer(from) ? Op::ConvertSToF : Op::ConvertUToF;
  if (is_floating(from)) op = Op::FConvert;
  if (result->is_cooperative_matrix() && result->matrix->use != call.argument(1).type->matrix->use)
    require_capability(call.emitter, spv::Capability::CooperativeMatrixConversionsNV);
  const Id value = call.builder.emit(op, ir_type(call.emitter, result), {call.value(1)}, {}, Flag::Pinned);
  decorate(call.shader, value, spv::Decoration::SaturatedToLargestFloat8NormalConversionEXT);
  store(call.emitter, call.place(0), value);
  return {};
}

Id emit_integer_dot(const EvaluatedCall& call) {
  const Type* type = call.argument(0).type;
  const bool is_four_bytes = type->rows == 4 && bit_width(type->base) == 8;
  require_capability(call.emitter,
                     is_four_bytes ? spv::Capability::DotProductInput4x8Bit : spv::Capability::DotProductInputAll);
  return emit_plain(call);
}

// The instruction takes a pointer, so a swizzle applies to its result.
Id emit_interpolation(const EvaluatedCall& call) {
  MemoryPlace vector = call.place(Role::Interpolant);
  SmallVector<uint32_t> lanes;
  for (size_t index = 0; index < vector.lane_count; ++index) lanes.push_back(vector.lanes[index]);
  vector.lane_count = 0;
  vector.type = vector.whole;
  SmallVector<Id> operands;
  operands.push_back(pointer_to(call.emitter, vector));
  if (call.has(Role::Position)) operands.push_back(call.value(Role::Position));
  if (lanes.empty()) return call.finish(call.op(), operands);
  const Id whole = call.builder.emit(call.op(), ir_type(call.emitter, vector.whole), operands, {}, flags_of(call.node));
  return call.finish(Op::VectorShuffle, {whole, whole}, lanes);
}

// The low 64 bits of the mask.
Id emit_narrow_ballot(const EvaluatedCall& call) {
  const auto words = [&](uint32_t count) { return ir_type(call.emitter, basic_type(Base::Uint, count)); };
  const Id mask = call.builder.emit(call.op(), words(4), call.ids());
  return call.finish(Op::Bitcast, {call.builder.emit(Op::VectorShuffle, words(2), {mask, mask}, {0, 1})});
}

Id emit_launch(const EvaluatedCall& call) {
  SmallVector<Id> operands = call.ids();
  const std::vector<Variable*>& globals = call.emitter.checker.globals;
  const auto payload = std::ranges::find(globals, Storage::TaskPayload, &Variable::storage);
  if (payload != globals.end()) operands.push_back(variable_pointer(call.emitter, **payload));
  emit_terminator(call.emitter, call.op(), operands);
  return {};
}

// The message is a struct of the text and the values. The instruction names a second struct, which gives its layout.
Id emit_abort(const EvaluatedCall& call) {
  Shader& shader = call.shader;
  const std::vector<uint32_t> text = string_words(call.size() > 0 ? *call.argument(0).text : "");
  auto size = static_cast<uint32_t>(4 * text.size());
  const auto text_type = [&] {
    const Id type = shader.add_global(Op::TypeArray, {}, {int_type(shader, 8, true), uint_constant(shader, size)});
    decorate(shader, type, spv::Decoration::UTFEncodedKHR);
    return type;
  };
  SmallVector<Id> values;
  values.push_back(shader.add_global(Op::ConstantDataKHR, text_type(), {}, text));
  const Id laid_out_text = text_type();
  decorate(shader, laid_out_text, spv::Decoration::ArrayStride, {1});
  SmallVector<uint32_t> offsets;
  offsets.push_back(0);
  for (size_t index = 1; index < call.size(); ++index) {
    const Type* given = call.argument(index).type;
    const Type* type = given->base == Base::Bool ? with_base(given, Base::Uint) : given;
    const uint32_t bytes = bit_width(type->base) / 8;
    values.push_back(emit_conversion(call.emitter, call.value(index), given, type));
    offsets.push_back(aligned_to(size, bytes));
    size = offsets.back() + bytes * type->rows;
  }

  SmallVector<Id> types;
  for (const Id value : values) types.push_back(shader.type_of(value));
  const Id message = call.builder.emit(Op::CompositeConstruct, shader.add_global(Op::TypeStruct, {}, types), values);
  types[0] = laid_out_text;
  const Id layout = shader.add_global(Op::TypeStruct, {}, types);
  for (uint32_t member = 0; member < offsets.size(); ++member) {
    shader.annotate(shader.create(Op::MemberDecorate, {}, {layout},
                                  {member, static_cast<uint32_t>(spv::Decoration::Offset), offsets[member]}));
  }
  require_capability(call.emitter, spv::Capability::Int8);
  emit_terminator(call.emitter, call.op(), {layout, message});
  return {};
}

}  // namespace

Id emit_string(Emitter& emitter, const Expression& string) {
  return emitter.shader.intern(Op::String, {}, {}, string_words(string.text->substr(0, string.text->find('\0'))));
}

Id emit_builtin_call(Emitter& emitter, const Expression& node) {
  const EvaluatedCall call(emitter, node);
  const Section& section = call.overload.section();
  if (section.capability != spv::Capability::Max) require_capability(emitter, section.capability);
  if (section.spirv_extension != 0)
    emitter.checker.modes.spirv_extensions.push_back(builtin_text(section.spirv_extension));
  switch (call.form()) {
    case Form::ByParts: return emit_by_parts(call);
    case Form::Saturate: return emit_saturating_conversion(call);
    case Form::IntegerDot: return emit_integer_dot(call);
    case Form::Interpolate: return emit_interpolation(call);
    case Form::NarrowBallot: return emit_narrow_ballot(call);
    case Form::Launch: return emit_launch(call);
    case Form::Print: return call.finish(Op::ExtInst, call.ids(), {1});
    case Form::Abort: return emit_abort(call);
    case Form::Sample:
    case Form::Project:
    case Form::Gather: return emit_sampling(call);
    case Form::Fetch: return emit_texel_access(call);
    case Form::Query: return emit_image_query(call);
    case Form::Atomic: return emit_atomic(call);
    case Form::Barrier:
    case Form::PatchBarrier:
    case Form::ScopedBarrier: return emit_barrier(call);
    case Form::MatrixAccess:
    case Form::TensorAccess: return emit_matrix_access(call);
    case Form::MatrixProduct: return emit_matrix_product(call);
    default: return emit_plain(call);
  }
}

}  // namespace sheen::glsl
