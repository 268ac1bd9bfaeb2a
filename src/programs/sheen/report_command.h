#pragma once

#include "programs/common/arguments.h"
#include "sheen/batch.h"

namespace sheen::cli {

// Runs a command that writes a report about one shader. Without -o it goes to standard output, if `may_print`.
int report_command(Arguments& arguments, bool may_print, Result (*report)(const Job&, const Options&));

}  // namespace sheen::cli
