#include "execute/interpreter/decoder.h"

#include "ir/entry_points.h"
#include "ir/stages.h"
#include "ir/walk.h"

namespace sheen::run::cpu {
namespace {

constexpr bool (*families[])(Decoder&, const Operation&) = {
    decode_composite, decode_memory,   decode_pointer,  decode_arithmetic, decode_atomic,      decode_image,
    decode_subgroup,  decode_fragment, decode_extended, decode_lowered,    decode_ray_tracing,
};

void move_rows(Subgroup& group, const Step& step) {
  for (const Move& move : step.get<Moves>()) group.copy(move.to, move.from, move.rows);
}

void fill_rows(Subgroup& group, const Step& step) {
  std::fill_n(group.row(step.result), size_t{step.rows} * group.lanes, step.in[0] | uint64_t{step.in[1]} << 32);
  group.set_undefined(step.result, step.rows, step.in[2] != 0 ? 0 : every_lane);
}

}  // namespace

Decoder::Decoder(Program& target) : program(target), shader(target.shader), types(target.types) {
  emit_fill(allocate(1), 1, 0);
  emit_fill(allocate(1), 1, 0, false);
}

Row Decoder::row(Id value) {
  const Row fixed = derefs_.get(value).fixed_row;
  if (fixed == 0) return rows_.get(value);
  const Row address = allocate(1);
  emit_fill(address, 1, fixed);
  return address;
}

std::optional<uint64_t> Decoder::known(Id value, uint32_t lane) const {
  const Row at = rows_.get(value) + lane;
  if (!shader.is_global(value) || !shader[value].has(Trait::Constant) || rows_of(value) <= lane) return std::nullopt;
  return has_lane(constants_.undefined[at], 0) ? std::nullopt : std::optional(constants_.registers[at]);
}

Row Decoder::allocate(uint32_t rows) {
  const Options& options = program.options;
  const uint64_t end = uint64_t{next_row} + rows;
  if (end >= TypeInfo::too_large || end * options.subgroup_size * sizeof(uint64_t) > options.memory_limit) {
    fail<Unsupported>("the shader's values and variables exceed the cpu device's limit of {} MiB",
                      options.memory_limit >> 20);
  }
  program.rows = std::max(program.rows, static_cast<Row>(end));
  return std::exchange(next_row, static_cast<Row>(end));
}

void Decoder::alias(Id value, Id source, Row offset) {
  derefs_[value] = derefs_.get(source);
  rows_[value] = rows_.get(source) + offset;
}

Step& Decoder::emit(Step::Action action, Row result, uint32_t rows, std::array<uint32_t, 4> in, const void* details) {
  return program.steps.emplace_back(
      Step{action, result, rows, in, details, current ? shader.op(current) : Op::Nop, current});
}

Step& Decoder::emit_simple(Step::Action action, const Operation& operation, const void* details) {
  std::array<uint32_t, 4> in{};
  for (size_t index = 0; index < std::min(in.size(), operation.operands.size()); ++index)
    in[index] = row(operation.operands[index]);
  const Row result = operation.type ? define(operation.id) : 0;
  Step& step = emit(action, result, types[operation.type].rows, in, details);
  step.op = operation.op;
  return step;
}

void Decoder::emit_moves(Moves moves) { emit(move_rows, 0, 0, {}, keep(std::move(moves))); }

void Decoder::emit_fill(Row first, uint32_t rows, uint64_t bits, bool defined) {
  emit(fill_rows, first, rows, {static_cast<uint32_t>(bits), static_cast<uint32_t>(bits >> 32), defined ? 1U : 0U});
}

void Decoder::decode(const Operation& operation) {
  current = operation.id;
  if (operation.type && shader.contents(operation.type).any(Content::Exotic) &&
      shader.op(operation.type) != Op::TypeVectorIdEXT)
    unsupported("cooperative matrices and floats that are not IEEE's");
  for (const auto family : families) {
    if (family(*this, operation)) return;
  }
  unsupported(op_name(operation.op));
}

void Decoder::decode(Id id) {
  const Inst& inst = shader[id];
  decode({id, inst.op, inst.type, inst.operands(), inst.literals()});
}

void Decoder::unsupported(std::string_view what) const {
  fail<Unsupported>("the cpu device does not implement {}", what);
}

void Decoder::evaluate_constants() {
  constants_.registers.resize(program.rows);
  constants_.undefined.resize(program.rows, every_lane);
  for (const Step& step : program.steps) step.run(constants_, step);
  program.steps.clear();
  program.details.clear();
}

void Decoder::finish_constants() {
  evaluate_constants();
  program.constants = constants_.registers;
  program.undefined_constants = constants_.undefined;
}

Program decode(const Shader& shader, Id entry_point, std::span<const SpecConstant> constants, const Options& options) {
  Program program(shader, options);
  Decoder decoder(program);
  program.stage = model_of(shader, entry_point);
  if (program.stage == spv::ExecutionModel::Vertex || program.stage == spv::ExecutionModel::Fragment) {
    program.local_size[0] = program.options.subgroup_size = 4;
  } else if (program.stage != spv::ExecutionModel::GLCompute && !(options.traces_rays && is_ray_stage(program.stage))) {
    decoder.unsupported("stages other than compute, vertex and fragment");
  }
  SideTable<bool> used;
  const std::vector<Id> functions = reachable_functions(shader, shader[entry_point].operand(0), used);
  decode_globals(decoder, entry_point, std::move(used), constants);
  decode_functions(decoder, functions);
  return program;
}

std::vector<Id> reachable_functions(const Shader& shader, Id root, SideTable<bool>& used) {
  struct Visit {
    Id function;
    bool leaving;
  };
  std::vector<Id> order;
  SideTable<bool> entered;
  for (std::vector<Visit> pending{{root, false}}; !pending.empty();) {
    const Visit visit = take_last(pending);
    if (visit.leaving) order.push_back(visit.function);
    if (std::exchange(entered[visit.function], true)) continue;
    pending.push_back({visit.function, true});
    for_each_in_function(shader, visit.function, [&](Id id) {
      if (shader[id].has(Trait::Weak)) return;
      for (const Id operand : shader[id].operands()) used[operand] = true;
      if (shader.op(id) == Op::FunctionCall) pending.push_back({shader[id].operand(0), false});
    });
  }
  return order;
}

}  // namespace sheen::run::cpu
