// Only an input can be interpolated. Interpolation commutes with whatever merely moves values, so this takes it back
// through swizzles, local arrays and choices:
//
//   interpolate(c ? a.yx : b)   =>   c ? interpolate(a).yx : interpolate(b)
//
// Where it gets no further, it leaves the interpolation of a copy, for the optimiser and another run.
#include <algorithm>
#include <map>
#include <vector>

#include "analysis/memory.h"
#include "ir/walk.h"
#include "passes/edit/math.h"
#include "passes/legalize/illegal.h"
#include "passes/legalize/legalize.h"

namespace sheen {
namespace {

constexpr uint32_t most_tracing_steps = 4096;  // in one run
constexpr uint32_t deepest_trace = 32;
constexpr uint32_t deepest_remade_position = 4;
constexpr uint32_t most_interpolated_choices = 64;

bool commutes_with_interpolation(Op op) {
  return op == Op::CompositeConstruct || op == Op::CompositeInsert || op == Op::VectorShuffle || op == Op::Select ||
         op == Op::VectorExtractDynamic || op == Op::VectorInsertDynamic || op == Op::CopyObject;
}

bool is_safe_to_repeat(const Shader& shader, const Inst& load) {
  sheen::MemoryModel memory(shader);
  return memory.root(pointer_of(load)).immutable && memory.is_always_loadable(pointer_of(load));
}

class InterpolantTracer {
 public:
  InterpolantTracer(Shader& shader, Id function) : shader_(shader), structure_(shader, function) {
    for (const Id store : find_sole_stores(shader, function))
      contents_[pointer_of(shader[store])] = stored_value(shader[store]);
  }

  bool run(Id interpolation) {
    const DerefPath source(shader_, pointer_of(shader_[interpolation]));
    if (!contents_.get(source.root)) return false;
    interpolation_ = interpolation;
    traced_params_.clear();
    position_ = shader_[interpolation].operands().size() > 1 ? shader_[interpolation].operand(1) : Id{};
    Math math(shader_, interpolation);
    const Id result = step(math, shader_.resolve(contents_.get(source.root)), source.indices);
    if (result) shader_.replace(interpolation, result);
    return static_cast<bool>(result);
  }

 private:
  using Path = std::vector<Id>;

  // The interpolation of the part of `value` that `path` leads to.
  Id trace(Math& math, Id value, Path path) {
    value = shader_.resolve(value);
    if (const Id result = step(math, value, path)) return result;
    for (; !path.empty() && constant_index(shader_, path[0]); path.erase(path.begin()))
      value = math.extract(value, {constant_index(shader_, path[0]).value_or(0)});
    const Id copy = math.variable(shader_.type_of(value));
    math.store(copy, value);
    return interpolate(math, copy, path);
  }

  // None, with nothing changed, if it cannot get closer to an input.
  Id step(Math& math, Id value, const Path& path) {
    if (depth_ == deepest_trace || ++steps_ > most_tracing_steps) return {};
    ++depth_;
    const Id result = step_by_op(math, value, path);
    --depth_;
    return result;
  }

  Id step_by_op(Math& math, Id value, const Path& path) {
    Inst& inst = shader_[value];
    shader_.resolve_operands(inst);
    if (inst.op == Op::Load) return through_load(math, value, path);
    if (inst.op == Op::CompositeExtract) {
      Path longer;
      for (const uint32_t index : inst.literals()) longer.push_back(math.word(index));
      longer.insert(longer.end(), path.begin(), path.end());
      return step(math, inst.operand(0), longer);
    }
    if (!path.empty()) return through_element(math, value, path);
    if (inst.op == Op::Param) return through_param(value);
    if (inst.has(Trait::Constant)) return value;
    if (!commutes_with_interpolation(inst.op)) return {};
    SmallVector<Id> operands(inst.operands());
    for (Id& operand : operands) {
      if (is_float(shader_, shader_.type_of(operand))) operand = trace(math, operand, {});
    }
    return math.emit(inst.op, inst.type, operands, inst.literals(), inst.flags);
  }

  Id interpolate(Math& math, Id deref, const Path& path) {
    if (!path.empty()) deref = math.access_chain(deref, path);
    const Id id = math.copy(interpolation_);
    pointer_of(shader_[id]) = deref;
    if (position_) shader_[id].operand(1) = position_;
    shader_[id].type = held_type(shader_, deref);
    return id;
  }

  // A choice by `index` between what `make` gives for each constant below `count`.
  template <class Make>
  Id choose(Math& math, Id index, uint32_t count, Make make) {
    if (count == 0 || count > most_interpolated_choices) return {};
    Id result = make(0);
    for (uint32_t element = 1; element < count; ++element) {
      const Id value = make(element);
      result = math(Op::Select, {math(Op::IEqual, {index, math.integer(index, element)}), value, result});
    }
    return result;
  }

  Id through_load(Math& math, Id load, const Path& path) {
    const Id deref = pointer_of(shader_[load]);
    if (mode_of(shader_, deref) == Mode::Input) return interpolate(math, deref, path);
    DerefPath place(shader_, deref);
    if (const Id whole = contents_.get(place.root)) {
      place.indices.insert(place.indices.end(), path.begin(), path.end());
      return step(math, shader_.resolve(whole), place.indices);
    }
    if (mode_of(shader_, deref) != Mode::Function) return {};
    // Loads at constant indices can be answered by the stores before them.
    Id type = held_type(shader_, place.root);
    for (Id& index : place.indices) {
      if (const std::optional<uint32_t> known = constant_index(shader_, index)) {
        type = element_type(shader_, type, *known);
        continue;
      }
      return choose(math, index, element_count(shader_, type), [&](uint32_t element) {
        index = math.word(element);
        Builder builder(shader_, load);
        return trace(math, builder.load(builder.access_chain(place.root, place.indices)), path);
      });
    }
    return {};
  }

  Id through_element(Math& math, Id whole, const Path& path) {
    const Inst& inst = shader_[whole];
    const std::optional<uint32_t> known = constant_index(shader_, path[0]);
    const uint32_t count = element_count(shader_, inst.type);
    if (known >= count) return {};
    if (is_vector(shader_, inst.type)) {
      const Id vector = step(math, whole, {});
      if (!vector) return {};
      if (known) return math.extract(vector, {*known});
      return math.emit(Op::VectorExtractDynamic, scalar_type(shader_, inst.type), {vector, path[0]});
    }
    const Path rest(path.begin() + 1, path.end());
    if (known) return inst.op == Op::CompositeConstruct ? trace(math, inst.operand(*known), rest) : Id{};
    if (const Id array = input_array_in(inst)) return interpolate(math, array, path);
    return choose(math, path[0], count,
                  [&](uint32_t element) { return trace(math, math.element(whole, element), rest); });
  }

  // The array of inputs that a value copies element by element. It is made if they are separate variables.
  Id input_array_in(const Inst& construct) {
    if (construct.op != Op::CompositeConstruct) return {};
    std::vector<Id> derefs;
    for (const Id element : construct.operands()) {
      if (shader_.op(element) != Op::Load || mode_of(shader_, pointer_of(shader_[element])) != Mode::Input) return {};
      derefs.push_back(pointer_of(shader_[element]));
    }
    const Id array = place_of(shader_, derefs[0]).root;
    if (array == derefs[0]) return join_inputs(shader_, derefs);
    for (uint32_t index = 0; const Id deref : derefs) {
      const Place place = place_of(shader_, deref);
      if (place.root != array || place.path.size() != 1 || constant_index(shader_, place.path[0]) != index++) return {};
    }
    const bool is_indexable = shader_.op(held_type(shader_, array)) != Op::TypeStruct;
    return is_indexable && shader_.is_global(array) ? array : Id{};
  }

  bool is_known_before(Id construct, Id value) const {
    return shader_.is_global(value) || structure_.dominates(value, construct);
  }

  bool can_make_before(Id construct, Id value, uint32_t depth) const {
    if (is_known_before(construct, value)) return true;
    const Inst& inst = shader_[value];
    const bool is_repeatable = inst.op == Op::Load ? is_safe_to_repeat(shader_, inst) : inst.has(Trait::Speculatable);
    return is_repeatable && depth > 0 && std::ranges::all_of(inst.operands(), [&](Id operand) {
             return can_make_before(construct, operand, depth - 1);
           });
  }

  Id make_before(Id construct, Id value) {
    if (is_known_before(construct, value)) return value;
    SmallVector<Id> operands(shader_[value].operands());
    for (Id& operand : operands) operand = make_before(construct, operand);
    const Id copy = Builder(shader_, construct).copy(value);
    shader_.set_operands(copy, operands);
    shader_[copy].flags -= wrap_flags;
    return copy;
  }

  // Each edge interpolates its own value, so the sample or the offset has to be known by then.
  Id through_param(Id param) {
    if (const auto found = traced_params_.find(param); found != traced_params_.end()) return found->second;
    const Id label = structure_.label_of(param);
    if (!label || shader_.op(construct_of(shader_, label)) == Op::Function) return {};
    const Id construct = construct_of(shader_, label);
    if (position_ && !can_make_before(construct, position_, deepest_remade_position)) return {};
    const Id own_position = position_;
    if (position_) position_ = make_before(construct, position_);
    const size_t place = params_of(shader_, label).size();
    const Id type = shader_.type_of(param);
    const Id traced = traced_params_[param] = Builder(shader_, after_params(shader_, label)).param(type);
    // The place is taken first, since tracing may add more Params to this label.
    structure_.for_each_edge(label, [&](Id edge) { shader_.append_operand(edge, undef(shader_, type)); });
    structure_.for_each_edge(label, [&](Id edge) {
      Math math(shader_, construct_of(shader_, edge));
      const Id value = trace(math, edge_values(shader_[edge])[structure_.index_of(param)], {});
      edge_values(shader_[edge])[place] = value;
    });
    position_ = own_position;
    return traced;
  }

  Shader& shader_;
  Structure structure_;
  SideTable<Id> contents_;  // by local variable, its only value
  std::map<Id, Id> traced_params_;
  Id interpolation_;
  Id position_;  // the sample or the offset, if it has one
  uint32_t steps_ = 0;
  uint32_t depth_ = 0;
};

}  // namespace

bool trace_interpolants(PassContext& context, Id function) {
  Shader& shader = context.shader;
  const std::vector<Id> interpolations = find_in_function(
      shader, function, [&](Id id) { return is_interpolation(shader.op(id)) && is_illegal(shader, id); });
  if (interpolations.empty()) return false;
  InterpolantTracer tracer(shader, function);
  bool progress = false;
  for (const Id interpolation : interpolations) progress |= tracer.run(interpolation);
  return progress;
}

}  // namespace sheen
