// The half of LineParser that reads attributes and keeps the symbols; parse_operands.cpp has the other.
#include "ir/text/line_parser.h"

#include <algorithm>

#include "ir/check/verify.h"
#include "ir/control_flow.h"
#include "ir/strings.h"
#include "ir/text/syntax.h"

namespace sheen::text {
namespace {

// Names come first, as a symbol's would.
void add_implied_name(std::vector<Form>& annotations, size_t first, Form name, std::string_view symbol) {
  const auto own = annotations.begin() + static_cast<ptrdiff_t>(first);
  const std::string_view implied = implied_name(symbol);
  if (implied.empty() || std::any_of(own, annotations.end(), [&](const Form& form) { return form.op == name.op; }))
    return;
  for (const uint32_t word : string_words(implied)) name.literals.push_back(word);
  annotations.insert(own, std::move(name));
}

bool names_right_kinds(const Shader& shader, const SourceLocation& location) {
  const auto fits = [&](Id part, bool is_right) {
    return shader[part].removed() || (is_right && shader.is_global(part));
  };
  const Op file = shader.op(location.file);
  return fits(location.file, file == Op::String || file == Op::DebugSource) &&
         fits(location.scope, shader[location.scope].has(Trait::Weak)) &&
         fits(location.inlined_at, shader[location.inlined_at].has(Trait::Weak));
}

const FlagWord* find_flag(std::string_view word) {
  const auto found = std::ranges::find(flag_words, word, &FlagWord::word);
  return found == flag_words.end() ? nullptr : &*found;
}

}  // namespace

Symbol LineParser::parse_symbol(char sigil) {
  const size_t offset = in_.offset();
  return {in_.symbol(sigil), offset};
}

Id LineParser::parse_global(Forward forward) {
  const Symbol symbol = parse_symbol('@');
  Id& id = globals_[symbol.name];
  if (!id) {
    id = shader_.create(Op::Nop);
    is_forward_[id] = true;
    offsets_[id] = symbol.offset;
  }
  if (forward == Forward::No && is_forward_.get(id))
    in_.fail_at(symbol.offset, formatted("@{} is not declared above", symbol.name));
  return id;
}

void LineParser::bind_global(Symbol symbol, Id id) {
  const Id earlier = std::exchange(globals_[symbol.name], id);
  if (!earlier) return;
  if (!is_forward_.get(earlier)) in_.fail_at(symbol.offset, formatted("@{} is declared twice", symbol.name));
  shader_.replace(earlier, id);
}

void LineParser::define(Id id, char sigil, Symbol symbol, Attributes attributes) {
  offsets_[id] = symbol.offset;
  shader_[id].flags |= attributes.flags;
  set_weights(shader_, id, attributes.weights);
  if (attributes.location) locations_.push_back({id, *attributes.location});
  add_implied_name(attributes.annotations, 0, {Op::Name, {}, {id}}, symbol.name);
  for (Form& form : attributes.annotations) {
    form.operands[0] = id;
    shader_.annotate(shader_.create(form.op, {}, form.operands, form.literals));
  }
  if (symbol.name.empty()) return;
  if (sigil == '@') {
    bind_global(symbol, id);
  } else if (!locals_.emplace(symbol.name, id).second) {
    in_.fail_at(symbol.offset, formatted("%{} is defined twice", symbol.name));
  }
}

void LineParser::check(Id id, size_t offset) {
  try {
    check_instruction(shader_, id);
  } catch (const CompileError& error) {
    in_.fail_at(offset, error.what());
  }
}

Id LineParser::intern(const Form& form, size_t offset) {
  const uint32_t first_new = shader_.id_bound();
  const Id id = shader_.intern(form.op, form.type, form.operands, form.literals);
  if (id.index >= first_new) {
    offsets_[id] = offset;
    check(id, offset);
  }
  return id;
}

Form LineParser::parse_annotation(std::optional<uint32_t> member) {
  const auto entry = std::ranges::find_if(
      annotation_words, [&](const AnnotationWord& known) { return known.word.empty() || in_.accept_word(known.word); });
  Form form{member ? entry->member_op : entry->op, {}, {Id{}}};
  if (member) form.literals = {*member};
  parse_operands(form, Forward::Yes);
  return form;
}

void LineParser::parse_member_annotations(uint32_t member, std::string_view symbol, std::vector<Form>& annotations) {
  const size_t first = annotations.size();
  while (in_.accept("[")) {
    annotations.push_back(parse_annotation(member));
    in_.expect("]");
  }
  add_implied_name(annotations, first, {Op::MemberName, {}, {Id{}}, {member}}, symbol);
}

std::vector<uint32_t> LineParser::parse_control(Op owner) {
  if (owner == Op::Scope) {
    if (!in_.accept_word("Continue")) in_.fail_expecting("'Continue'");
    return {static_cast<uint32_t>(ScopeKind::Continue)};
  }
  if (owner != Op::Loop) return {parse_enumerants(control_kind(owner))};
  Form merge{Op::LoopMerge, {}, {Id{}, Id{}}};
  parse_operands(merge, Forward::No);
  return merge.literals;
}

SourceLocation LineParser::parse_location() {
  SourceLocation location;
  const auto parse_position = [&](uint32_t& line, uint32_t& column) {
    line = in_.integer();
    in_.expect(":");
    column = in_.integer();
  };
  parse_position(location.line, location.column);
  if (in_.accept_word("to")) parse_position(location.end_line, location.end_column);
  if (in_.accept_word("in")) location.file = parse_reference(Forward::Yes);
  if (in_.accept_word("scope")) location.scope = parse_reference(Forward::Yes);
  if (in_.accept_word("inlined")) location.inlined_at = parse_reference(Forward::Yes);
  return location;
}

Attributes LineParser::parse_attributes(Op owner) {
  Attributes attributes;
  while (in_.accept("[")) {
    if (in_.accept_word("at")) {
      attributes.location = parse_location();
    } else if ((owner == Op::Function || has_trait(owner, Trait::Construct)) && in_.accept_word("control")) {
      attributes.control = parse_control(owner);
    } else if (takes_weights(owner) && in_.accept_word("weights")) {
      attributes.weights = BranchWeights{in_.integer(), in_.integer()};
    } else if (find_flag(in_.peek_word()) != nullptr) {
      while (const FlagWord* flag = find_flag(in_.peek_word())) {
        in_.accept_word(flag->word);
        attributes.flags |= flag->flags;
      }
    } else {
      attributes.annotations.push_back(parse_annotation(std::nullopt));
    }
    in_.expect("]");
  }
  return attributes;
}

void LineParser::finish() {
  for (const auto& [name, id] : globals_) {
    if (is_forward_.get(id)) in_.fail_at(offsets_.get(id), formatted("@{} is never declared", name));
  }
  for (uint32_t index = 1; index < shader_.id_bound(); ++index) shader_.resolve_operands(shader_[Id{index}]);
  for (auto& [id, location] : locations_) {
    for (Id* part : {&location.file, &location.scope, &location.inlined_at}) *part = shader_.resolve(*part);
    if (!names_right_kinds(shader_, location))
      in_.fail_at(offsets_.get(id), "a location takes a String or DebugSource, and then global debug information");
    shader_[id].set_location(shader_.add_location(location));
  }
}

}  // namespace sheen::text
