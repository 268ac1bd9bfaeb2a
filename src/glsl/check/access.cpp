#include "glsl/check/access.h"

#include "glsl/check/checker.h"
#include "glsl/check/nodes.h"

namespace sheen::glsl {
namespace {

bool repeats_a_lane(const Expression& swizzle) {
  uint32_t seen = 0;
  for (uint32_t index = 0; index < swizzle.type->rows; ++index) {
    const uint32_t lane = 1U << swizzle.lanes[index];
    if ((seen & lane) != 0) return true;
    seen |= lane;
  }
  return false;
}

// The variable, or the member of a block that has no instance name or is behind a reference.
std::string accessed_name(const Checker& checker, const Expression& expression) {
  Name name;
  for (const Expression* part = &expression;; part = part->operands[0]) {
    if (part->kind == ExpressionKind::Variable && part->variable->name) name = part->variable->name;
    if (part->kind == ExpressionKind::Member) name = part->operand(0).type->members()[part->member].name;
    if (part->operands.empty() || part->operand(0).type->is_reference()) break;
  }
  return formatted("'{}'", checker.names[name]);
}

// Empty if it can be written.
std::string_view why_read_only(const Checker& checker, const Expression& target) {
  const QualifierSet qualifiers = access_qualifiers(target);
  if (qualifiers.any(Qualifier::Const)) return "it is const";
  if (target.type->holds.any(Holds::Opaque)) return "its type is opaque";
  if (is_read_only(target)) return "it is readonly";
  const Stage stage = checker.dialect.stage;
  switch (storage_of(target)) {
    case Storage::Input: return "it is an input of the shader";
    case Storage::Uniform: return "it is a uniform";
    case Storage::PushConstant: return "it is a push constant";
    case Storage::ShaderRecord: return "it is in the shader record";
    case Storage::HitAttribute: return stage == Stage::Intersection ? "" : "only an intersection shader may write it";
    case Storage::TaskPayload: return stage == Stage::Task ? "" : "only a task shader may write it";
    default: return {};
  }
}

// A tessellation control shader may write only its own vertex.
bool writes_another_vertex(const Checker& checker, const Expression& part) {
  if (checker.dialect.stage != Stage::TessControl || part.kind != ExpressionKind::Index) return false;
  const Expression& array = part.operand(0);
  if (array.kind != ExpressionKind::Variable || array.variable->storage() != Storage::Output ||
      array.variable->qualifiers.has(Qualifier::Patch))
    return false;
  const Expression& index = part.operand(1);
  return index.kind != ExpressionKind::Variable || checker.names[index.variable->name] != "gl_InvocationID";
}

}  // namespace

bool is_read_only(const Expression& target) {
  return access_qualifiers(target).any(Qualifier::ReadOnly) && root_variable(target) != nullptr &&
         !(target.type->is_reference() && storage_of(target) != Storage::Buffer);
}

bool check_writable(Checker& checker, const Expression& target, std::string_view action) {
  const auto refuse = [&](std::string_view what) {
    checker.messages.error(target.location, "cannot {} {}", action, what);
    return false;
  };
  const Expression* part = &target;
  for (; part->kind != ExpressionKind::Variable; part = part->operands[0]) {
    switch (part->kind) {
      case ExpressionKind::Error: return false;
      case ExpressionKind::Constant: return refuse("a constant");
      case ExpressionKind::Swizzle:
        if (repeats_a_lane(*part)) return refuse("a swizzle that names a component twice");
        break;
      case ExpressionKind::Index:
        if (writes_another_vertex(checker, *part))
          return refuse("a per-vertex output at an index other than 'gl_InvocationID'");
        break;
      case ExpressionKind::Member: break;
      default: return refuse("the result of an expression");
    }
    if (part->kind == ExpressionKind::Member && part->operand(0).type->is_reference()) break;
  }
  if (target.is_constant_expression()) return refuse("a specialisation constant");
  if (const std::string_view reason = why_read_only(checker, target); !reason.empty())
    return refuse(formatted("{}: {}", accessed_name(checker, target), reason));
  if (part->kind == ExpressionKind::Variable) part->variable->is_written = true;
  return true;
}

bool check_readable(Checker& checker, const Expression& value) {
  // On an image, the qualifier is about its texels.
  if (value.type->holds.any(Holds::Opaque) || !access_qualifiers(value).any(Qualifier::WriteOnly)) return true;
  checker.messages.error(value.location, "cannot read {}: it is writeonly", accessed_name(checker, value));
  return false;
}

}  // namespace sheen::glsl
