#pragma once

namespace sheen::cli {

// Sets malloc up for a short run. Call it first.
void prepare_heap();

}  // namespace sheen::cli
