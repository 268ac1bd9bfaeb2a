// Only triangles have positions, and only in a structure that was built to keep them. So unlike the other built-ins of
// a hit, they may be fetched only on paths where the shader reads them.
#pragma once

#include <functional>

#include "passes/raytracing/fuse/code.h"

namespace sheen::rt {

// Fills `local`, which stands for gl_HitTriangleVertexPositionsEXT, just before it is first read. If a call that
// `loses_hit` comes first, it is filled just before that call. Throws a CompileError if the shader may or may not read
// it after such a call.
void fetch_positions_late(Shader& shader, Id function, Id local, bool (*loses_hit)(Op call),
                          const std::function<Id(Code&)>& fetch);

}  // namespace sheen::rt
