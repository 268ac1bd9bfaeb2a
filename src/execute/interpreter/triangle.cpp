#include "execute/interpreter/triangle.h"

#include <numeric>

#include "support/small_vector.h"

#include "ir/eval/wide.h"

namespace sheen::run::cpu {
namespace {

// Holds a sum without rounding, as doubles of rising size whose digits do not overlap.
class ExactSum {
 public:
  void add(double term) {
    size_t kept = 0;
    for (const double part : parts_) {
      const double sum = term + part;
      const double taken = sum - term;
      const double lost = (term - (sum - taken)) + (part - taken);
      if (lost != 0) parts_[kept++] = lost;
      term = sum;
    }
    parts_.resize(kept);
    parts_.push_back(term);
  }
  double rounded() const { return std::accumulate(parts_.begin(), parts_.end(), 0.0); }

 private:
  SmallVector<double, 16> parts_;
};

using Determinant = std::array<Vector, 3>;

// Gives each term as two factors. The first is a product of two floats, which a double holds exactly.
void for_each_term(std::initializer_list<Determinant> determinants, auto action) {
  for (const auto& [a, b, c] : determinants) {
    for (size_t x = 0; x < 3; ++x) {
      const size_t y = (x + 1) % 3;
      const size_t z = (x + 2) % 3;
      action(double{a[x]} * b[y], double{c[z]});
      action(-double{a[x]} * b[z], double{c[y]});
    }
  }
}

// With the true sign, and more digits than a float has.
double sum_of(std::initializer_list<Determinant> determinants) {
  constexpr double worst_cancellation = 1e-5;
  double sum = 0;
  double magnitude = 0;
  for_each_term(determinants, [&](double left, double right) {
    sum += left * right;
    magnitude += std::abs(left * right);
  });
  if (std::abs(sum) > worst_cancellation * magnitude) return sum;
  ExactSum exact;
  for_each_term(determinants, [&](double left, double right) {
    const double product = left * right;
    exact.add(product);
    exact.add(exact_product(left, right).low);
  });
  return exact.rounded();
}

}  // namespace

std::optional<TriangleCrossing> cross_triangle(const Ray& ray, const std::array<Vector, 3>& corners,
                                               const std::array<Vector, 3>& nudges) {
  const Vector& origin = ray.origin;
  const Vector& along = ray.direction;
  std::array<double, 3> weights{};
  bool is_front = false;
  for (size_t corner = 0; corner < 3; ++corner) {
    const Vector& from = corners[(corner + 1) % 3];
    const Vector& to = corners[(corner + 2) % 3];
    // The determinant of `along`, `from - origin` and `to - origin`.
    double side = weights[corner] = sum_of({{along, from, to}, {along, origin, from}, {along, to, origin}});
    for (const Vector& nudge : nudges) {
      if (side == 0) side = sum_of({{along, nudge, from}, {along, to, nudge}});
    }
    if (corner == 0) is_front = side < 0;
    if (!(is_front ? side < 0 : side > 0)) return std::nullopt;
  }
  const auto& [a, b, c] = corners;
  const double volume = sum_of({{a, b, c}, {origin, c, b}, {origin, a, c}, {origin, b, a}});
  const double approach = weights[0] + weights[1] + weights[2];
  const auto share = [&](double weight) { return static_cast<float>(std::abs(weight / approach)); };
  return TriangleCrossing{static_cast<float>(volume / approach), {share(weights[1]), share(weights[2])}, is_front};
}

}  // namespace sheen::run::cpu
