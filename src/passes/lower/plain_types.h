// From SPIR-V 1.5 on, Vulkan allows no layout in the type of a local or private variable.
#pragma once

#include "ir/shader.h"

namespace sheen {

class PlainTypes {
 public:
  explicit PlainTypes(Shader& shader);

  // Whether a local variable may have this type, which must have existed when this was made.
  bool is_plain(Id type) const { return !has_layout_.get(type); }
  // The same type, or the same constant, without layout. CopyLogical converts between the two.
  Id twin_of(Id global);

 private:
  bool needs_twin(Id global) const;
  Id make_twin(Id global);

  Shader& shader_;
  SideTable<bool> has_layout_;
  SideTable<Id> twins_;
};

}  // namespace sheen
