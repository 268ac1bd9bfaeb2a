#include "programs/sheen/commands.h"
#include "programs/sheen/report_command.h"
#include "sheen/explain.h"

namespace sheen::cli {

int explain_command(Arguments& arguments) { return report_command(arguments, false, explain_file); }

}  // namespace sheen::cli
