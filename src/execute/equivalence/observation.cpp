#include "execute/equivalence/observation.h"

#include <cmath>

#include "support/bits.h"

namespace sheen::run {
namespace {

using cpu::Written;

// How much further than a variant the optimised shader may stray.
constexpr double variant_margin = 4;

bool is_float_kind(Written kind) { return kind >= Written::Float16; }

uint32_t size_of(Written kind, const Record& record) {
  if (!is_float_kind(kind)) return 1U << record.shadow.cell_shift;
  return 2U << (static_cast<uint32_t>(kind) - static_cast<uint32_t>(Written::Float16));
}

double real_of(uint64_t bits, Written kind) { return to_double(bits, 8 * size_of(kind, {})); }

double tolerance(double wanted, Written kind) {
  if (kind == Written::Float16) return 4e-3 * std::abs(wanted) + 1e-4;
  return kind == Written::Float32 ? 1e-5 * std::abs(wanted) + 1e-6 : 1e-12 * std::abs(wanted) + 1e-14;
}

bool is_same(uint64_t wanted, uint64_t got, Written kind, FloatMatch match) {
  if (wanted == got || !is_float_kind(kind)) return wanted == got;
  const double x = real_of(wanted, kind);
  const double y = real_of(got, kind);
  // The bits of a NaN are the device's choice.
  if (std::isnan(x) && std::isnan(y)) return true;
  if (match != FloatMatch::Near) return match == FloatMatch::Value && x == y;
  return std::isfinite(x) && std::abs(x - y) <= tolerance(x, kind);
}

std::optional<uint64_t> value_at(const Record& record, size_t offset, uint32_t size) {
  if (offset + size > record.bytes.size()) return std::nullopt;
  for (uint32_t byte = 0; byte < size; ++byte) {
    if (record.shadow.written_at(offset + byte) == Written::Undefined) return std::nullopt;
  }
  return cpu::read_bits(&record.bytes[offset], size);
}

}  // namespace

Agreement compare(const Observation& before, const Observation& after, FloatMatch match) {
  Agreement agreement;
  const Record absent;
  for (const auto& [name, record] : before) {
    const auto found = after.find(name);
    const Record& other = found != after.end() ? found->second : absent;
    uint32_t size = 0;
    for (size_t offset = 0; offset < record.bytes.size(); offset += size) {
      const Written kind = record.shadow.written_at(offset);
      size = size_of(kind, record);
      const std::optional<uint64_t> wanted = value_at(record, offset, size);
      if (kind != Written::Nothing) ++(wanted ? agreement.compared : agreement.undefined);
      if (!wanted) continue;
      const std::optional<uint64_t> got = value_at(other, offset, size);
      if (!got || !is_same(*wanted, *got, kind, match))
        agreement.mismatches.push_back({name, offset, kind, *wanted, got});
    }
  }
  return agreement;
}

bool explains(const Observation& variant, const Mismatch& mismatch, FloatMatch match) {
  const auto found = variant.find(mismatch.record);
  if (found == variant.end()) return false;
  const std::optional<uint64_t> varied =
      value_at(found->second, mismatch.offset, size_of(mismatch.kind, found->second));
  if (!varied) return true;
  if (is_same(mismatch.wanted, *varied, mismatch.kind, std::min(match, FloatMatch::Value))) return false;
  if (!is_float_kind(mismatch.kind) || !mismatch.got || match != FloatMatch::Near) return true;
  const double wanted = real_of(mismatch.wanted, mismatch.kind);
  const double spread = std::abs(real_of(*varied, mismatch.kind) - wanted);
  const double error = std::abs(real_of(*mismatch.got, mismatch.kind) - wanted);
  // A value that rounding moves by a hundredth of itself follows no rule any more.
  return !(spread <= std::abs(wanted) / 100 + tolerance(wanted, mismatch.kind)) || error <= variant_margin * spread;
}

std::string describe(const Mismatch& mismatch) {
  const auto text = [&](uint64_t bits) {
    return is_float_kind(mismatch.kind) ? formatted("{:.9g} ({:#x})", real_of(bits, mismatch.kind), bits)
                                        : formatted("{:#x}", bits);
  };
  return formatted("at byte {} of {}, {} becomes {}", mismatch.offset, mismatch.record, text(mismatch.wanted),
                   mismatch.got ? text(*mismatch.got) : "undefined");
}

}  // namespace sheen::run
