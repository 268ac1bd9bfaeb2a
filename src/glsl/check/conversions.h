// Implicit conversions, and the choice among overloads that they allow.
#pragma once

#include <span>
#include <string>

#include "glsl/check/tree.h"

namespace sheen::glsl {

struct Checker;

// These depend on the version and on the extensions in effect. A type converts to itself.
bool converts_implicitly(const Checker& checker, Base from, Base to);
bool converts_implicitly(const Checker& checker, const Type* from, const Type* to);

// Null if there is no implicit conversion; it reports nothing. An erroneous expression or type gives an Error.
Expression* try_convert(Checker& checker, Expression* value, const Type* to);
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
