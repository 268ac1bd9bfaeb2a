#include "cli/commands.h"

namespace sheen::cli {

int explain_command(Arguments& /*arguments*/) { usage_error("`sheen explain` is not built yet"); }

}  // namespace sheen::cli
