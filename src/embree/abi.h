#pragma once

#include <cstddef>
#include <cstdint>

namespace sheen::abi {

struct EmbreeGeometry {
  bool is_boxes;
  const float* numbers;  // nine for each triangle or six for each box; they must outlive the scene
  size_t primitive_count;
};

struct EmbreeInstance {
  void* model;
  const float* transform;  // three rows of four
};

// A triangle that the ray hits, or a box that it may.
struct EmbreeCandidate {
  uint32_t instance;
  uint32_t geometry;
  uint32_t primitive;
};

struct EmbreeRay {
  const float* origin;
  const float* direction;
  float t_min;
  float t_max;
  void* context;
  void (*found)(void* context, const EmbreeCandidate* candidate) noexcept;
};

struct Embree {
  // Null if Embree fails.
  void* (*build_model)(const EmbreeGeometry* geometries, size_t count) noexcept;
  void* (*build_scene)(const EmbreeInstance* instances, size_t count) noexcept;
  void (*release)(void* model_or_scene) noexcept;
  // Reports every candidate along the ray, in any order and perhaps more than once. Any number of threads may call it.
  void (*find_candidates)(void* scene, const EmbreeRay* ray) noexcept;
};

extern "C" [[gnu::visibility("default")]] const Embree sheen_embree;

}  // namespace sheen::abi
