#include "spirv/writer.h"

#include <algorithm>
#include <utility>

#include "analysis/written_globals.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/debug_info.h"
#include "ir/limits.h"
#include "ir/types.h"
#include "passes/debug/debug_edits.h"
#include "passes/edit/repairs.h"
#include "spirv/older_debug_set.h"
#include "spirv/write_function.h"
#include "support/error.h"

namespace sheen {
namespace {

constexpr uint32_t unregistered_generator = 0;

class ModuleWriter {
 public:
  explicit ModuleWriter(Shader& shader) : shader_(shader), encoder_(shader) {}

  WordList write() {
    write_functions();
    complete_interfaces(shader_);
    for (const Id id : shader_.entry_points) encoder_.encode(entry_points_, id);
    for (const Id id : shader_.execution_modes) encoder_.encode(entry_points_, id);
    for (const Id id : shader_.source_notes)
      encoder_.encode(shader_.op(id) == Op::ModuleProcessed ? processes_ : sources_, id);
    write_globals();
    return assemble();
  }

 private:
  void write_functions() {
    find_what_is_ahead();
    functions_.reserve(shader_.id_bound() * size_t{5});  // enough for the whole module, as a rule
    FunctionWriter writer(encoder_, functions_);
    for (const Id function : shader_.functions) {
      if (is_imported(shader_, function)) writer.write(function);
    }
    for (const Id function : shader_.functions) {
      if (is_imported(shader_, function)) continue;
      legalize_exits(shader_, function);
      if (shader_.has_locations()) tidy_debug_values(shader_, function);
      writer.write(function);
    }
  }

  // Reflection data that names a function has to follow it.
  void find_what_is_ahead() {
    SideTable<bool>& is_ahead = encoder_.is_ahead;
    for (const Id function : shader_.functions) is_ahead[function] = true;
    for (const Id id : shader_.globals) {
      if (shader_.op(id) == Op::ExtInst && !is_debug_info(shader_, id))
        is_ahead[id] = std::ranges::any_of(shader_[id].operands(), [&](Id operand) { return is_ahead.get(operand); });
    }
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
    if (inst.has(Trait::Weak) && encoder_.writes_older_debug_set()) {
      write_older_debug_global(id);
    } else if (inst.has(Trait::Weak) || is_ext_inst(inst.op)) {
      write_extended(id);
    } else if (is_shared_with_plain_zero(id)) {
      write_zeroed_variable(id);
    } else {
      write_with_line(section_for(id), id);
    }
    for (ready_.assign(1, id); !ready_.empty();) {
      const Id pointee = take_last(ready_);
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
    return encoder_.is_ahead.get(id) ? functions_ : declarations_;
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

  // Debug information outlives what it describes.
  uint32_t number_or_none(Id id) {
    if (!shader_[id].removed()) return encoder_.number(id);
    if (debug_none_ == 0) debug_none_ = encoder_.put_debug(declarations_, Op::DebugInfoNone, {});
    return debug_none_;
  }

  bool comes_after(Id operand, Id user) const {
    const Inst& inst = shader_[operand];
    if (inst.removed() || inst.op == Op::String || inst.op == Op::ExtInstImport) return false;
    if (encoder_.is_ahead.get(user)) return encoder_.is_ahead.get(operand) && !written_.get(operand);
    const bool is_only_declared = inst.op == Op::TypePointer && !written_.get(inst.operand(0));
    return !written_.get(operand) || encoder_.is_ahead.get(operand) || is_only_declared;
  }

  void write_extended(Id id) {
    SmallVector<uint32_t> operands;
    bool refers_forward = false;
    for (const Id operand : shader_[id].operands()) {
      operands.push_back(number_or_none(operand));
      refers_forward |= comes_after(operand, id);
    }
    encoder_.encode_extended(section_for(id), id, operands, refers_forward);
  }

  void write_older_debug_global(Id id) {
    const Inst& inst = shader_[id];
    if (!is_in_older_set(inst.op)) fail("{} has no {}", older_debug_set, op_name(inst.op));
    SmallVector<uint32_t> words;
    for_each_older_operand(shader_, inst, [&](OlderOperand role, Id operand) {
      if (role == OlderOperand::Function) operand = encoder_.described_code.get(id);
      words.push_back(role == OlderOperand::Number ? constant_index(shader_, operand).value_or(0)
                                                   : number_or_none(operand));
    });
    encoder_.encode(declarations_, id, words);
  }

  void write_preamble(WordList& out) {
    const Missing missing = encoder_.needs.find_missing();
    const auto write_declared = [&](Op op) {
      for (const Id id : shader_.preamble) {
        if (shader_.op(id) == op) put(out, op, shader_[id].literals());
      }
    };
    write_declared(Op::Capability);
    for (const spv::Capability capability : missing.capabilities)
      put(out, Op::Capability, {static_cast<uint32_t>(capability)});
    write_declared(Op::Extension);
    for (const std::string_view extension : missing.extensions) put(out, Op::Extension, string_words(extension));
    out.insert(out.end(), imports_.begin(), imports_.end());
    for (const Id id : shader_.preamble) {
      if (shader_.op(id) == Op::MemoryModel)
        put(out, Op::MemoryModel, {static_cast<uint32_t>(missing.addressing), shader_[id].literal(1)});
    }
    write_declared(Op::SamplerImageAddressingModeNV);
  }

  WordList assemble() {
    if (encoder_.bound() > limits::id_bound) fail("the output needs more than the limit of {} ids", limits::id_bound);
    WordList head{spv::MagicNumber, shader_.version, unregistered_generator, encoder_.bound(), 0};
    write_preamble(head);
    const auto sections = {&head,       &entry_points_,        &strings_,     &sources_, &encoder_.names,
                           &processes_, &encoder_.decorations, &declarations_};
    // The functions are most of a module, so the rest joins them where they are.
    size_t size = 0;
    for (const WordList* section : sections) size += section->size();
    auto place = functions_.insert(functions_.begin(), size, 0);
    for (const WordList* section : sections) place = std::ranges::copy(*section, place).out;
    return std::move(functions_);
  }

  Shader& shader_;
  Encoder encoder_;
  WordList imports_, entry_points_, strings_, sources_, processes_, declarations_, functions_;
  SideTable<bool> written_;
  // Forward-declared pointers, chained on the pointee that they wait for.
  SideTable<Id> first_waiting_;
  SideTable<Id> next_waiting_;
  std::vector<Id> ready_;
  uint32_t debug_none_ = 0;
};

}  // namespace

std::vector<uint32_t> write_spirv(Shader& shader) { return ModuleWriter(shader).write(); }

}  // namespace sheen
