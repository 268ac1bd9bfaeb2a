// Implicit conversions, and the choice among overloads that they allow.
#pragma once

#include <span>
#include <string>

#include "glsl/check/tree.h"

namespace sheen::glsl {

struct Checker;

// Whether any part of GL_EXT_shader_explicit_arithmetic_types is enabled, which brings its conversions and its ranking.
bool has_explicit_types(const Checker& checker);

// These depend on the version and on the extensions in effect. A type converts to itself.
bool converts_implicitly(const Checker& checker, Base from, Base to);
bool converts_implicitly(const Checker& checker, const Type* from, const Type* to);

// The component type to which a binary operator brings both operands; None if there is none.
Base common_base(const Checker& checker, Base first, Base second);

// Whether the extensions let this 8- or 16-bit type be loaded, stored and converted, but nothing more.
bool is_storage_only(const Checker& checker, Base base);
// Reports it if the type holds such a component. `what` is the subject of "... needs an extension".
bool require_arithmetic(Checker& checker, const Type* type, Location location, std::string_view what);
// The 32-bit type of the same kind.
Base widened(Base narrow);

// Whether a cooperative matrix can be converted explicitly. Only an accumulator may change its use.
bool converts_to_shape(const Checker& checker, MatrixShape from, const MatrixShape& to);

// Null if there is no implicit conversion; it reports nothing. An erroneous expression or type gives an Error.
Expression* try_convert(Checker& checker, Expression* value, const Type* to);
// Reports a failure as "cannot convert 'A' to 'B' CONTEXT", and then gives an Error.
Expression* convert(Checker& checker, Expression* value, const Type* to, Location location, std::string_view context);
// The same shape with another component type, as a constructor would convert it. Constants fold.
Expression* convert_components(Checker& checker, Expression* value, Base to);

enum class Direction : uint8_t { In, Out, InOut };

struct FormalParameter {
  const Type* type = nullptr;
  Direction direction = Direction::In;
};
using Signature = std::span<const FormalParameter>;

// Whether a call with these arguments could go to this signature.
bool accepts(const Checker& checker, Signature signature, std::span<Expression* const> arguments);
// Why not, for a note: "argument 2 is a 'vec2', which does not convert to 'vec3'". Empty if it could.
std::string why_not_accepted(const Checker& checker, Signature signature, std::span<Expression* const> arguments);

struct OverloadChoice {
  int best = -1;   // an index into the candidates; -1 if none accepts the arguments
  int rival = -1;  // another that is no worse, if the call is ambiguous
};
OverloadChoice choose_overload(const Checker& checker, std::span<const Signature> candidates,
                               std::span<Expression* const> arguments);

// "(vec3, float)", for messages.
std::string argument_types(const Checker& checker, std::span<Expression* const> arguments);

}  // namespace sheen::glsl
