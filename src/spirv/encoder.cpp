#include "spirv/encoder.h"

#include <algorithm>

#include "ir/annotations.h"
#include "ir/debug_info.h"
#include "ir/lowered.h"
#include "ir/strings.h"
#include "ir/types.h"
#include "passes/edit/float_controls.h"
#include "spirv/older_debug_set.h"
#include "support/error.h"

namespace sheen {
namespace {

[[noreturn, gnu::noinline]] void report_too_long(size_t length) {
  fail("an instruction needs {} words, and SPIR-V allows 65535", length);
}

uint32_t first_word(uint32_t opcode, size_t length) {
  if (length > 0xFFFF) report_too_long(length);
  return static_cast<uint32_t>(length) << 16 | opcode;
}

// For so few words, this is quicker than insert().
[[gnu::always_inline]] inline void append(WordList& out, Words words) {
  for (const uint32_t word : words) out.push_back(word);
}

// For the few instructions that have an id after a literal.
[[gnu::noinline]] void interleave(Op op, std::span<const uint32_t> ids, std::span<const uint32_t> literals,
                                  WordList& out) {
  for (ShapeCursor shape(op); !ids.empty() && !literals.empty();) {
    std::span<const uint32_t>& source = shape.at_id() ? ids : literals;
    const size_t width = shape.at_id() ? 1 : literal_width(shape.kind(), literals);
    append(out, source.first(width));
    shape.advance(source[0]);
    source = source.subspan(width);
  }
  append(out, ids);
  append(out, literals);
}

[[noreturn, gnu::noinline]] void report_lowered(const Inst& inst) {
  fail("SPIR-V cannot hold {}, which the pass '{}' makes; write the shader as .sir", op_name(inst.op),
       lowering_that_makes(inst));
}

}  // namespace

void put(WordList& out, Op op, Words operands) {
  out.push_back(first_word(op_info(op).number, 1 + operands.size()));
  append(out, operands);
}

Encoder::Encoder(Shader& source) : shader(source), needs(source) {
  const auto import = std::ranges::find_if(shader.globals, [&](Id id) { return is_debug_import(shader[id]); });
  if (import == shader.globals.end()) return;
  own_debug_import_ = *import;
  writes_older_debug_set_ = string_in(shader[*import].literals()) == older_debug_set;
}

[[gnu::noinline]] uint32_t Encoder::give_number(Id id) {
  if (shader.is_global(id)) unexplored_.push_back(id);
  return numbers_[id] = new_number();
}

void Encoder::number_dependencies() {
  while (!unexplored_.empty()) {
    const Id id = take_last(unexplored_);
    const Inst& inst = shader[id];
    if (inst.op == Op::Function) continue;
    if (inst.type) number(inst.type);
    if (inst.has(Trait::Weak)) import_of(OpSet::DebugInfo);
    number_operands(inst);
    if (const Id file = shader[inst.location()].file) number(file);
    for (const Id annotation : annotations_of(shader, id)) {
      if (is_stale(shader, shader[annotation])) continue;
      for (const Id operand : shader[annotation].operands().subspan(1)) number(operand);
    }
  }
}

void Encoder::number_operands(const Inst& global) {
  const auto number_if_kept = [&](Id operand) {
    if (!shader[operand].removed()) number(operand);
  };
  if (writes_older_debug_set_ && global.has(Trait::Weak)) {
    for_each_older_operand(shader, global, [&](OlderOperand role, Id operand) {
      if (role != OlderOperand::Number) number_if_kept(operand);
    });
  } else {
    for (const Id operand : global.operands()) number_if_kept(operand);
  }
}

[[gnu::noinline]] uint32_t Encoder::import_of(OpSet set) {
  uint32_t& known = set == OpSet::Glsl ? glsl_import_ : debug_import_;
  if (known == 0 && set == OpSet::DebugInfo && own_debug_import_) known = number(own_debug_import_);
  if (known == 0)
    known =
        number(shader.intern(Op::ExtInstImport, {}, {}, string_words(set == OpSet::Glsl ? "GLSL.std.450" : debug_set)));
  return known;
}

void Encoder::encode(WordList& out, Id id) {
  SmallVector<uint32_t> operands;
  for (const Id operand : shader[id].operands()) operands.push_back(number(operand));
  encode(out, id, operands);
}

[[gnu::flatten]] void Encoder::encode(WordList& out, Id id, Words operands) {
  const Inst& inst = shader[id];
  const OpInfo& info = op_info(inst.op);
  if (info.set == OpSet::Lowered) report_lowered(inst);
  const bool is_extended = info.set != OpSet::Core;
  const size_t head = 1 + size_t{info.has_type} + size_t{info.has_result} + (is_extended ? 2 : 0);
  out.push_back(first_word(is_extended ? op_info(Op::ExtInst).number : info.number,
                           head + operands.size() + inst.literals().size()));
  if (info.has_type) out.push_back(number(inst.type));
  if (info.has_result) out.push_back(number_result(id));
  if (is_extended) append(out, {import_of(info.set), info.number});
  if (operands.size() > info.leading_ids && !inst.literals().empty()) {
    interleave(inst.op, operands, inst.literals(), out);
  } else {
    append(out, operands);
    append(out, inst.literals());
  }
  needs.note(inst);
  if (info.has_result) encode_annotations(id);
}

void Encoder::encode_extended(WordList& out, Id id, Words operands, bool refers_forward) {
  const size_t start = out.size();
  encode(out, id, operands);
  const Op op = refers_forward ? Op::ExtInstWithForwardRefsKHR : Op::ExtInst;
  out[start] = first_word(op_info(op).number, out.size() - start);
  needs.add(Feature(op));
}

[[gnu::noinline]] void Encoder::put_annotations(Id id) {
  for (const Id annotation : annotations_of(shader, id)) {
    if (!is_stale(shader, shader[annotation])) encode(is_name(shader.op(annotation)) ? names : decorations, annotation);
  }
}

[[gnu::noinline]] void Encoder::put_flags(Id id) {
  using spv::Decoration;
  const Flags flags = shader[id].flags;
  const uint32_t target = number(id);
  const auto put_if = [&](Flag flag, Decoration decoration) {
    if (!flags.any(flag)) return;
    put(decorations, Op::Decorate, {target, static_cast<uint32_t>(decoration)});
    needs.add(Feature(decoration));
  };
  put_if(Flag::RelaxedPrecision, Decoration::RelaxedPrecision);
  put_if(Flag::NonUniform, Decoration::NonUniform);
  put_if(Flag::NoSignedWrap, Decoration::NoSignedWrap);
  put_if(Flag::NoUnsignedWrap, Decoration::NoUnsignedWrap);
  if (flags.any(Flag::FastMathMode)) {
    put(decorations, Op::Decorate,
        {target, static_cast<uint32_t>(Decoration::FPFastMathMode), fast_math_mode_of(flags)});
    needs.add(Feature(Decoration::FPFastMathMode));
  } else {
    put_if(Flag::NoContraction, Decoration::NoContraction);
  }
}

uint32_t Encoder::put_debug(WordList& out, Op op, Words operands) {
  const uint32_t result = new_number();
  SmallVector<uint32_t> words;
  words.append(Words{number(void_type(shader)), result, import_of(OpSet::DebugInfo), op_info(op).number});
  words.append(operands);
  put(out, Op::ExtInst, words);
  return result;
}

}  // namespace sheen
