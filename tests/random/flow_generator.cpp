#include "random/flow_generator.h"

#include "support/format.h"

namespace sheen::test {
namespace {

// r0 to r3 hold data, r4 to r6 count the loops of each depth, and r7 to r9 are for one statement's use.
// rb holds a condition, and rp a pointer if the module has variable pointers.
constexpr uint32_t data_registers = 4;
constexpr uint32_t deepest_loop = 3;

constexpr const char* module_start = R"(; SPIR-V
; Version: 1.3
OpCapability Shader
)";

constexpr const char* declarations = R"(OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %index
OpExecutionMode %main LocalSize 16 1 1
OpDecorate %index BuiltIn LocalInvocationIndex
OpDecorate %slot ArrayStride 4
OpDecorate %slots ArrayStride 64
OpDecorate %block Block
OpMemberDecorate %block 0 Offset 0
OpDecorate %in DescriptorSet 0
OpDecorate %in Binding 0
OpDecorate %out DescriptorSet 0
OpDecorate %out Binding 1
OpDecorate %alias DescriptorSet 0
OpDecorate %alias Binding 2
%void = OpTypeVoid
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%true = OpConstantTrue %bool
%false = OpConstantFalse %bool
%c0 = OpConstant %uint 0
%c1 = OpConstant %uint 1
%c2 = OpConstant %uint 2
%c3 = OpConstant %uint 3
%c4 = OpConstant %uint 4
%c5 = OpConstant %uint 5
%c6 = OpConstant %uint 6
%c7 = OpConstant %uint 7
%c16 = OpConstant %uint 16
%undefined = OpUndef %uint
%slot = OpTypeArray %uint %c16
%slots = OpTypeRuntimeArray %slot
%block = OpTypeStruct %slots
%p_block = OpTypePointer StorageBuffer %block
%p_word = OpTypePointer StorageBuffer %uint
%p_input = OpTypePointer Input %uint
%p_local = OpTypePointer Function %uint
%p_private = OpTypePointer Private %uint
%main_type = OpTypeFunction %void
%callee_type = OpTypeFunction %uint %uint %p_local %p_local
%index = OpVariable %p_input Input
%private = OpVariable %p_private Private %c5
%in = OpVariable %p_block StorageBuffer
%out = OpVariable %p_block StorageBuffer
%alias = OpVariable %p_block StorageBuffer
)";

// Where a block may branch without a merge instruction. Empty labels are not allowed.
struct Exits {
  std::string selection;  // the merge block of the construct that directly holds the block
  std::string next_case;
  std::string switch_merge;
  std::string loop_merge;
  std::string loop_continue;
  bool may_return = true;
  uint32_t depth = 0;
  uint32_t loops = 0;
};

class FlowGenerator {
 public:
  FlowGenerator(uint64_t seed, bool crossing_arms) : random_(seed), crossing_arms_(crossing_arms) {}

  Node program() {
    variable_pointers_ = random_.percent(30);
    Node node{.text =
                  formatted("{}{}{}$*", module_start,
                            variable_pointers_ ? "OpCapability VariablePointersStorageBuffer\n" : "", declarations)};
    for (const uint32_t callees = random_.below(3); functions_ <= callees; ++functions_) {
      in_main_ = functions_ == callees;
      node.add('*', function());
    }
    return node;
  }

 private:
  std::string label() { return formatted("%L{}", labels_++); }
  std::string data() { return formatted("r{}", random_.below(data_registers)); }
  std::string constant() { return formatted("%c{}", random_.below(8)); }
  std::string operand(const Exits& exits) {
    if (exits.loops > 0 && random_.percent(20)) return formatted("r{}", data_registers + random_.below(exits.loops));
    return random_.percent(70) ? data() : constant();
  }
  static std::string start(const std::string& block) { return formatted("{} = OpLabel\n", block); }
  static std::string go(const std::string& block) { return formatted("OpBranch {}\n", block); }
  std::string fork(const std::string& one, const std::string& other) {
    return random_.percent(50) ? formatted("OpBranchConditional r7 {} {}\n", one, other)
                               : formatted("OpBranchConditional r7 {} {}\n", other, one);
  }

  const char* selection_control() { return random_.percent(10) ? "Flatten" : "None"; }

  // Sets r7.
  std::string condition(const Exits& exits) {
    if (random_.percent(25))
      return formatted("r7 = Op{} %bool rb\n", random_.percent(70) ? "CopyObject" : "LogicalNot");
    if (random_.percent(8)) return formatted("r7 = OpCopyObject %bool {}\n", random_.percent(50) ? "%true" : "%false");
    const std::string value = operand(exits);
    if (random_.percent(40)) return formatted("r7 = OpULessThan %bool {} {}\n", value, data());
    return formatted("r8 = OpBitwiseAnd %uint {} %c{}\nr7 = OpIEqual %bool r8 %c0\n", value, random_.between(1, 4));
  }

  std::string leave() const {
    std::string text;
    for (uint32_t index = 0; index < data_registers && in_main_; ++index)
      text += formatted("r8 = OpAccessChain %p_word %out %c0 %id{1} %c{0}\nOpStore r8 r{0}\n", index, functions_);
    return in_main_ ? text + "OpReturn\n"
                    : "r8 = OpBitwiseXor %uint r0 r1\nr8 = OpIAdd %uint r8 r2\nOpReturnValue r8\n";
  }

  Node function() {
    const char* const control = random_.percent(25) ? "DontInline" : "None";
    std::string text = in_main_ ? "%main = OpFunction %void None %main_type\n"
                                : formatted(
                                      "%f{0} = OpFunction %uint {1} %callee_type\n%x{0} = OpFunctionParameter %uint\n"
                                      "%a{0} = OpFunctionParameter %p_local\n%b{0} = OpFunctionParameter %p_local\n",
                                      functions_, control);
    text += start(label());
    text += formatted("%own{} = OpVariable %p_local Function %c3\n", functions_);
    if (in_main_)
      text +=
          formatted("%a{0} = OpVariable %p_local Function %c1\n%b{0} = OpVariable %p_local Function %c2\n", functions_);
    text += formatted("%id{} = OpLoad %uint %index\n", functions_);
    for (uint32_t index = 0; index < data_registers; ++index)
      text += formatted("r8 = OpAccessChain %p_word %in %c0 %id{1} %c{0}\nr{0} = OpLoad %uint r8\n", index, functions_);
    if (!in_main_) text += formatted("r0 = OpCopyObject %uint %x{}\n", functions_);
    for (uint32_t loop = 0; loop < deepest_loop; ++loop)
      text += formatted("r{} = OpCopyObject %uint %undefined\n", data_registers + loop);
    text += "rb = OpULessThan %bool r1 r2\n";
    if (variable_pointers_) text += formatted("rp = {}\n", chain());
    statements_left_ = random_.between(4, in_main_ ? 24 : 10);
    Node node{.text = formatted("{}$A{}OpFunctionEnd\n", text, leave()), .sort = in_main_ ? "" : "function"};
    node.add('A', block({}, 8));
    return node;
  }

  Node block(Exits exits, uint32_t most = 3) {
    ++exits.depth;
    Node list = statement_list();
    for (uint32_t count = random_.between(most / 3, most); count > 0; --count) {
      const bool may_nest = statements_left_ > 0 && exits.depth < 5;
      statements_left_ -= may_nest ? 1 : 0;
      const uint32_t choice = random_.below(may_nest ? 100 : 55);
      Node node = choice < 38 || (choice < 55 && exits.depth == 1) ? simple(exits)
                  : choice < 55                                    ? jump(exits)
                  : choice < 76                                    ? selection(exits)
                  : choice < 86 || exits.loops == deepest_loop     ? switch_construct(exits)
                                                                   : loop(exits);
      node.sort = statement_sort;
      list.add('*', std::move(node));
    }
    return list;
  }

  // Those that are parameters may be one and the same.
  std::string local() {
    constexpr const char* names[] = {"a", "a", "b", "own"};
    return formatted("%{}{}", random_.pick(names), functions_);
  }

  std::string variable() { return random_.percent(20) ? "%private" : local(); }

  // A variable pointer has to stay within one buffer.
  std::string chain(const char* buffer = "%out") {
    return formatted("OpAccessChain %p_word {} %c0 %id{} %c{}", buffer, functions_, random_.between(4, 7));
  }

  // Sets r8 to a word of the invocation's slot.
  std::string word(const Exits& exits) {
    if (!variable_pointers_ || random_.percent(40))
      return formatted("r8 = {}\n", chain(random_.percent(70) ? "%out" : "%alias"));
    std::string text;
    if (random_.percent(30)) {
      text = formatted("rp = {}\n", chain());
    } else if (random_.percent(30)) {
      text = condition(exits);
      text += formatted("r8 = {}\nrp = OpSelect %p_word r7 r8 rp\n", chain());
    }
    return text + "r8 = OpCopyObject %p_word rp\n";
  }

  Node simple(const Exits& exits) {
    constexpr const char* operations[] = {"IAdd", "IAdd", "ISub", "IMul", "BitwiseXor"};
    const std::string target = data();
    const std::string value = operand(exits);
    const std::string first = variable(), second = variable();
    switch (random_.below(20)) {
      case 0: return {formatted("{}OpStore r8 {}\n", word(exits), value)};
      case 1: return {formatted("{0}r8 = OpLoad %uint r8\n{1} = OpIAdd %uint {1} r8\n", word(exits), target)};
      case 2:
        return {formatted("OpStore {0} {1}\nr8 = OpLoad %uint {2}\n{3} = OpISub %uint {3} r8\n", first, value, second,
                          target)};
      case 3: return {formatted("OpStore {} {}\n", first, value)};
      case 4: return {formatted("{}OpCopyMemory {} r8\n", word(exits), first)};
      case 5: return {condition(exits) + "rb = OpCopyObject %bool r7\n"};
      case 6: return {formatted("rb = OpCopyObject %bool {}\n", random_.percent(50) ? "%true" : "%false")};
      case 7: return {formatted("{0}{1} = OpSelect %uint r7 {1} {2}\n", condition(exits), target, value)};
      case 8: return {formatted("r8 = OpLoad %uint {0}\n{1} = OpIAdd %uint {1} r8\n", first, target)};
      case 9: return {formatted("{} = OpCopyObject %uint {}\n", target, value)};
      case 10:
        return {formatted("r8 = OpCopyObject %uint r0\nr0 = OpCopyObject %uint {0}\n{0} = OpCopyObject %uint r8\n",
                          target)};
      case 11:
      case 12:
        if (functions_ > 0 && exits.loops < 2) {
          const std::string one = local(), other = local();
          return {formatted("{} = OpFunctionCall %uint %f{} {} {} {}\n", target, random_.below(functions_), value, one,
                            other)};
        }
        [[fallthrough]];
      default: return {formatted("{0} = Op{1} %uint {0} {2}\n", target, random_.pick(operations), value)};
    }
  }

  Node jump(const Exits& exits) {
    std::vector<std::string> targets;
    for (const std::string* target :
         {&exits.selection, &exits.next_case, &exits.switch_merge, &exits.loop_merge, &exits.loop_continue}) {
      if (!target->empty()) targets.push_back(*target);
    }
    const std::string after = label();
    if (exits.may_return && exits.depth > 2 && random_.percent(15)) return {leave() + start(after)};
    if (targets.empty()) return simple(exits);
    const std::string target = random_.pick(targets);
    if (random_.percent(20)) return {go(target) + start(after)};
    const std::string other = random_.percent(15) ? random_.pick(targets) : after;
    const std::string test = condition(exits);
    return {test + fork(target, other) + start(after)};
  }

  Node selection(Exits exits) {
    const std::string then = label(), otherwise = label(), join = label(), merge = label();
    Node node{.text = condition(exits)};
    enum Shape : uint8_t { NoElse, TwoArms, FallsIntoElse, MeetEarly };
    const uint32_t shape = random_.below(crossing_arms_ ? 4 : 2);
    node.text += formatted("OpSelectionMerge {} {}\n", merge, selection_control());
    node.text += fork(then, shape == NoElse ? merge : otherwise) + start(then) + "$A";
    exits.selection = merge;
    exits.next_case.clear();
    const auto maybe_to = [&](const std::string& block) {
      const std::string test = condition(exits);
      return random_.percent(30) ? go(block) : test + fork(block, merge);
    };
    node.text += shape == FallsIntoElse ? maybe_to(otherwise) : shape == MeetEarly ? maybe_to(join) : go(merge);
    node.add('A', block(exits));
    if (shape != NoElse) {
      node.text += start(otherwise) + "$B" + (shape == MeetEarly ? maybe_to(join) : go(merge));
      node.add('B', block(exits));
    }
    if (shape == MeetEarly) {
      node.text += start(join) + "$C" + go(merge);
      node.add('C', block(exits));
    }
    node.text += start(merge);
    return node;
  }

  Node switch_construct(Exits exits) {
    const std::string merge = label();
    std::vector<std::string> cases(random_.between(1, 4));
    for (std::string& name : cases) name = label();
    const uint32_t default_case = random_.below(cases.size() + 1);
    Node node{.text = formatted("r8 = OpUMod %uint {} %c7\nOpSelectionMerge {} None\nOpSwitch r8 {}", operand(exits),
                                merge, default_case < cases.size() ? cases[default_case] : merge)};
    uint32_t value = 0;
    for (uint32_t index = 0; index < cases.size(); ++index) {
      for (uint32_t count = random_.between(index == default_case ? 0 : 1, 2); count > 0; --count)
        node.text += formatted(" {} {}", value++, cases[index]);
    }
    node.text += random_.percent(20) ? formatted(" {} {}\n", value, merge) : "\n";
    exits.selection.clear();
    exits.switch_merge = merge;
    for (uint32_t index = 0; index < cases.size(); ++index) {
      const bool may_fall = index + 1 < cases.size() && random_.percent(50);
      exits.next_case = may_fall ? cases[index + 1] : "";
      const auto hole = static_cast<char>('A' + index);
      node.text += formatted("{}${}{}", start(cases[index]), hole,
                             go(may_fall && random_.percent(60) ? exits.next_case : merge));
      node.add(hole, block(exits));
    }
    node.text += start(merge);
    return node;
  }

  // The count is tested in the header, at the start of the body, or on the back edge.
  Node loop(const Exits& outer) {
    const std::string header = label(), body = label(), next = label(), merge = label();
    const std::string counter = formatted("r{}", data_registers + outer.loops);
    const bool stays_if_true = random_.percent(70);
    const std::string test = formatted("r7 = Op{} %bool {} %c{}\n", stays_if_true ? "ULessThan" : "UGreaterThanEqual",
                                       counter, random_.between(1, 4));
    const std::string step = formatted("{0} = OpIAdd %uint {0} %c1\n", counter);
    const auto stay = [&](const std::string& block) {
      return formatted("OpBranchConditional r7 {} {}\n", stays_if_true ? block : merge, stays_if_true ? merge : block);
    };
    const char* const control = random_.percent(30) ? "Unroll" : "None";
    enum Test : uint8_t { InHeader, InBody, OnBackEdge, OneBlock };
    const uint32_t shape = random_.percent(15) ? uint32_t{OneBlock} : random_.below(OneBlock);
    const std::string declare = formatted("OpLoopMerge {} {} {}\n", merge, shape == OneBlock ? header : next, control);
    const Exits in_continue{.may_return = false, .depth = outer.depth + 1, .loops = outer.loops + 1};

    Node node{.text = formatted("{} = OpCopyObject %uint %c0\n{}{}", counter, go(header), start(header))};
    if (shape == OneBlock) {
      node.text += simple(in_continue).text + step + test + declare + stay(header) + start(merge);
      return node;
    }
    node.text += shape == InHeader ? test + declare + stay(body) : declare + go(body);
    if (shape == InBody) {
      const std::string rest = label();
      node.text += start(body) + test + stay(rest) + start(rest);
    } else {
      node.text += start(body);
    }
    node.text += formatted("$A{}{}$B{}{}{}", go(next), start(next), step,
                           shape != OnBackEdge ? go(header) : test + stay(header), start(merge));
    node.add('A', block({.loop_merge = merge,
                         .loop_continue = next,
                         .may_return = outer.may_return,
                         .depth = outer.depth,
                         .loops = outer.loops + 1},
                        4));
    node.add('B', block(in_continue, 2));
    return node;
  }

  Random random_;
  bool crossing_arms_;
  uint32_t labels_ = 0;
  uint32_t functions_ = 0;
  uint32_t statements_left_ = 0;
  bool in_main_ = false;
  bool variable_pointers_ = false;
};

}  // namespace

Node generate_flow(uint64_t seed, bool crossing_arms) { return FlowGenerator(seed, crossing_arms).program(); }

}  // namespace sheen::test
