// The public API for holding, walking and editing IR.

#include "sheen/module.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "end_to_end/shader_file.h"

namespace sheen::test::api {
namespace {

using ir::Builder;
using ir::Node;

constexpr const char* glsl = R"(#version 450
layout(local_size_x = 2) in;
layout(binding = 0) buffer Data { uint words[]; } data;
void main() {
  data.words[gl_GlobalInvocationID.x] *= 3;
})";

Node first(Module& module, std::string_view op) {
  const std::vector<Node> all = module.functions().at(0).all_instructions();
  const auto found = std::ranges::find(all, op, &Node::op);
  return found != all.end() ? *found : Node();
}

std::string error_of(const Module& module) { return module.ok() ? "" : to_string(module.diagnostics().back()); }

TEST(Module, ReadsOptimisesAndWritesAsCompileDoes) {
  const std::string input = compile("a.comp", glsl, {.level = Level::Off}).output;
  Module module = Module::read("a.spv", input);
  EXPECT_TRUE(module.optimise());
  EXPECT_TRUE(module.write() == compile("a.spv", input).output);
  EXPECT_EQ(Module::read("a.sir", module.write(Format::Sir)).write(Format::Sir), module.write(Format::Sir));
  EXPECT_TRUE(module.write(Format::SpirvAssembly).starts_with("; SPIR-V"));
}

TEST(Module, ShowsItsIr) {
  Module module = Module::read("a.comp", glsl);
  module.run({"backend"});
  const Module::Entry entry = module.entry_points().at(0);
  EXPECT_EQ(entry.name, "main");
  EXPECT_EQ(entry.stage, "GLCompute");
  EXPECT_EQ(entry.workgroup_size[0].constant(), 2);
  EXPECT_EQ(entry.function.blocks().at(0).owner(), entry.function);

  const Node load = first(module, "LoadMemory");
  const Node variable = load.operand(0).operand(0);
  EXPECT_EQ(load.enumerant(0), "Storage");
  EXPECT_EQ(load.enumerant(1), "");
  EXPECT_EQ(load.type().op(), "TypeInt");
  EXPECT_EQ(variable.name(), "data");
  EXPECT_EQ(variable.decoration("Binding"), 0);
  EXPECT_EQ(variable.decoration("Location"), std::nullopt);
  EXPECT_EQ(std::ranges::count(module.globals(), variable), 1);
  EXPECT_FALSE(load.has_effect() || load.operand(9) || Node().operand(0).type());
  EXPECT_TRUE(first(module, "StoreMemory").has_effect());

  const ir::Analysis analysis(entry.function);
  EXPECT_TRUE(analysis.is_divergent(load));
  EXPECT_FALSE(analysis.is_divergent(load.operand(0)));
  EXPECT_TRUE(analysis.is_live_after(load.operand(1), load));
  EXPECT_FALSE(analysis.is_live_after(load, first(module, "StoreMemory")));
}

TEST(Module, ShowsWhatABackEndHasToHonour) {
  Module module = Module::read("a.frag", R"(#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(early_fragment_tests) in;
layout(location = 0) in Varyings { vec2 place; flat int which; };
layout(binding = 0) buffer Data { volatile int watched; } data[];
void main() { int unused = data[nonuniformEXT(which)].watched; })");
  const auto last_load = [&](std::string_view op) {
    const std::vector<Node> all = module.functions().at(0).all_instructions();
    return *std::ranges::find(all.rbegin(), all.rend(), op, &Node::op);
  };
  EXPECT_FALSE(first(module, "Load").has_effect());
  EXPECT_TRUE(last_load("Load").has_effect());
  module.run({"backend"});
  EXPECT_TRUE(last_load("LoadMemory").has_effect());
  EXPECT_EQ(first(module, "BufferDescriptor").decoration("NonUniform"), 0);
  EXPECT_EQ(first(module, "BufferDescriptor").decoration("RelaxedPrecision"), std::nullopt);

  const Module::Entry entry = module.entry_points().at(0);
  EXPECT_TRUE(std::ranges::any_of(entry.modes, [](Node mode) { return mode.enumerant(0) == "EarlyFragmentTests"; }));
  const Node input = first(module, "LoadInput").operand(0);
  EXPECT_EQ(std::ranges::count(entry.variables, input), 1);
  const Node block = input.type().operand(0);
  EXPECT_EQ(block.member_decoration(0, "Flat"), std::nullopt);
  EXPECT_EQ(block.member_decoration(1, "Flat"), 0);
}

TEST(Module, AnAnalysisAssumesTheWorstOfCodeThatItHasNotSeen) {
  Module module = Module::read("a.comp", glsl);
  const ir::Analysis analysis(module.functions().at(0));
  const Node product = first(module, "IMul");
  const Node later = Builder(product).emit("Not", product.type(), {product.operand(0)});
  EXPECT_FALSE(analysis.is_divergent(product.operand(1)));
  EXPECT_TRUE(analysis.is_divergent(later));
  EXPECT_TRUE(analysis.is_live_after(later, later));
}

// Stores what `change` makes of the float that the shader stores.
Module with_changed_float(const Options& options, Node (*change)(const Builder&, Node)) {
  Module module = Module::read(
      "a.comp", "#version 450\nlayout(binding = 0) buffer B { float x, y; };\nvoid main() { y = x; }", options);
  const Node store = first(module, "Store");
  store.set_operand(1, change(Builder(store), store.operand(1)));
  return module;
}

TEST(Module, NewCodeKeepsToTheModulesRulesForFloats) {
  const auto times_one = [](const Builder& builder, Node x) {
    return builder.emit("FMul", x.type(), {x, builder.real(x.type(), 1)});
  };
  for (const bool exact : {false, true}) {
    Module module = with_changed_float({.exact_float = exact}, times_one);
    module.optimise();
    EXPECT_EQ(static_cast<bool>(first(module, "FMul")), exact) << error_of(module);
  }
}

TEST(Module, DeclaresWhatNewCodeNeeds) {
  Module module = with_changed_float({}, [](const Builder& builder, Node x) {
    const Node word = builder.emit("TypeInt", {}, {}, {32, 0});
    const Node time =
        builder.emit("ReadClockKHR", builder.emit("TypeInt", {}, {}, {64, 0}), {builder.integer(word, 3)});
    return builder.emit("ConvertUToF", x.type(), {time});
  });
  const auto is_valid = [&] { return compile("a.spv", module.write(), {.validate = true}).ok; };
  EXPECT_TRUE(is_valid()) << error_of(module);
  for (const char* feature : {"Int64", "SPV_KHR_shader_clock", "PhysicalStorageBufferAddresses"})
    module.require(feature);
  EXPECT_TRUE(is_valid()) << error_of(module);
  EXPECT_NE(module.write(Format::SpirvAssembly).find("OpMemoryModel PhysicalStorageBuffer64"), std::string::npos);
}

// Replaces x * n with a loop that adds x to 0, n times.
bool multiply_by_adding(Module& module, Node /*function*/) {
  const Node product = first(module, "IMul");
  if (!product) return false;
  const Node type = product.type();
  const Builder outside(product);
  const Node loop = outside.make_loop({outside.integer(type, 0), product.operand(1)});
  const Node result = outside.emit("Param", type);
  const Node body = loop.blocks().at(0);
  const Builder inside(body);
  const Node sum = inside.emit("Param", type);
  const Node left = inside.emit("Param", type);
  inside.emit("ExitIf", {},
              {loop, inside.emit("IEqual", inside.emit("TypeBool"), {left, inside.integer(type, 0)}), sum});
  inside.emit("Exit", {},
              {body, inside.emit("IAdd", type, {sum, product.operand(0)}),
               inside.emit("ISub", type, {left, inside.integer(type, 1)})});
  product.replace_with(result);
  return true;
}

TEST(Module, RunsAPassOfTheCallers) {
  Module module = Module::read("a.comp", glsl);
  module.add_pass("add-up", multiply_by_adding);
  EXPECT_TRUE(module.run({"add-up", "dce"})) << error_of(module);
  EXPECT_FALSE(module.run({"add-up"}));
  EXPECT_EQ(first(module, "Loop").params().size(), 1);
  EXPECT_EQ(run_compute(lavapipe(), module.write(), {.buffers = {{5, 7}}})[0], (Buffer{15, 21}));
}

TEST(Module, TurnsMistakesIntoErrorsWithALocation) {
  const auto error_from = [](void (*mistake)(Module&, Node)) {
    Module module = Module::read("a.comp", glsl, {.glsl = {.debug_info = true}});
    module.add_pass("mine", [&](Module& self, Node /*function*/) { return mistake(self, first(self, "IMul")), true; });
    module.run({"mine"});
    EXPECT_TRUE(module.write().empty() && module.functions().empty());
    return error_of(module);
  };
  EXPECT_EQ(error_from([](Module& module, Node node) { module.fail(node, "no"); }), "a.comp:5: error: no\n");
  EXPECT_EQ(error_from([](Module&, Node node) { Builder(node).emit("Times"); }),
            "a.comp:5: error: there is no op named 'Times'\n");
  const std::string invalid = "a.comp:5: error: the pass 'mine' left the IR invalid";
  EXPECT_TRUE(error_from([](Module&, Node node) { node.remove(); }).starts_with(invalid));
  EXPECT_TRUE(error_from([](Module&, Node node) { node.set_operand(0, node); }).starts_with(invalid));
  EXPECT_TRUE(error_from([](Module&, Node node) { Builder(node).emit("IAdd", node.type()); }).starts_with(invalid));
  EXPECT_NE(error_from([](Module&, Node node) { Builder(node).make_scope(); }), "");
  EXPECT_NE(error_from([](Module&, Node node) { Builder(node).emit("TypeInt"); }), "");
  EXPECT_NE(error_from([](Module&, Node node) { Builder(node).emit("Not", node.type(), {Node()}); }), "");
  EXPECT_NE(error_from([](Module&, Node node) { Builder(node).real(node.type(), 1); }), "");
  EXPECT_NE(error_from([](Module&, Node node) { node.type().remove(); }), "");
  EXPECT_NE(error_from([](Module&, Node node) { node.replace_with(node.type()); }), "");
  EXPECT_NE(error_from([](Module& module, Node) { module.add_pass("dce", {}); }), "");
  EXPECT_NE(error_from([](Module& module, Node) { module.run({"unheard-of"}); }), "");
  EXPECT_NE(error_from([](Module& module, Node) { module.add_pass("empty", {}); }), "");
  EXPECT_NE(error_from([](Module& module, Node) { module.require("Int65"); }), "");
  EXPECT_NE(error_from([](Module&, Node node) { node.decoration("binding"); }), "");
  EXPECT_NE(error_from([](Module&, Node node) { ir::Analysis{node}; }), "");
  EXPECT_EQ(error_from([](Module&, Node) { throw std::runtime_error("oops"); }),
            "a.comp: error: the pass 'mine' threw an exception: oops\n");
  EXPECT_EQ(error_from([](Module&, Node) { throw 1; }), "a.comp: error: the pass 'mine' threw an exception\n");
}

TEST(Module, OneThatWasMovedFromHoldsAnError) {
  std::vector<Module> modules;
  modules.push_back(Module::read("a.comp", glsl));
  const Node product = first(modules[0], "IMul");
  const Module moved = std::move(modules[0]);
  EXPECT_FALSE(modules[0].optimise());
  EXPECT_EQ(modules[0].diagnostics().at(0).message, "the module was moved from");
  EXPECT_EQ(product.op(), "IMul");
}

// Calls the API with any Nodes, stale ones included.
class Blunderer {
 public:
  Blunderer(const std::string& input, uint32_t seed) : module(Module::read("a.spv", input)), random_(seed) {
    collect();
  }

  void blunder() {
    const Node node = any(nodes_);
    const Builder builder(any(code_));
    switch (random_() % 12) {
      case 0: any(code_).remove(); break;
      case 1: any(code_).replace_with(node); break;
      case 2: any(code_).set_operand(random_() % 3, node); break;
      case 3: keep(random_() % 2 == 0 ? builder.make_if(node) : builder.make_loop(some_nodes())); break;
      case 4: keep(random_() % 2 == 0 ? builder.integer(node.type(), 1) : builder.real(node.type(), 1)); break;
      case 5:
        module.run({any(passes)});
        collect();
        break;
      case 6: ir::Analysis(any(nodes_)).is_live_after(node, any(code_)); break;
      default: {
        std::vector<uint32_t> literals(random_() % 3);
        for (uint32_t& literal : literals) literal = any(words);
        keep(builder.emit(random_() % 2 == 0 ? any(ops) : node.op(), any(nodes_).type(), some_nodes(), literals));
      }
    }
    for (const Node asked : nodes_) ask(asked);
  }

  Module module;

 private:
  static constexpr std::array passes{"inline", "promote-variables", "simplify", "dce", "backend"};
  static constexpr std::array ops{"TypeVector",   "TypeInt",    "TypePointer", "Constant", "ConstantComposite",
                                  "ConstantNull", "Undef",      "Param",       "Exit",     "ExitIf",
                                  "Load",         "LoadMemory", "AccessChain"};
  static constexpr std::array words{0U, 1U, 2U, 7U, 32U, ~0U};

  template <class Range>
  typename Range::value_type any(const Range& range) {
    return range[random_() % range.size()];
  }

  std::vector<Node> some_nodes() {
    std::vector<Node> chosen(random_() % 3);
    for (Node& node : chosen) node = any(nodes_);
    return chosen;
  }

  void keep(Node node) {
    nodes_.push_back(node);
    if (node.op() != "Function") code_.push_back(node);
    for (const Node block : node.blocks()) keep(block);
  }

  void collect() {
    for (const Node global : module.globals()) nodes_.push_back(global);
    for (const Node function : module.functions()) {
      keep(function);
      for (const Node node : function.all_instructions()) keep(node);
    }
  }

  static void ask(Node node) {
    node.all_instructions();
    node.params();
    node.constant();
    node.enumerant(0);
    node.has_effect();
  }

  std::mt19937 random_;
  std::vector<Node> nodes_;
  std::vector<Node> code_;
};

TEST(Module, AnyEditsGiveAnErrorOrValidIr) {
  const std::string input = compile("a.comp", R"(#version 450
layout(binding = 0) buffer Data { uint count; vec2 points[]; };
float twice(float x) { if (x < 0) return 0; return 2 * x; }
void main() {
  if (false) count = 0;
  for (uint i = 0; i < count; ++i) switch (i) { case 1: points[i].x = twice(points[0].y); default: continue; }
})",
                                    {.level = Level::Off})
                                .output;
  uint32_t valid = 0;
  for (uint32_t seed = 0; seed < 1000; ++seed) {
    Blunderer blunderer(input, seed);
    for (uint32_t step = 0; step <= seed % 6; ++step) blunderer.blunder();
    const std::string text = blunderer.module.write(Format::Sir);
    blunderer.module.write(Format::Spirv);
    EXPECT_EQ(error_of(blunderer.module).find("internal error"), std::string::npos) << seed;
    if (text.empty()) continue;
    ++valid;
    Module again = Module::read("a.sir", text);
    again.run({"backend"});
    EXPECT_EQ(error_of(again), "") << seed;
  }
  EXPECT_GT(valid, 0);
}

TEST(Module, KeepsTheErrorOfReading) {
  EXPECT_TRUE(error_of(Module::read("a.comp", "#version 450\nvoid main() { x; }")).starts_with("a.comp:2:"));
  EXPECT_TRUE(error_of(Module::read("a.sir", "sir 1\n?")).starts_with("a.sir:2:1:"));
  Module missing = Module::read_file("/no/such.spv");
  EXPECT_FALSE(missing.optimise());
  EXPECT_TRUE(error_of(missing).starts_with("/no/such.spv: error:"));
}

}  // namespace
}  // namespace sheen::test::api
