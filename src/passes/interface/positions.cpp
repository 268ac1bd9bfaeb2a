// Changes the position where it leaves the shader, so that code which reads it back sees what it wrote.
#include <algorithm>
#include <set>

#include "ir/annotations.h"
#include "ir/entry_points.h"
#include "ir/walk.h"
#include "passes/edit/math.h"
#include "passes/interface/stages.h"
#include "passes/interface/variable_uses.h"

namespace sheen {
namespace {

// The new value of one component is `own` times its old one, plus `of_w` times w.
struct PositionChange {
  uint32_t component = 0;
  double own = 1;
  double of_w = 0;
};

struct PositionOutput {
  Id variable;
  std::vector<Id> member;  // its index, if the position is in a block
};

PositionOutput find_position_output(Shader& shader, Id entry_point) {
  for (const Id variable : interface_of(shader[entry_point])) {
    if (shader.op(variable) != Op::Variable || mode_of(shader, variable) != Mode::Output) continue;
    const auto found = [&](Id capture, std::vector<Id> member) {
      if (capture) fail("transform feedback captures the position, and would see the change");
      return PositionOutput{variable, std::move(member)};
    };
    if (built_in_of(shader, variable) == spv::BuiltIn::Position)
      return found(find_decoration(shader, variable, spv::Decoration::Offset), {});
    const Id block = without_array_levels(shader, held_type(shader, variable));
    for (uint32_t index = 0; shader.op(block) == Op::TypeStruct && index < element_count(shader, block); ++index) {
      const Id built_in = find_member_decoration(shader, block, index, spv::Decoration::BuiltIn);
      if (built_in && spv::BuiltIn{shader[built_in].literals().back()} == spv::BuiltIn::Position)
        return found(find_member_decoration(shader, block, index, spv::Decoration::Offset),
                     {uint_constant(shader, index)});
    }
  }
  return {};
}

class PositionChanger {
 public:
  PositionChanger(PassContext& context, PositionChange change)
      : context_(context), shader_(context.shader), change_(change) {}

  bool run(std::optional<Stage> chosen) {
    std::set<Stage> stages;
    for (const Id entry_point : shader_.entry_points) {
      const std::optional<Stage> stage = stage_of(model_of(shader_, entry_point));
      if (!stage || chosen.value_or(*stage) != stage) continue;
      if (stage != Stage::Vertex && stage != Stage::TessEvaluation && stage != Stage::Geometry && stage != Stage::Mesh)
        continue;
      const PositionOutput position = find_position_output(shader_, entry_point);
      if (!position.variable) continue;
      if (stage != Stage::Mesh) stages.insert(*stage);
      if (stages.size() > 1) fail("several stages write a position; name the last of the pipeline, as stage=NAME");
      stage == Stage::Mesh ? change_stores(position) : change_results(entry_point, position, stage == Stage::Geometry);
    }
    return progress_;
  }

 private:
  // Exact, so that shaders which gave the same position still do.
  Math exact_math(Id before) {
    Math math(shader_, before);
    math.require_exact_steps();
    progress_ = true;
    return math;
  }

  static Id scaled(Math& math, Id value, double factor) {
    if (factor == 1) return value;
    return factor == -1 ? math(Op::FNegate, {value}) : math(Op::FMul, {value, math.real(value, factor)});
  }

  Id changed(Math& math, Id position) const {
    Id value = scaled(math, math.extract(position, {change_.component}), change_.own);
    if (change_.of_w != 0) value = math(Op::FAdd, {value, scaled(math, math.extract(position, {3}), change_.of_w)});
    return math.insert(value, position, {change_.component});
  }

  void change_results(Id entry_point, const PositionOutput& position, bool emits) {
    std::vector<Id> functions = functions_reached_by(shader_, entry_point);
    if (!emits) functions.resize(1);
    const auto lets_vertex_go = [&](Id id) {
      const Op op = shader_.op(id);
      return emits ? op == Op::EmitVertex || op == Op::EmitStreamVertex : op == Op::Return;
    };
    for (const Id function : functions) {
      for (const Id id : find_in_function(shader_, function, lets_vertex_go)) {
        if (const Id earlier = std::exchange(done_[id], position.variable)) {
          if (earlier != position.variable)
            fail("two entry points with their own positions share {}", describe(shader_, function));
          continue;
        }
        Math math = exact_math(id);
        const Id pointer = pointer_into(math, position.variable, position.member);
        const Id written = math.load(pointer);
        math.store(pointer, changed(math, written));
        // Outputs are undefined after a vertex, but drivers keep them and shaders rely on it.
        if (emits) Builder(shader_, shader_[id].next).store(pointer, written);
      }
    }
  }

  // A mesh shader cannot read its outputs.
  void change_stores(const PositionOutput& position) {
    if (std::exchange(done_[position.variable], position.variable)) return;
    expose_uses(context_, {position.variable});
    progress_ = true;
    const size_t depth = 1 + position.member.size();
    for (const VariableUse& use : UserLists(shader_).uses_of(position.variable)) {
      if (!position.member.empty() && use.indices.size() >= depth &&
          constant_index(shader_, use.indices[1]) != constant_index(shader_, position.member[0]))
        continue;
      if (shader_.op(use.user) != Op::Store || use.indices.empty())
        fail("a mesh shader reads its positions, or writes all of them at once");
      Math math = exact_math(use.user);
      Id& value = stored_value(shader_[use.user]);
      if (use.indices.size() < depth) {
        const uint32_t member = constant_index(shader_, position.member[0]).value_or(0);
        value = math.insert(changed(math, math.extract(value, {member})), value, {member});
      } else if (use.indices.size() == depth) {
        value = changed(math, value);
      } else if (const std::optional<uint32_t> component = constant_index(shader_, use.indices.back());
                 !component || (change_.of_w != 0 && (component == change_.component || component == 3U))) {
        fail("a mesh shader writes a position one component at a time");
      } else if (component == change_.component) {
        value = scaled(math, value, change_.own);
      }
    }
  }

  PassContext& context_;
  Shader& shader_;
  PositionChange change_;
  SideTable<Id> done_;
  bool progress_ = false;
};

// The depths of the near and of the far plane.
std::pair<double, double> depth_bounds(DepthRange range) {
  if (range == DepthRange::OneToZero) return {1, 0};
  return {range == DepthRange::MinusOneToOne ? -1 : 0, 1};
}

}  // namespace

bool flip_y(PassContext& context, YFlip options) { return PositionChanger(context, {1, -1, 0}).run(options.stage); }

bool remap_depth(PassContext& context, DepthRemap options) {
  if (options.from == options.to) return false;
  const auto [old_near, old_far] = depth_bounds(options.from);
  const auto [new_near, new_far] = depth_bounds(options.to);
  const double scale = (new_far - new_near) / (old_far - old_near);
  return PositionChanger(context, {2, scale, new_near - scale * old_near}).run(options.stage);
}

}  // namespace sheen
