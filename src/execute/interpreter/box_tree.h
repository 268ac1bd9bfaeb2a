// Narrows down what a ray may meet. It errs only towards finding too much, so rounding here never loses a hit.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "execute/interpreter/ray.h"
#include "support/small_vector.h"

namespace sheen::run::cpu {

// It holds nothing while its corners are NaN.
struct Box {
  Vector least{NAN, NAN, NAN};
  Vector greatest{NAN, NAN, NAN};

  void include(const Vector& point);
};

// The distances at which a ray enters and leaves a box, if it does between its ends.
std::optional<std::pair<double, double>> cross_box(const Ray& ray, const Box& box);

// Embree is loaded for the first.
class BoxTree {
 public:
  using Indices = SmallVector<uint32_t, 16>;

  explicit BoxTree(std::vector<Box> boxes);

  const Box& bounds() const { return bounds_; }
  // The boxes that the ray meets, and some near them, in any order and perhaps more than once.
  Indices find(const Ray& ray) const;

 private:
  Box bounds_;
  std::shared_ptr<void> built_;  // null if there is nothing to find
};

}  // namespace sheen::run::cpu
