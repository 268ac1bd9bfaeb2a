#include "execute/interpreter/box_tree.h"

#include "external/embree/abi.h"
#include "external/library.h"
#include "support/error.h"

namespace sheen::run::cpu {
namespace {

// Embree drops a box with a coordinate past 1.8e18.
constexpr float farthest_coordinate = 1e17F;
// Of the largest coordinate. Embree's tests are off by a few units in the last place of that.
constexpr float box_margin = 1e-5F;

const abi::Embree& embree() {
  static const auto* const functions = SHEEN_FIND_ENTRY(embree, sheen_embree);
  return *functions;
}

float largest_magnitude(const Vector& vector) {
  return std::max({std::abs(vector[0]), std::abs(vector[1]), std::abs(vector[2])});
}

void widen_box(Box& box, float margin) {
  for (float& side : box.least) side -= margin;
  for (float& side : box.greatest) side += margin;
}

}  // namespace

void Box::include(const Vector& point) {
  for (size_t axis = 0; axis < 3; ++axis) {
    const float coordinate = std::clamp(point[axis], -farthest_coordinate, farthest_coordinate);
    least[axis] = std::fmin(least[axis], coordinate);
    greatest[axis] = std::fmax(greatest[axis], coordinate);
  }
}

std::optional<std::pair<double, double>> cross_box(const Ray& ray, const Box& box) {
  double enters = ray.t_min;
  double leaves = ray.t_max;
  for (size_t axis = 0; axis < 3; ++axis) {
    const double low = double{box.least[axis]} - ray.origin[axis];
    const double high = double{box.greatest[axis]} - ray.origin[axis];
    if (std::isnan(low) || std::isnan(high)) return std::nullopt;
    if (ray.direction[axis] == 0) {
      if (low > 0 || high < 0) return std::nullopt;
      continue;
    }
    enters = std::max(enters, std::min(low / ray.direction[axis], high / ray.direction[axis]));
    leaves = std::min(leaves, std::max(low / ray.direction[axis], high / ray.direction[axis]));
  }
  // A shader sees distances as floats, and may end a ray at one that it was given.
  if (static_cast<float>(enters) > static_cast<float>(leaves)) return std::nullopt;
  return std::pair(enters, std::max(enters, leaves));
}

BoxTree::BoxTree(std::vector<Box> boxes) {
  for (const Box& box : boxes) {
    bounds_.include(box.least);
    bounds_.include(box.greatest);
  }
  if (std::isnan(bounds_.least[0])) return;
  const float margin = box_margin * std::max(largest_magnitude(bounds_.least), largest_magnitude(bounds_.greatest));
  widen_box(bounds_, margin);
  for (Box& box : boxes) widen_box(box, margin);
  static_assert(sizeof(Box) == 6 * sizeof(float));
  void* built = embree().build(boxes.front().least.data(), boxes.size());
  if (built == nullptr) fail("Embree cannot build an acceleration structure");
  built_ = {built, embree().release};
}

// Embree gets only the part of the ray within the bounds, since its error grows with the origin's distance.
BoxTree::Indices BoxTree::find(const Ray& ray) const {
  Indices found;
  const auto inside = built_ && ray.is_valid() ? cross_box(ray, bounds_) : std::nullopt;
  if (!inside) return found;
  const auto [enters, leaves] = *inside;
  const float speed = largest_magnitude(ray.direction);
  Vector origin{};
  Vector direction{};
  for (size_t axis = 0; axis < 3; ++axis) {
    origin[axis] = static_cast<float>(ray.origin[axis] + enters * ray.direction[axis]);
    direction[axis] = speed == 0 ? 1 : ray.direction[axis] / speed;
  }
  const float length = speed == 0 ? 0 : static_cast<float>((leaves - enters) * speed);
  const auto note = [](void* list, uint32_t box) noexcept { static_cast<Indices*>(list)->push_back(box); };
  const abi::EmbreeRay query{origin.data(), direction.data(), length, &found, note};
  embree().find_boxes(built_.get(), &query);
  return found;
}

}  // namespace sheen::run::cpu
