#include "spirv/writer.h"

#include <algorithm>
#include <utility>

#include "analysis/written_globals.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/debug_info.h"
#include "ir/limits.h"
#include "ir/types.h"
#include "spirv/write_function.h"
#include "support/error.h"
#include "transform/legalize_exits.h"
#include "transform/tidy_debug_values.h"

namespace sheen {
namespace {

constexpr uint32_t unregistered_generator = 0;

class ModuleWriter {
 public:
  explicit ModuleWriter(Shader& shader) : shader_(shader), encoder_(shader) {}

  WordList write() {
    functions_.reserve(shader_.id_bound() * size_t{2});
    FunctionWriter function_writer(encoder_);
    for (const Id function : shader_.functions) {
      legalize_exits(shader_, function);
      if (shader_.has_locations()) tidy_debug_values(shader_, function);
      function_writer.write(functions_, function);
    }
    for (const Id id : shader_.entry_points) write_entry_point(id);
    for (const Id id : shader_.execution_modes) encoder_.encode(entry_points_, id);
    for (const Id id : shader_.source_notes)
      encoder_.encode(shader_.op(id) == Op::ModuleProcessed ? processes_ : sources_, id);
    write_globals();
    return assemble();
  }

 private:
  void write_entry_point(Id id) {
    SmallVector<uint32_t> operands;
    for (const Id operand : shader_[id].operands()) {
      if (!shader_[operand].removed()) operands.push_back(encoder_.number(operand));
    }
    encoder_.encode(entry_points_, id, operands);
  }

  void write_globals() {
    const size_t count = shader_.globals.size();
    for (size_t index = 0; index < count; ++index) {
      if (const Id id = shader_.globals[index]; is_written_unused(shader_, id)) encoder_.number(id);
    }
    encoder_.number_dependencies();
    for (const Id id : shader_.globals) {
      if (encoder_.has_number(id)) write_global(id);
    }
  }

  void write_global(Id id) {
    const Inst& inst = shader_[id];
    if (inst.op == Op::TypePointer && !written_.get(inst.operand(0))) {
      put(declarations_, Op::TypeForwardPointer, {encoder_.number(id), inst.literal(0)});
      written_[id] = true;
      next_waiting_[id] = std::exchange(first_waiting_[inst.operand(0)], id);
      return;
    }
    if (is_debug_info(shader_, id)) {
      write_debug_global(id);
    } else if (is_shared_with_plain_zero(id)) {
      write_zeroed_variable(id);
    } else {
      write_with_line(section_for(id), id);
    }
    for (ready_.assign(1, id); !ready_.empty();) {
      const Id pointee = ready_.back();
      ready_.pop_back();
      written_[pointee] = true;
      for (Id pointer = first_waiting_.get(pointee); pointer; pointer = next_waiting_.get(pointer)) {
        encoder_.encode(declarations_, pointer);
        ready_.push_back(pointer);
      }
    }
  }

  WordList& section_for(Id id) {
    const Inst& inst = shader_[id];
    if (inst.op == Op::ExtInstImport) return imports_;
    if (inst.op == Op::String) return strings_;
    // Reflection data that names a function has to follow it.
    const auto is_late = [&](Id operand) { return shader_.op(operand) == Op::Function || late_.get(operand); };
    if (inst.op != Op::ExtInst || std::ranges::none_of(inst.operands(), is_late)) return declarations_;
    late_[id] = true;
    return functions_;
  }

  void write_with_line(WordList& out, Id id) {
    const SourceLocation& place = shader_[shader_[id].location()];
    if (place.file) put(out, Op::Line, {encoder_.number(place.file), place.line, place.column});
    encoder_.encode(out, id);
    if (place.file) put(out, Op::NoLine, {});
  }

  // The IR spells out the zeros of scalars, vectors and matrices, but Vulkan wants OpConstantNull for shared memory.
  bool is_shared_with_plain_zero(Id id) const {
    const Inst& inst = shader_[id];
    if (inst.op != Op::Variable || inst.operands().empty() || mode_of(shader_, id) != Mode::Workgroup) return false;
    const auto is_zero = [&](Id value) { return splat_bits(shader_, value) == 0U; };
    const Inst& value = shader_[inst.operand(0)];
    return value.op == Op::ConstantComposite ? std::ranges::all_of(value.operands(), is_zero)
                                             : is_zero(inst.operand(0));
  }

  void write_zeroed_variable(Id id) {
    const uint32_t null = encoder_.new_number();
    put(declarations_, Op::ConstantNull, {encoder_.number(shader_.type_of(shader_[id].operand(0))), null});
    encoder_.encode(declarations_, id, {null});
  }

  void write_debug_global(Id id) {
    SmallVector<uint32_t> operands;
    bool refers_forward = false;
    for (const Id operand : shader_[id].operands()) {
      if (shader_[operand].removed() && debug_none_ == 0)
        debug_none_ = encoder_.put_debug(declarations_, Op::DebugInfoNone, {});
      operands.push_back(shader_[operand].removed() ? debug_none_ : encoder_.number(operand));
      refers_forward |= is_debug_info(shader_, operand) && !written_.get(operand);
    }
    const size_t start = declarations_.size();
    encoder_.encode(declarations_, id, operands);
    if (refers_forward) {
      declarations_[start] = (declarations_[start] & 0xFFFF0000) | op_info(Op::ExtInstWithForwardRefsKHR).number;
    }
  }

  WordList assemble() {
    if (encoder_.bound() > limits::id_bound) fail("the output needs more than the limit of {} ids", limits::id_bound);
    const auto sections = {&entry_points_,        &strings_,      &sources_,  &encoder_.names, &processes_,
                           &encoder_.decorations, &declarations_, &functions_};
    size_t size = 256;
    for (const WordList* section : sections) size += section->size();
    WordList out;
    out.reserve(size);
    out.assign({spv::MagicNumber, shader_.version, unregistered_generator, encoder_.bound(), 0});
    const auto write_preamble = [&](Op op) {
      for (const Id id : shader_.preamble) {
        if (shader_.op(id) == op) encoder_.encode(out, id);
      }
    };
    write_preamble(Op::Capability);
    write_preamble(Op::Extension);
    out.insert(out.end(), imports_.begin(), imports_.end());
    write_preamble(Op::MemoryModel);
    write_preamble(Op::SamplerImageAddressingModeNV);
    for (const WordList* section : sections) out.insert(out.end(), section->begin(), section->end());
    return out;
  }

  Shader& shader_;
  Encoder encoder_;
  WordList imports_, entry_points_, strings_, sources_, processes_, declarations_, functions_;
  SideTable<bool> written_;
  SideTable<bool> late_;
  // Forward-declared pointers, chained on the pointee that they wait for.
  SideTable<Id> first_waiting_;
  SideTable<Id> next_waiting_;
  std::vector<Id> ready_;
  uint32_t debug_none_ = 0;
};

}  // namespace

std::vector<uint32_t> write_spirv(Shader& shader) { return ModuleWriter(shader).write(); }

}  // namespace sheen
