// Optimises the module on standard input, as an engine that was written for SPIRV-Tools would.
#include <cstdio>
#include <sheen/optimizer.hpp>  // was <spirv-tools/optimizer.hpp>

namespace spvtools = sheen;

int main() {
  std::vector<uint32_t> module;
  for (uint32_t word = 0; std::fread(&word, sizeof word, 1, stdin) == 1;) module.push_back(word);

  spvtools::Optimizer optimizer(SPV_ENV_VULKAN_1_2);
  optimizer.SetMessageConsumer([](spv_message_level_t, const char*, const spv_position_t&, const char* message) {
    std::fprintf(stderr, "%s\n", message);
  });
  optimizer.RegisterPerformancePasses().RegisterPass(spvtools::CreateStripDebugInfoPass());
  if (!optimizer.Run(module.data(), module.size(), &module)) return 1;
  return std::fwrite(module.data(), sizeof(uint32_t), module.size(), stdout) != module.size();
}
