#include "passes/edit/importer.h"

#include <algorithm>
#include <optional>

#include "ir/annotations.h"
#include "ir/debug_info.h"
#include "ir/placement.h"
#include "ir/types.h"
#include "ir/walk.h"
#include "support/error.h"

namespace sheen {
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

class Import {
 public:
  Import(Shader& target, std::map<std::vector<uint32_t>, Id>& shared, Shader& source, bool keep_lines)
      : target_(target), shared_(shared), source_(source), keep_lines_(keep_lines) {}

  Id run(Id function) {
    need(function);
    for (const Id mode : source_.execution_modes) {
      if (source_[mode].operand(0) == function) need_parts(mode);
    }
    find_needs();
    import_needs();
    for (const Id mode : source_.execution_modes) {
      if (source_[mode].operand(0) == function) target_.execution_modes.push_back(plain_copy(mode));
    }
    return copies_[function];
  }

  void run_whole(uint32_t interface_group) {
    interface_group_ = interface_group;
    // An import matches its export, whatever each module calls the structs in its type.
    for (const Ids list : {Ids(source_.globals), Ids(source_.functions)}) {
      for (const Id id : list) {
        if (is_linked(source_, id))
          need(source_.op(id) == Op::Function ? function_type_of(source_[id]) : source_.type_of(id));
      }
    }
    find_needs();
    is_in_linked_type_ = std::exchange(needed_, {});
    for (const Id id : source_.globals) needed_[id] = !source_[id].removed();
    for (const Id id : source_.functions) needed_[id] = true;
    import_needs();
    for (const Id id : source_.entry_points) target_.entry_points.push_back(plain_copy(id));
    for (const Id id : source_.execution_modes) target_.execution_modes.push_back(plain_copy(id));
    for (const Id id : source_.source_notes) target_.source_notes.push_back(plain_copy(id));
  }

  // For walk(). A construct's operands are complete once its blocks exist.
  void enter_block(Id block) {
    position_ = copies_[block];
    target_.set_operands(position_, copied_operands(block));
  }
  void visit(Id id) {
    if (!is_whole() && is_debug_info(source_, id)) return;
    target_.insert_before(position_, copy_code(id));
  }
  void leave(Id construct) { position_ = target_[copies_[construct]].next; }

 private:
  bool is_whole() const { return interface_group_.has_value(); }

  void import_needs() {
    for (const Id global : source_.globals) {
      if (needed_.get(global)) copies_[global] = import_global(global);
    }
    for (const Id pointer : forward_pointers_)
      target_[copies_[pointer]].operand(0) = copies_[source_[pointer].operand(0)];
    import_functions();
    for (const Id id : may_look_ahead_) target_.set_operands(copies_[id], copied_operands(id));
    for (const Id original : annotated_) import_annotations(original);
  }

  Id plain_copy(Id id) { return target_.create(source_.op(id), {}, copied_operands(id), source_[id].literals()); }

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
      const Id id = take_last(pending_);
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
    if (inst.op == Op::TypePointer && !operands[0]) {
      operands[0] = void_type(target_);
      forward_pointers_.push_back(id);
      return declare(id, type, operands);
    }
    const bool is_text = inst.op == Op::ExtInstImport || inst.op == Op::String;
    if (is_text || (is_interned_op(inst.op) && inst.flags.empty() && !has_any_decoration(source_, id)))
      return target_.intern(inst.op, type, operands, inst.literals());
    if (may_refer_forward(inst.op) && !inst.has(Trait::Type)) may_look_ahead_.push_back(id);
    if (!inst.has(Trait::Type) && !is_from_outside(id)) return declare(id, type, operands);
    Id& known = shared_[signature(id, type, operands)];
    if (!known) known = declare(id, type, operands);
    return known;
  }

  bool is_from_outside(Id id) const {
    if (is_linked(source_, id)) return false;
    if (source_.op(id) == Op::UntypedVariableKHR)
      return has_decoration(source_, id, spv::Decoration::BuiltIn);  // a heap
    return source_.op(id) == Op::Variable &&
           (mode_of(source_, id) == Mode::PushConstant || mode_of(source_, id) == Mode::Input ||
            (is_whole() && mode_of(source_, id) == Mode::Output) ||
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
    if (inst.op == Op::Variable && (mode_of(source_, id) == Mode::Input || mode_of(source_, id) == Mode::Output))
      add({interface_group_.value_or(0)});
    const bool is_nameless = is_global_variable(source_, id) || is_in_linked_type_.get(id);
    for (const Id operand : operands) add({operand.index});
    for (const Id annotation : annotations_of(source_, id)) {
      if (is_nameless && is_name(source_.op(annotation))) continue;
      add({static_cast<uint32_t>(source_.op(annotation)), 0});
      add(source_[annotation].literals());
      for (const Id operand : source_[annotation].operands().subspan(1)) add({copies_.get(operand).index});
    }
    return words;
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
    if (keep_lines_) target_[copy].set_location(line_of(inst));
    if (inst.has(Trait::Weak)) may_look_ahead_.push_back(id);
    if (source_.first_annotation(id)) annotated_.push_back(id);
    return copies_[id] = copy;
  }

  Location line_of(const Inst& inst) {
    const SourceLocation& place = source_[inst.location()];
    if (is_whole() && inst.location() != Location::None) {
      SourceLocation copy = place;
      for (Id* id : {&copy.file, &copy.scope, &copy.inlined_at}) *id = copies_.get(*id);
      return target_.add_location(copy);
    }
    if (!place.file) return Location::None;
    const Id name = source_.op(place.file) == Op::String ? place.file : source_[place.file].operand(0);
    return target_.add_location(
        {target_.intern(Op::String, {}, {}, source_[name].literals()), place.line, place.column});
  }

  void import_annotations(Id original) {
    for (const Id id : annotations_of(source_, original)) target_.annotate(plain_copy(id));
  }

  Shader& target_;
  std::map<std::vector<uint32_t>, Id>& shared_;
  Shader& source_;
  bool keep_lines_;
  SideTable<bool> needed_;
  std::vector<Id> pending_;
  SideTable<Id> copies_;
  std::vector<Id> forward_pointers_;
  std::vector<Id> annotated_;
  std::vector<Id> may_look_ahead_;  // debug information, whose operands are set last
  std::optional<uint32_t> interface_group_;
  SideTable<bool> is_in_linked_type_;
  Id position_;
};

}  // namespace

Id Importer::add(Shader& source, Id entry_point, bool keep_lines) {
  merge_preamble(target_, source);
  return Import(target_, shared_, source, keep_lines).run(entry_function_of(source[entry_point]));
}

void Importer::add_whole(Shader& source, uint32_t interface_group) {
  merge_preamble(target_, source);
  Import(target_, shared_, source, true).run_whole(interface_group);
}

}  // namespace sheen
