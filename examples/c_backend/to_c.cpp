// A back end: it turns a compute shader into C, to be compiled with runtime.h (docs/reference/back-end.md).
//
//   to_c SHADER >kernel.c
//
// It takes buffers of set 0, shared memory and 32-bit numbers; 64-bit integers arrive as pairs of those. Every scalar
// becomes a uint32_t, and every vector a short array of them. Specialisation constants keep their defaults.
#include <sheen/module.h>

#include <iostream>
#include <map>
#include <sstream>

namespace {

using sheen::ir::Node;

// $N is an operand. F and S read one as a float or as signed, and U takes a float's bits.
const std::map<std::string_view, std::string_view>& formulas() {
  static const std::map<std::string_view, std::string_view> table = {
      {"IAdd", "$0 + $1"},
      {"ISub", "$0 - $1"},
      {"IMul", "$0 * $1"},
      {"SNegate", "-$0"},
      {"UDiv", "$0 / $1"},
      {"UMod", "$0 % $1"},
      {"SDiv", "S($0) / S($1)"},
      {"SRem", "S($0) % S($1)"},
      {"SMod", "floored_rest(S($0), S($1))"},
      {"UMin", "$0 < $1 ? $0 : $1"},
      {"UMax", "$0 > $1 ? $0 : $1"},
      {"SMin", "S($0) < S($1) ? $0 : $1"},
      {"SMax", "S($0) > S($1) ? $0 : $1"},
      {"Not", "~$0"},
      {"BitwiseAnd", "$0 & $1"},
      {"BitwiseOr", "$0 | $1"},
      {"BitwiseXor", "$0 ^ $1"},
      {"ShiftLeftLogical", "$0 << $1 % 32"},
      {"ShiftRightLogical", "$0 >> $1 % 32"},
      {"ShiftRightArithmetic", "S($0) >> $1 % 32"},
      {"BitCount", "__builtin_popcount($0)"},
      {"FindILsb", "__builtin_ffs(S($0)) - 1"},
      {"FindUMsb", "$0 ? 31 - __builtin_clz($0) : -1"},
      {"BitFieldUExtract", "$0 >> $1 % 32 & low_bits($2)"},
      {"BitFieldSExtract", "S($0 << (32 - $1 - $2) % 32) >> (32 - $2) % 32 & -($2 != 0)"},
      {"BitFieldInsert", "$0 ^ (($0 ^ $1 << $2 % 32) & low_bits($3) << $2 % 32)"},
      {"UMulExtended", "{$0 * $1, (uint64_t)$0 * $1 >> 32}"},
      {"SMulExtended", "{$0 * $1, (int64_t)S($0) * S($1) >> 32}"},
      {"IAddCarry", "{$0 + $1, $0 + $1 < $0}"},
      {"ISubBorrow", "{$0 - $1, $0 < $1}"},
      {"IEqual", "$0 == $1"},
      {"INotEqual", "$0 != $1"},
      {"ULessThan", "$0 < $1"},
      {"ULessThanEqual", "$0 <= $1"},
      {"UGreaterThan", "$0 > $1"},
      {"UGreaterThanEqual", "$0 >= $1"},
      {"SLessThan", "S($0) < S($1)"},
      {"SLessThanEqual", "S($0) <= S($1)"},
      {"SGreaterThan", "S($0) > S($1)"},
      {"SGreaterThanEqual", "S($0) >= S($1)"},
      {"LogicalNot", "!$0"},
      {"LogicalAnd", "$0 & $1"},
      {"LogicalOr", "$0 | $1"},
      {"LogicalEqual", "$0 == $1"},
      {"LogicalNotEqual", "$0 != $1"},
      {"Select", "$0 ? $1 : $2"},
      {"Bitcast", "$0"},
      {"ReadRegister", "$0"},
      {"FAdd", "U(F($0) + F($1))"},
      {"FSub", "U(F($0) - F($1))"},
      {"FMul", "U(F($0) * F($1))"},
      {"FDiv", "U(F($0) / F($1))"},
      {"FRem", "U(fmodf(F($0), F($1)))"},
      {"FMod", "U(F($0) - F($1) * floorf(F($0) / F($1)))"},
      {"Fma", "U(fmaf(F($0), F($1), F($2)))"},
      {"FNegate", "U(-F($0))"},
      {"FAbs", "U(fabsf(F($0)))"},
      {"Floor", "U(floorf(F($0)))"},
      {"Ceil", "U(ceilf(F($0)))"},
      {"Trunc", "U(truncf(F($0)))"},
      {"RoundEven", "U(nearbyintf(F($0)))"},
      {"FMin", "U(fminf(F($0), F($1)))"},
      {"FMax", "U(fmaxf(F($0), F($1)))"},
      {"NMin", "U(fminf(F($0), F($1)))"},
      {"NMax", "U(fmaxf(F($0), F($1)))"},
      {"Sqrt", "U(sqrtf(F($0)))"},
      {"InverseSqrt", "U(1 / sqrt(F($0)))"},
      {"Sin", "U(sin(F($0)))"},
      {"Cos", "U(cos(F($0)))"},
      {"Exp2", "U(exp2(F($0)))"},
      {"Log2", "U(log2(F($0)))"},
      {"IsNan", "!!isnan(F($0))"},
      {"IsInf", "!!isinf(F($0))"},
      {"FOrdEqual", "F($0) == F($1)"},
      {"FOrdNotEqual", "islessgreater(F($0), F($1))"},
      {"FUnordNotEqual", "F($0) != F($1)"},
      {"FOrdLessThan", "F($0) < F($1)"},
      {"FOrdLessThanEqual", "F($0) <= F($1)"},
      {"FOrdGreaterThan", "F($0) > F($1)"},
      {"FOrdGreaterThanEqual", "F($0) >= F($1)"},
      {"FUnordLessThan", "!(F($0) >= F($1))"},
      {"FUnordLessThanEqual", "!(F($0) > F($1))"},
      {"FUnordGreaterThan", "!(F($0) <= F($1))"},
      {"FUnordGreaterThanEqual", "!(F($0) < F($1))"},
      {"ConvertUToF", "U($0)"},
      {"ConvertSToF", "U(S($0))"},
      {"ConvertFToU", "to_integer(F($0))"},
      {"ConvertFToS", "to_integer(F($0))"},
      {"BufferSize", "buffers[$0].size"},
  };
  return table;
}

struct Refusal {
  Node place;
  std::string feature;
};

class Translator {
 public:
  std::string translate(const sheen::Module::Entry& entry) {
    const auto [x, y, z] = entry.workgroup_size;
    out_ << "#include \"runtime.h\"\n\n"
         << "const uint32_t workgroup_size[3] = {" << value(x) << ", " << value(y) << ", " << value(z) << "};\n\n"
         << "void invoke(const struct invocation* self) {\n";
    // Only the variables that the code uses have been lowered.
    std::map<uint32_t, Node> variables;
    for (const Node access : entry.function.all_instructions()) {
      const Node memory = access.operand(0);
      if (access.op().ends_with("Memory") && memory.op() == "Variable") variables[memory.number()] = memory;
    }
    for (const auto& [number, variable] : variables) declare(variable);
    block(entry.function.blocks()[0]);
    out_ << "}\n";
    return out_.str();
  }

 private:
  [[noreturn]] static void refuse(Node place, std::string_view what) { throw Refusal{place, std::string(what)}; }

  static std::string name(Node node) { return "v" + std::to_string(node.number()); }
  static std::string label(Node node) { return "at" + std::to_string(node.number()); }

  // How many words a value takes.
  static uint32_t lanes(Node node) {
    const Node type = node.type();
    if (type.op() == "TypeBool") return 1;
    const bool is_composite = type.op() == "TypeVector" || type.op() == "TypeStruct";
    const Node scalar = is_composite ? type.operand(0) : type;
    const bool is_number = scalar.op() == "TypeInt" || scalar.op() == "TypeFloat";
    if (!is_number || scalar.literals()[0] != 32) refuse(node, "types other than 32-bit numbers");
    if (!is_composite) return 1;
    return type.op() == "TypeVector" ? type.literals()[0] : 2;
  }

  static std::string constant(uint64_t bits) { return std::to_string(bits) + "u"; }

  std::string value(Node node) {
    const std::string_view op = node.op();
    if (node.constant()) return constant(*node.constant());
    if (op == "SpecConstant") return constant(node.literals()[0]);
    if (op == "SpecConstantTrue") return "1u";
    if (op == "SpecConstantFalse" || (op == "Undef" && lanes(node) == 1)) return "0u";
    if (op == "ConstantComposite" || op == "SpecConstantComposite") return "(uint32_t[])" + list(node.operands());
    if (op == "Undef" || op.find("Constant") != std::string_view::npos) refuse(node, op);
    return name(node);
  }

  std::string list(const std::vector<Node>& values) {
    std::string text;
    for (const Node element : values) text += value(element) + ", ";
    return "{" + text + (values.empty() ? "0}" : "}");
  }

  // Scratch memory, a table or shared memory: an array of words in each case.
  void declare(Node variable) {
    const Node words = variable.type().operand(0);
    const bool is_shared = variable.type().enumerant(0) == "Workgroup";
    const Node initializer = variable.operand(0);
    if (words.op() != "TypeArray") refuse(variable, "push constants");
    if (is_shared && initializer) refuse(variable, "shared memory that starts as zero");
    out_ << (is_shared || initializer ? "static " : "") << "uint32_t " << name(variable) << "["
         << value(words.operand(1)) << "]";
    out_ << (initializer ? " = " + list(initializer.operands()) : "") << ";\n";
  }

  // Every block starts with a label, and every construct ends with one. So any exit is a goto.
  void block(Node body) {
    out_ << "{\n" << label(body) << ":;\n";
    for (const Node node : body.instructions()) node.blocks().empty() ? statement(node) : construct(node);
    out_ << "}\n";
  }

  void construct(Node node) {
    const std::vector<Node> blocks = node.blocks();
    if (node.op() == "If") out_ << "if (!" << value(node.operand(0)) << ") goto " << label(blocks[1]) << ";\n";
    if (node.op() == "Switch") {
      out_ << "switch (" << value(node.operand(0)) << ") {\n";
      for (const Node choice : blocks) {
        const std::span<const uint32_t> literals = choice.literals();
        if (literals[0] != 0) out_ << "default: ";
        for (size_t at = 1; at < literals.size(); at += 2) out_ << "case " << constant(literals[at]) << ": ";
        out_ << "goto " << label(choice) << ";\n";
      }
      out_ << "}\n";
    }
    for (const Node inner : blocks) block(inner);
    out_ << label(node) << ":;\n";
  }

  void statement(Node node) {
    const std::string_view op = node.op();
    if (op == "Exit" || op == "ExitIf" || op == "ExitUnless") {
      if (op != "Exit") out_ << "if (" << (op == "ExitIf" ? "" : "!") << value(node.operand(1)) << ") ";
      out_ << "goto " << label(node.operand(0)) << ";\n";
    } else if (op == "Return" || op == "Unreachable") {
      out_ << "return;\n";
    } else if (op == "Register") {
      out_ << "uint32_t " << name(node) << " = 0;\n";
    } else if (op == "WriteRegister") {
      out_ << name(node.operand(0)) << " = " << value(node.operand(1)) << ";\n";
    } else if (op == "LoadMemory") {
      define(node, lanes(node) == 1 ? "0" : "{0}");
      out_ << "memcpy(&" << name(node) << ", " << address(node) << ", " << 4 * lanes(node) << ");\n";
    } else if (op == "StoreMemory") {
      const Node stored = node.operand(2);
      const std::string words = lanes(stored) == 1 ? "(uint32_t[])" + list({stored}) : value(stored);
      out_ << "memcpy(" << address(node) << ", (" << words << "), " << 4 * lanes(stored) << ");\n";
    } else if (op == "ControlBarrier" && node.operand(0).constant() == workgroup_scope) {
      out_ << "pthread_barrier_wait(self->barrier);\n";
    } else if (op == "MemoryBarrier") {
      out_ << "__atomic_thread_fence(__ATOMIC_SEQ_CST);\n";
    } else if (op != "Variable") {
      define(node, expression(node));
    }
  }

  void define(Node node, const std::string& initial) {
    const uint32_t count = lanes(node);
    out_ << "uint32_t " << name(node) << (count == 1 ? "" : "[" + std::to_string(count) + "]") << " = " << initial
         << ";\n";
  }

  // The literals of an access are its space, its base, its alignment and its qualifiers.
  std::string address(Node access) {
    const std::string_view space = access.enumerant(0);
    if (space == "Global") refuse(access, "physical pointers");
    const std::string memory = value(access.operand(0));
    return (space == "Storage" || space == "Uniform" ? "buffers[" + memory + "].bytes" : "(char*)" + memory) + " + (" +
           value(access.operand(1)) + " + " + constant(access.literals()[1]) + ")";
  }

  std::string expression(Node node) {
    const std::string_view op = node.op();
    if (op == "CompositeConstruct") return list(node.operands());
    if (op == "CompositeExtract") return value(node.operand(0)) + "[" + constant(node.literals()[0]) + "]";
    if (op == "BufferDescriptor") {
      const Node variable = node.operand(0);
      if (variable.decoration("DescriptorSet") != 0U || node.operand(1).constant() != 0U)
        refuse(node, "other sets than 0, and arrays of buffers");
      return "binding(" + constant(variable.decoration("Binding").value_or(0)) + ")";
    }
    if (op == "LoadBuiltIn") return built_in(node);
    if (op == "AtomicMemory") return atomic(node);
    const auto formula = formulas().find(op);
    if (formula == formulas().end()) refuse(node, op);
    std::string text(formula->second);
    for (size_t at = 0; (at = text.find('$', at)) != std::string::npos;)
      text.replace(at, 2, value(node.operand(text[at + 1] - '0')));
    return text;
  }

  std::string built_in(Node load) {
    const std::string which(load.enumerant(0));
    if (which != "WorkgroupId" && which != "LocalInvocationId" && which != "NumWorkgroups") refuse(load, which);
    std::string components;
    for (uint32_t lane = 0; lane < lanes(load); ++lane)
      components += "self->" + which + "[" + constant(load.literals()[1] + lane) + "], ";
    return "{" + components + "}";
  }

  std::string atomic(Node node) {
    static const std::map<std::string_view, std::string> functions = {
        {"IAdd", "fetch_add"}, {"ISub", "fetch_sub"}, {"And", "fetch_and"},
        {"Or", "fetch_or"},    {"Xor", "fetch_xor"},  {"Exchange", "exchange_n"}};
    const auto function = functions.find(node.enumerant(4));
    if (function == functions.end()) refuse(node, "the atomic " + std::string(node.enumerant(4)));
    return "__atomic_" + function->second + "((uint32_t*)(" + address(node) + "), " + value(node.operand(2)) +
           ", __ATOMIC_SEQ_CST)";
  }

  static constexpr uint64_t workgroup_scope = 2;

  std::ostringstream out_;
};

}  // namespace

int main(int count, char** words) {
  if (count != 2) {
    std::cerr << "usage: to_c SHADER >kernel.c\n";
    return 2;
  }
  sheen::Options options;
  options.glsl.debug_info = true;  // so that errors have lines
  options.lowering.backend.bounds_checks = true;
  sheen::Module module = sheen::Module::read_file(words[1], options);
  module.run({"backend"});

  const std::vector<sheen::Module::Entry> entries = module.entry_points();
  if (entries.size() != 1 || entries[0].stage != "GLCompute") module.fail({}, "this back end takes one compute shader");
  try {
    if (module.ok()) std::cout << Translator().translate(entries[0]) << std::flush;
  } catch (const Refusal& refusal) {
    module.fail(refusal.place, "this back end lacks " + refusal.feature);
  }
  for (const sheen::Diagnostic& diagnostic : module.diagnostics()) std::cerr << to_string(diagnostic);
  return module.ok() && std::cout ? 0 : 1;
}
