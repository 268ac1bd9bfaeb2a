// Checks each index into an array, a vector or a matrix. A bad one is replaced with 0, and the first is recorded in a
// new buffer called "faults".
//
//   bounds_checker instrument SHADER OUTPUT.spv   says where to bind the buffer, which has to start as zeros
//   bounds_checker report SHADER FAULTS.bin       prints the source line of the bad index, and fails if there was one
#include <sheen/code.h>

#include <fstream>
#include <iostream>

using namespace sheen::ir;

// What the buffer holds.
struct Faults {
  uint32_t count;
  uint32_t chain;  // an index into what find_chains gives
  int32_t index;
  uint32_t length;
};

static std::vector<Node> find_chains(const sheen::Module& module) {
  std::vector<Node> chains;
  for (const Node function : module.functions()) {
    for (const Node node : function.walk()) {
      if (node.op() == Op::AccessChain || node.op() == Op::InBoundsAccessChain) chains.push_back(node);
    }
  }
  return chains;
}

// uint checked(bool is_inside, uint chain, int index, uint length), which gives 0 for a bad index.
static Node add_checked(sheen::Module& module, uint32_t set) {
  const Types types = module.types();
  const Node u32 = types.u32();
  const Node layout =
      types.structure("Faults", {{"count", u32}, {"chain", u32}, {"index", types.i32()}, {"length", u32}});
  const Value faults = module.add_buffer("faults", layout, {set, 0});
  const std::vector<Member> parameters{
      {"is_inside", types.boolean()}, {"chain", u32}, {"index", types.i32()}, {"length", u32}};
  return module.add_function("checked", u32, parameters, [&](Code& code) {
    code.when(code.parameter(0), [&] { code.leave_function(code.parameter(2)); });
    code.when(atomic_add(faults.member("count"), 1) == 0, [&] {
      for (size_t member = 1; member < 4; ++member) faults[member].store(code.parameter(member));
    });
    code.leave_function(0);
  });
}

static void check(Code& code, Node checked, Node chain, size_t number) {
  Value whole = chain.operand(0);
  for (size_t operand = 1; operand < chain.each_operand().size(); ++operand) {
    const Value index = chain.operand(operand);
    // A struct is indexed by constants, and no shader can ask for the length of an unsized array of descriptors.
    if (whole.has_length()) {
      const Value length = whole.length();
      const Value is_inside = index >= 0 && index < length;
      const Value safe = code.call(checked, {is_inside, number, cast(code.types().i32(), index), length});
      chain.set_operand(operand, safe);
    }
    whole = whole[chain.operand(operand)];
  }
}

static void instrument(sheen::Module& module, const std::vector<Node>& chains, const std::string& path) {
  const uint32_t set = module.unused_descriptor_set();
  const Node checked = add_checked(module, set);
  for (size_t number = 0; number < chains.size(); ++number)
    build(chains[number], [&](Code& code) { check(code, checked, chains[number], number); });
  module.optimise();  // this removes the checks that cannot fail

  const std::string spirv = module.write();
  if (!module.ok()) return;
  if (!(std::ofstream(path, std::ios::binary) << spirv << std::flush)) return module.fail({}, "cannot write " + path);
  std::cout << "bind " << sizeof(Faults) << " bytes at set " << set << ", binding 0\n";
}

static void report(sheen::Module& module, const std::vector<Node>& chains, const std::string& path) {
  Faults faults{};
  if (!std::ifstream(path, std::ios::binary).read(reinterpret_cast<char*>(&faults), sizeof faults) ||
      (faults.count != 0 && faults.chain >= chains.size()))
    return module.fail({}, path + " does not hold the faults of this shader");
  if (faults.count == 0) return;
  module.fail(chains[faults.chain], "the index " + std::to_string(faults.index) + " is outside the length " +
                                        std::to_string(faults.length) +
                                        "; bad indices in all: " + std::to_string(faults.count));
}

int main(int count, char** words) {
  const std::string command = count == 4 ? words[1] : "";
  if (command != "instrument" && command != "report") {
    std::cerr << "usage: bounds_checker instrument SHADER OUTPUT.spv\n       bounds_checker report SHADER FAULTS.bin\n";
    return 2;
  }
  sheen::Options options;
  options.glsl.debug_info = true;
  sheen::Module module = sheen::Module::read_file(words[2], options);
  (command == "instrument" ? instrument : report)(module, find_chains(module), words[3]);
  for (const sheen::Diagnostic& diagnostic : module.diagnostics()) std::cerr << to_string(diagnostic);
  return module.ok() ? 0 : 1;
}
