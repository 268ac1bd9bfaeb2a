// Counts how often each block of a shader runs, in a new buffer called "profile".
//
//   profiler instrument SHADER OUTPUT.spv   says where to bind the buffer, which has to start as zeros
//   profiler report SHADER PROFILE.bin      prints the buffer's counts beside their places in the source
#include <sheen/code.h>

#include <fstream>
#include <iostream>

using namespace sheen::ir;

// In the order of their counters.
static std::vector<Node> find_blocks(sheen::Module& module) {
  std::vector<Node> blocks;
  for (const Node function : module.functions()) {
    if (function.is_imported()) continue;
    blocks.push_back(function.body());
    for (const Node instruction : function.walk()) {
      for (const Node block : instruction.each_block()) blocks.push_back(block);
    }
  }
  if (blocks.empty()) module.fail({}, "it has no code to profile");
  return blocks;
}

static void instrument(sheen::Module& module, const std::vector<Node>& blocks, const std::string& path) {
  const Types types = module.types();
  const Node counts = types.array(types.u32(), static_cast<uint32_t>(blocks.size()));
  const uint32_t set = module.unused_descriptor_set();
  const Value profile = module.add_buffer("profile", types.structure("Profile", {{"counts", counts}}), {set, 0});
  for (size_t index = 0; index < blocks.size(); ++index)
    build(blocks[index].start(), [&](Code&) { atomic_add(profile.member("counts")[index], 1); });

  const std::string spirv = module.write();
  if (!module.ok()) return;
  if (!(std::ofstream(path, std::ios::binary) << spirv << std::flush)) return module.fail({}, "cannot write " + path);
  std::cout << "bind " << 4 * blocks.size() << " bytes at set " << set << ", binding 0\n";
}

static void report(sheen::Module& module, const std::vector<Node>& blocks, const std::string& path) {
  std::ifstream profile(path, std::ios::binary);
  for (const Node block : blocks) {
    uint32_t count = 0;
    if (!profile.read(reinterpret_cast<char*>(&count), sizeof count))
      return module.fail({}, path + " does not have a count for each block");
    const SourcePlace place = block.place();
    if (place.line != 0) std::cout << place.file << ':' << place.line << ": ";
    std::cout << block.owner().op() << " in " << block.function().name() << ": " << count << '\n';
  }
}

int main(int count, char** words) {
  const std::string command = count == 4 ? words[1] : "";
  if (command != "instrument" && command != "report") {
    std::cerr << "usage: profiler instrument SHADER OUTPUT.spv\n       profiler report SHADER PROFILE.bin\n";
    return 2;
  }
  sheen::Options options;
  options.glsl.debug_info = true;
  sheen::Module module = sheen::Module::read_file(words[2], options);
  (command == "instrument" ? instrument : report)(module, find_blocks(module), words[3]);
  for (const sheen::Diagnostic& diagnostic : module.diagnostics()) std::cerr << to_string(diagnostic);
  return module.ok() ? 0 : 1;
}
