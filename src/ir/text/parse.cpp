// Parses the statements outside functions, and supplies what a short text leaves out.
#include <algorithm>

#include "ir/annotations.h"
#include "ir/check/verify.h"
#include "ir/placement.h"
#include "ir/preamble.h"
#include "ir/text/line_parser.h"
#include "ir/text/syntax.h"
#include "ir/text/text.h"
#include "ir/types.h"

namespace sheen {
namespace text {
namespace {

constexpr uint32_t default_spirv_version = spirv_version(1, 3);

void parse_format_version(Scanner& in) {
  in.skip_line_ends();
  if (!in.accept_word("sir")) in.fail_expecting(formatted("the version line 'sir {}'", format_version));
  const size_t start = in.offset();
  if (const uint32_t version = in.integer(); version != format_version)
    in.fail_at(start, formatted("this release reads version {} of the format, not {}", format_version, version));
  in.expect_statement_end();
}

uint32_t parse_spirv_version(Scanner& in) {
  for (uint32_t minor = 0; minor <= 6; ++minor) {
    if (in.accept_word(formatted("1.{}", minor))) return spirv_version(1, minor);
  }
  in.fail_expecting("a SPIR-V version from 1.0 to 1.6");
}

void parse_struct(LineParser& parser, Symbol symbol) {
  Scanner& in = parser.scanner();
  Attributes attributes = parser.parse_attributes(Op::TypeStruct);
  std::vector<Id> members;
  in.expect("{");
  for (in.skip_line_ends(); !in.accept("}"); in.skip_line_ends()) {
    const size_t start = in.offset();
    std::string_view name = in.peek_word();
    if (name.empty() || !in.accept_word(name) || !in.accept(":")) {
      name = {};
      in.rewind(start);
    }
    members.push_back(parser.parse_type());
    parser.parse_member_annotations(static_cast<uint32_t>(members.size() - 1), name, attributes.annotations);
    if (!in.accept(",")) in.expect_statement_end();
  }
  const Id id = parser.shader().add_global(Op::TypeStruct, {}, members);
  parser.check(id, symbol.offset);
  parser.define(id, '@', symbol, std::move(attributes));
}

bool has_identity(const LineParser& parser, const Form& form, const Attributes& attributes) {
  return !(is_interned_op(form.op) || form.op == Op::ExtInstImport) || !attributes.flags.empty() ||
         std::ranges::any_of(attributes.annotations, [](const Form& one) { return !is_name(one.op); }) ||
         std::ranges::any_of(form.operands, [&](Id id) { return parser.is_forward_reference(id); });
}

// None for a global.
std::vector<Id>* section_for(Shader& shader, Op op) {
  switch (placement_of(op)) {
    case Placement::Preamble: return &shader.preamble;
    case Placement::EntryPoints: return &shader.entry_points;
    case Placement::ExecutionModes: return &shader.execution_modes;
    case Placement::SourceNotes: return &shader.source_notes;
    default: return nullptr;
  }
}

Id declare(LineParser& parser, const Form& form, const Attributes& attributes, size_t start) {
  Shader& shader = parser.shader();
  if (std::vector<Id>* section = section_for(shader, form.op))
    return section->emplace_back(shader.create(form.op, form.type, form.operands, form.literals));
  if (!has_identity(parser, form, attributes)) return parser.intern(form, start);
  const Id id = shader.add_global(form.op, form.type, form.operands, form.literals);
  // What is written in place later relies on these being sound.
  if (placement_of(form.op) == Placement::Globals && !may_refer_forward(form.op)) parser.check(id, start);
  return id;
}

void parse_declaration(LineParser& parser) {
  Scanner& in = parser.scanner();
  Symbol symbol{{}, in.offset()};
  Id type;
  std::optional<Form> form;
  if (in.peek() == '@') {
    symbol = parser.parse_symbol('@');
    if (in.accept(":")) type = parser.parse_type();
    in.expect("=");
    if (!type && in.accept_word("struct")) {
      parse_struct(parser, symbol);
      return;
    }
    if (!type) form = parser.parse_type_form(Forward::Yes);
  }
  if (!form) form = parser.parse_operation(symbol, type);
  const Attributes attributes = parser.parse_attributes(form->op);
  parser.define(declare(parser, *form, attributes, symbol.offset), '@', symbol, attributes);
}

void add_compute_entry_point(Shader& shader, Id function) {
  std::vector<Id> operands{function};
  for (const Id id : shader.globals) {
    if (shader.op(id) != Op::Variable) continue;
    const Mode mode = mode_of(shader, id);
    if (mode == Mode::Input || mode == Mode::Output || shader.version >= spirv_version(1, 4)) operands.push_back(id);
  }
  std::vector<uint32_t> literals = string_words("main");
  literals.insert(literals.begin(), static_cast<uint32_t>(spv::ExecutionModel::GLCompute));
  shader.entry_points.push_back(shader.create(Op::EntryPoint, {}, operands, literals));
  if (!shader.execution_modes.empty()) return;
  shader.execution_modes.push_back(shader.create(Op::ExecutionMode, {}, {function},
                                                 {static_cast<uint32_t>(spv::ExecutionMode::LocalSize), 1, 1, 1}));
}

// A text without a MemoryModel is a sketch of a compute shader.
void complete_sketch(Shader& shader) {
  if (std::ranges::any_of(shader.preamble, [&](Id id) { return shader.op(id) == Op::MemoryModel; })) return;
  add_capability(shader, spv::Capability::Shader);
  shader.preamble.push_back(shader.create(
      Op::MemoryModel, {}, {},
      {static_cast<uint32_t>(spv::AddressingModel::Logical), static_cast<uint32_t>(spv::MemoryModel::GLSL450)}));
  for (const Id function : shader.functions) {
    if (shader.entry_points.empty() && name_of(shader, function) == "main") add_compute_entry_point(shader, function);
  }
}

void parse_module(LineParser& parser) {
  Scanner& in = parser.scanner();
  parse_format_version(in);
  in.skip_line_ends();
  parser.shader().version = in.accept_word("spirv") ? parse_spirv_version(in) : default_spirv_version;
  for (in.skip_line_ends(); !in.at_end(); in.skip_line_ends()) {
    in.accept_word("fn") ? parse_function(parser) : parse_declaration(parser);
    in.expect_statement_end();
  }
  parser.finish();
  complete_sketch(parser.shader());
}

}  // namespace
}  // namespace text

Shader parse_sir(std::string_view text) {
  Shader shader;
  text::Scanner scanner(text);
  text::LineParser parser(scanner, shader);
  try {
    text::parse_module(parser);
    verify(shader);
  } catch (const SirError&) {
    throw;
  } catch (const VerifyError& error) {
    scanner.fail_at(parser.offset_of(error.at()), error.what());
  } catch (const CompileError& error) {  // one of the IR's limits
    scanner.fail_at(scanner.offset(), error.what());
  }
  return shader;
}

}  // namespace sheen
