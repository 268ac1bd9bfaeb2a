#include "spirv/read_code.h"

#include <algorithm>

#include "analysis/memory.h"
#include "ir/annotations.h"
#include "ir/check/verify.h"
#include "ir/constants.h"
#include "ir/placement.h"
#include "ir/types.h"
#include "passes/edit/repairs.h"
#include "spirv/hlsl_habits.h"
#include "support/error.h"

namespace sheen {
namespace {

// A resource as a value, or a local or private variable that holds one.
bool is_copy_of_resource(const Shader& shader, Id id) {
  const Id type = shader.type_of(id);
  if (!type || shader.op(id) == Op::Function) return false;
  if (shader.op(type) != Op::TypePointer) return shader.contents(type).any(Content::Handle);
  return (mode_of(shader, id) == Mode::Function || mode_of(shader, id) == Mode::Private) &&
         shader.contents(held_type(shader, id)).any(Content::Handle | Content::LogicalPointer);
}

// These bypass translate(), which notes float tests and lets a Select follow its operands' types.
bool is_plain_arithmetic(Op op) {
  return op == Op::CompositeExtract ||
         (has_trait(op, Trait::Componentwise) && !in_family(op, Family::FloatTest) && op != Op::Select);
}

}  // namespace

void CodeReader::begin_basic_block() {
  location_ = {};
  builder_.set_location(Location::None);
}

void CodeReader::translate(uint32_t begin, uint32_t end) {
  for (uint32_t offset = begin; offset < end;) {
    const RawInst raw = decoder_.binary.at(offset);
    offset = raw.end();
    if (raw.op != Op::Phi && raw.op != Op::SelectionMerge && raw.op != Op::LoopMerge && raw.op != Op::Nop) take(raw);
  }
}

void CodeReader::translate_lead(uint32_t begin, uint32_t end) {
  for (uint32_t offset = begin; offset < end;) {
    const RawInst raw = decoder_.binary.at(offset);
    offset = raw.end();
    if (decoder_.is_debug(raw)) take(raw);
  }
}

[[gnu::noinline]] void CodeReader::note_stray(Id value) { strays_.push_back(value); }

[[gnu::always_inline]] inline Id CodeReader::emit(const Decoded& decoded) {
  SmallVector<Id> operands;
  for (const uint32_t id : decoded.ids) operands.push_back(value(id));
  const Id type = decoded.type != 0 ? decoder_.lookup_type(decoded.type) : Id{};
  return builder_.emit(decoded.op, type, operands, decoded.literals);
}

[[gnu::always_inline]] inline void CodeReader::take_arithmetic(const Decoded& decoded) {
  const Id id = emit(decoded);
  checker_.check(id);
  shader_[id].flags = define(decoded.result, id).flags;
}

[[gnu::always_inline]] inline void CodeReader::take(const RawInst& raw) {
  const Decoded decoded = decoder_.decode(raw);
  if (is_plain_arithmetic(decoded.op)) {
    take_arithmetic(decoded);
    return;
  }
  const bool may_locate = decoded.op == Op::Line || decoded.op == Op::NoLine || has_trait(decoded.op, Trait::Weak);
  if ((may_locate && update_location(decoded)) || (is_ext_inst(decoded.op) && is_dropped(decoded))) return;
  if (decoded.op == Op::Undef) {
    check_instruction(shader_, define(decoded.result, undef(shader_, decoder_.lookup_type(decoded.type))).id);
  } else if (has_trait(decoded.op, Trait::Weak)) {
    translate_debug(decoded);
  } else {
    translate(decoded);
  }
}

// A non-semantic instruction may name any id, and any tool may remove it.
bool CodeReader::is_dropped(const Decoded& extended) {
  const IdKind set = decoder_.entry(extended.ids[0]).kind;
  if (set != IdKind::NonSemanticSet) return is_debug_set(set);
  return std::ranges::any_of(extended.ids.subspan(1), [&](uint32_t id) {
    const IdEntry& entry = decoder_.entry(id);
    if (entry.kind == IdKind::Undefined) return extended.op == Op::ExtInstWithForwardRefsKHR;  // else it is an error
    if (!entry.id) return true;                               // a label, or what comes later or was itself dropped
    if (is_copy_of_resource(shader_, entry.id)) return true;  // legalisation has to be free to remove it
    // No Param can carry a void result, and that of a call or of debug information may vanish.
    const bool is_void = !shader_.is_global(entry.id) && shader_.op(shader_.type_of(entry.id)) == Op::TypeVoid;
    return is_void && !(is_ext_inst(shader_.op(entry.id)) && is_visible(entry));
  });
}

Id CodeReader::translate(const Decoded& decoded) {
  if (const Placement place = placement_of(decoded.op); place != Placement::Code && place != Placement::GlobalsOrCode)
    fail("this instruction cannot stand inside a function");
  const Op op = decoded.op;
  const Id id = emit(decoded);
  if (op == Op::FunctionCall && has_mismatched_pointer(shader_, shader_[id])) {
    findings.passes_mismatched_pointers = true;
  } else if (op != Op::Return && op != Op::ReturnValue) {
    findings.passes_mismatched_pointers |= accept_hlsl_habits(shader_, id);
    checker_.check(id);
  }
  if ((op == Op::Variable || op == Op::UntypedVariableKHR) && mode_of(shader_, id) != Mode::Function)
    fail("a variable in a function must have the storage class Function");
  if (op == Op::Store && mode_of(shader_, pointer_of(shader_[id])) == Mode::Uniform)
    findings.written_uniforms.push_back(root_of(shader_, pointer_of(shader_[id])));
  if (decoded.result != 0) shader_[id].flags = define(decoded.result, id).flags;
  if (op == Op::FunctionCall) findings.calls.push_back({shader_[open_blocks_[1]].owner(), callee_of(shader_[id])});
  findings.may_name_functions |= has_trait(op, Trait::Unlisted);
  findings.tests_special_floats |= op == Op::IsNan || op == Op::IsInf;
  return id;
}

// Debug information never makes a module fail, nor a value cross a construct: what cannot be seen is dropped.
void CodeReader::translate_debug(const Decoded& decoded) {
  SmallVector<Id> operands;
  for (const uint32_t id : decoded.ids) {
    const IdEntry& entry = decoder_.entry(id);
    if (!entry.id || !is_visible(entry)) return;
    operands.push_back(entry.id);
  }
  // A parameter that is passed by value has no address.
  const bool is_value = decoded.op == Op::DebugDeclare && !is_pointer(shader_, shader_.type_of(operands[1]));
  define(decoded.result, builder_.emit(is_value ? Op::DebugValue : decoded.op, void_type(shader_), operands));
}

uint32_t CodeReader::debug_number(uint32_t id) { return constant_index(shader_, decoder_.lookup(id)).value_or(0); }

bool CodeReader::update_location(const Decoded& decoded) {
  const auto global = [&](size_t index, auto is_right_kind) {
    const Id id = decoder_.lookup(decoded.ids[index]);
    if (!shader_.is_global(id) || !is_right_kind(shader_.op(id)))
      fail("%{} is the wrong kind of operand", decoded.ids[index]);
    return id;
  };
  const auto is_unknown_scope = [&](uint32_t id) {
    const IdEntry& entry = decoder_.entry(id);
    return entry.kind == IdKind::Ignored || is_ext_inst(shader_.op(entry.id));
  };
  const auto set_line = [&](SourceLocation line) {
    line.scope = location_.scope;
    line.inlined_at = location_.inlined_at;
    location_ = line;
  };
  switch (decoded.op) {
    case Op::Line:
      set_line({global(0, [](Op op) { return op == Op::String; }), decoded.literals[0], decoded.literals[1]});
      break;
    case Op::DebugLine:
      set_line({global(0, [](Op op) { return op == Op::DebugSource; }), debug_number(decoded.ids[1]),
                debug_number(decoded.ids[3]), debug_number(decoded.ids[2]), debug_number(decoded.ids[4])});
      break;
    case Op::NoLine:
    case Op::DebugNoLine: set_line({}); break;
    case Op::DebugScope:
      if (is_unknown_scope(decoded.ids[0])) {
        location_.scope = location_.inlined_at = {};
        break;
      }
      location_.scope = global(0, [](Op op) { return has_trait(op, Trait::Weak); });
      location_.inlined_at = decoded.ids.size() > 1 ? global(1, [](Op op) { return op == Op::DebugInlinedAt; }) : Id{};
      break;
    case Op::DebugNoScope: location_.scope = location_.inlined_at = {}; break;
    default: return false;
  }
  builder_.set_location(shader_.add_location(location_));
  return true;
}

Id CodeReader::value_of_type(uint32_t id, Id type) {
  const Id found = value(id);
  const Op op = shader_.op(found);
  const bool is_stale = is_stale_type(shader_, type, shader_.type_of(found));
  findings.passes_mismatched_pointers |= is_stale;
  if ((shader_.type_of(found) != type && !is_stale) || op == Op::Function || shader_.op(type) == Op::TypeVoid) {
    fail("%{} is not a value of the type needed here", id);
  }
  return found;
}

}  // namespace sheen
