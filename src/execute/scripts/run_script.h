#pragma once

#include "execute/scripts/build_shader.h"
#include "sheen/execute.h"

namespace sheen::script {

bool is_named_like_script(std::string_view path);

// Reads, parses and carries out the script at `path`. Only a failure of the system, such as a lack of memory, throws.
TestResult run_script(const std::string& path, run::Device& device, Compiler compile, const Options& options,
                      RayTracing ray_tracing);

}  // namespace sheen::script
