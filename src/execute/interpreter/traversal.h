// Follows a ray through a scene by Vulkan's rules, for ray queries and pipelines alike.
#pragma once

#include <map>

#include "execute/device/ray_tracing.h"
#include "execute/interpreter/box_tree.h"
#include "support/small_vector.h"

namespace sheen::run::cpu {

using Transform = std::array<float, 12>;  // three rows

struct Hit {
  float t = 0;  // for a box that is a candidate, where the ray enters it
  uint32_t instance = 0;
  uint32_t geometry = 0;
  uint32_t primitive = 0;
  std::array<float, 2> barycentrics{};
  bool is_box = false;
  bool is_opaque = false;
  bool is_front = false;
};

// A scene made ready for rays. The source must outlive it.
class SceneIndex {
 public:
  explicit SceneIndex(const Scene& scene);

  // All that the ray meets and does not cull, the nearest first.
  void find_candidates(const Ray& ray, std::vector<Hit>& hits) const;

  const Instance& instance_of(const Hit& hit) const { return scene_.instances[hit.instance]; }
  const Transform& world_to_object(const Hit& hit) const { return inverses_[hit.instance]; }
  Ray in_object_space(const Ray& ray, const Hit& hit) const;
  std::span<const float> primitive_of(const Hit& hit) const;

 private:
  struct ModelIndex {
    std::vector<Hit> primitives;
    BoxTree tree;
  };

  static ModelIndex index_model(const Model& model);
  std::vector<Box> index_instances();
  bool complete(const Ray& ray, Hit& hit) const;

  const Scene& scene_;
  std::vector<Transform> inverses_;
  std::map<const Model*, ModelIndex> models_;
  BoxTree instances_;
};

// Words, in the order of a value's rows.
using Answer = SmallVector<uint32_t, 12>;

// The state of a ray query.
class Traversal {
 public:
  void start(const SceneIndex& scene, const Ray& ray);
  // Goes on to the next triangle that is not opaque, or box. False when there is none.
  bool proceed();
  // Makes the candidate the closest hit so far.
  void commit(float t);
  void stop() { next_ = hits_.size(); }

  const Ray& ray() const { return ray_; }
  const std::optional<Hit>& candidate() const { return candidate_; }
  const std::optional<Hit>& committed() const { return committed_; }
  float closest() const { return committed_ ? committed_->t : ray_.t_max; }
  uint32_t record_offset(const Hit& hit) const { return scene_->instance_of(hit).record_offset; }
  // The value of a built-in of the ray or the hit. Empty for any other, or if it needs a hit and has none.
  Answer describe(spv::BuiltIn built_in, const std::optional<Hit>& hit) const;

 private:
  const SceneIndex* scene_ = nullptr;
  Ray ray_;
  std::vector<Hit> hits_;
  size_t next_ = 0;
  std::optional<Hit> candidate_;
  std::optional<Hit> committed_;
};

Answer answer_of(std::span<const float> numbers);
inline Answer answer_of(uint32_t word) { return Answer(std::array{word}); }

}  // namespace sheen::run::cpu
