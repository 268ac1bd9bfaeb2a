#pragma once

#include "end_to_end/lavapipe.h"

namespace sheen::bench {

// Reads a NAME.run file. Its buffers start with small random floats.
test::WordDispatch read_dispatch(const std::string& path);

}  // namespace sheen::bench
