#pragma once

#include "ir/eval/evaluate.h"

namespace sheen {

// The part of evaluate() for products and functions of float vectors and matrices. Sums are taken in double precision.
std::optional<Value> evaluate_geometry(Op op, Shape result, std::span<const Value> operands);

}  // namespace sheen
