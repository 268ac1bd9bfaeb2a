#include "reports/summary/gather.h"

#include <map>

#include "analysis/interface.h"
#include "analysis/memory.h"
#include "analysis/resources.h"
#include "ir/annotations.h"
#include "ir/debug_info.h"
#include "ir/entry_points.h"
#include "ir/image_operands.h"
#include "ir/lowered.h"
#include "ir/walk.h"
#include "passes/interface/variable_uses.h"
#include "passes/lower/layout.h"

namespace sheen {
namespace {

std::string spelled(OperandKind kind, uint32_t value) {
  const Enumerant* enumerant = find_enumerant(kind, value);
  return enumerant != nullptr ? std::string(enumerant_name(*enumerant)) : std::to_string(value);
}

bool takes_derivatives(const Shader& shader, const Inst& inst) {
  return in_family(inst.op, Family::Derivative) || inst.op == Op::ImageQueryLod ||
         (in_family(inst.op, Family::Sampling) && inst.has(Trait::Convergent)) ||
         has_image_operand(shader, inst, ImageOperands::Bias);
}

bool is_subgroup_operation(Op op) {
  return op_name(op).starts_with("Group") || op_name(op).starts_with("Subgroup") ||
         op_name(op).starts_with("CooperativeMatrix");
}

// Whether its result stands for the same variable as its first operand.
bool keeps_origin(const Shader& shader, const Inst& inst) {
  return is_access_chain(inst.op) || inst.op == Op::Image || inst.op == Op::ImageTexelPointer ||
         inst.op == Op::BufferDescriptor || (inst.op == Op::Load && shader.contents(inst.type).any(Content::Handle));
}

// An op that is not known to only read an operand may write through it, or hand it to one that does.
bool only_reads(const Inst& inst, size_t operand) {
  if (inst.op == Op::CopyMemory) return operand == 1;
  if (inst.op == Op::AtomicMemory) return atomic_operation(inst) == Op::AtomicLoad;
  constexpr Op readers[] = {Op::Load,
                            Op::AtomicLoad,
                            Op::ArrayLength,
                            Op::LoadMemory,
                            Op::BufferSize,
                            Op::ImageRead,
                            Op::ImageSparseRead,
                            Op::ImageQuerySize,
                            Op::ImageQuerySizeLod,
                            Op::ImageQuerySamples,
                            Op::CooperativeMatrixLoadKHR,
                            Op::LoadInput,
                            Op::LoadOutput,
                            Op::LoadBuiltIn};
  return std::ranges::count(readers, inst.op) != 0;
}

bool only_writes(const Inst& inst, size_t operand) {
  return operand == 0 && (inst.op == Op::Store || inst.op == Op::CopyMemory || inst.op == Op::StoreOutput ||
                          inst.op == Op::StoreBuiltIn);
}

class Gatherer {
 public:
  Gatherer(Shader& shader, const Interface& interface) : shader_(shader), interface_(interface) {}

  EntrySummary run(Id entry_point) {
    summary_.name = entry_point_name(shader_[entry_point]);
    summary_.stage = spelled(OperandKind::ExecutionModel, shader_[entry_point].literal(0));
    for (const Id function : functions_reached_by(shader_, entry_point))
      for_each_in_function(shader_, function, [&](Id id) { visit(id); });
    for (const Id variable : interface_of(shader_[entry_point])) {
      if (shader_.op(variable) == Op::Variable && mode_of(shader_, variable) == Mode::Output &&
          initializer_of(shader_[variable]))
        add_places(summary_.outputs_written, variable, {});
    }
    for (const auto& [slot, is_written] : descriptors_)
      summary_.descriptors.push_back({slot.first, slot.second, is_written});
    const std::set<std::string>& read = summary_.inputs_read.built_ins;
    summary_.runs_per_sample |= read.contains("SampleId") || read.contains("SamplePosition");
    summary_.runs_per_sample &= model_of(shader_, entry_point) == spv::ExecutionModel::Fragment;
    return summary_;
  }

 private:
  Id origin_of(Id id) const { return is_global_variable(shader_, id) ? id : origins_.get(id); }

  void visit(Id id) {
    if (is_debug_info(shader_, id)) return;
    const Inst& inst = shader_[id];
    note_op(inst);
    note_width(inst.type);
    if (inst.op == Op::Store) note_width(shader_.type_of(stored_value(inst)));
    if (is_memory_access(inst.op)) note_width(accessed_type(shader_, inst));
    if (inst.op == Op::Variable) add_size(summary_.scratch_bytes, id);
    if (keeps_origin(shader_, inst)) {
      origins_[id] = origin_of(inst.operand(0));
      return;
    }
    for (size_t index = 0; index < inst.operands().size(); ++index) {
      if (const Id variable = origin_of(inst.operand(index))) note_use(inst, index, variable);
    }
  }

  void note_op(const Inst& inst) {
    const Op op = inst.op;
    summary_.discards |= op == Op::Kill || op == Op::TerminateInvocation || op == Op::DemoteToHelperInvocation;
    summary_.uses_derivatives |= takes_derivatives(shader_, inst);
    summary_.uses_subgroups |= is_subgroup_operation(op);
    summary_.uses_barriers |= op == Op::ControlBarrier;
    summary_.uses_atomics |= is_atomic(op) || op == Op::AtomicMemory;
    summary_.writes_memory |= op == Op::ImageWrite;
    if (!inst.has(Trait::Writes) || inst.operands().empty() || only_reads(inst, 0)) return;
    const Id type = shader_.type_of(inst.operand(0));
    if (is_memory_access(op)) {
      summary_.writes_memory |= memory_access(inst).space <= MemorySpace::Global;
    } else if (type && is_pointer(shader_, type)) {
      const Mode mode = mode_of_type(shader_, type);
      summary_.writes_memory |= mode == Mode::StorageBuffer || mode == Mode::Uniform ||
                                mode == Mode::PhysicalStorageBuffer || mode == Mode::Image;
    }
  }

  void note_width(Id type) {
    if (type && shader_.op(type) == Op::TypeMatrix) type = shader_[type].operand(0);
    if (type && is_int(shader_, type)) summary_.int_bits.insert(bit_width(shader_, type));
    if (type && is_float(shader_, type)) summary_.float_bits.insert(bit_width(shader_, type));
  }

  void note_use(const Inst& inst, size_t operand, Id variable) {
    const bool writes = !only_reads(inst, operand);
    const bool is_first = !std::exchange(is_used_[variable], true);
    const auto add = [&](EntrySummary::Places& places) {
      if (is_interface_access(inst.op))
        add_lowered_places(places, inst);
      else
        add_places(places, variable, DerefPath(shader_, inst.operand(operand)).indices);
    };
    switch (mode_of(shader_, variable)) {
      case Mode::Input:
        add(summary_.inputs_read);
        summary_.runs_per_sample |= is_first && is_per_sample(variable);
        break;
      case Mode::Output:
        if (writes) add(summary_.outputs_written);
        if (!only_writes(inst, operand)) add(summary_.outputs_read);
        break;
      case Mode::PushConstant: summary_.uses_push_constants = true; break;
      case Mode::Workgroup:
        if (is_first) add_size(summary_.shared_bytes, variable);
        break;
      case Mode::Private:
        if (is_first && !(is_memory_access(inst.op) && memory_access(inst).space == MemorySpace::Table))
          add_size(summary_.scratch_bytes, variable);
        break;
      default:
        if (has_decoration(shader_, variable, spv::Decoration::Binding))
          descriptors_[binding_of(shader_, variable)] |= writes && is_writable(variable);
    }
  }

  bool is_per_sample(Id variable) const {
    const Id type = held_type(shader_, variable);
    return has_decoration(shader_, variable, spv::Decoration::Sample) ||
           (type && has_decoration_within(shader_, without_array_levels(shader_, type), {spv::Decoration::Sample}));
  }

  bool is_writable(Id variable) const {
    if (has_decoration(shader_, variable, spv::Decoration::NonWritable)) return false;
    if (shader_.op(variable) != Op::Variable) return true;
    const std::optional<DescriptorKind> kind =
        descriptor_kind(shader_, mode_of(shader_, variable), held_type(shader_, variable));
    return kind == DescriptorKind::StorageBuffer || kind == DescriptorKind::StorageImage ||
           kind == DescriptorKind::StorageTexelBuffer || kind == DescriptorKind::AtomicCounter ||
           kind == DescriptorKind::Tensor;
  }

  // Shared blocks all start at 0. Other variables follow one another.
  void add_size(std::optional<uint32_t>& total, Id variable) {
    const Id type = held_type(shader_, variable);
    if (type && shader_.contents(type).any(Content::Handle | Content::LogicalPointer)) return;
    if (!total || !type || shader_.contents(type).any(Content::Exotic | Content::Unsized)) {
      total.reset();
      return;
    }
    const bool is_block = has_decoration(shader_, type, spv::Decoration::Block);
    Layout& layout = is_block ? declared_ : packed_;
    Id end = layout.size(type);
    if (!is_block)
      end = layout.compute(Op::IAdd, layout.round_up(uint_constant(shader_, *total), layout.alignment(type)), end);
    const std::optional<uint64_t> known = scalar_bits(shader_, end);
    total = known ? std::optional(std::max(*total, static_cast<uint32_t>(*known))) : std::nullopt;
  }

  static void add_range(EntrySummary::Places& places, const InterfacePlace& first, uint32_t count) {
    if (first.kind == InterfacePlace::Kind::BuiltIn)
      places.built_ins.insert(spelled(OperandKind::BuiltIn, first.number));
    for (uint32_t index = 0; first.kind == InterfacePlace::Kind::Location && index < std::max(count, 1U); ++index)
      places.locations.insert(first.number + first.offset + index);
  }

  // All that lies behind the indices that are known.
  void add_places(EntrySummary::Places& places, Id variable, std::span<const Id> indices) const {
    if (shader_.op(variable) != Op::Variable) return;
    if (interface_.is_per_vertex(variable) && !indices.empty()) indices = indices.subspan(1);
    Id type = interface_.type_of(variable);
    InterfacePlace place = interface_.place_of(variable);
    for (const Id index : indices) {
      const std::optional<uint32_t> known = constant_index(shader_, index);
      if (!known) break;
      place = interface_.part(place, type, *known);
      type = element_type(shader_, type, *known);
    }
    // The members of a block may have places of their own.
    if (shader_.op(type) != Op::TypeStruct) {
      add_range(places, place, interface_.locations(type));
      return;
    }
    for (uint32_t member = 0; member < element_count(shader_, type); ++member)
      add_range(places, interface_.part(place, type, member), interface_.locations(shader_[type].operand(member)));
  }

  void add_lowered_places(EntrySummary::Places& places, const Inst& access) const {
    const std::optional<uint32_t> offset = constant_index(shader_, access.operand(2));
    if (in_family(access.op, Family::LoweredBuiltIn)) {
      add_range(places, {InterfacePlace::Kind::BuiltIn, access.literal(0)}, 1);
    } else if (offset) {
      const Id type = access.type ? access.type : shader_.type_of(access.operand(3));
      const uint32_t end = access.literal(1) + lane_count(shader_, type) * (bit_width(shader_, type) == 64 ? 2 : 1);
      add_range(places, {InterfacePlace::Kind::Location, access.literal(0), *offset}, (end + 3) / 4);
    } else {
      add_places(places, access.operand(0), {});
    }
  }

  Shader& shader_;
  const Interface& interface_;
  Layout declared_{shader_, true};
  Layout packed_{shader_, false};
  EntrySummary summary_;
  SideTable<Id> origins_;
  SideTable<bool> is_used_;
  std::map<std::pair<uint32_t, uint32_t>, bool> descriptors_;  // whether each is written
};

}  // namespace

std::vector<EntrySummary> gather_summaries(Shader& shader) {
  resolve_all_operands(shader);
  const Interface interface(shader);
  std::vector<EntrySummary> summaries;
  for (const Id entry_point : shader.entry_points) summaries.push_back(Gatherer(shader, interface).run(entry_point));
  return summaries;
}

}  // namespace sheen
