// A stage copies what it is given into local variables when it starts, and its payload back when it ends. So calls
// may overwrite any register, and what outlives a call is left to the passes that handle every other value.
#include "passes/raytracing/fuse/machine.h"

#include <algorithm>

#include "ir/annotations.h"
#include "ir/grammar.h"
#include "ir/walk.h"
#include "passes/raytracing/positions.h"
#include "passes/raytracing/word_access.h"
#include "support/error.h"

namespace sheen::rt {
namespace {

using spv::BuiltIn;

struct Getter {
  BuiltIn built_in;
  Op op;
};
constexpr Getter getters[] = {
    {BuiltIn::InstanceId, Op::RayQueryGetIntersectionInstanceIdKHR},
    {BuiltIn::InstanceCustomIndexKHR, Op::RayQueryGetIntersectionInstanceCustomIndexKHR},
    {BuiltIn::RayGeometryIndexKHR, Op::RayQueryGetIntersectionGeometryIndexKHR},
    {BuiltIn::PrimitiveId, Op::RayQueryGetIntersectionPrimitiveIndexKHR},
    {BuiltIn::ObjectRayOriginKHR, Op::RayQueryGetIntersectionObjectRayOriginKHR},
    {BuiltIn::ObjectRayDirectionKHR, Op::RayQueryGetIntersectionObjectRayDirectionKHR},
    {BuiltIn::ObjectToWorldKHR, Op::RayQueryGetIntersectionObjectToWorldKHR},
    {BuiltIn::WorldToObjectKHR, Op::RayQueryGetIntersectionWorldToObjectKHR},
    {BuiltIn::HitTriangleVertexPositionsKHR, Op::RayQueryGetIntersectionTriangleVertexPositionsKHR},
};

Id storable_type(Machine& machine, Id variable) {
  const Id type = held_type(machine.shader, variable);
  if (!machine.layout.is_storable(type))
    fail("{} is too large, or has a type that cannot be stored", describe(machine.shader, variable));
  return type;
}

// A compute shader has no scope of shader calls. The workgroup includes it.
void widen_scopes(Shader& shader, Inst& inst) {
  const auto is_call_scope = [&](Id id) {
    return constant_index(shader, id) == static_cast<uint32_t>(spv::Scope::ShaderCallKHR);
  };
  if (!is_grammar_op(inst.op) || inst.op == Op::Switch || std::ranges::none_of(inst.operands(), is_call_scope)) return;
  std::span<Id> ids = inst.operands();
  std::span<const uint32_t> words = inst.literals();
  for (ShapeCursor cursor(inst.op); !cursor.done() && !(cursor.at_id() ? ids.empty() : words.empty());) {
    if (!cursor.at_id()) {
      cursor.advance(std::exchange(words, words.subspan(literal_width(cursor.kind(), words))).front());
      continue;
    }
    if (cursor.kind() == OperandKind::IdScope && is_call_scope(ids.front()))
      ids.front() = uint_constant(shader, static_cast<uint32_t>(spv::Scope::Workgroup));
    ids = ids.subspan(1);
    cursor.advance(0);
  }
}

class StageLowering {
 public:
  StageLowering(Machine& machine, RayStage stage, Id function)
      : machine_(machine), shader_(machine.shader), stage_(stage), function_(function) {}

  void run() {
    std::vector<Id> variables = variables_used(shader_, function_);
    std::vector<Id> records;
    std::erase_if(variables, [&](Id variable) {
      const Mode mode = mode_of(shader_, variable);
      if (mode == Mode::ShaderRecordBufferKHR) records.push_back(variable);
      return !is_outgoing(mode) && !is_incoming(mode) && mode != Mode::HitAttributeKHR && mode != Mode::Input;
    });
    Code code(shader_, start_of(shader_, function_));
    locals_ = make_local(shader_, function_, variables);
    for (const Id variable : variables) receive(code, variable);
    save_rest_of_payload(code);
    const Id data = code.compute(Op::IAdd, code.load(machine_.record), table::handle_size / 4);

    for_each_in_function(shader_, function_, [&](Id id) { lower(id); });
    std::vector<WordHome> homes;
    for (const Id variable : records) homes.push_back({variable, data});
    move_to_words(shader_, function_, homes, Packing::Declared, std::bind_front(&Machine::table_word, &machine_));
  }

 private:
  Bank& incoming_bank() { return stage_ == Callable ? machine_.callable_data : machine_.ray_payload; }

  void receive(Code& code, Id variable) {
    const Mode mode = mode_of(shader_, variable);
    const Id type = storable_type(machine_, variable);
    const Id local = locals_.get(variable);
    if (built_in_of(shader_, variable) == BuiltIn::HitTriangleVertexPositionsKHR) {
      // A callable shader cannot trace, so it leaves the query as it is.
      fetch_positions_late(
          shader_, function_, local, [](Op call) { return call == Op::TraceRayKHR; },
          [&](Code& at) { return built_in(at, variable, type); });
    } else if (mode == Mode::Input) {
      code.assign(local, built_in(code, variable, type));
      if (built_in_of(shader_, variable) == BuiltIn::RayTmaxKHR) t_max_ = local;
    } else if (is_incoming(mode)) {
      if (std::exchange(incoming_, local)) fail("it has two incoming payloads");
      code.store(local, machine_.get(code, incoming_bank(), type));
      own_words_ = machine_.layout.word_count(type);
    } else if (mode == Mode::HitAttributeKHR) {
      attributes_ = local;
      if (stage_ != Intersection) code.store(local, machine_.get(code, machine_.attributes, type));
    }
  }

  Id built_in(Code& code, Id variable, Id type) {
    const BuiltIn which = built_in_of(shader_, variable);
    switch (which) {
      case BuiltIn::LaunchIdKHR: return code.load(machine_.launch_id);
      case BuiltIn::LaunchSizeKHR: return machine_.launch_size(code);
      case BuiltIn::WorldRayOriginKHR: return code.load(machine_.origin);
      case BuiltIn::WorldRayDirectionKHR: return code.load(machine_.direction);
      case BuiltIn::RayTminKHR: return code.load(machine_.t_min);
      case BuiltIn::RayTmaxKHR: return code.load(machine_.t);
      case BuiltIn::IncomingRayFlagsKHR: return code.load(machine_.flags);
      case BuiltIn::CullMaskKHR: return code.compute(Op::BitwiseAnd, code.load(machine_.cull_mask), 0xFF);
      case BuiltIn::HitKindKHR: return code.load(machine_.hit_kind);
      default: break;
    }
    if (which != BuiltIn::Max && !describes_ray(which)) return code.load(machine_.input(which, type));
    const Getter* getter = std::ranges::find(getters, which, &Getter::built_in);
    if (getter == std::end(getters) || stage_ < Intersection || stage_ > ClosestHit)
      fail("a {} shader has no {}", stage_info(stage_).name, describe(shader_, variable));
    return machine_.ask(code, getter->op, type, stage_ == ClosestHit ? Committed : Candidate);
  }

  // A shader need not declare the payload that it is given, but its own calls must not destroy it.
  void save_rest_of_payload(Code& code) {
    const auto overwrites = [&](Id call) {
      return &machine_.bank_for(mode_of(shader_, payload_of(shader_[call]))) == &incoming_bank();
    };
    if (stage_ == RayGeneration || std::ranges::none_of(calls_in(shader_, function_), overwrites)) return;
    for (const Id word : std::span(incoming_bank()).subspan(own_words_)) saved_.push_back(code.load(word));
  }

  void lower(Id id) {
    Inst& inst = shader_[id];
    Code code(shader_, id);
    widen_scopes(shader_, inst);
    if (is_shader_call(inst.op)) {
      pass_payload(code, inst);
    } else if (inst.op == Op::ReportIntersectionKHR) {
      if (attributes_) machine_.put(code, machine_.attributes, code.load(attributes_));
      code.move_to(inst.next);
      code.when(code.load(machine_.stopped), [&] { code.emit(Op::Return); });
      if (t_max_) code.store(t_max_, code.load(machine_.closest));
    } else if (inst.op == Op::Return || inst.op == Op::IgnoreIntersectionKHR || inst.op == Op::TerminateRayKHR) {
      if (inst.op != Op::Return)
        code.store(machine_.verdict, code.word(inst.op == Op::TerminateRayKHR ? AcceptAndStop : Ignore));
      inst.op = Op::Return;
      if (incoming_) machine_.put(code, incoming_bank(), code.load(incoming_));
      for (size_t index = 0; index < saved_.size(); ++index)
        code.store(incoming_bank()[own_words_ + index], saved_[index]);
    }
  }

  void pass_payload(Code& code, const Inst& call) {
    const Id local = locals_.get(payload_of(call));
    Bank& bank = machine_.bank_for(mode_of(shader_, payload_of(call)));
    machine_.put(code, bank, code.load(local));
    code.move_to(call.next);
    code.store(local, machine_.get(code, bank, held_type(shader_, local)));
  }

  Machine& machine_;
  Shader& shader_;
  RayStage stage_;
  Id function_;
  SideTable<Id> locals_;
  Id incoming_;
  Id attributes_;
  Id t_max_;
  uint32_t own_words_ = 0;
  std::vector<Id> saved_;
};

}  // namespace

void reserve_payloads(Machine& machine, Id function) {
  for (const Id call : calls_in(machine.shader, function)) {
    const Id payload = payload_of(machine.shader[call]);
    const Mode mode = mode_of(machine.shader, payload);
    if (!is_outgoing(mode) && !is_incoming(mode)) fail("{} is not a payload", describe(machine.shader, payload));
    machine.widen(machine.bank_for(mode), machine.layout.word_count(storable_type(machine, payload)));
  }
}

void lower_stage_interface(Machine& machine, RayStage stage, Id function) {
  StageLowering(machine, stage, function).run();
}

}  // namespace sheen::rt
