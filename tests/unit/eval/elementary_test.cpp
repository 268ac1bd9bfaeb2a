// Sheen's own elementary functions, against the host's in long double.
#include "ir/eval/elementary.h"

#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <random>

#include "ir/eval/evaluate.h"
#include "ir/eval/exact.h"
#include "support/scramble.h"

namespace sheen {
namespace {

using Long = long double;

struct Elementary {
  Op op;
  Long (*reference)(Long x, Long y);
};

#define OF_ONE(op, function) {Op::op, [](Long x, Long) { return std::function(x); }}
const Elementary elementary_functions[] = {OF_ONE(Sin, sin),
                                           OF_ONE(Cos, cos),
                                           OF_ONE(Tan, tan),
                                           OF_ONE(Asin, asin),
                                           OF_ONE(Acos, acos),
                                           OF_ONE(Atan, atan),
                                           OF_ONE(Sinh, sinh),
                                           OF_ONE(Cosh, cosh),
                                           OF_ONE(Tanh, tanh),
                                           OF_ONE(Asinh, asinh),
                                           OF_ONE(Acosh, acosh),
                                           OF_ONE(Atanh, atanh),
                                           OF_ONE(Exp, exp),
                                           OF_ONE(Exp2, exp2),
                                           OF_ONE(Log, log),
                                           OF_ONE(Log2, log2),
                                           {Op::Atan2, [](Long x, Long y) { return std::atan2(x, y); }},
                                           {Op::Pow, [](Long x, Long y) { return std::pow(x, y); }}};
#undef OF_ONE

// glibc's functions are good to the last few of 64 bits or more, over the whole range. Others' are not.
#ifdef __GLIBC__
constexpr bool has_good_reference = std::numeric_limits<Long>::digits >= 64;
#else
constexpr bool has_good_reference = false;
#endif

uint64_t lane_bits(Op op, uint32_t width, double x, double y = 0, double z = 0) {
  const LaneInputs in{from_double(x, width), from_double(y, width), from_double(z, width), 0, width, width, width};
  return evaluate_lane(op, true, in).bits;
}

// Of any size, or of a usual size, or close to 1, or special.
double any_argument(std::mt19937_64& random, uint32_t width) {
  constexpr double endless = std::numeric_limits<double>::infinity();
  constexpr double special[] = {0, 1, 2, 3, 0.5, 10, endless, std::numeric_limits<double>::quiet_NaN()};
  const uint64_t kind = random() % 8;
  const double sign = random() % 2 == 0 ? 1 : -1;
  const uint64_t bits = random();
  const double fraction = static_cast<double>(bits >> 11) * 0x1p-53;
  if (kind == 0) return sign * special[bits % std::size(special)];
  if (kind == 1) return to_double(bits, width);
  if (kind == 2) return rounded(1 + sign * scaled(fraction, -static_cast<int>(random() % 50)), width);
  return rounded(
      sign * scaled(fraction, kind == 3 ? -static_cast<int>(random() % 40) : static_cast<int>(random() % 11)), width);
}

TEST(Elementary, IsAlmostCorrectlyRounded) {
  if (!has_good_reference) GTEST_SKIP() << "the host's long double functions are too coarse to judge by";
  std::mt19937_64 random(1);
  for (const auto& [op, reference] : elementary_functions) {
    for (const uint32_t width : {32U, 64U}) {
      for (int round = 0; round < 3000; ++round) {
        const double x = any_argument(random, width);
        const double y = any_argument(random, width);
        const Long wanted = reference(x, y);
        const double nearest = rounded(static_cast<double>(wanted), width);
        const uint64_t bits = lane_bits(op, width, x, y);
        const double got = to_double(bits, width);
        if (bits == from_double(nearest, width) || (std::isnan(nearest) && std::isnan(got))) continue;
        const Long step = std::abs(static_cast<Long>(got) - nearest);
        // A denormal is rounded twice.
        const Long allowed = is_denormal(bits, width) ? step : step * 0.502L;
        ASSERT_TRUE(step > 0 && std::isfinite(got) && std::abs(got - wanted) <= allowed)
            << op_name(op) << width << std::hexfloat << "(" << x << ", " << y << ") = " << got << ", not " << wanted;
      }
    }
  }
}

TEST(Elementary, FusedMultiplyAddAndScalingRoundOnce) {
  if (!has_good_reference) GTEST_SKIP() << "the host's fma may round twice";
  std::mt19937_64 random(2);
  for (int round = 0; round < 100000; ++round) {
    const uint32_t width = round % 2 == 0 ? 32 : 64;
    const int shift = round % 3 == 0 ? (width == 32 ? -130 : -1030) : 0;  // into the denormals
    const double x = rounded(scaled(any_argument(random, width), shift), width);
    const double y = any_argument(random, width);
    const double other = scaled(any_argument(random, width), shift);
    const double z = rounded(round % 5 == 0 ? -x * y : other, width);
    const double wanted =
        width == 64 ? std::fma(x, y, z) : std::fma(static_cast<float>(x), static_cast<float>(y), static_cast<float>(z));
    ASSERT_EQ(lane_bits(Op::Fma, width, x, y, z), from_double(with_plain_nan(wanted), width))
        << std::hexfloat << x << " * " << y << " + " << z;
    const int exponent = static_cast<int>(random() % 4400) - 2200;
    ASSERT_TRUE(std::isnan(x) || scaled(x, exponent) == std::ldexp(x, exponent))
        << std::hexfloat << x << " " << exponent;
  }
}

TEST(Elementary, ExactResultsAreExact) {
  for (const uint32_t width : {32U, 64U}) {
    for (int power = -100; power <= 100; ++power) {
      EXPECT_EQ(lane_bits(Op::Exp2, width, power), from_double(scaled(1, power), width));
      EXPECT_EQ(lane_bits(Op::Log2, width, scaled(1, power)), from_double(power, width));
    }
    for (int base = 1; base < 200; ++base) {
      EXPECT_EQ(lane_bits(Op::Pow, width, base, 3), from_double(base * base * base, width));
      EXPECT_EQ(lane_bits(Op::Pow, width, base * base, 0.5), from_double(base, width));
    }
  }
  // The double that comes nearest to a multiple of a right angle.
  EXPECT_EQ(elementary::cos(6381956970095103 * 0x1p797, 64), -4.687165924254627611e-19);
}

// x86 sets the sign of a NaN that it makes, and ARM does not.
TEST(Elementary, EveryNanIsTheSame) {
  constexpr double endless = std::numeric_limits<double>::infinity();
  EXPECT_EQ(lane_bits(Op::FDiv, 32, 0, 0), 0x7FC00000U);
  EXPECT_EQ(lane_bits(Op::FSub, 16, endless, endless), 0x7E00U);
  EXPECT_EQ(lane_bits(Op::Sqrt, 64, -1), 0x7FF8000000000000U);
  EXPECT_EQ(lane_bits(Op::FAdd, 32, to_double(0xFFC00001, 32), to_double(0x7FC00002, 32)), 0x7FC00000U);
}

// The accuracy is checked above. This is for the platforms that cannot check it, and for the last bit.
TEST(Elementary, EveryPlatformGivesTheSameBits) {
  std::mt19937_64 random(3);
  uint64_t digest = 0;
  const auto add = [&](Op op) {
    for (int round = 0; round < 1500; ++round) {
      const uint32_t width = 16U << round % 3;
      const double x = any_argument(random, width);
      const double y = any_argument(random, width);
      digest = scramble(digest ^ lane_bits(op, width, x, y, any_argument(random, width)));
    }
  };
  for (const Elementary& function : elementary_functions) add(function.op);
  for (const Op op :
       {Op::FAdd, Op::FMul, Op::FDiv, Op::FRem, Op::FMod, Op::Fma, Op::Sqrt, Op::InverseSqrt, Op::RoundEven, Op::Trunc,
        Op::Floor, Op::Ceil, Op::Fract, Op::FMix, Op::SmoothStep, Op::Ldexp, Op::ConvertFToU, Op::ConvertFToS})
    add(op);
  EXPECT_EQ(digest, 14753754551974090851U);
}

}  // namespace
}  // namespace sheen
