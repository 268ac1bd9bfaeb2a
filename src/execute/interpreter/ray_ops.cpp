// Ray queries, and the instructions of ray-tracing stages. A query's variable is one row, and its state lies with the
// workgroup.
#include "execute/interpreter/ray_ops.h"

#include "execute/interpreter/checks.h"
#include "execute/interpreter/decoder.h"

namespace sheen::run::cpu {
namespace {

using spv::BuiltIn;

struct Getter {
  Op op;
  BuiltIn built_in;
};
constexpr Getter getters_of_built_ins[] = {
    {Op::RayQueryGetRayTMinKHR, BuiltIn::RayTminKHR},
    {Op::RayQueryGetRayFlagsKHR, BuiltIn::IncomingRayFlagsKHR},
    {Op::RayQueryGetWorldRayOriginKHR, BuiltIn::WorldRayOriginKHR},
    {Op::RayQueryGetWorldRayDirectionKHR, BuiltIn::WorldRayDirectionKHR},
    {Op::RayQueryGetIntersectionInstanceCustomIndexKHR, BuiltIn::InstanceCustomIndexKHR},
    {Op::RayQueryGetIntersectionInstanceIdKHR, BuiltIn::InstanceId},
    {Op::RayQueryGetIntersectionGeometryIndexKHR, BuiltIn::RayGeometryIndexKHR},
    {Op::RayQueryGetIntersectionPrimitiveIndexKHR, BuiltIn::PrimitiveId},
    {Op::RayQueryGetIntersectionObjectRayOriginKHR, BuiltIn::ObjectRayOriginKHR},
    {Op::RayQueryGetIntersectionObjectRayDirectionKHR, BuiltIn::ObjectRayDirectionKHR},
    {Op::RayQueryGetIntersectionObjectToWorldKHR, BuiltIn::ObjectToWorldKHR},
    {Op::RayQueryGetIntersectionWorldToObjectKHR, BuiltIn::WorldToObjectKHR},
    {Op::RayQueryGetIntersectionTriangleVertexPositionsKHR, BuiltIn::HitTriangleVertexPositionsKHR},
};

Answer ask(const Traversal& query, Op op, bool committed) {
  const std::optional<Hit>& hit = committed ? query.committed() : query.candidate();
  if (const Getter* getter = std::ranges::find(getters_of_built_ins, op, &Getter::op);
      getter != std::end(getters_of_built_ins))
    return query.describe(getter->built_in, hit);
  if (!hit) return op == Op::RayQueryGetIntersectionTypeKHR && committed ? answer_of(0) : Answer();
  switch (op) {
    case Op::RayQueryGetIntersectionTypeKHR: return answer_of((hit->is_box ? 1 : 0) + (committed ? 1 : 0));
    case Op::RayQueryGetIntersectionTKHR: return hit->is_box && !committed ? Answer() : answer_of({&hit->t, 1});
    case Op::RayQueryGetIntersectionBarycentricsKHR: return hit->is_box ? Answer() : answer_of(hit->barycentrics);
    case Op::RayQueryGetIntersectionFrontFaceKHR: return hit->is_box ? Answer() : answer_of(hit->is_front ? 1 : 0);
    case Op::RayQueryGetIntersectionCandidateAABBOpaqueKHR: return answer_of(hit->is_opaque ? 1 : 0);
    default: return answer_of(query.record_offset(*hit));
  }
}

// False if the candidate is not of the kind that the op needs, or the distance is out of range.
bool commit(Traversal& query, std::optional<float> distance) {
  const std::optional<Hit>& candidate = query.candidate();
  if (!candidate || candidate->is_box != distance.has_value()) return false;
  if (distance && !(*distance >= query.ray().t_min && *distance <= query.closest())) return false;
  query.commit(distance.value_or(candidate->t));
  return true;
}

void run_query_in_lane(Subgroup& group, const Step& step, uint32_t lane, Row variable, Traversal& query) {
  const std::span<const Row> rows = step.get<RayOperands>().rows;
  switch (step.op) {
    case Op::RayQueryInitializeKHR:
      start_ray(query, group, step, lane, rows.subspan(1), rows.subspan(4));
      group.set(variable, lane, 0);
      break;
    case Op::RayQueryProceedKHR: group.set(step.result, lane, query.proceed() ? 1 : 0); break;
    case Op::RayQueryTerminateKHR: query.stop(); break;
    case Op::RayQueryConfirmIntersectionKHR:
    case Op::RayQueryGenerateIntersectionKHR: {
      const auto distance = rows.size() > 1 ? std::optional(float_operand(group, step, lane, rows[1])) : std::nullopt;
      if (!commit(query, distance) && group.workgroup->checks != Checks::Off)
        fault(group, step, lane, "the ray query has no such candidate, or the distance lies outside the ray");
      break;
    }
    default:
      set_answer(group, step.result, step.rows, lane,
                 ask(query, step.op, rows.size() > 1 && group.row(rows[1])[lane] != 0));
  }
}

void run_query(Subgroup& group, const Step& step) {
  Workgroup& workgroup = *group.workgroup;
  const Row pointer = step.get<RayOperands>().rows[0];
  for (const uint32_t lane : LanesOf{group.active}) {
    const uint64_t address = group.row(pointer)[lane];
    if (address >= group.undefined.size()) fault(group, step, lane, "an index lies outside its array of ray queries");
    const auto variable = static_cast<Row>(address);
    if (step.op != Op::RayQueryInitializeKHR && has_lane(group.undefined[variable], lane))
      fault(group, step, lane, "the ray query has not been initialised");
    std::vector<Traversal>& queries = workgroup.ray_queries[variable];
    queries.resize(workgroup.program.invocations());
    run_query_in_lane(group, step, lane, variable, queries[group.first_invocation + lane]);
  }
}

void call_host(Subgroup& group, const Step& step) { group.workgroup->resources.ray_host->serve(group, step); }

}  // namespace

uint32_t word_operand(const Subgroup& group, const Step& step, uint32_t lane, Row row) {
  if (has_lane(group.undefined[row], lane) && group.workgroup->checks != Checks::Off)
    fault(group, step, lane, formatted("an uninitialised or undefined value is given to {}", op_name(step.op)));
  return static_cast<uint32_t>(group.row(row)[lane]);
}

float float_operand(const Subgroup& group, const Step& step, uint32_t lane, Row row) {
  return std::bit_cast<float>(word_operand(group, step, lane, row));
}

void start_ray(Traversal& traversal, const Subgroup& group, const Step& step, uint32_t lane, std::span<const Row> rows,
               std::span<const Row> geometry) {
  const auto number = [&](Row row) { return float_operand(group, step, lane, row); };
  const auto vector = [&](Row row) { return Vector{number(row), number(row + 1), number(row + 2)}; };
  const auto word = [&](Row row) { return word_operand(group, step, lane, row); };
  const Ray ray{word(rows[1]),       word(rows[2]),       vector(geometry[0]),
                number(geometry[1]), vector(geometry[2]), number(geometry[3])};
  const uint64_t handle = group.row(rows[0])[lane];
  const SceneIndex* scene = handle < stray_bit ? group.workgroup->region_at(handle).scene : nullptr;
  if (scene == nullptr) fault(group, step, lane, "no acceleration structure is bound there");
  if (!ray.is_valid() && group.workgroup->checks != Checks::Off)
    fault(group, step, lane, "a ray needs a finite origin and direction, and 0 <= t_min <= t_max");
  traversal.start(*scene, ray);
}

void set_answer(Subgroup& group, Row first, uint32_t count, uint32_t lane, const Answer& answer) {
  for (uint32_t index = 0; index < count; ++index)
    group.set(first + index, lane, index < answer.size() ? answer[index] : 0, index < answer.size());
}

bool decode_ray_tracing(Decoder& decoder, const Operation& operation) {
  const Op op = operation.op;
  const bool is_call = op == Op::TraceRayKHR || op == Op::ExecuteCallableKHR;
  const bool is_for_host =
      is_call || op == Op::ReportIntersectionKHR || op == Op::IgnoreIntersectionKHR || op == Op::TerminateRayKHR;
  const bool is_query = in_family(op, Family::RayQuery);
  if (!decoder.program.options.traces_rays || !(is_query || (is_for_host && is_ray_stage(decoder.program.stage))))
    return false;
  RayOperands operands{.payload = is_call ? operation.operands.back() : Id{}};
  if (is_call && !decoder.shader.is_global(operands.payload))
    decoder.unsupported("payloads that are passed to functions");
  for (const Id operand : operation.operands) operands.rows.push_back(decoder.row(operand));
  const Row result = operation.type ? decoder.define(operation.id) : 0;
  decoder.emit(is_query ? run_query : call_host, result, decoder.types[operation.type].rows, {},
               decoder.keep(std::move(operands)));
  return true;
}

}  // namespace sheen::run::cpu
