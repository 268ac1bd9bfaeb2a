#pragma once

#include <vector>

#include "support/id.h"

namespace sheen {

// Renumbers a module that Sheen wrote, so that similar modules have the same ids for the same things and compress well
// together. The new ids depend on neither the old ones nor the names. They are sparse: the bound grows by up to 20,480.
std::vector<uint32_t> with_canonical_ids(Words module);

}  // namespace sheen
