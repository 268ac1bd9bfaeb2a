// The public API for declarations, cross-references and building code.

#include <gtest/gtest.h>

#include <algorithm>
#include <random>
#include <sstream>

#include "end_to_end/shell.h"
#include "sheen/code.h"

namespace sheen::test::editing {
namespace {

using ir::BuiltIn, ir::Code, ir::Decoration, ir::ExecutionModel, ir::Node, ir::Op, ir::StorageClass, ir::Types,
    ir::Value;

static_assert(std::ranges::forward_range<ir::Nodes>);

std::string error_of(const Module& module) { return module.ok() ? "" : module.diagnostics().back().message; }

Node first(Module& module, Op op) {
  for (const Node function : module.functions()) {
    const ir::Nodes all = function.walk();
    if (const auto found = std::ranges::find(all, op, &Node::op); found != all.end()) return *found;
  }
  return {};
}

Node global_named(const Module& module, std::string_view name) {
  const std::vector<Node> all = module.globals();
  const auto found = std::ranges::find(all, name, &Node::name);
  return found != all.end() ? *found : Node();
}

Module read_glsl(const std::string& code) {
  return Module::read("a.comp", "#version 450\nlayout(binding = 0) buffer Data { uint words[]; } data;\n" + code);
}

// A compute shader with a buffer of words.
Module built(const std::function<void(Module&, Code&, Value words)>& body, const Options& options = {}) {
  Module module = Module::create("built", options);
  const Types types = module.types();
  const Value data = module.add_buffer("data", types.structure("Data", {{"words", types.array(types.u32())}}), {0, 0});
  module.add_entry_point(ExecutionModel::GLCompute, module.add_function("main", types.nothing(), {}, [&](Code& code) {
    body(module, code, data.member("words"));
  }));
  return module;
}

Buffer result_of(Module& module, const Buffer& input) {
  const std::string spirv = module.write();
  EXPECT_EQ(error_of(module), "");
  return module.ok() ? run_compute(lavapipe(), spirv, {.buffers = {input}})[0] : Buffer();
}

TEST(Editing, AnOpIsAnEnumAndAString) {
  Module module = read_glsl("void main() { data.words[0] += 1; }");
  const Node sum = first(module, Op::IAdd);
  EXPECT_TRUE(sum.op() == "IAdd" && sum.op() != "ISub" && "IAdd" == sum.op() && sum.op() != Op::ISub);
  EXPECT_TRUE(sum.op() == sum.op() && sum.op() == std::string("IAdd") && sum.op().starts_with("IA"));
  EXPECT_TRUE(Node().op().empty() && Node().op() == Op::Invalid && !sum.op().empty());
  EXPECT_EQ((std::ostringstream() << (sum ? sum.op() : "none")).str(), "IAdd");
  EXPECT_EQ(std::ranges::count(sum.block().each_instruction(), std::string("IAdd"), &Node::op), 1);
  EXPECT_EQ(error_of(module), "");
  EXPECT_FALSE(sum.op() == "Iadd");
  EXPECT_EQ(error_of(module), "there is no op named 'Iadd'");
}

TEST(Editing, OperatorsChooseOpsAsGlslDoes) {
  for (const char* env : {"vulkan1.0", "vulkan1.3"}) {
    const auto body = [](Module&, Code& code, Value words) {
      const Types types = code.types();
      const Node vec2 = types.vector(types.f32(), 2);
      const Value seven = words[0].load();
      const Value negative = -cast(types.i32(), seven);
      const Value pair = construct(vec2, {seven, 2}) * 0.5;
      const Value swap = construct(types.matrix(vec2, 2), {construct(vec2, {0, 1}), construct(vec2, {2, 0})});
      const Value results[] = {negative / 2,
                               negative >> 1,
                               bitcast(types.u32(), negative) >> 28,
                               negative < 0,
                               negative < seven,
                               min(negative, 3),
                               dot(pair, pair) * 4,
                               (swap * pair).y() * 2,
                               (pair * swap).y(),
                               pair.swizzle("yx").x(),
                               pair == pair.swizzle("xy"),
                               select(seven > 6 && !(seven == 8), 10, 20),
                               clamp(seven * 1.5, 0, 9),
                               math(Op::Sqrt, {seven + 9.0}),
                               words.length(),
                               1 << seven};
      for (size_t index = 0; const Value& result : results) words[index++].store(cast(types.u32(), result));
    };
    Module module = built(body, {.target_env = env});
    EXPECT_EQ(result_of(module, Buffer(16, 7)), (Buffer{-3U, -4U, 15, 1, 0, -7U, 53, 7, 7, 1, 1, 10, 9, 4, 16, 128}));
  }
}

TEST(Editing, NumbersKeepTheirValues) {
  Module module = built([](Module&, Code& code, Value words) {
    const Types types = code.types();
    const Value two = words[0].load();
    const Value small = cast(types.integer(8, true), two);
    const Value results[] = {select(two > 2, 1, -1) * 2.0 + 5,
                             select(two > 2, 1, 0) - 1 < 0,
                             -8 >> two,
                             1 << (cast(types.integer(8, false), two) * 5),
                             small<200, cast(types.integer(16, false), two)> - 1,
                             min(small, 130),
                             cast(types.i32(), two) < 3000000000U};
    for (size_t index = 0; const Value& result : results) words[index++].store(cast(types.u32(), result));
    code.for_loop(0, 1, [&](Value i) { words[8].store(cast(types.u32(), cast(types.f32(), i - 2) + 5)); });
  });
  EXPECT_EQ(result_of(module, Buffer(9, 2)), (Buffer{3, 1, -2U, 1024, 1, 1, 2, 1, 3}));
}

TEST(Editing, AnIndexFromANonUniformOneIsNonUniform) {
  Module module = built([](Module& self, Code& code, Value words) {
    const Types types = code.types();
    const Value more =
        self.add_buffer("more", types.array(types.structure("More", {{"word", types.u32()}}), 4), {0, 1});
    words[0].store(more[cast(types.i32(), non_uniform(words[0])) + 1].member("word"));
  });
  EXPECT_TRUE(holds(module.write(Format::SpirvAssembly), "StorageBufferArrayNonUniformIndexing")) << error_of(module);
}

TEST(Editing, BarriersOrderSharedMemoryInVulkansModel) {
  Module module = read_glsl("void main() {}");
  module.run({"upgrade-memory-model"});
  const Value word = module.add_variable("word", StorageClass::Workgroup, module.types().u32());
  ir::build(module.functions().at(0).start(), [&](Code& code) {
    word.store(1);
    code.barrier();
  });
  EXPECT_TRUE(holds(module.write(Format::SpirvAssembly), "NonPrivatePointer")) << error_of(module);
}

TEST(Editing, StatementsNest) {
  for (const bool optimises : {false, true}) {
    Module module = built([](Module& self, Code& code, Value words) {
      const Node u32 = code.types().u32();
      const Node sign = self.add_function("sign", u32, {{"x", u32}}, [](Code& inner) {
        inner.when(inner.parameter(0) > 0, [&] { inner.leave_function(1); }, [&] { inner.leave_function(0); });
      });
      const Value sum = code.variable("sum", u32, 0);
      code.for_loop(0, words[0], [&](Value i) {
        code.when(i == 1, [&] { code.next_iteration(); });
        code.when(i == 5, [&] { code.leave_loop(); });
        code.for_loop(-1, 1, [&](Value) { sum.store(sum + i); });
      });
      code.loop([&] { code.when(atomic_add(words[2], 1) >= 3, [&] { code.leave_loop(); }); });
      code.barrier();
      words[0].store(sum);
      words[1].store(code.call(sign, {sum}));
    });
    if (optimises) module.optimise();
    EXPECT_EQ(result_of(module, {9, 0, 0}), (Buffer{18, 1, 4}));
  }
}

TEST(Editing, LayoutsAreThoseOfGlsl) {
  const auto offsets_of = [](Node block) {
    Buffer found;
    for (uint32_t index = 0; index < block.element_count(); ++index) {
      found.push_back(block.member_decoration(index, Decoration::Offset).value_or(~0U));
      found.push_back(block.member_decoration(index, Decoration::MatrixStride).value_or(0));
      found.push_back(block.element_type(index).decoration(Decoration::ArrayStride).value_or(0));
    }
    return found;
  };
  for (const auto& [name, layout] :
       {std::pair{"std140", ir::Layout::Std140}, {"std430", ir::Layout::Std430}, {"scalar", ir::Layout::Scalar}}) {
    Module module = Module::read("a.comp", formatted(R"(#version 450
#extension GL_EXT_scalar_block_layout : require
struct Inner {{ vec3 a; float b; vec2 c; }};
struct Padded {{ double a; float b; }};
layout({}, binding = 0) buffer Data {{
  float a; vec3 b; float c[3]; mat3x2 d; Inner e; float f; Inner g[2]; double h; Padded i[2]; float j;
}} data;
void main() {{ data.a = 1; }})",
                                                     name));
    const Types types = module.types();
    const Node f32 = types.f32(), vec2 = types.vector(f32, 2), vec3 = types.vector(f32, 3);
    const Node inner = types.structure("Inner", {{"a", vec3}, {"b", f32}, {"c", vec2}});
    const Node padded = types.structure("Padded", {{"a", types.real(64)}, {"b", f32}});
    const std::vector<ir::Member> members{{"a", f32},
                                          {"b", vec3},
                                          {"c", types.array(f32, 3)},
                                          {"d", types.matrix(vec2, 3)},
                                          {"e", inner},
                                          {"f", f32},
                                          {"g", types.array(inner, 2)},
                                          {"h", types.real(64)},
                                          {"i", types.array(padded, 2)},
                                          {"j", f32}};
    const Buffer wanted = offsets_of(global_named(module, "data").pointee());
    EXPECT_EQ(offsets_of(types.laid_out(types.structure("", members), layout)), wanted) << name;
    Node grown = types.laid_out(types.structure("", {members[0]}), layout);
    for (const ir::Member& member : std::span(members).subspan(1)) grown = types.with_member(grown, member, layout);
    EXPECT_EQ(offsets_of(grown), wanted) << name;
  }
}

TEST(Editing, CapabilitiesAndInterfacesFollowFromTheCode) {
  Module module = Module::create("a", {.target_env = "vulkan1.0"});
  const Types types = module.types();
  const Node vec4 = types.vector(types.f32(), 4);
  const Value which = module.add_input("which", types.i32(), 0);
  const Value colour = module.add_output("colour", vec4, 0);
  module.add_input("unused", vec4, 1);
  const Value textures =
      module.add_resource("textures", types.array(types.sampled_image(types.texture(types.f32()))), {0, 0});
  const Value push = module.add_push_constants("push", types.structure("Push", {{"gain", types.real(16)}}));
  module.add_entry_point(ExecutionModel::Fragment, module.add_function("main", types.nothing(), {}, [&](Code& code) {
    const Value place = code.built_in(BuiltIn::FragCoord);
    colour.store(sample(textures[non_uniform(which)], place.swizzle("xy")) * (push.member("gain") + 1));
    code.built_in(BuiltIn::FragDepth).store(place.z());
  }));
  const std::string text = module.write(Format::SpirvAssembly);
  for (const char* part :
       {"SampledImageArrayNonUniformIndexing", "RuntimeDescriptorArray", "StoragePushConstant16", "Capability Float16",
        "SPV_EXT_descriptor_indexing", "OriginUpperLeft", "DepthReplacing", "%which Flat"})
    EXPECT_TRUE(holds(text, part)) << error_of(module);
  EXPECT_EQ(module.entry_points().at(0).variables.size(), 4);
}

TEST(Editing, DeclarationsCanBeChanged) {
  Module module = Module::read("a.comp", R"(#version 450
layout(local_size_x = 2) in;
layout(binding = 3) buffer Data { uint word; } data;
uint hidden = 0;
void main() { data.word += gl_WorkGroupSize.x + hidden; })");
  const Types types = module.types();
  const Node data = global_named(module, "data");
  data.set_pointee(types.with_member(data.pointee(), {"count", types.u32()}));
  data.decorate(Decoration::Binding, {0}).decorate(Decoration::Coherent).undecorate(Decoration::Coherent);
  const Node hidden = global_named(module, "hidden");
  hidden.replace_with(hidden.clone().set_name("other"));
  global_named(module, "other").set_initializer({});
  global_named(module, "other").set_storage_class(StorageClass::Workgroup);
  const Module::Entry old = module.entry_points().at(0);
  const Node copy = old.function.clone();
  ir::build(copy.start(), [&](Code&) {
    Value(data).member("count").store(5);
    Value(global_named(module, "other")).store(0);
  });
  old.function.remove();
  module.add_entry_point(ExecutionModel::GLCompute, copy, "start");
  module.rename_entry_point(module.entry_points().at(0), "main");
  module.set_workgroup_size(copy, module.add_spec_constant("width", types.u32(), 7, 1), 1, 1);
  EXPECT_EQ(result_of(module, {1, 0}), (Buffer{3, 5}));
  EXPECT_EQ(module.entry_points().at(0).workgroup_size[0].decoration(Decoration::SpecId), 7);
  module.set_execution_mode(copy, ir::ExecutionMode::LocalSize, {4, 1, 1});
  EXPECT_EQ(module.entry_points().at(0).workgroup_size[0].constant(), 4);
  module.remove_entry_point(module.entry_points().at(0));
  EXPECT_TRUE(module.entry_points().empty() && module.ok());
}

TEST(Editing, UsersAndBlocksFollowClonesAndMoves) {
  Module module = read_glsl("void main() { uint x = data.words[0]; if (x > 1) data.words[1] += x * 3; }");
  module.run({"promote-variables", "dce"});
  const Node branch = first(module, Op::If), product = first(module, Op::IMul), x = product.operand(0);
  EXPECT_EQ(x.users(), (std::vector{branch.operand(0), product}));
  EXPECT_EQ(product.block(), branch.blocks().at(0));
  EXPECT_EQ(product.function(), module.functions().at(0));

  const Node ten = module.constant(x.type(), 10);
  const Node copy = ir::Builder(branch.after()).clone(branch, {{x, ten}});
  ASSERT_EQ(ten.users().size(), 1);
  EXPECT_EQ(ten.users()[0].block().owner(), copy);
  ir::Builder(branch).move_here(product);
  EXPECT_EQ(product.block(), branch.block());
  EXPECT_EQ(result_of(module, {2, 1}), (Buffer{2, 37}));
  copy.remove();
  EXPECT_TRUE(ten.users().empty());
  const Node user = product.users().at(0);
  product.replace_with(ten);
  EXPECT_EQ(ten.users(), std::vector{user});
}

TEST(Editing, AWalkSurvivesEditsOfItsInstruction) {
  Module module = read_glsl(R"(void main() {
  if (data.words[0] > 1) data.words[1] = 1; else data.words[1] = 2;
  switch (data.words[2]) { case 1: data.words[3] = 3; break; default: data.words[3] = 4; }
  data.words[0] = 5;
})");
  Buffer met;
  for (const Node node : module.functions().at(0).walk()) {
    if (node.op() == Op::If) node.remove();
    if (node.op() != Op::Store) continue;
    met.push_back(static_cast<uint32_t>(node.operand(1).constant().value_or(0)));
    ir::Builder(node).emit(Op::Store, {}, {node.operand(0), module.constant(node.operand(1).type(), 9)});
    node.remove();
  }
  EXPECT_EQ(met, (Buffer{3, 4, 5}));
  EXPECT_EQ(result_of(module, {0, 0, 0, 0}), (Buffer{9, 0, 0, 9}));
}

TEST(Editing, MistakesAreNamed) {
  const auto error_from = [](void (*mistake)(Module&, Code&, Value)) {
    Module module = built(mistake);
    EXPECT_EQ(module.write(), "");
    return error_of(module);
  };
#define EXPECT_ERROR(message, ...)                                                              \
  EXPECT_TRUE(holds(error_from([]([[maybe_unused]] Module& module, [[maybe_unused]] Code& code, \
                                  [[maybe_unused]] Value words) { __VA_ARGS__; }),              \
                    message))
  EXPECT_ERROR("in function 'main': a value of type f32 is given where u32 belongs", words[0].store(words[1] * 0.5));
  EXPECT_ERROR("the number 0.5 cannot have the type u32", words[0].store(0.5));
  EXPECT_ERROR("&& does not apply to u32", words[0] && words[1]);
  EXPECT_ERROR("has no member 'size'", words.member("size"));
  EXPECT_ERROR("vec3<u32> has no part 3", code.built_in(BuiltIn::WorkgroupId).w());
  EXPECT_ERROR("a pointer to writable memory", code.built_in(BuiltIn::WorkgroupId).x().store(1));
  EXPECT_ERROR("is outside the body of a loop", code.leave_loop());
  EXPECT_ERROR("code follows a statement", code.leave_function(); words[0].store(1));
  EXPECT_ERROR("not visible here", Value inner; code.when(true, [&] { inner = words[0] + 1; }); words[0].store(inner));
  EXPECT_ERROR("has to return a value of type u32", module.add_function("f", code.types().u32(), {}, {}));
  EXPECT_ERROR("takes 0 arguments", code.call(module.add_function("f", code.types().nothing(), {}, {}), {1}));
  EXPECT_ERROR("too few operands", words.node().operand(0).decorate(Decoration::Binding));
  EXPECT_ERROR("Block cannot decorate 'data'", words.node().operand(0).decorate(Decoration::Block));
  EXPECT_ERROR("which is shared", code.types().array(code.types().u32(), 2).decorate(Decoration::ArrayStride, {4}));
  EXPECT_ERROR("a buffer cannot hold a TypeBool",
               module.add_buffer("b", code.types().structure("B", {{"b", code.types().boolean()}}), {}));
  EXPECT_ERROR("belongs to another module", Module other = Module::create();
               words[other.constant(other.types().u32(), 0)]);
  EXPECT_ERROR("into itself", code.when(true, {}); const Node branch = first(module, Op::If);
               ir::Builder(branch.operand(1)).move_here(branch));
  // Only the validator knows these two.
  EXPECT_ERROR("the edited module is not valid",
               words[0].store(cast(code.types().u32(), code.built_in(BuiltIn::FragCoord).x())));
  EXPECT_ERROR("the edited module is not valid", words[0].store(1);
               words.node().operand(0).undecorate(Decoration::Binding));
#undef EXPECT_ERROR

  Module module = read_glsl("void main() {}");
  Value(global_named(module, "data")).member("words");
  EXPECT_TRUE(holds(error_of(module), "only inside `build` or `add_function`"));
}

// Calls the API with any Nodes, stale ones included.
class Meddler {
 public:
  Meddler(const std::string& input, uint32_t seed) : module(Module::read("a.spv", input)), random_(seed) {
    nodes_ = module.globals();
    for (const Node function : module.functions()) {
      nodes_.push_back(function);
      for (const Node node : function.walk()) code_.push_back(node);
    }
    nodes_.insert(nodes_.end(), code_.begin(), code_.end());
  }

  void meddle() {
    const Node a = any(nodes_), b = any(nodes_), place = any(code_);
    const auto small = static_cast<uint32_t>(random_() % 13);
    const Types types = module.types();
    switch (random_() % 18) {
      case 0: a.remove(); break;
      case 1: a.replace_with(b); break;
      case 2: keep(a.clone()); break;
      case 3: keep(ir::Builder(place).clone(any(code_), {{a, b}})); break;
      case 4: ir::Builder(place).move_here(any(code_)); break;
      case 5: a.decorate(static_cast<Decoration>(random_() % 45), std::vector<ir::Word>(random_() % 2, small)); break;
      case 6: a.undecorate(static_cast<Decoration>(random_() % 45)); break;
      case 7: a.set_pointee(b.type()); break;
      case 8: a.set_storage_class(static_cast<StorageClass>(small)); break;
      case 9: keep(module.add_variable("", static_cast<StorageClass>(small), a.type())); break;
      case 10: keep(types.with_member(a.pointee(), {"", b.type()})); break;
      case 11: keep(module.add_buffer("", types.structure("", {{"", a.type()}}), {0, small})); break;
      case 12: place.set_literal(0, small); break;
      case 13: place.set_operand(small % 2, a); break;
      default: ir::build(place, [&](Code& code) { keep(compute(code, a, b)); });
    }
    for (const Node node : {a, b, place}) {
      node.users();
      node.function();
      node.place();
      Value(node).has_length();
    }
  }

  Module module;

 private:
  Value compute(Code& code, const Value& a, const Value& b) {
    switch (random_() % 10) {
      case 0: return a * b;
      case 1: return a < 1;
      case 2: return a[b];
      case 3: return a.length();
      case 4: return cast(b.type(), a);
      case 5: return atomic_add(a, b);
      case 6: return code.call(a, {b});
      case 7: return a.store(b), a;
      case 8: return code.for_loop(0, a, [&](Value) { code.leave_loop(); }), a;
      default: return a >> b;
    }
  }

  Node any(const std::vector<Node>& nodes) { return nodes[random_() % nodes.size()]; }
  void keep(Node node) { nodes_.push_back(node); }

  std::mt19937 random_;
  std::vector<Node> nodes_;
  std::vector<Node> code_;
};

TEST(Editing, AnyEditsGiveAnErrorOrAValidModule) {
  const std::string input = compile("a.comp", R"(#version 450
layout(binding = 0) buffer Data { uint count; mat2 turn; vec2 points[]; };
float scale;
float twice(float x) { if (x < 0) return 0; return 2 * x; }
void main() {
  for (uint i = 0; i < count; ++i) switch (i) { case 1: points[i] = turn * points[0] * twice(scale); default: continue; }
})",
                                    {.level = Level::Off})
                                .output;
  uint32_t valid = 0;
  for (uint32_t seed = 0; seed < 1500; ++seed) {
    Meddler meddler(input, seed);
    for (uint32_t step = 0; step <= seed % 3; ++step) meddler.meddle();
    if (seed % 2 == 0) meddler.module.optimise();
    const std::string output = meddler.module.write();
    EXPECT_FALSE(holds(error_of(meddler.module), "internal error")) << seed;
    if (output.empty()) continue;
    ++valid;
    const Result again = compile("a.spv", output, {.level = Level::Off, .validate = true});
    EXPECT_TRUE(again.ok) << seed << ": " << again.diagnostics.back().message;
  }
  EXPECT_GT(valid, 50);
}

}  // namespace
}  // namespace sheen::test::editing
