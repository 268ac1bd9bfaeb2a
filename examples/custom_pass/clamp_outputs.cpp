// A custom pass: it clamps the floats that a shader outputs to between 0 and 1.
//
//   clamp_outputs SHADER >clamped.spv
#include <sheen/module.h>

#include <iostream>

using sheen::ir::Node;

static bool holds_floats(Node type) { return (type.op() == "TypeVector" ? type.operand(0) : type).op() == "TypeFloat"; }

static bool clamp_outputs(sheen::Module& /*module*/, Node function) {
  bool progress = false;
  for (const Node store : function.all_instructions()) {
    if (store.op() != "Store" || store.operand(0).type().enumerant(0) != "Output") continue;
    const Node value = store.operand(1);
    const Node type = value.type();
    if (!holds_floats(type)) continue;
    const sheen::ir::Builder before(store);
    store.set_operand(1, before.emit("NClamp", type, {value, before.real(type, 0), before.real(type, 1)}));
    progress = true;
  }
  return progress;
}

int main(int count, char** words) {
  if (count != 2) {
    std::cerr << "usage: clamp_outputs SHADER >clamped.spv\n";
    return 2;
  }
  sheen::Module module = sheen::Module::read_file(words[1]);
  module.add_pass("clamp-outputs", clamp_outputs);
  module.run({"inline", "clamp-outputs"});
  module.optimise();
  std::cout << module.write() << std::flush;
  for (const sheen::Diagnostic& diagnostic : module.diagnostics()) std::cerr << to_string(diagnostic);
  return module.ok() && std::cout ? 0 : 1;
}
