#pragma once

namespace sheen {

// Loads a plug-in for good, from lib/sheen in the program's folder or the two above it, or else from `sheen` in a
// folder of libraries. Throws a CompileError if it is missing.
void* find_plugin_symbol(const char* plugin, const char* symbol);

}  // namespace sheen
