#include "programs/sheen/commands.h"
#include "programs/sheen/report_command.h"
#include "sheen/reflect.h"

namespace sheen::cli {

int reflect_command(Arguments& arguments) { return report_command(arguments, true, reflect_file); }

}  // namespace sheen::cli
