#pragma once

#include <span>

#include "passes/interface/moves.h"

namespace sheen {

// As JSON (docs/reference/formats.md).
std::string describe_moves(std::span<const PassMoves> passes);

}  // namespace sheen
