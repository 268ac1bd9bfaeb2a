#pragma once

#include <string_view>

#include "sheen/diagnostic.h"

namespace sheen {

// Where exceptions become values. Call it in a catch block; `file` is blamed unless the exception names another.
Diagnostic describe_current_exception(std::string_view file);

}  // namespace sheen
