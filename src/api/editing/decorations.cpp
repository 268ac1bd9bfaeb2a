// Names and decorations.
#include "api/editing/view.h"
#include "ir/annotations.h"
#include "ir/check/decoration_targets.h"
#include "ir/strings.h"
#include "passes/edit/float_controls.h"

namespace sheen::ir {
namespace {

using MemberIndex = std::optional<size_t>;  // none for the target itself

spv::Decoration spirv(Decoration which) { return static_cast<spv::Decoration>(which); }

std::optional<Decoration> decoration_named(const View& context, std::string_view name) {
  if (!context) return std::nullopt;
  if (const std::optional<uint32_t> number = enumerant_named(OperandKind::Decoration, name))
    return static_cast<Decoration>(*number);
  context.state->attempt([&] { context.reject(formatted("there is no decoration named '{}'", name)); });
  return std::nullopt;
}

// For the decorations that the IR keeps as flags.
Flags flag_for(Decoration which) {
  switch (which) {
    case Decoration::RelaxedPrecision: return Flag::RelaxedPrecision;
    case Decoration::NonUniform: return Flag::NonUniform;
    case Decoration::NoSignedWrap: return Flag::NoSignedWrap;
    case Decoration::NoUnsignedWrap: return Flag::NoUnsignedWrap;
    case Decoration::NoContraction: return Flag::NoContraction;
    case Decoration::FPFastMathMode: return Flag::FastMathMode;
    default: return {};
  }
}

void require_member(const View& view, size_t member) {
  if (!view.is(Op::TypeStruct) || member >= view->operands().size())
    view.reject(formatted("{} has no member {}", describe(view.shader(), view.id), member));
}

void require_text(const View& view, std::string_view text) {
  if (text.find('\0') != std::string_view::npos) view.reject("a string of SPIR-V cannot hold a zero byte");
}

void require_result(const View& view) {
  if (!view->type && !view->has(Trait::Type))
    view.reject(formatted("{} has no result to name or decorate", op_name(view->op)));
}

void require_target(const View& view, MemberIndex member, Decoration which) {
  Shader& shader = view.shader();
  member ? require_member(view, *member) : require_result(view);
  const std::string_view name = name_of_enumerant(OperandKind::Decoration, which);
  if (!can_decorate(spirv(which), view->op, member.has_value())) {
    view.reject(formatted("{} cannot decorate {}{}", name, member ? "a member of " : "", describe(shader, view.id)));
  }
  if (is_interned_op(view->op) && !has_any_decoration(shader, view.id) &&
      shader.intern(view->op, view->type, view->operands(), view->literals()) == view.id)
    view.reject(formatted("{} cannot decorate this {}, which is shared; decorate a clone", name, op_name(view->op)));
}

void take_off(const View& view, MemberIndex member, Decoration which) {
  remove_annotations_if(view.shader(), view.id, [&](const Inst& note) {
    return is_decoration(note, spirv(which)) && is_member_decoration(note.op) == member.has_value() &&
           (!member || note.literal(0) == *member);
  });
}

void put_on(const View& view, sheen::Op op, MemberIndex member, Decoration which, std::vector<uint32_t> words) {
  Shader& shader = view.shader();
  require_target(view, member, which);
  words.insert(words.begin(), static_cast<uint32_t>(which));
  if (member) words.insert(words.begin(), static_cast<uint32_t>(*member));
  const Id note = shader.create(op, {}, {view.id}, words);
  view.check(note, formatted("cannot decorate {} with {}", describe(shader, view.id),
                             name_of_enumerant(OperandKind::Decoration, which)));
  if (const Flags flag = flag_for(which); !member && !flag.empty()) {
    if (which == Decoration::NoContraction) view->flags |= exact_float;
    if (which == Decoration::FPFastMathMode)
      view->flags = (view->flags - exact_float) | flags_of_fast_math_mode(words[1]);
    view->flags |= flag;
    return;
  }
  take_off(view, member, which);
  shader.annotate(note);
  if (view.is_code()) view->flags |= Flag::Pinned;  // or a pass would lose it
}

}  // namespace

std::optional<uint32_t> Node::decoration(std::string_view decoration_name) const {
  const std::optional<Decoration> which = decoration_named(View(*this), decoration_name);
  return which ? decoration(*which) : std::nullopt;
}

std::optional<uint32_t> Node::member_decoration(size_t member, std::string_view decoration_name) const {
  const std::optional<Decoration> which = decoration_named(View(*this), decoration_name);
  return which ? member_decoration(member, *which) : std::nullopt;
}

std::optional<uint32_t> Node::decoration(Decoration which) const {
  const View view(*this);
  if (!view) return std::nullopt;
  if (view->flags.any(flag_for(which))) return which == Decoration::FPFastMathMode ? fast_math_mode_of(view->flags) : 0;
  if (!has_decoration(view.shader(), view.id, spirv(which))) return std::nullopt;
  return decoration_value(view.shader(), view.id, spirv(which)).value_or(0);
}

std::optional<uint32_t> Node::member_decoration(size_t member, Decoration which) const {
  const View view(*this);
  if (!view || member >= view->operands().size()) return std::nullopt;
  const Id found = find_member_decoration(view.shader(), view.id, static_cast<uint32_t>(member), spirv(which));
  if (!found) return std::nullopt;
  const std::span<const uint32_t> words = view.shader()[found].literals();
  return words.size() > 2 ? words[2] : 0;
}

std::optional<BuiltIn> Node::built_in() const {
  const std::optional<uint32_t> number = decoration(Decoration::BuiltIn);
  return number ? std::optional(static_cast<BuiltIn>(*number)) : std::nullopt;
}

std::string_view Node::member_name(size_t member) const {
  const View view(*this);
  if (!view || member >= view->operands().size()) return {};
  return sheen::member_name(view.shader(), view.id, static_cast<uint32_t>(member));
}

Node Node::set_name(std::string_view text) const {
  return edit(View(*this), [&](const View& view) {
    if (!view) fail("a Node that was removed cannot be named");
    require_result(view);
    require_text(view, text);
    if (!text.empty() || !name().empty()) sheen::set_name(view.shader(), view.id, text);
    return view.id;
  });
}

Node Node::set_member_name(size_t member, std::string_view text) const {
  return edit_declarations(*this, [&](const View& view) {
    require_member(view, member);
    require_text(view, text);
    std::vector<uint32_t> words = string_words(text);
    words.insert(words.begin(), static_cast<uint32_t>(member));
    remove_annotations_if(view.shader(), view.id, [&](const Inst& note) {
      return note.op == sheen::Op::MemberName && note.literal(0) == member;
    });
    if (!text.empty()) view.shader().annotate(view.shader().create(sheen::Op::MemberName, {}, {view.id}, words));
    return view.id;
  });
}

Node Node::decorate(Decoration which, const std::vector<Word>& parameters) const {
  return edit_declarations(*this, [&](const View& view) {
    put_on(view, sheen::Op::Decorate, {}, which, bits_of(parameters));
    return view.id;
  });
}

Node Node::decorate_with_text(Decoration which, std::string_view text, const std::vector<Word>& parameters) const {
  return edit_declarations(*this, [&](const View& view) {
    require_text(view, text);
    std::vector<uint32_t> words = string_words(text);
    for (const Word word : parameters) words.push_back(word.bits);
    put_on(view, which == Decoration::LinkageAttributes ? sheen::Op::Decorate : sheen::Op::DecorateString, {}, which,
           words);
    return view.id;
  });
}

Node Node::decorate_member(size_t member, Decoration which, const std::vector<Word>& parameters) const {
  return edit_declarations(*this, [&](const View& view) {
    put_on(view, sheen::Op::MemberDecorate, member, which, bits_of(parameters));
    return view.id;
  });
}

Node Node::undecorate(Decoration which) const {
  return edit_declarations(*this, [&](const View& view) {
    view->flags = view->flags - flag_for(which);
    take_off(view, {}, which);
    return view.id;
  });
}

Node Node::undecorate_member(size_t member, Decoration which) const {
  return edit_declarations(*this, [&](const View& view) {
    require_member(view, member);
    take_off(view, member, which);
    return view.id;
  });
}

}  // namespace sheen::ir
