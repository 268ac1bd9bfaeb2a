#pragma once

#include <optional>

#include "ir/shader.h"

namespace sheen {

struct TripCount {
  Id test;         // the conditional exit, directly in the body, that ends the loop
  uint32_t trips;  // how often control passes it without leaving
};

// Runs the part of a loop that depends only on constants, for at most `most_trips` iterations.
std::optional<TripCount> count_trips(Shader& shader, Id loop, uint32_t most_trips);

// Whether a conditional exit directly in a loop's body is known not to be taken in the first iteration.
bool stays_at_first(Shader& shader, Id body, Id test);

// Whether the loop has a counter, and a test whose outcome in the first iteration is known.
bool may_count_trips(Shader& shader, Id loop);

}  // namespace sheen
