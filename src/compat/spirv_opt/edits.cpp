#include "compat/spirv_opt/edits.h"

#include "compat/spirv_opt/values.h"
#include "ir/annotations.h"
#include "ir/builder.h"
#include "ir/debug_info.h"
#include "ir/types.h"
#include "ir/walk.h"
#include "passes/interface/unused_declarations.h"
#include "passes/specialize/values.h"

namespace sheen::spirv_opt {
namespace {

void merge_returns_of(Shader& shader, Id function) {
  std::vector<Id> returns;
  for_each_in_function(shader, function, [&](Id id) {
    if (shader.op(id) == Op::Return || shader.op(id) == Op::ReturnValue) returns.push_back(id);
  });
  if (returns.size() < 2) return;
  const Id type = shader.op(returns[0]) == Op::ReturnValue ? shader.type_of(shader[returns[0]].operand(0)) : Id{};
  if (type && !type_allows(shader, type, TypeUse::Merge)) return;

  const Id body = body_of(shader, function);
  const Id last = terminator_of(shader, body);
  Id first = next_code(shader, body);
  while (shader.op(first) == Op::Variable) first = next_code(shader, first);
  Builder builder(shader, body);
  const Id scope = builder.make_scope();
  shader.move_before(body_of(shader, scope), first, last);
  if (type) {
    builder.emit(Op::ReturnValue, {}, {builder.param(type)});
  } else {
    builder.emit(Op::Return);
  }
  for (const Id id : returns) {
    Builder(shader, id).exit(scope, shader[id].operands());
    shader.remove(id);
  }
}

bool is_non_semantic(const Shader& shader, Id id) {
  const Inst& inst = shader[id];
  if (inst.has(Trait::Weak)) return true;
  const Inst& import = is_ext_inst(inst.op) ? shader[inst.operand(0)] : inst;
  return import.op == Op::ExtInstImport && string_in(import.literals()).starts_with("NonSemantic.");
}

// Returns whether a decoration with a string is left.
bool strip_reflection(Shader& shader, Id target) {
  const auto annotations = annotations_of(shader, target);
  if (annotations.empty()) return false;
  bool has_string = false;
  shader.clear_annotations(target);
  for (const Id annotation : annotations) {
    Inst& inst = shader[annotation];
    inst.next = {};
    const auto is = [&](spv::Decoration decoration) { return !is_name(inst.op) && decoration_of(inst) == decoration; };
    if (is(spv::Decoration::UserSemantic) || is(spv::Decoration::UserTypeGOOGLE) || is(spv::Decoration::CounterBuffer))
      continue;
    has_string |= inst.op == Op::DecorateString || inst.op == Op::MemberDecorateString;
    shader.annotate(annotation);
  }
  return has_string;
}

// OpLine is no part of the non-semantic sets.
Location without_debug_info(Shader& shader, Location location) {
  const SourceLocation place = shader[location];
  if (shader.op(place.file) != Op::String) return Location::None;
  return place.scope ? shader.add_location({place.file, place.line, place.column}) : location;
}

// Translates spirv-opt's spelling of a value. "#" and the bits come from sheen/optimizer.hpp.
std::string sheen_spelling(const Shader& shader, Id constant, std::string_view text) {
  const Id type = shader.type_of(constant);
  if (const std::optional<uint64_t> bits = text.starts_with('#') ? parse_c_integer(text.substr(1)) : std::nullopt) {
    if (is_bool(shader, type)) return *bits != 0 ? "true" : "false";
    return formatted("{:#x}", *bits & (~uint64_t{0} >> (64 - bit_width(shader, type))));
  }
  if (is_bool(shader, type)) return std::string(text);
  std::string_view digits = text;
  const std::string sign = !take_prefix(digits, "+") && take_prefix(digits, "-") ? "-" : "";
  const bool is_hex = digits.find_first_of("xX") != std::string_view::npos;
  if (is_float(shader, type)) {
    // Sheen would take hex for the bits.
    return sign + (is_hex ? formatted("{}", parse_hex_float(digits)) : std::string(digits));
  }
  const std::optional<uint64_t> number = parse_c_integer(digits);
  if (!number) fail("'{}' is not an integer in decimal, in octal after 0 or in hex after 0x", text);
  return is_hex && sign.empty() ? formatted("{:#x}", *number) : sign + std::to_string(*number);  // hex may set the sign
}

}  // namespace

void merge_returns(Shader& shader, std::string_view /*value*/) {
  for (const Id function : shader.functions) merge_returns_of(shader, function);
}

void remove_unreferenced_variables(Shader& shader, std::string_view /*value*/) {
  remove_unused_declarations(shader, {.interface = true, .spec_constants = true});
}

void remove_unreferenced_constants(Shader& shader, std::string_view /*value*/) {
  remove_unused_declarations(shader, {.variables = true, .types = true});
}

void set_defaults(Shader& shader, std::string_view value) {
  const std::vector<SettableConstant> constants = find_settable_constants(shader);
  for (auto [id, text] : parse_defaults(value)) {
    const auto found = std::ranges::find(constants, id, &SettableConstant::spec_id);
    if (found == constants.end()) continue;  // silently, as in spirv-opt
    std::vector<Diagnostic> warnings;
    const SpecValue given{std::to_string(id), sheen_spelling(shader, found->constant, text)};
    set_spec_defaults(shader, parse_spec_values("", shader, constants, {&given, 1}, warnings));
  }
}

void strip_non_semantic(Shader& shader, std::string_view /*value*/) {
  bool has_strings = false;
  std::vector<Id> doomed;  // removed last, since an instruction is known by its import
  const auto strip = [&](Id id) {
    Inst& inst = shader[id];
    if (inst.removed()) return;
    if (is_non_semantic(shader, id)) doomed.push_back(id);
    inst.set_location(without_debug_info(shader, inst.location()));
    has_strings |= strip_reflection(shader, id);
  };
  for (const Id id : shader.globals) strip(id);
  for (const Id id : shader.functions) strip(id);
  for_each_in_shader(shader, strip);
  for (const Id id : doomed) shader.remove(id);
  std::erase_if(shader.preamble, [&](Id id) {
    const std::string_view name = shader.op(id) == Op::Extension ? string_in(shader[id].literals()) : "";
    return name == "SPV_KHR_non_semantic_info" || name == "SPV_KHR_relaxed_extended_instruction" ||
           name == "SPV_GOOGLE_hlsl_functionality1" || name == "SPV_GOOGLE_user_type" ||
           (name == "SPV_GOOGLE_decorate_string" && !has_strings);
  });
}

void switch_descriptor_set(Shader& shader, std::string_view value) {
  const auto [from, to] = parse_sets(value);
  for (const Id id : shader.globals) {
    if (decoration_value(shader, id, spv::Decoration::DescriptorSet) == from)
      shader[find_decoration(shader, id, spv::Decoration::DescriptorSet)].literals()[1] = to;
  }
}

}  // namespace sheen::spirv_opt
