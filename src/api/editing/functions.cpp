// The free functions of sheen/code.h, which stand for GLSL's constructors and built-in functions.
#include "api/editing/emitter.h"
#include "ir/constants.h"
#include "ir/preamble.h"

namespace sheen::ir {
namespace {

Value by_kind(ListView<Value> values, Op of_floats, Op of_signed, Op of_unsigned) {
  return Emitter::run(values, [&](const Emitter& out) {
    const std::vector<Id> operands = out.read_alike(values);
    const Id type = out.shader.type_of(operands[0]);
    return out.emit(is_float(out.shader, type)    ? of_floats
                    : is_signed(out.shader, type) ? of_signed
                                                  : of_unsigned,
                    type, operands);
  });
}

// A scalar or a vector, with another type of component.
Id converted_part(const Emitter& out, Id scalar, const Value& part) {
  if (Emitter::is_number(part) && !is_bool(out.shader, scalar)) return out.number_as(scalar, part);
  const Id value = out.read(part);
  return out.convert(vector_type(out.shader, scalar, lane_count(out.shader, out.shader.type_of(value))), value);
}

Id texel_type(const Emitter& out, Id handle) {
  Id image = out.shader.type_of(handle);
  if (out.shader.op(image) == sheen::Op::TypeSampledImage) image = out.shader[image].operand(0);
  if (out.shader.op(image) != sheen::Op::TypeImage || !is_scalar(out.shader, out.shader[image].operand(0)))
    out.reject(formatted("{} is not an image", out.name_of_type(image)));
  return vector_type(out.shader, out.shader[image].operand(0), 4);
}

// The widest that needs no feature beyond those that the module has.
Scope atomic_scope(const Shader& shader, Id pointer) {
  const Mode mode = mode_of(shader, pointer);
  if (mode == Mode::Workgroup || mode == Mode::TaskPayloadWorkgroupEXT) return Scope::Workgroup;
  return shader.has_capability(spv::Capability::VulkanMemoryModel) ? Scope::QueueFamily : Scope::Device;
}

}  // namespace

Value cast(Node type, const Value& value) { return construct(type, {value}); }

Value construct(Node type, const std::vector<Value>& parts) {
  return Emitter::run(State::of(type), [&](const Emitter& out) {
    Shader& shader = out.shader;
    const Id whole = out.type_id(type);
    const Id scalar = scalar_type(shader, whole);
    if (!is_scalar(shader, scalar) && parts.size() != element_count(shader, whole))
      out.reject(formatted("{} cannot be made of {} parts", out.name_of_type(whole), parts.size()));
    std::vector<Id> ids;
    for (const Value& part : parts) {
      const auto index = static_cast<uint32_t>(ids.size());
      ids.push_back(is_scalar(shader, scalar) ? converted_part(out, scalar, part)
                                              : out.read_as(element_type(shader, whole, index), part));
    }
    if (ids.size() == 1 && shader.type_of(ids[0]) == whole) return ids[0];
    if (ids.size() == 1 && shader.type_of(ids[0]) == scalar) return out.spread(ids[0], lane_count(shader, whole));
    const bool is_known = ids.size() == element_count(shader, whole) &&
                          std::ranges::all_of(ids, [&](Id id) { return is_known_constant(shader, id); });
    return is_known ? intern_checked(View(out.state), sheen::Op::ConstantComposite, whole, ids, {})
                    : out.emit(Op::CompositeConstruct, whole, ids);
  });
}

Value bitcast(Node type, const Value& value) {
  return Emitter::run(State::of(type), [&](const Emitter& out) {
    const Id id = out.read(value);
    return out.shader.type_of(id) == out.type_id(type) ? id : out.emit(Op::Bitcast, out.type_id(type), {id});
  });
}

Value(min)(const Value& a, const Value& b) { return by_kind({a, b}, Op::FMin, Op::SMin, Op::UMin); }
Value(max)(const Value& a, const Value& b) { return by_kind({a, b}, Op::FMax, Op::SMax, Op::UMax); }
Value clamp(const Value& value, const Value& low, const Value& high) {
  return by_kind({value, low, high}, Op::FClamp, Op::SClamp, Op::UClamp);
}
Value abs(const Value& value) { return by_kind({value}, Op::FAbs, Op::SAbs, Op::CopyObject); }

Value select(const Value& condition, const Value& if_true, const Value& if_false) {
  return Emitter::run({condition, if_true, if_false}, [&](const Emitter& out) {
    Id test = out.read(condition);
    std::vector<Id> choices = out.read_alike({if_true, if_false});
    const auto lanes_of = [&](Id id) { return lane_count(out.shader, out.shader.type_of(id)); };
    if (lanes_of(choices[0]) == 1)
      choices = {out.spread(choices[0], lanes_of(test)), out.spread(choices[1], lanes_of(test))};
    return out.emit(Op::Select, out.shader.type_of(choices[0]), {test, choices[0], choices[1]});
  });
}

Value dot(const Value& a, const Value& b) { return math(Op::Dot, {a, b}); }

Value math(Op op, const std::vector<Value>& operands) {
  return Emitter::run(operands, [&](const Emitter& out) {
    Shader& shader = out.shader;
    const std::vector<Id> ids = out.read_alike(operands);
    Id type = shader.type_of(ids[0]);
    const signatures::Want result = record_of(inner(op)).signature.result;
    if (result.kind == signatures::Want::Kind::ComponentOfFirst) type = scalar_type(shader, type);
    if (result.kind == signatures::Want::Kind::Bool)
      type = vector_type(shader, bool_type(shader), result.lanes == 1 ? 1 : lane_count(shader, type));
    return out.emit(op, type, ids);
  });
}

Value non_uniform(const Value& index) {
  return Emitter::run({index}, [&](const Emitter& out) {
    const Id value = out.read(index);
    const Id copy = out.emit(Op::CopyObject, out.shader.type_of(value), {value});
    out.shader[copy].flags |= Flag::NonUniform;
    return copy;
  });
}

Value sample(const Value& sampled_image, const Value& coordinates) {
  return Emitter::run({sampled_image, coordinates}, [&](const Emitter& out) {
    const Id handle = out.read(sampled_image);
    const Id texel = texel_type(out, handle);
    return out.emit(Op::ImageSampleImplicitLod, texel, {handle, out.read(coordinates)});
  });
}

Value sample(const Value& sampled_image, const Value& coordinates, const Value& lod) {
  return Emitter::run({sampled_image, coordinates, lod}, [&](const Emitter& out) {
    const Id handle = out.read(sampled_image);
    const Id texel = texel_type(out, handle);
    return out.emit(Op::ImageSampleExplicitLod, texel,
                    {handle, out.read(coordinates), out.read_as(float_type(out.shader, 32), lod)},
                    {static_cast<uint32_t>(ImageOperands::Lod)});
  });
}

Value image_load(const Value& image, const Value& coordinates) {
  return Emitter::run({image, coordinates}, [&](const Emitter& out) {
    const Id handle = out.read(image);
    const Id texel = texel_type(out, handle);
    return out.emit(Op::ImageRead, texel, {handle, out.read(coordinates)});
  });
}

void image_store(const Value& image, const Value& coordinates, const Value& texel) {
  Emitter::run({image, coordinates, texel}, [&](const Emitter& out) {
    const Id handle = out.read(image);
    out.emit(Op::ImageWrite, {}, {handle, out.read(coordinates), out.read_as(texel_type(out, handle), texel)});
  });
}

Value atomic(Op op, const Value& pointer, const Value& value) {
  return Emitter::run({pointer, value}, [&](const Emitter& out) {
    Shader& shader = out.shader;
    if (!is_atomic(inner(op))) out.reject(formatted("{} is not an atomic", op_name(inner(op))));
    const Id target = out.require_pointer(pointer);
    const Id type = held_type(shader, target);
    const Id scope = uint_constant(shader, static_cast<uint32_t>(atomic_scope(shader, target)));
    return out.emit(op, type, {target, scope, uint_constant(shader, 0), out.read_as(type, value)});
  });
}

Value atomic_add(const Value& pointer, const Value& value) {
  return atomic(pointer.type().op() == Op::TypeFloat ? Op::AtomicFAddEXT : Op::AtomicIAdd, pointer, value);
}

}  // namespace sheen::ir
