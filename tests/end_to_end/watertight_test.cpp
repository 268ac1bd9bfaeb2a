// On the cpu device, a ray through an edge or a vertex that triangles share hits exactly one of them.

#include <gtest/gtest.h>

#include <random>

#include "execute/interpreter/traversal.h"

namespace sheen::test {
namespace {

using run::cpu::Vector;

Vector along(const Vector& start, float distance, const Vector& step) {
  return {start[0] + distance * step[0], start[1] + distance * step[1], start[2] + distance * step[2]};
}

class WatertightRays : public testing::Test {
 protected:
  float whole(int most) { return static_cast<float>(static_cast<int>(random_() % (2 * most + 1)) - most); }
  Vector lattice_point(int most) { return {whole(most), whole(most), whole(most)}; }
  Vector any_point() { return along({}, 1e-6F, lattice_point(1'000'000)); }

  // With any winding and first corner, to either of two geometries.
  void add_triangle(run::Model& model, std::array<Vector, 3> corners) {
    std::swap(corners[0], corners[random_() % 3]);
    std::swap(corners[1], corners[1 + random_() % 2]);
    model.resize(2);
    std::vector<float>& numbers = model[random_() % 2].numbers;
    for (const Vector& corner : corners) numbers.insert(numbers.end(), corner.begin(), corner.end());
  }

  // Of 4 x 4 cells, each cut along either diagonal.
  run::Model make_grid(const Vector& start, const Vector& across, const Vector& up) {
    run::Model model;
    for (int cell = 0; cell < 16; ++cell) {
      const auto at = [&](int x, int y) {
        const int row = cell / 4;
        return along(along(start, static_cast<float>(cell % 4 + x), across), static_cast<float>(row + y), up);
      };
      const int flip = static_cast<int>(random_() % 2);
      add_triangle(model, {at(flip, 0), at(1 - flip, 0), at(1 - flip, 1)});
      add_triangle(model, {at(flip, 0), at(flip, 1), at(1 - flip, 1)});
    }
    return model;
  }

  static std::vector<run::cpu::Hit> hits_of(const run::cpu::SceneIndex& index, const Vector& origin,
                                            const Vector& direction) {
    std::vector<run::cpu::Hit> hits;
    index.find_candidates({.cull_mask = 0xFF, .origin = origin, .direction = direction, .t_max = INFINITY}, hits);
    return hits;
  }

 private:
  std::mt19937 random_{12};
};

// Small whole numbers put each ray exactly on its vertex or edge, and often along an axis.
TEST_F(WatertightRays, AFlatMeshIsHitOnceFromAnySideAndDistance) {
  int rays = 0;
  for (int round = 0; round < 150; ++round) {
    const Vector start = lattice_point(round % 2 == 0 ? 2 : 2000);
    const Vector across = lattice_point(1 + round % 3);
    const Vector up = lattice_point(1 + round % 3);
    const Vector direction = lattice_point(1 + round % 5);
    float volume = 0;
    for (size_t x = 0; x < 3; ++x)
      volume += direction[x] * (across[(x + 1) % 3] * up[(x + 2) % 3] - across[(x + 2) % 3] * up[(x + 1) % 3]);
    if (volume == 0) continue;
    const run::Model model = make_grid(start, across, up);
    const run::Scene scene{{{.model = &model}}};
    const run::cpu::SceneIndex index(scene);
    const float distance = round % 7 < 4 ? 3 : 1 << 20;
    for (int x = 1; x < 8; ++x) {
      for (int y = 1; y < 8; ++y, ++rays) {
        const Vector target = along(along(start, static_cast<float>(x) / 2, across), static_cast<float>(y) / 2, up);
        const auto hits = hits_of(index, along(target, -distance, direction), direction);
        ASSERT_EQ(hits.size(), 1) << "round " << round << " at " << x << ", " << y;
        EXPECT_EQ(hits[0].t, distance);
      }
    }
  }
  EXPECT_GT(rays, 5000);
}

// Here rounding puts each ray on its vertex or edge, or just beside it.
TEST_F(WatertightRays, AClosedMeshIsHitOnceFromWithin) {
  for (int round = 0; round < 100; ++round) {
    std::array<Vector, 6> tips{};
    for (size_t tip = 0; tip < 6; ++tip) {
      tips[tip] = along({}, 0.1F, any_point());
      tips[tip][tip / 2] += tip % 2 == 0 ? 1.0F : -1.0F;
    }
    run::Model model;
    for (size_t face = 0; face < 8; ++face)
      add_triangle(model, {tips[face & 1], tips[2 + (face >> 1 & 1)], tips[4 + (face >> 2)]});
    const float scale = std::ldexp(round % 2 == 0 ? 1.0F : -1.3F, round % 41 - 20);
    const Vector shift = along({}, round % 3 == 0 ? 0 : 10 * scale, any_point());
    const run::Scene scene{
        {{.model = &model, .transform = {0, scale, 0, shift[0], 0, 0, scale, shift[1], scale, 0, 0, shift[2]}}}};
    const run::cpu::SceneIndex index(scene);
    for (size_t pair = 0; pair < 36; ++pair) {
      const size_t first = pair / 6;
      const size_t second = pair % 6;
      if ((first ^ second) == 1) continue;
      const Vector target = along(tips[first], 1, tips[second]);
      ASSERT_EQ(hits_of(index, shift, along({}, scale, {target[1], target[2], target[0]})).size(), 1)
          << "round " << round << " between " << first << " and " << second;
    }
  }
}

TEST_F(WatertightRays, AModelAndItsMirrorImageShareTheirSeam) {
  const run::Model model = make_grid({}, {1, 0, 0}, {0, 1, 0});
  const run::Scene scene{{{.model = &model}, {.model = &model, .transform = {-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0}}}};
  const run::cpu::SceneIndex index(scene);
  for (int round = 0; round < 200; ++round) {
    const Vector direction{whole(2), whole(2), round % 2 == 0 ? 1.0F : -1.0F};
    const Vector target{0, 2 + whole(3) / 2, 0};
    ASSERT_EQ(hits_of(index, along(target, -2, direction), direction).size(), 1) << "round " << round;
  }
}

TEST_F(WatertightRays, FlatAndInactiveTrianglesAndEmptyModelsAreNeverHit) {
  const run::Model model{{.numbers = {-1, 0, 1, 0, 0, 1, 1, 0, 1, NAN, -1, 1, 1, -1, 1, 0, 1, 1}}};
  const run::Model empty;
  const run::Scene scene{{{.model = &model}, {.model = &empty}}};
  EXPECT_TRUE(hits_of(run::cpu::SceneIndex(scene), {}, {0, 0, 1}).empty());
}

}  // namespace
}  // namespace sheen::test
