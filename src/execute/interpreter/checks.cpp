#include "execute/interpreter/checks.h"

#include "ir/annotations.h"
#include "ir/strings.h"

namespace sheen::run::cpu {
namespace {

std::string triple(std::array<uint32_t, 3> id) { return formatted("({}, {}, {})", id[0], id[1], id[2]); }

// The variable that a step's first operand points into.
Id accessed_variable(const Shader& shader, const Step& step) {
  Id id = step.source;
  while (id && shader.op(id) != Op::Variable && !shader[id].operands().empty()) {
    const Id base = shader[id].operand(0);
    if (!is_pointer(shader, shader.type_of(base)) && shader.op(base) != Op::BufferDescriptor) return {};
    // A pointer that was loaded leads elsewhere.
    if (shader.op(base) == Op::Load) return {};
    id = base;
  }
  return id && shader.op(id) == Op::Variable ? id : Id{};
}

std::string accessed_name(const Shader& shader, const Step& step) {
  const Id variable = accessed_variable(shader, step);
  if (!variable) return "memory";
  std::string_view name = name_of(shader, variable);
  if (name.empty()) name = name_of(shader, held_type(shader, variable));
  const std::optional<uint32_t> binding = decoration_value(shader, variable, spv::Decoration::Binding);
  if (!binding) return name.empty() ? "a variable" : formatted("'{}'", name);
  const std::string text = name.empty() ? "a resource" : formatted("'{}'", name);
  return formatted("{} (set {}, binding {})", text,
                   decoration_value(shader, variable, spv::Decoration::DescriptorSet).value_or(0), *binding);
}

// Jumps and the ends of constructs often have no location of their own.
Location nearest_location(const Program& program, const Step& step) {
  for (size_t index = &step - program.steps.data() + 1; index-- > 0;) {
    const Id source = program.steps[index].source;
    if (source && program.shader[source].location() != Location::None) return program.shader[source].location();
  }
  return Location::None;
}

bool is_ordered(const Subgroup& group, const Accesses& earlier, uint32_t invocation) {
  if (earlier.time < group.workgroup->synchronised || earlier.time < group.acquired) return true;
  if (earlier.first == invocation && earlier.last == invocation) return true;
  return earlier.time < group.synchronised && earlier.first >= group.first_invocation &&
         earlier.last < group.first_invocation + group.lanes;
}

bool races(const Subgroup& group, const Accesses& earlier, const Access& access) {
  return !(earlier.atomic && access.atomic) && !is_ordered(group, earlier, group.first_invocation + access.lane);
}

void record(const Subgroup& group, Accesses& accesses, const Access& access) {
  const auto invocation = static_cast<uint16_t>(group.first_invocation + access.lane);
  if (is_ordered(group, accesses, invocation)) accesses = {0, invocation, invocation, true};
  accesses = {group.workgroup->clock, std::min(accesses.first, invocation), std::max(accesses.last, invocation),
              accesses.atomic && access.atomic};
}

void report_race(const Subgroup& group, const Step& step, const Access& access, std::string_view verb,
                 const Accesses& earlier, std::string_view earlier_verb) {
  const Workgroup& workgroup = *group.workgroup;
  if (workgroup.checks != Checks::Report) return;
  const uint32_t other = earlier.first == group.first_invocation + access.lane ? earlier.last : earlier.first;
  fault(group, step, access.lane,
        formatted("race on shared memory: this {} byte {} of {}, which invocation {} {} with no barrier in between",
                  verb, offset_in_region(access.address), accessed_name(workgroup.program.shader, step),
                  triple(workgroup.local_id(other)), earlier_verb));
}

std::span<Cell> cells_of(const Region& region, const Access& access) {
  Shadow& shadow = *region.shadow;
  const size_t start = region.shadow_offset + offset_in_region(access.address);
  const size_t first = start >> shadow.cell_shift;
  return std::span(shadow.cells).subspan(first, ((start + access.size - 1) >> shadow.cell_shift) - first + 1);
}

}  // namespace

void fault(const Subgroup& group, const Step& step, uint32_t lane, std::string_view cause) {
  const Workgroup& workgroup = *group.workgroup;
  const Shader& shader = workgroup.program.shader;
  Diagnostic diagnostic;
  diagnostic.message = formatted("{} (invocation {} of workgroup {})", cause,
                                 triple(workgroup.local_id(group.first_invocation + lane)), triple(workgroup.id));
  if (is_ray_stage(workgroup.program.stage))
    diagnostic.message = formatted("{} (launch {})", cause, triple(workgroup.id));
  if (const Location nearest = nearest_location(workgroup.program, step); nearest != Location::None) {
    const SourceLocation& location = shader[nearest];
    Id file = location.file;
    if (file && shader.op(file) == Op::DebugSource) file = shader[file].operand(0);
    if (file && shader.op(file) == Op::String) diagnostic.file = string_in(shader[file].literals());
    diagnostic.line = location.line;
    diagnostic.column = location.column;
  }
  throw Fault(std::move(diagnostic));
}

void report_undefined(const Subgroup& group, const Step& step, Mask lanes, Use use) {
  const Checks checks = group.workgroup->checks;
  if (checks == Checks::Off || (checks == Checks::Track && (use == Use::ReadAddress || use == Use::VisibleWrite)))
    return;
  const std::string target = accessed_name(group.workgroup->program.shader, step);
  std::string effect = use == Use::VisibleWrite ? "is written to " + target : "decides an address in " + target;
  if (use == Use::Branch) effect = "decides a branch";
  fault(group, step, first_lane(lanes), "an uninitialised or undefined value " + effect);
}

bool out_of_bounds(const Subgroup& group, const Step& step, Mode mode, const Access& access, bool writes) {
  const Workgroup& workgroup = *group.workgroup;
  const bool in_buffer = mode == Mode::StorageBuffer || mode == Mode::Uniform;
  const bool in_image = mode == Mode::Image;
  if (workgroup.checks == Checks::Off || (workgroup.program.options.robust_buffer_access && (in_buffer || in_image)))
    return true;
  // Vulkan itself drops writes outside an image.
  if (in_image) return false;
  const Region& region = workgroup.region_at(access.address);
  const bool is_dropped = mode == Mode::PhysicalStorageBuffer || (in_buffer && region.bytes != nullptr);
  if (workgroup.checks == Checks::Track && (!writes || is_dropped)) {
    if (writes && workgroup.resources.probe != nullptr) workgroup.resources.probe->dropped_write = true;
    return false;
  }

  const uint64_t offset = offset_in_region(access.address);
  std::string cause = formatted("bytes {} to {} of {}", offset, offset + access.size - 1, region.size);
  if (access.address >= stray_bit || lies_in_rows(mode)) cause = "an index lies outside its array";
  if (!lies_in_rows(mode) && region.bytes == nullptr)
    cause = mode == Mode::PhysicalStorageBuffer ? "no buffer has this address" : "nothing is bound there";
  fault(group, step, access.lane,
        formatted("out-of-bounds {} {}: {}", writes ? "write to" : "read of",
                  accessed_name(workgroup.program.shader, step), cause));
}

bool watch_read(const Subgroup& group, const Step& step, const Region& region, const Access& access) {
  if (region.shadow->cells.empty()) return true;
  bool defined = true;
  for (Cell& cell : cells_of(region, access)) {
    if (races(group, cell.writes, access)) {
      report_race(group, step, access, "reads", cell.writes, "wrote");
      defined = false;
    }
    defined &= cell.written != Written::Undefined && (cell.written != Written::Nothing || !region.shared);
    record(group, cell.reads, access);
  }
  return defined;
}

void watch_write(const Subgroup& group, const Step& step, const Region& region, const Access& access, Written kind,
                 bool changes_bits) {
  if (region.shadow->cells.empty()) region.shadow->clear();
  for (Cell& cell : cells_of(region, access)) {
    // Writing what is there already, as when many invocations set one flag, harms nobody. An undefined value
    // could be anything, so it is never the same.
    const bool changes = changes_bits || cell.written != kind || kind == Written::Undefined;
    const bool contested = races(group, cell.writes, access);
    if (changes && contested) report_race(group, step, access, "writes", cell.writes, "wrote");
    if (changes && races(group, cell.reads, access)) report_race(group, step, access, "writes", cell.reads, "read");
    cell.written = changes && contested ? Written::Undefined : kind;
    if (changes) record(group, cell.writes, access);
  }
}

}  // namespace sheen::run::cpu
