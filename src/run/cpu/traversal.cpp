#include "run/cpu/traversal.h"

#include <bit>
#include <cmath>
#include <map>
#include <tuple>

#include "embree/abi.h"
#include "system/plugin.h"

namespace sheen::run::cpu {
namespace {

using enum spv::RayFlagsMask;

const abi::Embree& embree() {
  static const auto* const functions = static_cast<const abi::Embree*>(find_plugin_symbol("embree", "sheen_embree"));
  return *functions;
}

std::shared_ptr<void> owned(void* built) {
  if (built == nullptr) fail("Embree cannot build an acceleration structure");
  return {built, embree().release};
}

template <class Real>
std::array<Real, 3> cross(std::array<Real, 3> a, std::array<Real, 3> b) {
  return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}
template <class Real>
Real dot(std::array<Real, 3> a, std::array<Real, 3> b) {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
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

// Where the ray enters the box, if it does.
std::optional<float> enter_box(const Ray& ray, std::span<const float> box) {
  float enters = ray.t_min;
  float leaves = ray.t_max;
  for (size_t axis = 0; axis < 3; ++axis) {
    const float low = box[axis] - ray.origin[axis];
    const float high = box[3 + axis] - ray.origin[axis];
    if (ray.direction[axis] == 0) {
      if (low > 0 || high < 0) return std::nullopt;
      continue;
    }
    enters = std::max(enters, std::min(low / ray.direction[axis], high / ray.direction[axis]));
    leaves = std::min(leaves, std::max(low / ray.direction[axis], high / ray.direction[axis]));
  }
  return enters <= leaves ? std::optional(enters) : std::nullopt;
}

// Embree's own distances and weights come from an approximate reciprocal, which differs between processors.
void measure_triangle(const Ray& ray, std::span<const float> corners, Hit& hit) {
  const auto from_first = [&](std::span<const float> point) {
    return std::array{double{point[0]} - corners[0], double{point[1]} - corners[1], double{point[2]} - corners[2]};
  };
  const auto second = from_first(corners.subspan(3));
  const auto third = from_first(corners.subspan(6));
  const auto origin = from_first(ray.origin);
  const std::array<double, 3> direction{ray.direction[0], ray.direction[1], ray.direction[2]};
  const auto normal = cross(second, third);
  const double approach = dot(normal, direction);
  const auto weight = [&](double volume) { return static_cast<float>(std::max(0.0, volume / approach)); };
  hit.t = static_cast<float>(-dot(normal, origin) / approach);
  hit.barycentrics = {weight(dot(cross(origin, third), direction)), weight(dot(cross(second, origin), direction))};
  hit.is_front = approach < 0;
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

bool Ray::is_valid() const {
  const auto is_finite = [](float number) { return std::isfinite(number); };
  return std::ranges::all_of(origin, is_finite) && std::ranges::all_of(direction, is_finite) && t_min >= 0 &&
         t_min <= t_max;
}

SceneIndex::SceneIndex(const Scene& scene) : scene_(scene) {
  std::map<const Model*, void*> models;
  std::vector<abi::EmbreeInstance> instances;
  for (const Instance& instance : scene.instances) {
    void*& model = models[instance.model];
    if (model == nullptr) {
      std::vector<abi::EmbreeGeometry> geometries;
      for (const Geometry& geometry : *instance.model)
        geometries.push_back({geometry.is_boxes, geometry.numbers.data(), geometry.primitive_count()});
      model = built_.emplace_back(owned(embree().build_model(geometries.data(), geometries.size()))).get();
    }
    instances.push_back({model, instance.transform.data()});
    inverses_.push_back(inverse_of(instance.transform));
  }
  built_.push_back(owned(embree().build_scene(instances.data(), instances.size())));
}

Ray SceneIndex::in_object_space(const Ray& ray, const Hit& hit) const {
  const Transform& matrix = world_to_object(hit);
  Ray moved = ray;
  for (size_t row = 0; row < 3; ++row) {
    moved.origin[row] = dot(row_of(matrix, row), ray.origin) + matrix[4 * row + 3];
    moved.direction[row] = dot(row_of(matrix, row), ray.direction);
  }
  return moved;
}

std::span<const float> SceneIndex::primitive_of(const Hit& hit) const {
  const size_t count = hit.is_box ? 6 : 9;
  return std::span((*instance_of(hit).model)[hit.geometry].numbers).subspan(count * hit.primitive, count);
}

// Fills in what Embree does not know. False if the ray culls or misses it.
bool SceneIndex::complete(const Ray& ray, Hit& hit) const {
  const Instance& instance = instance_of(hit);
  const Geometry& geometry = (*instance.model)[hit.geometry];
  hit.is_box = geometry.is_boxes;
  hit.is_opaque = is_opaque(ray, instance, geometry);
  if ((instance.mask & ray.cull_mask & 0xFF) == 0 || ray.has(hit.is_box ? SkipAABBsKHR : SkipTrianglesKHR) ||
      ray.has(hit.is_opaque ? CullOpaqueKHR : CullNoOpaqueKHR))
    return false;
  const Ray local = in_object_space(ray, hit);
  const std::span<const float> numbers = primitive_of(hit);
  if (hit.is_box) {
    const std::optional<float> entry = enter_box(local, numbers);
    hit.t = entry.value_or(0);
    return entry.has_value();
  }
  measure_triangle(local, numbers, hit);
  if (instance.flags & Instance::flip_facing) hit.is_front = !hit.is_front;
  const bool is_culled = ray.has(hit.is_front ? CullFrontFacingTrianglesKHR : CullBackFacingTrianglesKHR) &&
                         (instance.flags & Instance::cull_disable) == 0;
  return !is_culled && hit.t > ray.t_min && hit.t < ray.t_max;
}

void SceneIndex::find_candidates(const Ray& ray, std::vector<Hit>& hits) const {
  hits.clear();
  const auto note = [](void* list, const abi::EmbreeCandidate* found) noexcept {
    static_cast<std::vector<Hit>*>(list)->push_back(
        {.instance = found->instance, .geometry = found->geometry, .primitive = found->primitive});
  };
  const abi::EmbreeRay query{ray.origin.data(), ray.direction.data(), ray.t_min, ray.t_max, &hits, note};
  embree().find_candidates(built_.back().get(), &query);
  size_t kept = 0;
  for (Hit& hit : hits) {
    if (complete(ray, hit)) hits[kept++] = hit;
  }
  hits.resize(kept);
  const auto key = [](const Hit& hit) { return std::tie(hit.t, hit.instance, hit.geometry, hit.primitive); };
  std::ranges::sort(hits, {}, key);
  hits.erase(std::ranges::unique(hits, {}, key).begin(), hits.end());
}

void Traversal::start(const SceneIndex& scene, const Ray& ray) {
  scene_ = &scene;
  ray_ = ray;
  next_ = 0;
  candidate_ = committed_ = std::nullopt;
  hits_.clear();
  if (ray.is_valid()) scene.find_candidates(ray, hits_);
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
