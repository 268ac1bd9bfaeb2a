#include "passes/raytracing/fuse/traversal.h"

#include "ir/walk.h"

namespace sheen::rt {
namespace {

using RayFlag = spv::RayFlagsMask;

constexpr uint32_t bits(RayFlag flags) { return static_cast<uint32_t>(flags); }
enum CommittedType : uint8_t { Nothing, Triangle, Generated };

bool is_procedural(const Group& group) { return group[Intersection].has_value(); }
bool is_for_triangles(const Group& group) { return !is_procedural(group); }

void copy_bank(Machine& machine, Code& code, Bank& to, const Bank& from) {
  machine.widen(to, from.size());
  for (size_t index = 0; index < from.size(); ++index) code.store(to[index], code.load(from[index]));
}

class Trace {
 public:
  Trace(Machine& machine, Code& code, const FunctionOf& function_of)
      : machine_(machine), code_(code), function_of_(function_of), flags_(code.load(machine.flags)) {}

  void traverse(const PassedScene& scene) {
    const auto get = [&](Id variable) { return code_.load(variable); };
    code_.emit(Op::RayQueryInitializeKHR, {},
               {machine_.query, receive_scene(machine_, code_, scene), query_flags(), get(machine_.cull_mask),
                get(machine_.origin), get(machine_.t_min), get(machine_.direction), get(machine_.t_max)});
    code_.repeat([&](Id loop) {
      code_.exit_when(code_.emit(Op::RayQueryProceedKHR, bool_type(machine_.shader), {machine_.query}), false, loop);
      const Id is_box = code_.test(Op::INotEqual, ask_word(Op::RayQueryGetIntersectionTypeKHR, Candidate), 0);
      find_hit_record(Candidate);
      code_.when(is_box, [&] { visit_box(); }, [&] { visit_triangle(); });
    });
  }

  void finish(bool may_hit) {
    const Id type = ask_word(Op::RayQueryGetIntersectionTypeKHR, Committed);
    const auto miss = [&] {
      code_.store(machine_.t, code_.load(machine_.t_max));
      machine_.find_record(code_, table::Misses, low_bits(machine_.record_index, 16));
      machine_.run_stage(code_, Miss, function_of_);
    };
    const auto hit = [&] {
      if (may_hit) code_.when(code_.has_none(flags_, bits(RayFlag::SkipClosestHitShaderKHR)), [&] { shade(type); });
    };
    code_.when(code_.test(Op::IEqual, type, code_.word(Nothing)), miss, hit);
  }

 private:
  Id ask_word(Op getter, Hit hit) { return machine_.ask(code_, getter, machine_.word, hit); }
  Id ask_distance(Hit hit) { return machine_.ask(code_, Op::RayQueryGetIntersectionTKHR, machine_.real, hit); }
  Id low_bits(Id variable, uint32_t count) {
    return code_.compute(Op::BitwiseAnd, code_.load(variable), (1U << count) - 1);
  }
  void tell(Op op) { code_.emit(op, {}, {machine_.query}); }

  // Without any-hit shaders, opacity matters only for culling, and opaque triangles need not interrupt the traversal.
  Id query_flags() {
    const Id flags = code_.compute(Op::BitwiseAnd, flags_, code_.word(~bits(RayFlag::SkipClosestHitShaderKHR)));
    if (machine_.has_stage(AnyHit)) return flags;
    const Id is_free =
        code_.has_none(flags, bits(RayFlag::NoOpaqueKHR | RayFlag::CullOpaqueKHR | RayFlag::CullNoOpaqueKHR));
    return code_.select(is_free, code_.compute(Op::BitwiseOr, flags, code_.word(bits(RayFlag::OpaqueKHR))), flags);
  }

  void find_hit_record(Hit hit) {
    const Id instance = ask_word(Op::RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR, hit);
    const Id geometry_index = ask_word(Op::RayQueryGetIntersectionGeometryIndexKHR, hit);
    const Id geometry = code_.compute(Op::IMul, geometry_index, low_bits(machine_.record_stride, 4));
    const Id index = code_.compute(Op::IAdd, instance, low_bits(machine_.record_offset, 4));
    machine_.find_record(code_, table::Hits, code_.compute(Op::IAdd, index, geometry));
  }

  void describe_triangle(Hit hit) {
    Shader& shader = machine_.shader;
    const Id is_front = machine_.ask(code_, Op::RayQueryGetIntersectionFrontFaceKHR, bool_type(shader), hit);
    const Id front = code_.word(front_facing_triangle);
    code_.store(machine_.hit_kind, code_.select(is_front, front, code_.word(back_facing_triangle)));
    const Id vec2 = vector_type(shader, machine_.real, 2);
    machine_.put(code_, machine_.attributes,
                 machine_.ask(code_, Op::RayQueryGetIntersectionBarycentricsKHR, vec2, hit));
  }

  // The query accepts opaque triangles by itself. Testing the flag again lets constant flags drop the shaders.
  void visit_triangle() {
    code_.store(machine_.verdict, code_.word(Accept));
    code_.when(code_.has_none(flags_, bits(RayFlag::OpaqueKHR)), [&] {
      code_.store(machine_.t, ask_distance(Candidate));
      describe_triangle(Candidate);
      machine_.run_stage(code_, AnyHit, function_of_, is_for_triangles);
    });
    const Id verdict = code_.load(machine_.verdict);
    code_.when(code_.test(Op::INotEqual, verdict, code_.word(Ignore)),
               [&] { tell(Op::RayQueryConfirmIntersectionKHR); });
    code_.when(code_.test(Op::IEqual, verdict, code_.word(AcceptAndStop)), [&] { tell(Op::RayQueryTerminateKHR); });
  }

  // The query hears only of the last hit that was accepted, so the candidate stays as it is while the shader runs.
  void visit_box() {
    if (!machine_.has_stage(Intersection)) return;
    code_.when(
        code_.test(Op::IEqual, ask_word(Op::RayQueryGetIntersectionTypeKHR, Committed), Nothing),
        [&] { code_.store(machine_.closest, code_.load(machine_.t_max)); },
        [&] { code_.store(machine_.closest, ask_distance(Committed)); });
    code_.store(machine_.t, code_.load(machine_.closest));
    code_.store(machine_.reported, bool_constant(machine_.shader, false));
    code_.store(machine_.stopped, bool_constant(machine_.shader, false));
    machine_.run_stage(code_, Intersection, function_of_);
    code_.when(code_.load(machine_.reported), [&] { commit_report(); });
    code_.when(code_.load(machine_.stopped), [&] { tell(Op::RayQueryTerminateKHR); });
  }

  // Of two hits at one distance the query may keep either, and the kind and attributes have to be that one's.
  void commit_report() {
    std::vector<std::pair<Op, Id>> offered;
    for (const Op getter : {Op::RayQueryGetIntersectionInstanceIdKHR, Op::RayQueryGetIntersectionGeometryIndexKHR,
                            Op::RayQueryGetIntersectionPrimitiveIndexKHR})
      offered.emplace_back(getter, ask_word(getter, Candidate));
    code_.emit(Op::RayQueryGenerateIntersectionKHR, {}, {machine_.query, code_.load(machine_.closest)});
    const Id type = ask_word(Op::RayQueryGetIntersectionTypeKHR, Committed);
    code_.when(code_.test(Op::IEqual, type, code_.word(Generated)), [&] {
      Id is_kept = bool_constant(machine_.shader, true);
      for (const auto& [getter, index] : offered)
        is_kept = code_.compute(Op::LogicalAnd, is_kept, code_.test(Op::IEqual, index, ask_word(getter, Committed)));
      code_.when(is_kept, [&] {
        code_.store(machine_.committed_kind, code_.load(machine_.reported_kind));
        copy_bank(machine_, code_, machine_.committed_attributes, machine_.reported_attributes);
      });
    });
  }

  void shade(Id type) {
    code_.store(machine_.t, ask_distance(Committed));
    if (machine_.has_stage(Intersection)) {
      code_.when(
          code_.test(Op::IEqual, type, code_.word(Triangle)), [&] { describe_triangle(Committed); },
          [&] {
            code_.store(machine_.hit_kind, code_.load(machine_.committed_kind));
            copy_bank(machine_, code_, machine_.attributes, machine_.committed_attributes);
          });
    } else {
      describe_triangle(Committed);
    }
    find_hit_record(Committed);
    machine_.run_stage(code_, ClosestHit, function_of_);
  }

  Machine& machine_;
  Code& code_;
  const FunctionOf& function_of_;
  Id flags_;
};

// Sets the verdict on a hit at `t` that is within the ray.
void judge_report(Machine& machine, Code& code, Id t, Id kind, const FunctionOf& function_of) {
  const Id boolean = bool_type(machine.shader);
  const Id flags = code.load(machine.flags);
  code.store(machine.verdict, code.word(Accept));
  const Id is_opaque = code.emit(Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR, boolean, {machine.query});
  const Id forces_opaque = code.has_any(flags, bits(RayFlag::OpaqueKHR));
  const Id counts_as_opaque =
      code.compute(Op::LogicalOr, forces_opaque,
                   code.compute(Op::LogicalAnd, code.has_none(flags, bits(RayFlag::NoOpaqueKHR)), is_opaque));
  code.when(counts_as_opaque, nullptr, [&] {
    code.store(machine.t, t);
    code.assign(machine.hit_kind, kind);
    machine.run_stage(code, AnyHit, function_of, is_procedural);
  });
  const Id verdict = code.load(machine.verdict);
  code.when(code.test(Op::INotEqual, verdict, code.word(Ignore)), [&] {
    code.store(machine.closest, t);
    code.store(machine.reported, bool_constant(machine.shader, true));
    code.assign(machine.reported_kind, kind);
    copy_bank(machine, code, machine.reported_attributes, machine.attributes);
    const Id asks_to_stop = code.test(Op::IEqual, verdict, code.word(AcceptAndStop));
    code.store(machine.stopped,
               code.compute(Op::LogicalOr, asks_to_stop, code.has_any(flags, bits(RayFlag::TerminateOnFirstHitKHR))));
  });
}

}  // namespace

PassedScene pass_arguments(Machine& machine, Code& code, const Inst& call) {
  if (call.op == Op::ExecuteCallableKHR) {
    code.assign(machine.record_index, call.operand(0));
    return {};
  }
  const Id registers[] = {machine.flags,         machine.cull_mask,    machine.record_offset,
                          machine.record_stride, machine.record_index, machine.origin,
                          machine.t_min,         machine.direction,    machine.t_max};
  for (size_t index = 1; const Id variable : registers) code.assign(variable, call.operand(index++));
  return pass_scene(machine, code, call.operand(0));
}

void emit_trace(Machine& machine, Code& code, const PassedScene& scene, bool may_hit, const FunctionOf& function_of) {
  Trace trace(machine, code, function_of);
  trace.traverse(scene);
  trace.finish(may_hit);
}

void emit_callable(Machine& machine, Code& code, const FunctionOf& function_of) {
  machine.find_record(code, table::Callables, code.load(machine.record_index));
  machine.run_stage(code, Callable, function_of);
}

void lower_reports(Machine& machine, Id function, const FunctionOf& function_of) {
  Shader& shader = machine.shader;
  for_each_in_function(shader, function, [&](Id id) {
    if (shader.op(id) != Op::ReportIntersectionKHR) return;
    Code code(shader, id);
    const Id t = shader[id].operand(0);
    const auto is_ordered = [&](Id low, Id high) {
      return code.emit(Op::FOrdLessThanEqual, bool_type(shader), {low, high}, {}, keep_special_floats);
    };
    code.store(machine.verdict, code.word(Ignore));
    const Id is_past_start = is_ordered(code.load(machine.t_min), t);
    code.when(code.compute(Op::LogicalAnd, is_past_start, is_ordered(t, code.load(machine.closest))),
              [&] { judge_report(machine, code, t, shader[id].operand(1), function_of); });
    shader.replace(id, code.test(Op::INotEqual, code.load(machine.verdict), Ignore));
  });
}

}  // namespace sheen::rt
