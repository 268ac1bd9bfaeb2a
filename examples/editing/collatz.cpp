// Builds a compute shader from nothing. It replaces each number of a buffer with the steps that Collatz's rule takes to
// bring it to 1.
//
//   collatz OUTPUT.spv
#include <sheen/code.h>

#include <fstream>
#include <iostream>

using namespace sheen::ir;

// uint steps_from(uint start) {
//   uint n = start, steps = 0;
//   while (n > 1 && steps < limit) {
//     if (n % 2 == 0) n = n / 2; else n = 3 * n + 1;
//     steps = steps + 1;
//   }
//   return steps;
// }
static Node add_steps_from(sheen::Module& module) {
  const Node u32 = module.types().u32();
  const Value limit = module.add_spec_constant("limit", u32, 0, 1000);
  return module.add_function("steps_from", u32, {{"start", u32}}, [&](Code& code) {
    const Value n = code.variable("n", u32, code.parameter(0));
    const Value steps = code.variable("steps", u32, 0);
    const auto goes_on = [&] { return n > 1 && steps < limit; };
    code.while_loop(goes_on, [&] {
      code.when(n % 2 == 0, [&] { n.store(n / 2); }, [&] { n.store(3 * n + 1); });
      steps.store(steps + 1);
    });
    code.leave_function(steps);
  });
}

// layout(local_size_x = 64) in;
// layout(set = 0, binding = 0) buffer Data { uint numbers[]; } data;
// void main() {
//   uint i = gl_GlobalInvocationID.x;
//   if (i < data.numbers.length()) data.numbers[i] = steps_from(data.numbers[i]);
// }
static void build_shader(sheen::Module& module) {
  const Types types = module.types();
  const Value data =
      module.add_buffer("data", types.structure("Data", {{"numbers", types.array(types.u32())}}), {0, 0});
  const Node steps_from = add_steps_from(module);
  const Node entry = module.add_function("main", types.nothing(), {}, [&](Code& code) {
    const Value i = code.built_in(BuiltIn::GlobalInvocationId).x().load();
    const Value numbers = data.member("numbers");
    code.when(i < numbers.length(), [&] { numbers[i].store(code.call(steps_from, {numbers[i]})); });
  });
  module.add_entry_point(ExecutionModel::GLCompute, entry);
  module.set_workgroup_size(entry, 64, 1, 1);
}

int main(int count, char** words) {
  if (count != 2) {
    std::cerr << "usage: collatz OUTPUT.spv\n";
    return 2;
  }
  sheen::Module module = sheen::Module::create("collatz");
  build_shader(module);
  module.optimise();
  const std::string spirv = module.write();
  if (module.ok() && !(std::ofstream(words[1], std::ios::binary) << spirv << std::flush))
    module.fail({}, std::string("cannot write ") + words[1]);
  for (const sheen::Diagnostic& diagnostic : module.diagnostics()) std::cerr << to_string(diagnostic);
  return module.ok() ? 0 : 1;
}
