// A watertight test of a ray against a triangle.
#pragma once

#include <optional>

#include "execute/interpreter/ray.h"

namespace sheen::run::cpu {

struct TriangleCrossing {
  float t = 0;  // of either sign
  std::array<float, 2> barycentrics{};
  bool is_front = false;
};

// Which side of each edge the ray passes is decided exactly. A ray that touches an edge counts as moved ever so
// slightly along the first of `nudges` that takes it off, so of the triangles around an edge or a vertex it crosses the
// one that the moved ray would.
std::optional<TriangleCrossing> cross_triangle(const Ray& ray, const std::array<Vector, 3>& corners,
                                               const std::array<Vector, 3>& nudges);

}  // namespace sheen::run::cpu
