// The subcommands, one a file. Each declares its arguments, parses them and returns the exit status.
// To add one, declare it here and list it in main.cpp.
#pragma once

#include "programs/common/arguments.h"

namespace sheen::cli {

int opt_command(Arguments& arguments);
int print_command(Arguments& arguments);
int specialize_command(Arguments& arguments);
int link_command(Arguments& arguments);
int reflect_command(Arguments& arguments);
int explain_command(Arguments& arguments);
int test_command(Arguments& arguments);
int run_command(Arguments& arguments);
int rt_split_command(Arguments& arguments);
int rt_fuse_command(Arguments& arguments);
int stats_command(Arguments& arguments);
int passes_command(Arguments& arguments);

}  // namespace sheen::cli
