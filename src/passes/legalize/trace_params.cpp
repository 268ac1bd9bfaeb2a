// Removes the Params that SPIR-V has no phi for, by carrying what their values are made from and making them again:
//
//   if c { exit load(&maps[1]) } else { exit load(&maps[i]) }   =>   load(&maps[if c { exit 1 } else { exit i }])
//
// Each run peels one instruction off. The old Params are left unused, for dead code elimination.
#include <algorithm>
#include <vector>

#include "analysis/memory.h"
#include "ir/annotations.h"
#include "ir/builder.h"
#include "ir/walk.h"
#include "passes/legalize/illegal.h"
#include "passes/legalize/legalize.h"

namespace sheen {
namespace {

constexpr uint32_t most_elements = 256;

void select_to_if(Shader& shader, Id select) {
  const Inst& inst = shader[select];
  Builder builder(shader, select);
  const Id branch = builder.make_if(inst.operand(0));
  const Id param = builder.param(inst.type, inst.flags);
  for (const size_t arm : {1U, 2U}) Builder(shader, shader[branch].operand(arm)).exit(branch, {inst.operand(arm)});
  copy_annotations(shader, select, param);
  shader.replace(select, param);
}

class ParamTracer {
 public:
  ParamTracer(Shader& shader, Id function) : shader_(shader), structure_(shader, function) {}

  bool run(const std::vector<Id>& params) {
    for (const Id param : params) {
      const Id type = shader_.type_of(param);
      if (is_aggregate(shader_, type)) {
        split(param);
      } else if (is_scalar(shader_, scalar_type(shader_, type))) {
        widen(param);
      } else {
        trace(param);
      }
    }
    for (const auto& [param, value] : replacements_) {
      Builder(shader_, param).param(shader_.type_of(param));  // so that the edges still line up
      shader_.replace(param, value);
    }
    return !replacements_.empty();
  }

 private:
  // Params that feed one another, and the other values that reach them.
  struct Web {
    std::vector<Id> params;
    std::vector<Id> sources;
  };

  Builder after_params_of(Id param) { return {shader_, after_params(shader_, structure_.label_of(param))}; }

  Id add_param(Id beside, Id type) {
    const Id param = after_params_of(beside).param(type, shader_[beside].flags & Flag::NonUniform);
    if (must_be_traced(shader_, type)) copy_annotations(shader_, beside, param);
    return param;
  }

  // Adds to each edge what `convert` makes of the value that it gives to `param`.
  template <class Convert>
  void extend_edges(Id param, Convert convert) {
    structure_.for_each_edge(structure_.label_of(param), [&](Id edge) {
      Builder builder(shader_, construct_of(shader_, edge));
      shader_.append_operand(edge, convert(builder, edge_values(shader_[edge])[structure_.index_of(param)]));
    });
  }

  void split(Id param) {
    const Id type = shader_.type_of(param);
    const uint32_t count = element_count(shader_, type);
    if (count == 0 || count > most_elements) return;
    SmallVector<Id> elements;
    for (uint32_t index = 0; index < count; ++index) {
      elements.push_back(add_param(param, element_type(shader_, type, index)));
      extend_edges(param, [&](Builder& builder, Id value) { return builder.extract(value, {index}); });
    }
    replacements_.emplace_back(param, after_params_of(param).emit(Op::CompositeConstruct, type, elements));
  }

  // A type that can only be loaded, stored and converted travels in 32 bits.
  void widen(Id param) {
    const Id type = shader_.type_of(param);
    const bool with_sign = is_signed(shader_, type);
    const Id scalar = is_float(shader_, type) ? float_type(shader_, 32) : int_type(shader_, 32, with_sign);
    const Id wide = vector_type(shader_, scalar, lane_count(shader_, type));
    const Op int_conversion = with_sign ? Op::SConvert : Op::UConvert;
    const Op conversion = is_float(shader_, type) ? Op::FConvert : int_conversion;
    const Id carrier = add_param(param, wide);
    extend_edges(param, [&](Builder& builder, Id value) {
      return is_undef(shader_, value) ? undef(shader_, wide) : builder.emit(conversion, wide, {value});
    });
    replacements_.emplace_back(param, after_params_of(param).emit(conversion, type, {carrier}));
  }

  bool is_merged(Id value) const {
    return shader_.op(value) == Op::Param &&
           shader_.op(construct_of(shader_, structure_.label_of(value))) != Op::Function;
  }

  // Empty if it meets a Param that this run has already dealt with.
  Web web_from(Id first) {
    Web web{{first}, {}};
    if (web_of_.get(first)) return {};
    web_of_[first] = first;
    bool is_separate = true;
    for (size_t index = 0; index < web.params.size(); ++index) {
      const Id param = web.params[index];
      structure_.for_each_edge(structure_.label_of(param), [&](Id edge) {
        const Id value = edge_values(shader_[edge])[structure_.index_of(param)];
        if (!is_merged(value)) {
          if (!is_undef(shader_, value)) web.sources.push_back(value);
        } else if (!web_of_.get(value)) {
          web_of_[value] = first;
          web.params.push_back(value);
        } else {
          is_separate &= web_of_.get(value) == first;
        }
      });
    }
    return is_separate ? web : Web{};
  }

  void trace(Id first) {
    const Web web = web_from(first);
    const Id model = web.sources.empty() ? undef(shader_, shader_.type_of(first)) : web.sources[0];
    const auto sees_model = [&](Id param) { return shader_.is_global(model) || structure_.dominates(model, param); };
    if (std::ranges::all_of(web.sources, [&](Id source) { return source == model; }) &&
        std::ranges::all_of(web.params, sees_model)) {
      for (const Id param : web.params) replacements_.emplace_back(param, model);
    } else if (std::ranges::all_of(web.sources, [&](Id source) { return is_made_like(shader_[source], model); })) {
      rebuild(web, shader_[model]);
    }
  }

  bool can_be_made_again(const Inst& inst) const {
    if (inst.op == Op::Load) return mode_of(shader_, pointer_of(inst)) == Mode::UniformConstant;
    return is_access_chain(inst.op) || inst.op == Op::SampledImage || inst.op == Op::Image ||
           inst.op == Op::ImageTexelPointer || inst.op == Op::ConvertUToAccelerationStructureKHR;
  }

  bool is_made_like(const Inst& inst, Id model_id) const {
    const Inst& model = shader_[model_id];
    if (!can_be_made_again(inst) || inst.op != model.op || inst.operands().size() != model.operands().size() ||
        shader_.type_of(inst.operand(0)) != shader_.type_of(model.operand(0)))
      return false;
    Id indexed = is_access_chain(inst.op) ? held_type(shader_, base_of(inst)) : Id{};
    for (size_t index = 1; index < inst.operands().size(); ++index) {
      const Id own = inst.operand(index);
      const Id other = model.operand(index);
      if (shader_.op(indexed) == Op::TypeStruct && !is_same_index(shader_, own, other)) return false;
      if (shader_.type_of(own) != shader_.type_of(other) &&
          (!indexed || bit_width(shader_, shader_.type_of(own)) != bit_width(shader_, shader_.type_of(other))))
        return false;
      if (indexed) indexed = element_type(shader_, indexed, constant_index(shader_, own).value_or(0));
    }
    return true;
  }

  void rebuild(const Web& web, const Inst& model) {
    Flags flags;
    for (const Id source : web.sources) flags |= shader_[source].flags & (Flag::NonUniform | Flag::RelaxedPrecision);
    for (const Id param : web.params) {
      made_[param] = after_params_of(param).emit(model.op, model.type, model.operands(), model.literals(),
                                                 flags | (shader_[param].flags & Flag::NonUniform));
      replacements_.emplace_back(param, made_[param]);
    }
    for (size_t index = 0; index < model.operands().size(); ++index) {
      const Id operand = model.operand(index);
      const auto agrees = [&](Id source) { return is_same_index(shader_, shader_[source].operand(index), operand); };
      if (!shader_.is_global(operand) || !std::ranges::all_of(web.sources, agrees))
        carry_operand(web, index, shader_.type_of(operand));
    }
  }

  void carry_operand(const Web& web, size_t index, Id type) {
    Flags flags;
    for (const Id source : web.sources) flags |= shader_[shader_[source].operand(index)].flags & Flag::NonUniform;
    for (const Id param : web.params) {
      const Id carrier = add_param(param, type);
      shader_[carrier].flags |= flags;
      shader_[made_[param]].operand(index) = carrier;
    }
    for (const Id param : web.params) {
      extend_edges(param, [&](Builder& builder, Id value) {
        // An index stays in bounds even where nothing was assigned.
        if (is_undef(shader_, value))
          return is_int(shader_, type) ? constant_of(shader_, type, 0) : undef(shader_, type);
        const Id operand = shader_[is_merged(value) ? made_[value] : value].operand(index);
        return shader_.type_of(operand) == type ? operand : builder.emit(Op::Bitcast, type, {operand});
      });
    }
  }

  Shader& shader_;
  Structure structure_;
  SideTable<Id> web_of_;  // by Param, the one that its web was found from
  SideTable<Id> made_;    // by Param
  std::vector<std::pair<Id, Id>> replacements_;
};

}  // namespace

bool trace_params(PassContext& context, Id function) {
  Shader& shader = context.shader;
  bool progress = false;
  std::vector<Id> params;
  for_each_in_function(shader, function, [&](Id id) {
    if (shader.op(id) == Op::Param && is_illegal(shader, id)) params.push_back(id);
    if (shader.op(id) != Op::Select || !is_illegal(shader, id)) return;
    select_to_if(shader, id);
    progress = true;
  });
  // The last Param of a web reaches the most of it.
  std::ranges::reverse(params);
  return (!params.empty() && ParamTracer(shader, function).run(params)) || progress;
}

}  // namespace sheen
