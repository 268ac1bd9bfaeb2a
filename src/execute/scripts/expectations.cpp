#include "execute/scripts/script.h"

#include <cmath>
#include <compare>

#include "support/bits.h"

namespace sheen::script {
namespace {

using run::Comparison;

// Amber's defaults.
constexpr Tolerance default_value_tolerance{1e-6, true};
constexpr Tolerance default_pixel_tolerance{0.002, false};

Tolerance tolerance_for(const Tolerances& given, size_t lane, Tolerance otherwise) {
  if (given.size() == 1) return given[0];
  return lane < given.size() ? given[lane] : otherwise;
}

bool is_near(double got, double wanted, Tolerance tolerance) {
  if (std::isnan(got) || std::isnan(wanted)) return std::isnan(got) && std::isnan(wanted);
  if (std::isinf(got) || std::isinf(wanted)) return got == wanted;
  return std::abs(got - wanted) <=
         (tolerance.is_percent ? tolerance.amount / 100 * std::abs(wanted) : tolerance.amount);
}

bool satisfies(const ExpectValues& expectation, const Field& field, uint64_t got, const Value& wanted) {
  const NumberType type = field.type;
  const double real = value_of(type, got);
  const bool may_differ = type.is_float() || !expectation.tolerances.empty();
  const Tolerance tolerance = tolerance_for(expectation.tolerances, field.lane, default_value_tolerance);
  const bool equal = got == wanted.bits || (may_differ && is_near(real, wanted.real, tolerance));
  const uint64_t bias = type.kind == NumberType::Kind::Signed ? sign_bit(type.width) : 0;
  const std::partial_ordering order =
      type.is_float() ? real <=> wanted.real : std::partial_ordering((got ^ bias) <=> (wanted.bits ^ bias));
  switch (expectation.comparison) {
    case Comparison::NotEqual: return !equal;
    case Comparison::Less: return std::is_lt(order);
    case Comparison::LessOrEqual: return std::is_lteq(order);
    case Comparison::Greater: return std::is_gt(order);
    case Comparison::GreaterOrEqual: return std::is_gteq(order);
    default: return equal;
  }
}

std::string show(NumberType type, uint64_t bits) {
  return type.is_float() && is_nan(bits, type.width) ? "nan" : text::print_number(type, bits);
}

std::string show(Tolerance tolerance) {
  return formatted(" within {}{}", tolerance.amount, tolerance.is_percent ? "%" : "");
}

std::string count_of(size_t wrong, size_t total, const char* things) {
  return total > 1 ? formatted(" ({} of {} {} wrong)", wrong, total, things) : "";
}

size_t value_count(const Buffer& buffer) { return buffer.bytes.size() / buffer.type.size * buffer.type.fields.size(); }

std::optional<std::string> find_different_values(const Buffer& buffer, const Buffer& reference) {
  if (buffer.bytes == reference.bytes) return std::nullopt;
  std::string first;
  size_t wrong = 0;
  for (size_t index = 0; index < value_count(buffer); ++index) {
    const Field field = buffer.type.field(index);
    const uint64_t got = load_field(buffer.bytes, field);
    const uint64_t wanted = load_field(reference.bytes, field);
    if (got == wanted || wrong++ > 0) continue;
    first = formatted("wanted {} as in '{}', got {} at byte {} of '{}'", text::print_number(field.type, wanted),
                      reference.name, text::print_number(field.type, got), field.offset, buffer.name);
  }
  if (wrong > 0) return first + count_of(wrong, value_count(buffer), "values");
  return formatted("'{}' and '{}' differ in their padding, at byte {}", buffer.name, reference.name,
                   std::ranges::mismatch(buffer.bytes, reference.bytes).in1 - buffer.bytes.begin());
}

double root_mean_square(const Buffer& buffer, const Buffer& reference) {
  double sum = 0;
  for (size_t index = 0; index < value_count(buffer); ++index) {
    const Field field = buffer.type.field(index);
    sum += std::pow(value_of(field.type, load_field(buffer.bytes, field)) -
                        value_of(field.type, load_field(reference.bytes, field)),
                    2);
  }
  return sum == 0 ? 0 : std::sqrt(sum / static_cast<double>(value_count(buffer)));
}

// The greatest over the four channels, from 0 to 1.
double earth_movers_distance(const Buffer& buffer, const Buffer& reference) {
  constexpr size_t bins = 256;
  std::array<std::array<int64_t, bins>, 4> surplus{};
  for (size_t at = 0; at < buffer.bytes.size(); ++at) {
    ++surplus[at % 4][static_cast<uint8_t>(buffer.bytes[at])];
    --surplus[at % 4][static_cast<uint8_t>(reference.bytes[at])];
  }
  int64_t most = 0;
  for (const auto& channel : surplus) {
    int64_t carried = 0;
    int64_t work = 0;
    for (const int64_t bin : channel) work += std::abs(carried += bin);
    most = std::max(most, work);
  }
  return most == 0 ? 0 : 4 * static_cast<double>(most) / static_cast<double>(bins * buffer.bytes.size());
}

}  // namespace

std::optional<std::string> find_failure(const ExpectValues& expectation) {
  constexpr auto relations =
      std::to_array<std::string_view>({"", "less than ", "", "at most ", "more than ", "anything but ", "at least "});
  const Buffer& buffer = *expectation.buffer;
  const size_t count = expectation.values.size();
  size_t end = 0;  // not always that of the last value: a struct's OFFSET may lead back
  for (size_t index = 0; index < count; ++index) {
    const Field field = expectation.type.field(index);
    end = std::max(end, size_t{expectation.offset} + field.offset + field.size());
  }
  if (end > buffer.bytes.size()) {
    return formatted("the values reach to byte {}, but '{}' has only {} bytes", end, buffer.name, buffer.bytes.size());
  }
  std::string first;
  size_t wrong = 0;
  for (size_t index = 0; index < count; ++index) {
    Field field = expectation.type.field(index);
    field.offset += expectation.offset;
    const uint64_t got = load_field(buffer.bytes, field);
    const Value& wanted = expectation.values[index];
    if (satisfies(expectation, field, got, wanted) || wrong++ > 0) continue;
    const Tolerances& tolerances = expectation.tolerances;
    first = formatted("wanted {}{}{}, got {} at byte {} of '{}'",
                      relations[static_cast<size_t>(expectation.comparison)], show(field.type, wanted.bits),
                      tolerances.empty() ? "" : show(tolerance_for(tolerances, field.lane, default_value_tolerance)),
                      show(field.type, got), field.offset, buffer.name);
  }
  if (wrong == 0) return std::nullopt;
  return first + count_of(wrong, count, "values");
}

std::optional<std::string> find_failure(const ExpectPixels& expectation) {
  const Buffer& image = *expectation.image;
  const run::TexelFormat& format = *image.type.format;
  const auto [left, top] = expectation.corner;
  const auto [width, height] = expectation.size;
  std::string first;
  size_t wrong = 0;
  for (size_t index = 0; index < size_t{width} * height; ++index) {
    const size_t x = left + index % width;
    const size_t y = top + index / width;
    const size_t texel = (y * image.shape->extent[0] + x) * image.shape->samples;
    const std::array<double, 4> got = format.load_floats(&image.bytes[texel * image.type.size]);
    bool ok = true;
    for (size_t channel = 0; channel < expectation.colour.size(); ++channel) {
      const Tolerance tolerance = tolerance_for(expectation.tolerances, channel, default_pixel_tolerance);
      ok &=
          format.channels[channel].width == 0 || is_near(got[channel], expectation.colour[channel] / 255.0, tolerance);
    }
    if (ok || wrong++ > 0) continue;
    std::string wanted_text;
    std::string got_text;
    for (size_t channel = 0; channel < expectation.colour.size(); ++channel) {
      wanted_text += sheen::formatted(" {}", expectation.colour[channel]);
      got_text += sheen::formatted(" {:g}", got[channel] * 255);
    }
    first = sheen::formatted("wanted{}, got{} at pixel {}, {} of '{}'", wanted_text, got_text, x, y, image.name);
  }
  if (wrong == 0) return std::nullopt;
  return first + count_of(wrong, size_t{width} * height, "pixels");
}

std::optional<std::string> find_failure(const ExpectBuffers& expectation) {
  using Measure = ExpectBuffers::Measure;
  const Buffer& buffer = *expectation.buffer;
  const Buffer& reference = *expectation.reference;
  if (buffer.bytes.size() != reference.bytes.size()) {
    return formatted("'{}' and '{}' have different sizes", buffer.name, reference.name);
  }
  if (expectation.measure == Measure::Bytes) return find_different_values(buffer, reference);
  const bool by_squares = expectation.measure == Measure::RootMeanSquare;
  const double distance = (by_squares ? root_mean_square : earth_movers_distance)(buffer, reference);
  if (distance <= expectation.tolerance) return std::nullopt;
  return formatted("wanted {} of at most {} between '{}' and '{}', got {:g}",
                   by_squares ? "a root mean square error" : "an earth mover's distance", expectation.tolerance,
                   buffer.name, reference.name, distance);
}

}  // namespace sheen::script
