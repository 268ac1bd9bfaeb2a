// A texture that is first used with a `samplerShadow` is declared as a depth image, as glslang declares it. Tools that
// translate to Metal and WebGPU tell depth textures by that.
#pragma once

#include "glsl/check/tree.h"
#include "glsl/emit/emitter.h"

namespace sheen::glsl {

// Tell this of each `sampler2D(texture, sampler)`, before its arguments are emitted.
void note_sampled_texture(Emitter& emitter, const Expression& constructor);

// Changes the types of the variables and their loads. One that a function takes keeps the type of the parameter.
void mark_depth_textures(Emitter& emitter);

}  // namespace sheen::glsl
