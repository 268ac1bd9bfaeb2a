// The numbers in a shader's buffers and images, and their form as text.
#pragma once

#include "execute/device/reflection.h"
#include "execute/scripts/data_type.h"

namespace sheen {

// A fixed part, and then any number of elements.
struct ContentLayout {
  script::DataType head;
  script::DataType element;  // its size is 0 if there are none

  size_t size_for(size_t elements) const { return head.size + elements * element.size; }
  size_t elements_in(size_t bytes) const { return element.size == 0 ? 0 : (bytes - head.size) / element.size; }
};

// A block's members in the order of their declaration. Without `all_fields` only the sizes are right, but it is quick.
ContentLayout block_layout(const run::Reflection& reflection, Id block, bool all_fields);

// Numbers apart by blanks, commas or semicolons; '#' starts a comment. Throws a LocatedError that names `path`.
run::Memory parse_contents(const ContentLayout& layout, std::string_view bytes, const std::string& path);
// One line for each element, or for each vector or scalar of the fixed part.
std::string print_contents(const ContentLayout& layout, const run::Memory& memory);

}  // namespace sheen
