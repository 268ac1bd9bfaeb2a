// The public API for holding, walking and editing IR.

#include "sheen/module.h"

#include <gtest/gtest.h>

#include <algorithm>
#include <thread>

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
  const std::string input = compile("a.comp", glsl, {.level = Level::None}).output;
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
}

TEST(Module, KeepsTheErrorOfReading) {
  EXPECT_TRUE(error_of(Module::read("a.comp", "#version 450\nvoid main() { x; }")).starts_with("a.comp:2:"));
  EXPECT_TRUE(error_of(Module::read("a.sir", "sir 1\n?")).starts_with("a.sir:2:1:"));
  Module missing = Module::read_file("/no/such.spv");
  EXPECT_FALSE(missing.optimise());
  EXPECT_TRUE(error_of(missing).starts_with("/no/such.spv: error:"));
}

TEST(Module, SeparateOnesCompileOnSeparateThreads) {
  const auto lower = [](std::string& text) {
    Module module = Module::read("a.comp", glsl);
    module.run({"backend"});
    text = module.write(Format::Sir);
  };
  std::vector<std::string> texts(4);
  {
    std::vector<std::jthread> threads;
    for (std::string& text : texts) threads.emplace_back(lower, std::ref(text));
  }
  EXPECT_FALSE(texts[0].empty());
  EXPECT_EQ(std::ranges::count(texts, texts[0]), 4);
}

}  // namespace
}  // namespace sheen::test::api
