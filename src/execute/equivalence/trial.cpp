#include "execute/equivalence/trial.h"

#include "execute/interpreter/workgroup.h"
#include "ir/annotations.h"
#include "ir/grammar.h"

namespace sheen::run {
namespace {

using cpu::Written;

// By where a variable is in the stage's interface, which is all that two versions of a shader must agree on.
std::string interface_name(const Shader& shader, const cpu::Global& global) {
  const auto number = [&](spv::Decoration decoration) {
    if (shader.op(global.type) == Op::TypeStruct) {
      if (const Id member = find_member_decoration(shader, global.type, 0, decoration))
        return std::optional(shader[member].literal(2));
    }
    return decoration_value(shader, global.variable, decoration);
  };
  if (const std::optional<uint32_t> built_in = number(spv::Decoration::BuiltIn))
    return std::string(enumerant_name(*find_enumerant(OperandKind::BuiltIn, *built_in)));
  std::string name = formatted("location {}", number(spv::Decoration::Location).value_or(0));
  if (const uint32_t component = number(spv::Decoration::Component).value_or(0))
    name += formatted(", component {}", component);
  if (const uint32_t index = number(spv::Decoration::Index).value_or(0)) name += formatted(", index {}", index);
  return name;
}

// Floats change a little across a quad, and integers not at all.
uint64_t fragment_input(const NumberSource& numbers, const cpu::Field& field, uint64_t noise, uint32_t lane,
                        bool flat) {
  if (!field.is_float || flat) return numbers.bits(field, noise);
  const double change = numbers.real(noise + 1) * (lane & 1) + numbers.real(noise + 2) * (lane >> 1);
  return from_double(numbers.real(noise) + change / 8, 8U * field.size);
}

bool reads_attachments(const cpu::Program& program) {
  return std::ranges::any_of(program.globals, [&](const cpu::Global& global) {
    return descriptor_kind(program.shader, global.mode, global.type) == DescriptorKind::InputAttachment;
  });
}

// An input attachment has one layer, so that is where its readers are.
void set_stage_inputs(cpu::Subgroup& group, const Recipe& recipe, uint32_t quad, bool has_attachments) {
  const cpu::Program& program = group.workgroup->program;
  const uint64_t position = scramble(uint64_t{recipe.seed} << 32 | quad);
  group.corner = {static_cast<uint32_t>(position % 4 * 2), static_cast<uint32_t>(position / 4 % 4 * 2)};
  for (const cpu::Global& global : program.globals) {
    if (global.mode != Mode::Input) continue;
    const std::string name = interface_name(program.shader, global);
    const bool flat = has_decoration(program.shader, global.variable, spv::Decoration::Flat);
    uint64_t part = 0;
    for (const char letter : name) part = scramble(part + static_cast<uint8_t>(letter));
    const NumberSource numbers = NumberSource(program.shader, recipe.seed).for_part(recipe, part, 4);
    uint64_t noise = part + (uint64_t{recipe.seed} << 32 | quad);
    cpu::Row row = global.row;
    for (const cpu::Field& field : program.types.fields(global.type)) {
      noise = scramble(noise);
      for (uint32_t lane = 0; lane < group.lanes; ++lane) {
        uint64_t bits = program.stage == spv::ExecutionModel::Vertex
                            ? numbers.bits(field, noise + lane)
                            : fragment_input(numbers, field, noise, lane, flat);
        const uint32_t axis = row - global.row;
        if (name == "FragCoord" && axis < 2)
          bits = from_double(static_cast<double>(group.corner[axis] + (lane >> axis & 1)) + 0.5, 32);
        if (name == "VertexIndex") bits = 4 * quad + lane;
        if (has_attachments && (name == "Layer" || name == "ViewIndex")) bits = 0;
        group.set(row, lane, bits);
      }
      ++row;
    }
  }
}

// In cells of four bytes, so a narrow value is padded.
void append(Record& record, uint64_t bits, uint32_t size, Written kind) {
  const size_t offset = record.bytes.size();
  record.bytes.resize(offset + std::max(size, 4U));
  cpu::write_bits(&record.bytes[offset], size, bits);
  record.shadow.cell_shift = 2;
  record.shadow.cells.resize(record.bytes.size() / 4, {.written = kind});
}

void record_stage_outputs(const cpu::Subgroup& group, Observation& observation) {
  const cpu::Program& program = group.workgroup->program;
  for (uint32_t lane = 0; lane < group.lanes; ++lane) {
    const bool discarded = cpu::has_lane(group.helpers, lane);
    append(observation["the fragments' discards"], discarded ? 1 : 0, 4, Written::Nothing);
    for (const cpu::Global& global : program.globals) {
      if (global.mode != Mode::Output) continue;
      Record& record =
          observation[formatted("invocation {}'s output at {}", lane, interface_name(program.shader, global))];
      cpu::Row row = global.row;
      for (const cpu::Field& field : program.types.fields(global.type)) {
        const bool defined = !discarded && !cpu::has_lane(group.undefined[row], lane);
        append(record, group.row(row++)[lane], field.size, cpu::written_kind(defined, field.is_float, field.size));
      }
    }
  }
}

}  // namespace

Trial::Trial(const cpu::Program& original, const Recipe& recipe)
    : recipe_(recipe), inputs_(original, recipe), has_attachments_(reads_attachments(original)) {
  for (const Inputs::Resource& resource : inputs_.resources) originals_.push_back(resource.memory);
}

Observation Trial::observe(const cpu::Program& program, const Run& run) {
  for (size_t index = 0; index < originals_.size(); ++index) inputs_.resources[index].memory = originals_[index];
  // Clearing large variables can take far longer than running the code.
  constexpr size_t bytes_for_each_step = 1024;
  steps += cpu::Workgroup::footprint(program) / bytes_for_each_step;
  Observation observation;
  cpu::Probe probe{.variation = run.variation, .steps = &steps, .lanes_run = run.lanes_run};
  if (program.stage != spv::ExecutionModel::GLCompute) {
    probe.on_start = [&](cpu::Subgroup& group) { set_stage_inputs(group, recipe_, run.quad, has_attachments_); };
    probe.on_finish = [&](const cpu::Subgroup& group) { record_stage_outputs(group, observation); };
  }
  const size_t lines = cpu::execute(program, inputs_.work, &probe).printed.size();
  dropped_write = probe.dropped_write;
  append(observation["the count of printed lines"], lines, 4, lines != 0 ? Written::Integer : Written::Nothing);
  for (const Inputs::Resource& resource : inputs_.resources) {
    cpu::Shadow& shadow = probe.shadows[&resource.memory];
    if (!shadow.cells.empty()) observation[resource.name] = {resource.memory, std::move(shadow)};
  }
  return observation;
}

void Trial::complete(Observation& first, Observation& second) const {
  for (size_t index = 0; index < originals_.size(); ++index) {
    const std::string& name = inputs_.resources[index].name;
    if (first.contains(name) == second.contains(name)) continue;
    const uint32_t cell_shift = (first.contains(name) ? first : second)[name].shadow.cell_shift;
    (first.contains(name) ? second : first)[name] = {originals_[index], {.cell_shift = cell_shift}};
  }
}

}  // namespace sheen::run
