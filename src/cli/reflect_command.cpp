#include "cli/commands.h"

namespace sheen::cli {

int reflect_command(Arguments& /*arguments*/) { usage_error("`sheen reflect` is not built yet"); }

}  // namespace sheen::cli
