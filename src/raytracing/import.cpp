#include "raytracing/import.h"

#include <algorithm>
#include <cmath>

#include "eval/lane.h"
#include "eval/partial.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/debug_info.h"
#include "ir/grammar.h"
#include "ir/placement.h"
#include "ir/types.h"
#include "ir/walk.h"
#include "raytracing/stage.h"
#include "support/bits.h"
#include "support/error.h"

namespace sheen::rt {
namespace {

void merge_preamble(Shader& target, const Shader& source) {
  target.version = std::max(target.version, source.version);
  for (const Id id : source.preamble) {
    const Inst& inst = source[id];
    const auto known = std::ranges::find_if(target.preamble, [&](Id other) {
      return target.op(other) == inst.op &&
             (inst.op == Op::MemoryModel || std::ranges::equal(target[other].literals(), inst.literals()));
    });
    if (known == target.preamble.end()) {
      target.preamble.push_back(target.create(inst.op, {}, {}, inst.literals()));
    } else if (inst.op == Op::MemoryModel) {
      const std::span<uint32_t> models = target[*known].literals();
      if (models[1] != inst.literal(1)) fail("its memory model differs from that of the shaders before it");
      models[0] = std::max(models[0], inst.literal(0));  // physical addressing includes logical
    }
  }
}

uint64_t bits_for(const Shader& shader, Id type, const SpecValue& value) {
  if (is_bool(shader, type)) return value.bits != 0 ? 1 : 0;
  if (!value.number) return value.bits;
  const uint32_t width = bit_width(shader, type);
  if (is_float(shader, type)) return from_double(*value.number, width);
  const double range = std::ldexp(1, static_cast<int>(width));
  const double least = is_signed(shader, type) ? -range / 2 : 0;
  if (*value.number != std::floor(*value.number) || *value.number < least ||
      (width < 64 && *value.number >= least + range)) {
    fail("the specialisation constant {} is an integer of {} bits, so it cannot be {}", value.id, width, *value.number);
  }
  return value.bits;
}

class Import {
 public:
  Import(Shader& target, std::map<std::vector<uint32_t>, Id>& shared, Shader& source, const ImportOptions& options)
      : target_(target), shared_(shared), source_(source), options_(options) {}

  Id run(Id function) {
    need(function);
    for (const Id mode : source_.execution_modes) {
      if (source_[mode].operand(0) == function) need_parts(mode);
    }
    find_needs();
    for (const Id global : source_.globals) {
      if (needed_.get(global)) copies_[global] = import_global(global);
    }
    for (const Id pointer : forward_pointers_)
      target_[copies_[pointer]].operand(0) = copies_[source_[pointer].operand(0)];
    import_functions();
    for (const Id original : annotated_) import_annotations(original);
    for (const Id mode : source_.execution_modes) {
      if (source_[mode].operand(0) != function) continue;
      target_.execution_modes.push_back(
          target_.create(source_.op(mode), {}, copied_operands(mode), source_[mode].literals()));
    }
    return copies_[function];
  }

  // For walk(). A construct's operands are complete once its blocks exist.
  void enter_block(Id block) {
    position_ = copies_[block];
    target_.set_operands(position_, copied_operands(block));
  }
  void visit(Id id) {
    if (is_debug_info(source_, id)) return;
    target_.insert_before(position_, copy_code(id));
  }
  void leave(Id construct) { position_ = target_[copies_[construct]].next; }

 private:
  void need(Id id) {
    if (!id || !source_.is_global(id) || std::exchange(needed_[id], true)) return;
    pending_.push_back(id);
  }

  void need_parts(Id id) {
    need(source_.type_of(id));
    for (const Id operand : source_[id].operands()) need(operand);
    for (const Id annotation : annotations_of(source_, id)) {
      for (const Id operand : source_[annotation].operands()) need(operand);
    }
  }

  void find_needs() {
    while (!pending_.empty()) {
      const Id id = pending_.back();
      pending_.pop_back();
      need_parts(id);
      if (source_.op(id) != Op::Function) continue;
      for_each_in_function(source_, id, [&](Id inside) {
        if (!is_debug_info(source_, inside)) need_parts(inside);
      });
    }
  }

  SmallVector<Id> copied_operands(Id id) const {
    SmallVector<Id> operands;
    for (const Id operand : source_[id].operands()) operands.push_back(copies_.get(operand));
    return operands;
  }

  Id import_global(Id id) {
    const Inst& inst = source_[id];
    const Id type = copies_.get(inst.type);
    SmallVector<Id> operands = copied_operands(id);
    if (options_.specialisation) {
      if (const Id constant = specialised(id, type, operands)) return constant;
    }
    if (inst.op == Op::TypePointer && !operands[0]) {
      operands[0] = void_type(target_);
      forward_pointers_.push_back(id);
      return declare(id, type, operands);
    }
    const bool is_text = inst.op == Op::ExtInstImport || inst.op == Op::String;
    if (is_text || (is_interned_op(inst.op) && inst.flags.empty() && !has_any_decoration(source_, id)))
      return target_.intern(inst.op, type, operands, inst.literals());
    if (!inst.has(Trait::Type) && !is_from_outside(id)) return declare(id, type, operands);
    Id& known = shared_[signature(id, type, operands)];
    if (!known) known = declare(id, type, operands);
    return known;
  }

  bool is_from_outside(Id id) const {
    return source_.op(id) == Op::Variable &&
           (mode_of(source_, id) == Mode::PushConstant || mode_of(source_, id) == Mode::Input ||
            has_decoration(source_, id, spv::Decoration::Binding));
  }

  Id declare(Id id, Id type, Ids operands) {
    const Id copy = target_.add_global(source_.op(id), type, operands, source_[id].literals());
    target_[copy].flags = source_[id].flags;
    annotated_.push_back(id);
    return copy;
  }

  std::vector<uint32_t> signature(Id id, Id type, Ids operands) const {
    const Inst& inst = source_[id];
    std::vector<uint32_t> words{static_cast<uint32_t>(inst.op), type.index, inst.flags.bits()};
    const auto add = [&](Words part) {
      words.push_back(static_cast<uint32_t>(part.size()));
      words.insert(words.end(), part.begin(), part.end());
    };
    add(inst.literals());
    for (const Id operand : operands) add({operand.index});
    for (const Id annotation : annotations_of(source_, id)) {
      if (inst.op == Op::Variable && is_name(source_.op(annotation))) continue;
      add({static_cast<uint32_t>(source_.op(annotation)), 0});
      add(source_[annotation].literals());
    }
    return words;
  }

  // None unless it is a specialisation constant that can be evaluated.
  Id specialised(Id id, Id type, Ids operands) {
    const Inst& inst = source_[id];
    switch (inst.op) {
      case Op::SpecConstantTrue:
      case Op::SpecConstantFalse:
      case Op::SpecConstant: {
        uint64_t bits = inst.op == Op::SpecConstantTrue ? 1 : 0;
        for (uint32_t shift = 0; const uint32_t word : inst.literals())
          bits |= uint64_t{word} << std::exchange(shift, 32);
        for (const SpecValue& value : *options_.specialisation) {
          if (value.id == decoration_value(source_, id, spv::Decoration::SpecId)) bits = bits_for(target_, type, value);
        }
        return constant_of(target_, type, bits);
      }
      case Op::SpecConstantComposite:
        return are_known(target_, operands) ? composite_constant(target_, type, operands) : Id{};
      case Op::SpecConstantOp:
        return evaluate_partly(target_, *find_op(OpSet::Core, inst.literal(0)), type, operands,
                               inst.literals().subspan(1), {});
      default: return {};
    }
  }

  void import_functions() {
    std::vector<Id> functions;
    for (const Id function : source_.functions) {
      if (needed_.get(function)) functions.push_back(function);
    }
    for (const Id function : functions) target_.functions.push_back(copy_code(function));
    for (const Id function : functions) walk(source_, body_of(source_, function), *this);
  }

  Id copy_code(Id id) {
    const Inst& inst = source_[id];
    const Ids blocks = inst.has(Trait::Construct) || inst.op == Op::Function ? blocks_of(inst) : std::span<const Id>();
    for (const Id block : blocks) copies_[block] = target_.create(Op::Block, {}, {}, source_[block].literals());
    const Id copy = target_.create(inst.op, copies_.get(inst.type), copied_operands(id), inst.literals(), inst.flags);
    for (const Id block : blocks) target_[copies_[block]].set_owner(copy);
    if (options_.keep_lines) target_[copy].set_location(line_of(inst));
    if (source_.first_annotation(id)) annotated_.push_back(id);
    return copies_[id] = copy;
  }

  Location line_of(const Inst& inst) {
    const SourceLocation& place = source_[inst.location()];
    if (!place.file) return Location::None;
    const Id name = source_.op(place.file) == Op::String ? place.file : source_[place.file].operand(0);
    return target_.add_location(
        {target_.intern(Op::String, {}, {}, source_[name].literals()), place.line, place.column});
  }

  void import_annotations(Id original) {
    for (const Id id : annotations_of(source_, original))
      target_.annotate(target_.create(source_.op(id), {}, copied_operands(id), source_[id].literals()));
  }

  Shader& target_;
  std::map<std::vector<uint32_t>, Id>& shared_;
  Shader& source_;
  const ImportOptions& options_;
  SideTable<bool> needed_;
  std::vector<Id> pending_;
  SideTable<Id> copies_;
  std::vector<Id> forward_pointers_;
  std::vector<Id> annotated_;
  Id position_;
};

}  // namespace

Id Importer::add(Shader& source, Id entry_point, const ImportOptions& options) {
  merge_preamble(target_, source);
  return Import(target_, shared_, source, options).run(source[entry_point].operand(0));
}

Shader extract_entry_point(Shader& source, Id entry_point, const ImportOptions& options) {
  Shader shader;
  const Id function = Importer(shader).add(source, entry_point, options);
  std::vector<Id> variables;
  std::ranges::copy_if(shader.globals, std::back_inserter(variables),
                       [&](Id id) { return is_global_variable(shader, id); });
  shader.entry_points.push_back(make_entry_point(shader, model_of(source, entry_point),
                                                 entry_point_name(source, entry_point), function, variables));
  return shader;
}

}  // namespace sheen::rt
