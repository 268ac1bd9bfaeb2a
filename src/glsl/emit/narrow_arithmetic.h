#pragma once

namespace sheen::glsl {

struct Emitter;

// Asks for Int8, Int16 and Float16 if the finished module does more with such a type than load it from a block or an
// interface, store it there, and change its width.
void require_narrow_arithmetic(Emitter& emitter);

}  // namespace sheen::glsl
