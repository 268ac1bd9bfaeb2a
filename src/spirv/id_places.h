// Where the ids stand among a module's words.
#pragma once

#include "spirv/binary.h"

namespace sheen {

// For each word, whether it is an id. `module` is one that Sheen wrote.
std::vector<bool> find_id_places(Words module);

// 0 if it has none.
inline uint32_t result_id(const RawInst& raw) {
  const OpInfo& info = op_info(raw.op);
  return info.has_result ? raw.word(info.has_type ? 1 : 0) : 0;
}

}  // namespace sheen
