#include "execute/interpreter/traversal.h"

#include <bit>
#include <cmath>
#include <tuple>

#include "execute/interpreter/triangle.h"

namespace sheen::run::cpu {
namespace {

using enum spv::RayFlagsMask;

Vector cross(Vector a, Vector b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
float dot(Vector a, Vector b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
Vector row_of(const Transform& matrix, size_t row) {
  return {matrix[4 * row], matrix[4 * row + 1], matrix[4 * row + 2]};
}
Vector column_of(const Transform& matrix, size_t column) {
  return {matrix[column], matrix[4 + column], matrix[8 + column]};
}

Transform inverse_of(const Transform& matrix) {
  const float determinant = dot(column_of(matrix, 0), cross(column_of(matrix, 1), column_of(matrix, 2)));
  Transform inverse{};
  for (size_t row = 0; row < 3; ++row) {
    const Vector normal = cross(column_of(matrix, (row + 1) % 3), column_of(matrix, (row + 2) % 3));
    for (size_t column = 0; column < 3; ++column) inverse[4 * row + column] = normal[column] / determinant;
    inverse[4 * row + 3] = -dot(row_of(inverse, row), column_of(matrix, 3));
  }
  return inverse;
}

Vector moved_by(const Transform& matrix, const Vector& point) {
  const auto coordinate = [&](size_t row) { return dot(row_of(matrix, row), point) + matrix[4 * row + 3]; };
  return {coordinate(0), coordinate(1), coordinate(2)};
}

Vector point_in(std::span<const float> numbers, size_t index) {
  return {numbers[3 * index], numbers[3 * index + 1], numbers[3 * index + 2]};
}

bool is_opaque(const Ray& ray, const Instance& instance, const Geometry& geometry) {
  if (ray.has(OpaqueKHR | NoOpaqueKHR)) return ray.has(OpaqueKHR);
  if (instance.flags & (Instance::force_opaque | Instance::force_no_opaque))
    return instance.flags & Instance::force_opaque;
  return geometry.flags & Geometry::opaque;
}

Answer columns_of(const Transform& matrix) {
  Answer words;
  for (size_t column = 0; column < 4; ++column) words.append(answer_of(column_of(matrix, column)));
  return words;
}

}  // namespace

Answer answer_of(std::span<const float> numbers) {
  Answer words;
  for (const float number : numbers) words.push_back(std::bit_cast<uint32_t>(number));
  return words;
}

SceneIndex::SceneIndex(const Scene& scene) : scene_(scene), instances_(index_instances()) {}

SceneIndex::ModelIndex SceneIndex::index_model(const Model& model) {
  std::vector<Hit> primitives;
  std::vector<Box> boxes;
  for (uint32_t number = 0; number < model.size(); ++number) {
    const Geometry& geometry = model[number];
    const size_t corners = geometry.is_boxes ? 2 : 3;
    for (uint32_t primitive = 0; primitive < geometry.primitive_count(); ++primitive) {
      primitives.push_back({.geometry = number, .primitive = primitive, .is_box = geometry.is_boxes});
      Box& box = boxes.emplace_back();
      for (size_t corner = 0; corner < corners; ++corner)
        box.include(point_in(geometry.numbers, corners * primitive + corner));
    }
  }
  return {std::move(primitives), BoxTree(std::move(boxes))};
}

// Returns their bounds in the world.
std::vector<Box> SceneIndex::index_instances() {
  std::vector<Box> boxes;
  for (const Instance& instance : scene_.instances) {
    inverses_.push_back(inverse_of(instance.transform));
    if (!models_.contains(instance.model)) models_.emplace(instance.model, index_model(*instance.model));
    const Box& local = models_.at(instance.model).tree.bounds();
    Box& box = boxes.emplace_back();
    for (uint32_t corner = 0; corner < 8; ++corner) {
      const auto side = [&](size_t axis) { return (corner >> axis & 1 ? local.greatest : local.least)[axis]; };
      box.include(moved_by(instance.transform, {side(0), side(1), side(2)}));
    }
  }
  return boxes;
}

Ray SceneIndex::in_object_space(const Ray& ray, const Hit& hit) const {
  const Transform& matrix = world_to_object(hit);
  Ray moved = ray;
  moved.origin = moved_by(matrix, ray.origin);
  for (size_t row = 0; row < 3; ++row) moved.direction[row] = dot(row_of(matrix, row), ray.direction);
  return moved;
}

std::span<const float> SceneIndex::primitive_of(const Hit& hit) const {
  const size_t count = hit.is_box ? 6 : 9;
  return std::span((*instance_of(hit).model)[hit.geometry].numbers).subspan(count * hit.primitive, count);
}

// Fills in where and how the ray, in object space, meets the primitive. False if it culls or misses it.
bool SceneIndex::complete(const Ray& ray, Hit& hit) const {
  const Instance& instance = instance_of(hit);
  const Geometry& geometry = (*instance.model)[hit.geometry];
  hit.is_opaque = is_opaque(ray, instance, geometry);
  if ((instance.mask & ray.cull_mask & 0xFF) == 0 || ray.has(hit.is_box ? SkipAABBsKHR : SkipTrianglesKHR) ||
      ray.has(hit.is_opaque ? CullOpaqueKHR : CullNoOpaqueKHR))
    return false;
  const std::span<const float> numbers = primitive_of(hit);
  if (hit.is_box) {
    const auto inside = cross_box(ray, {point_in(numbers, 0), point_in(numbers, 1)});
    hit.t = inside ? static_cast<float>(inside->first) : 0;
    return inside.has_value();
  }
  // With the world's axes as nudges, instances that meet at an edge agree on it too.
  const Transform& inverse = world_to_object(hit);
  const std::optional<TriangleCrossing> crossing =
      cross_triangle(ray, {point_in(numbers, 0), point_in(numbers, 1), point_in(numbers, 2)},
                     {column_of(inverse, 0), column_of(inverse, 1), column_of(inverse, 2)});
  if (!crossing) return false;
  hit.t = crossing->t;
  hit.barycentrics = crossing->barycentrics;
  hit.is_front = crossing->is_front != ((instance.flags & Instance::flip_facing) != 0);
  const bool is_culled = ray.has(hit.is_front ? CullFrontFacingTrianglesKHR : CullBackFacingTrianglesKHR) &&
                         (instance.flags & Instance::cull_disable) == 0;
  return !is_culled && hit.t > ray.t_min && hit.t < ray.t_max;
}

void SceneIndex::find_candidates(const Ray& ray, std::vector<Hit>& hits) const {
  hits.clear();
  for (const uint32_t instance : instances_.find(ray)) {
    const ModelIndex& model = models_.at(scene_.instances[instance].model);
    const Ray local = in_object_space(ray, {.instance = instance});
    for (const uint32_t index : model.tree.find(local)) {
      Hit hit = model.primitives[index];
      hit.instance = instance;
      if (complete(local, hit)) hits.push_back(hit);
    }
  }
  const auto key = [](const Hit& hit) { return std::tie(hit.t, hit.instance, hit.geometry, hit.primitive); };
  std::ranges::sort(hits, {}, key);
  hits.erase(std::ranges::unique(hits, {}, key).begin(), hits.end());
}

void Traversal::start(const SceneIndex& scene, const Ray& ray) {
  scene_ = &scene;
  ray_ = ray;
  next_ = 0;
  candidate_ = committed_ = std::nullopt;
  scene.find_candidates(ray, hits_);
}

bool Traversal::proceed() {
  while (next_ < hits_.size()) {
    candidate_ = hits_[next_++];
    if (candidate_->is_box ? candidate_->t > closest() : candidate_->t >= closest()) continue;
    if (candidate_->is_box || !candidate_->is_opaque) return true;
    commit(candidate_->t);
  }
  candidate_.reset();
  return false;
}

void Traversal::commit(float t) {
  committed_ = candidate_;
  committed_->t = t;
  if (ray_.has(TerminateOnFirstHitKHR)) stop();
}

Answer Traversal::describe(spv::BuiltIn built_in, const std::optional<Hit>& hit) const {
  using enum spv::BuiltIn;
  switch (built_in) {
    case WorldRayOriginKHR: return answer_of(ray_.origin);
    case WorldRayDirectionKHR: return answer_of(ray_.direction);
    case RayTminKHR: return answer_of({&ray_.t_min, 1});
    case IncomingRayFlagsKHR: return answer_of(ray_.flags);
    case CullMaskKHR: return answer_of(ray_.cull_mask & 0xFF);
    default: break;
  }
  if (!hit) return {};
  switch (built_in) {
    case InstanceId: return answer_of(hit->instance);
    case InstanceCustomIndexKHR: return answer_of(scene_->instance_of(*hit).custom_index);
    case RayGeometryIndexKHR: return answer_of(hit->geometry);
    case PrimitiveId: return answer_of(hit->primitive);
    case ObjectRayOriginKHR: return answer_of(scene_->in_object_space(ray_, *hit).origin);
    case ObjectRayDirectionKHR: return answer_of(scene_->in_object_space(ray_, *hit).direction);
    case ObjectToWorldKHR: return columns_of(scene_->instance_of(*hit).transform);
    case WorldToObjectKHR: return columns_of(scene_->world_to_object(*hit));
    case HitTriangleVertexPositionsKHR: return hit->is_box ? Answer() : answer_of(scene_->primitive_of(*hit));
    default: return {};
  }
}

}  // namespace sheen::run::cpu
