#include "passes/raytracing/lower_shader_calls.h"

#include <algorithm>

#include "analysis/memory.h"
#include "ir/annotations.h"
#include "ir/entry_points.h"
#include "ir/strings.h"
#include "ir/walk.h"
#include "passes/raytracing/positions.h"
#include "passes/raytracing/split/flow_graph.h"
#include "passes/raytracing/split/source_names.h"
#include "passes/raytracing/split/spills.h"
#include "passes/raytracing/stage.h"
#include "support/format.h"

namespace sheen::rt {
namespace {

constexpr uint32_t address_bytes = 8;

// A call replaces the current ray and hit, so the shader reads what it needs of them first.
void read_hit_before_calls(Shader& shader, Id function) {
  std::vector<Id> variables = variables_used(shader, function);
  std::erase_if(variables, [&](Id variable) {
    return mode_of(shader, variable) != Mode::HitAttributeKHR && !describes_ray(built_in_of(shader, variable));
  });
  Builder builder(shader, start_of(shader, function));
  const SideTable<Id> locals = make_local(shader, function, variables);
  for (const Id variable : variables) {
    const Id local = locals.get(variable);
    if (built_in_of(shader, variable) == spv::BuiltIn::HitTriangleVertexPositionsKHR) {
      fetch_positions_late(shader, function, local, is_shader_call, [&](Code& at) { return at.load(variable); });
    } else {
      builder.store(local, builder.load(variable));
    }
  }
}

// For each call, the incoming payload and the shader record if they are used after it.
std::vector<std::vector<Id>> find_kept_addresses(Shader& shader, Id function, size_t call_count) {
  FlowGraph graph(shader, function);
  SideTable<std::vector<FlowGraph::Node>> uses;
  for_each_in_function(shader, function, [&](Id id) {
    if (shader[id].has(Trait::Weak)) return;
    for (const Id operand : shader[id].operands()) {
      if (const Id root = root_of(shader, operand); is_global_variable(shader, root))
        uses[root].push_back(graph.node_of(id));
    }
  });
  std::vector<std::vector<Id>> kept(call_count);
  for (const Id variable : variables_used(shader, function)) {
    const Mode mode = mode_of(shader, variable);
    if (!is_incoming(mode) && mode != Mode::ShaderRecordBufferKHR) continue;
    const auto nodes = graph.reach(uses[variable], FlowGraph::Direction::Backward, [](auto...) { return true; });
    for (const uint32_t call : graph.calls_before(nodes)) kept[call - 1].push_back(variable);
  }
  return kept;
}

class CostReport {
 public:
  CostReport(Shader& shader, Id function)
      : shader_(shader),
        layout_(shader),
        names_(take_source_names(shader, function)),
        kept_(find_kept_addresses(shader, function, calls_in(shader, function).size())) {}

  CallCost cost_of(const Frame& frame, size_t index) {
    const Inst& call = shader_[frame.call];
    const SourceLocation& place = shader_[call.location()];
    CallCost cost{.is_trace = call.op == Op::TraceRayKHR, .line = place.line, .frame_words = frame.words};
    if (shader_.op(place.file) == Op::String) cost.file = string_in(shader_[place.file].literals());

    uint32_t filled = 1;
    for (const FrameItem& item : frame.items) {
      if (item.words != 0 || !names_.get(item.value).empty()) cost.entries.push_back({item_text(item), 4 * item.words});
      filled += item.words;
    }
    const auto add = [&](std::string_view what, uint32_t bytes) {
      cost.entries.push_back({std::string(what), bytes});
      cost.bytes += bytes;
    };
    if (const Id payload = payload_of(call); is_outgoing(mode_of(shader_, payload))) {
      const Id type = held_type(shader_, payload);
      require_storable(shader_, layout_, payload, type, frame.call);
      add(formatted("the payload {}", describe(shader_, payload)), 4 * layout_.word_count(type));
    }
    for (const Id variable : kept_[index]) {
      add(is_incoming(mode_of(shader_, variable)) ? "the address of the incoming payload"
                                                  : "the address of the shader record",
          address_bytes);
    }
    cost.plain_bytes = cost.bytes + 4 * frame.plain_words;
    cost.bytes += 4 * (filled - 1);
    add("the resume point", 4);
    if (frame.words > filled) add("gaps, which other calls fill", 4 * (frame.words - filled));
    std::ranges::stable_sort(cost.entries, std::greater(), &FrameEntry::bytes);
    return cost;
  }

 private:
  std::string item_text(const FrameItem& item) {
    const Inst& inst = shader_[item.value];
    std::string text = names_.get(item.value);
    if (text.empty()) {
      const uint32_t line = shader_[inst.location()].line;
      text = inst.op == Op::Param ? "a merged value"
                                  : formatted("a temporary ({})", inst.removed() ? "Variable" : op_name(inst.op));
      if (line != 0) text += formatted(" of line {}", line);
    }
    if (inst.removed()) return text;  // a variable that now lies in the frame
    const uint32_t count = layout_.scalar_count(inst.type);
    const auto live = static_cast<uint32_t>(std::popcount(item.scalars));
    if (live >= std::min(count, 64U)) return text;
    if (!is_vector(shader_, inst.type) || count > 4) return formatted("{} ({} of {} scalars)", text, live, count);
    text += '.';
    for (uint32_t lane = 0; lane < count; ++lane) {
      if (has_scalar(item.scalars, lane)) text += "xyzw"[lane];
    }
    return text;
  }

  Shader& shader_;
  WordLayout layout_;
  SideTable<std::string> names_;
  std::vector<std::vector<Id>> kept_;
};

void declare_entry_points(Shader& shader, const std::vector<Id>& pieces) {
  const Model model = model_of(shader, shader.entry_points.front());
  const std::string start_name(entry_point_name(shader[shader.entry_points.front()]));
  const std::vector<Id> modes = shader.execution_modes;
  shader.entry_points.clear();
  for (const Id piece : pieces) {
    const size_t number = shader.entry_points.size();
    const std::string name = number == 0 ? start_name : formatted("{}_resume{}", start_name, number);
    shader.entry_points.push_back(make_entry_point(shader, model, name, piece, variables_used(shader, piece)));
    if (number == 0) continue;
    set_name(shader, piece, name);
    for (const Id mode : modes) {
      shader.execution_modes.push_back(
          shader.create(shader.op(mode), {}, shader[mode].operands(), shader[mode].literals()));
      shader[shader.execution_modes.back()].operand(0) = piece;
    }
  }
}

}  // namespace

std::vector<CallCost> lower_shader_calls(Shader& shader, const Optimiser& optimise) {
  const Id function = flatten_stage(shader);
  const std::vector<Id> texts = mark_variable_names(shader, function);
  if (optimise) optimise(shader);
  if (!calls_in(shader, function).empty()) read_hit_before_calls(shader, function);
  clean_up(shader, function);
  CostReport report(shader, function);
  for (const Id text : texts) shader.remove(text);

  // As callable data, the frame is something that a call may read, so no pass takes its stores for dead.
  constexpr Mode mode = Mode::CallableDataKHR;
  const Id word_pointer = pointer_type(shader, mode, word_type(shader));
  const Id frame =
      shader.create(Op::Variable, word_pointer, {}, {static_cast<uint32_t>(mode)});  // until its size is known
  const WordAt frame_word = [&](Builder& builder, Id index) {
    return builder.emit(Op::AccessChain, word_pointer, {frame, index});
  };
  const SplitFunction split = split_function(shader, function, 1, frame_word);
  if (split.frames.empty()) return {};
  const Id array = shader.intern(Op::TypeArray, {}, {word_type(shader), uint_constant(shader, split.words)});
  shader[frame].type = pointer_type(shader, mode, array);
  shader.globals.push_back(frame);
  set_name(shader, frame, frame_name);

  std::vector<CallCost> costs;
  for (const Frame& call_frame : split.frames) costs.push_back(report.cost_of(call_frame, costs.size()));
  for (const auto [call, number] : split.sites) {
    Builder builder(shader, call);
    const Id first_word = frame_word(builder, uint_constant(shader, 0));
    builder.store(first_word, uint_constant(shader, number));
  }
  for (const Id piece : split.pieces) clean_up(shader, piece);
  declare_entry_points(shader, split.pieces);
  return costs;
}

bool lower_shader_calls_pass(Shader& shader) {
  const auto makes_calls = [&](Id function) { return !calls_in(shader, function).empty(); };
  const auto is_frame = [&](Id global) { return name_of(shader, global) == frame_name; };
  if (std::ranges::none_of(shader.functions, makes_calls) || std::ranges::any_of(shader.globals, is_frame))
    return false;
  lower_shader_calls(shader);
  return true;
}

}  // namespace sheen::rt
