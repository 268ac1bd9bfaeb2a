#include "cli/commands.h"

namespace sheen::cli {

int link_command(Arguments& /*arguments*/) { usage_error("`sheen link` is not built yet"); }

}  // namespace sheen::cli
