// Prints the sections of a module.
#include <vector>

#include "ir/annotations.h"
#include "ir/strings.h"
#include "ir/text/line_printer.h"
#include "ir/text/syntax.h"
#include "ir/text/text.h"
#include "support/format.h"

namespace sheen {
namespace text {
namespace {

void print_member(LinePrinter& out, Id type, const std::vector<Id>& annotations) {
  const Shader& shader = out.shader();
  std::string symbol;
  for (const Id id : annotations) {
    if (symbol.empty() && is_name(shader.op(id))) symbol = as_symbol(string_in(shader[id].literals().subspan(1)));
  }
  out.put(symbol.empty() ? "  " : formatted("  {}: ", symbol));
  out.put_reference(type);
  out.put_annotations(annotations, symbol);
  out.put("\n");
}

void print_struct(LinePrinter& out, Id id) {
  const Shader& shader = out.shader();
  const std::span<const Id> members = shader[id].operands();
  std::vector<std::vector<Id>> annotations(members.size());
  for (const Id annotation : annotations_of(shader, id)) {
    const Inst& inst = shader[annotation];
    if ((inst.op == Op::MemberName || is_member_decoration(inst.op)) && inst.literal(0) < members.size())
      annotations[inst.literal(0)].push_back(annotation);
  }
  out.put("struct");
  out.put_attributes(id);
  out.put(" {\n");
  for (size_t index = 0; index < members.size(); ++index) print_member(out, members[index], annotations[index]);
  out.put("}\n");
}

void print_declaration(LinePrinter& out, Id id) {
  const Inst& inst = out.shader()[id];
  out.mark(id);
  out.put_result(id);
  if (inst.op == Op::TypeStruct) {
    print_struct(out, id);
    return;
  }
  inst.has(Trait::Type) ? out.put_type(inst) : out.put_operation(inst);
  out.put_attributes(id);
  out.put("\n");
}

}  // namespace

void print_declarations(LinePrinter& out) {
  const Shader& shader = out.shader();
  out.put(formatted("sir {}\nspirv {}.{}\n", format_version, shader.version >> 16, shader.version >> 8 & 0xFF));
  for (const auto* section : {&shader.preamble, &shader.entry_points, &shader.execution_modes, &shader.source_notes}) {
    for (const Id id : *section) print_declaration(out, id);
  }
  std::string_view gap = "\n";
  for (const Id id : shader.globals) {
    if (out.symbols().of(id).empty()) continue;
    out.put(std::exchange(gap, ""));
    print_declaration(out, id);
  }
}

}  // namespace text

std::string print_sir(const Shader& shader) {
  text::LinePrinter out(shader);
  text::print_declarations(out);
  for (const Id function : shader.functions) {
    out.put("\n");
    text::print_function(out, function);
  }
  return out.take_text();
}

}  // namespace sheen
