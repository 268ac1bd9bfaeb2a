#pragma once

#include <array>
#include <optional>

#include "ir/shader.h"

namespace sheen::linting {

// One component of gl_LocalInvocationID or gl_GlobalInvocationID, or gl_LocalInvocationIndex.
struct InvocationId {
  bool is_local = true;
  uint32_t count = 0;  // of its values within a workgroup; 0 if specialisation decides
  uint32_t axis = 0;   // 0 for the index too
};

class InvocationIds {
 public:
  InvocationIds(const Shader& shader, Id entry_function);

  // None unless the value is such an id, of any signedness.
  std::optional<InvocationId> find(Id value) const;
  // 0 if specialisation decides, or the stage has no workgroups.
  uint32_t workgroup_size() const { return sides_[0] * sides_[1] * sides_[2]; }
  uint32_t side(size_t axis) const { return sides_[axis]; }
  // The sides that specialisation decides, and for which the source suggests no length.
  std::array<bool, 3> open_sides() const { return is_open_; }

 private:
  const Shader& shader_;
  std::array<uint32_t, 3> sides_{};
  std::array<bool, 3> is_open_{};
};

std::array<bool, 3> axes_of_local_id_read(Shader& shader, Id function);

}  // namespace sheen::linting
