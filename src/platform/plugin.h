// Loading glslang or SPIRV-Tools takes longer than optimising most modules, so each is behind a plug-in that is loaded
// on first use, from lib/sheen in the program's folder or the two above it, or else from `sheen` in a folder of
// libraries.
#pragma once

#include <cstdint>
#include <string>

#include "platform/plugin_abi.h"

namespace sheen {

// Throws a CompileError if the plug-in is missing. It stays loaded.
void* find_plugin_symbol(const char* plugin, const char* symbol);

template <class Request>
abi::Function<Request>* find_plugin_function(const char* plugin, const char* symbol) {
  return reinterpret_cast<abi::Function<Request>*>(find_plugin_symbol(plugin, symbol));
}

// Keeps a copy of a plug-in's reply.
struct PluginReply {
  bool ok = false;
  std::string output;
  std::string log;
  uint32_t line = 0;
  uint32_t column = 0;

  abi::Receiver receiver();
};

}  // namespace sheen
