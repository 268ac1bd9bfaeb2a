#pragma once

#include <cstdint>

namespace sheen {

// SplitMix64's mixing step: numbers that are close give results that look unrelated.
constexpr uint64_t scramble(uint64_t number) {
  number += 0x9E3779B97F4A7C15;
  number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9;
  number = (number ^ number >> 27) * 0x94D049BB133111EB;
  return number ^ number >> 31;
}

}  // namespace sheen
