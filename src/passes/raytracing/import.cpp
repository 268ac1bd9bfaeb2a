#include "passes/raytracing/import.h"

#include <algorithm>
#include <cmath>

#include "ir/annotations.h"
#include "ir/debug_info.h"
#include "ir/entry_points.h"
#include "ir/glsl_type_name.h"
#include "ir/placement.h"
#include "ir/types.h"
#include "ir/walk.h"
#include "passes/raytracing/stage.h"
#include "passes/specialize/blueprint.h"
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

// None if the type cannot hold the value.
std::optional<uint64_t> bits_for(const Shader& shader, Id type, const SpecValue& value) {
  if (!value.number) return value.bits;
  if (shader.contents(type).any(Content::Exotic)) return std::nullopt;
  const uint32_t width = bit_width(shader, type);
  if (is_float(shader, type))
    return std::isinf(rounded(*value.number, width)) ? std::nullopt : std::optional(from_double(*value.number, width));
  const double held = is_signed(shader, type) ? static_cast<double>(sign_extend(value.bits, width))
                                              : static_cast<double>(value.bits & low_mask(width));
  return held == *value.number ? std::optional(value.bits) : std::nullopt;
}

Shader with_constants_fixed(Shader& shader, std::span<const SpecValue> values) {
  const Blueprint blueprint(shader);
  std::vector<SpecBits> settings;
  for (const SpecValue& value : values) {
    const auto found = std::ranges::find(blueprint.settable, value.id, &SettableConstant::spec_id);
    if (found == blueprint.settable.end()) continue;
    const Id type = shader.type_of(found->constant);
    const std::optional<uint64_t> bits = bits_for(shader, type, value);
    if (!bits) {
      fail("the specialisation constant {} has the type {}, so it cannot be {}", value.id, glsl_type_name(shader, type),
           *value.number);
    }
    settings.push_back({value.id, *bits});
  }
  return specialize(blueprint, settings, Unset::TakeDefaults).shader;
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
    if (!inst.has(Trait::Type) && !is_from_outside(id)) return declare(id, type, operands);
    Id& known = shared_[signature(id, type, operands)];
    if (!known) known = declare(id, type, operands);
    return known;
  }

  bool is_from_outside(Id id) const {
    if (source_.op(id) == Op::UntypedVariableKHR)
      return has_decoration(source_, id, spv::Decoration::BuiltIn);  // a heap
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
      if (is_global_variable(source_, id) && is_name(source_.op(annotation))) continue;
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
  bool keep_lines_;
  SideTable<bool> needed_;
  std::vector<Id> pending_;
  SideTable<Id> copies_;
  std::vector<Id> forward_pointers_;
  std::vector<Id> annotated_;
  Id position_;
};

}  // namespace

Id Importer::add(Shader& source, Id entry_point, bool keep_lines) {
  merge_preamble(target_, source);
  return Import(target_, shared_, source, keep_lines).run(entry_function_of(source[entry_point]));
}

Shader extract_entry_point(Shader& source, Id entry_point, const ImportOptions& options) {
  Shader shader;
  const Id function = Importer(shader).add(source, entry_point, options.keep_lines);
  std::vector<Id> variables;
  std::ranges::copy_if(shader.globals, std::back_inserter(variables),
                       [&](Id id) { return is_global_variable(shader, id); });
  shader.entry_points.push_back(make_entry_point(shader, model_of(source, entry_point),
                                                 entry_point_name(source[entry_point]), function, variables));
  if (options.specialisation) return with_constants_fixed(shader, *options.specialisation);
  return shader;
}

}  // namespace sheen::rt
