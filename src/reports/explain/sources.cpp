#include "reports/explain/sources.h"

#include "ir/debug_info.h"
#include "ir/walk.h"
#include "support/source_text.h"

namespace sheen {
namespace {

// For SPIR-V 1.0, glslang puts its options in front of the text.
void drop_glslang_notes(std::string& text) {
  constexpr std::string_view end = "#line 1\n";
  const size_t found = text.find(end);
  if (text.starts_with("// OpModuleProcessed") && found != std::string::npos) text.erase(0, found + end.size());
}

// Then the code's line numbers are not those of the text.
bool renumbers_lines(std::string_view text) {
  for (uint32_t next = 2; !text.empty(); ++next) {
    std::string_view line = trimmed(take_line(text));
    if (!take_prefix(line, "#")) continue;
    line = trimmed(line);
    if (take_prefix(line, "line") && trimmed(line) != std::to_string(next)) return true;
  }
  return false;
}

}  // namespace

std::vector<SourceText> find_sources(const Shader& shader) {
  const auto text_of = [&](Id id) { return shader.op(id) == Op::String ? string_in(shader[id].literals()) : ""; };
  std::vector<SourceText> sources;
  for (const std::vector<Id>* section : {&shader.source_notes, &shader.globals}) {
    for (const Id id : *section) {
      const Inst& inst = shader[id];
      if ((inst.op == Op::Source || inst.op == Op::DebugSource) && !inst.operands().empty())
        sources.push_back({inst.operand(0), std::string(text_of(inst.operand(0)))});
      if (sources.empty()) continue;
      std::string& text = sources.back().text;
      if (inst.op == Op::Source) text += string_in(inst.literals().subspan(2));
      if (inst.op == Op::SourceContinued) text += string_in(inst.literals());
      if (inst.op == Op::DebugSource && inst.operands().size() > 1) text += text_of(inst.operand(1));
      if (inst.op == Op::DebugSourceContinued) text += text_of(inst.operand(0));
    }
  }
  SideTable<bool> seen;
  std::erase_if(
      sources, [&](const SourceText& source) { return source.text.empty() || std::exchange(seen[source.file], true); });
  for (SourceText& source : sources) drop_glslang_notes(source.text);
  return sources;
}

std::vector<SourceText> take_sources(Shader& shader) {
  std::vector<SourceText> sources = find_sources(shader);
  std::erase_if(sources, [](const SourceText& source) { return renumbers_lines(source.text); });
  SideTable<bool> is_needed;
  const auto keep_only_line = [&](Id id) {
    Inst& inst = shader[id];
    if (inst.removed() || is_debug_info(shader, id)) return;
    for (const Id operand : inst.operands()) is_needed[operand] = true;
    if (inst.location() == Location::None) return;
    const SourceLocation place = shader[inst.location()];
    const Id file = shader.op(place.file) == Op::DebugSource ? shader[place.file].operand(0) : place.file;
    inst.set_location(shader.add_location({file, place.line}));
  };
  for (const Id id : shader.globals) keep_only_line(id);
  for (const Id id : shader.functions) keep_only_line(id);
  for_each_in_shader(shader, keep_only_line);

  for_each_in_shader(shader, [&](Id id) {
    if (is_debug_info(shader, id)) shader.remove(id);
  });
  for (const Id id : shader.globals) {
    if (is_debug_info(shader, id) || (shader.op(id) == Op::String && !is_needed.get(id))) shader.remove(id);
  }
  for (const Id id : shader.globals) {
    if (is_debug_import(shader[id])) shader.remove(id);
  }
  shader.source_notes.clear();
  return sources;
}

}  // namespace sheen
