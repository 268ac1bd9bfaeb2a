// The path tracer's scene and shader binding table, as plain data.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace path_tracer {

// In the order of pipeline.json.
enum Group : uint32_t { Path, Sky, Shadow, Flat, Lattice, Sphere, Matte, Metal, Glass };

// What follows a record's handle. Hit groups read all of it, and callables the first number.
struct RecordData {
  std::array<float, 3> numbers{};
  uint32_t callable = 0;
};
struct Record {
  Group group;
  RecordData data;
};

// An object is a sphere or a square, and its record is the one of the same index.
struct Object {
  Record record;
  std::array<float, 12> transform;  // three rows
};

inline const std::vector<float> square{-1, 0, -1, -1, 0, 1, 1, 0, 1, -1, 0, -1, 1, 0, 1, 1, 0, -1};
inline const std::vector<float> unit_box{-1, -1, -1, 1, 1, 1};

inline Object ball(float x, float z, float radius, RecordData material) {
  return {{Sphere, material}, {radius, 0, 0, x, 0, radius, 0, radius, 0, 0, radius, z}};
}

inline const std::vector<Object> objects{
    {{Flat, {{0.55F, 0.55F, 0.52F}, 0}}, {200, 0, 0, 0, 0, 1, 0, 0, 0, 0, 200, 0}},
    {{Lattice, {{0.75F, 0.3F, 0.12F}, 0}}, {3.5F, 0, 0, 0, 0, 0, -1.4F, 1.4F, 0, 1, 0, -2.5F}},
    ball(-2.1F, 0, 0.95F, {{0.1F, 0.3F, 0.7F}, 0}),
    ball(0, 0.6F, 0.95F, {{1, 1, 1}, 3}),
    ball(2.1F, -0.2F, 0.95F, {{0.9F, 0.9F, 0.9F}, 1}),
    ball(-1, 2.1F, 0.35F, {{0.9F, 0.65F, 0.25F}, 2}),
    ball(1.3F, 2, 0.35F, {{0.2F, 0.6F, 0.2F}, 0}),
};

// Ray generation, miss, hit and callable.
inline std::array<std::vector<Record>, 4> tables() {
  std::vector<Record> hits;
  for (const Object& object : objects) hits.push_back(object.record);
  return {{{{Path}}, {{Sky}, {Shadow}}, hits, {{Matte}, {Metal, {{0}}}, {Metal, {{0.25F}}}, {Glass, {{1.5F}}}}}};
}

}  // namespace path_tracer
