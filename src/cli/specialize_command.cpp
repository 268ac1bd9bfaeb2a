#include "cli/commands.h"

namespace sheen::cli {

int specialize_command(Arguments& /*arguments*/) { usage_error("`sheen specialize` is not built yet"); }

}  // namespace sheen::cli
