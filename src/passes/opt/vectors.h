#pragma once

#include "passes/opt/rewriter.h"

namespace sheen {

// Whether values of this type are vectors that passes take apart and put together.
bool is_short_vector(const Shader& shader, Id type);

// Rebuilds a construct, insert or shuffle of a short vector from where its lanes really come from, if that is no
// longer.
Id rebuild_vector(Rewriter& rewriter, Id id);

// For a construct of a short vector whose lanes are all computed alike.
Id vectorize_lanes(Rewriter& rewriter, Id id);
// For a construct of a matrix that gathers each column from the same lane of other vectors.
Id find_transpose(Rewriter& rewriter, Id id);

}  // namespace sheen
