// Expressions, places and the filling of forms.
#include <algorithm>
#include <utility>

#include "random/glsl_generator.h"
#include "support/error.h"

namespace sheen::test {
namespace {

// How a float result's magnitude follows from its operands'.
enum Growth : uint8_t { Same, Sum, Product, Bounded };

struct Form {
  std::string_view kinds;   // of the result; 'r' is float where it may be rounded
  std::string_view shapes;  // s(calar), v(ector), m(atrix)
  std::string_view text;
  Growth growth = Same;
};

constexpr Form forms[] = {
    {"iuIUf", "svm", "($a + $b)", Sum},
    {"iuIUf", "sv", "($a - $b)", Sum},
    {"iuIUf", "sv", "(($a + $k) - $j)", Product},
    {"iuIUf", "svm", "($a * $b)", Product},
    {"iuIUf", "sv", "($a * $k)", Product},
    {"iuIUf", "sv", "($a * $b + $a * $c)", Product},
    {"iuIUf", "v", "($a * $s)", Product},
    {"iuIUf", "svm", "(-$a)"},
    {"iuIUf", "sv", "min($a, $b)"},
    {"iuIUf", "sv", "max($a, $k)"},
    {"iuIUf", "sv", "clamp($a, $T(1), $T(9))", Bounded},
    {"iuIUf", "s", "($a < $b ? $a : $b)"},
    {"iuIUfb", "svm", "($p ? $a : $b)"},
    {"iuIUfb", "sv", "($p ? $k : $j)"},
    {"iuIUfb", "sv", "mix($a, $b, $m)"},
    {"iuIUfb", "s", "$w.y"},
    {"iuIUfb", "s", "$w[$n & 1u]"},
    {"iuIUfb", "v", "$T($s)"},
    {"iuIUfb", "v", "$T($w.y, $z.xyx)"},
    {"iuIUf", "v", "$T(`$a[#] + $b[#]`)", Sum},
    {"iuIUf", "v", "$T(`$a[#] * $s`)", Product},
    {"iuIUf", "v", "$T(`$s - $a[#]`)", Sum},
    {"iuIUf", "v", "$T(`max($a[#], $k[#])`)"},
    {"iuIUf", "v", "$T(`$m[#] ? $a[#] : $b[#]`)"},
    {"iuIUf", "sv", "$T($m)"},
    {"iIf", "sv", "abs($a)"},
    {"iIf", "sv", "sign($a)", Bounded},
    {"iuIU", "sv", "($a & $b)"},
    {"iuIU", "sv", "($a | $b)"},
    {"iuIU", "sv", "($a ^ $b)"},
    {"iuIU", "sv", "(($a & $k) | $j)"},
    {"iuIU", "sv", "(~$a)"},
    {"iuIU", "sv", "($a << ($u & 31u))"},
    {"iuIU", "sv", "($a >> ($n & 31u))"},
    {"iuIU", "sv", "(($a << ($k & 31)) >> ($j & 31))"},
    {"iuIU", "sv", "($a / (($b & 15) + 1))"},
    {"iuIU", "sv", "($a / (($k & 15) + 1))"},
    {"iuIU", "sv", "(($a & 0x7fffffff) % (($b & 15) + 1))"},
    {"iuIU", "v", "$T(`$a[#] >> (# + 1)`)"},
    {"iuIU", "v", "$T(`$i[#]`)"},
    {"iuIU", "sv", "$T($i)"},
    {"iuIU", "sv", "$T($u)"},
    {"iuIU", "s", "$T(int16_t($a) * int16_t($b))"},
    {"iuIU", "s", "$T(uint8_t($a) + uint8_t($k))"},
    {"iuIU", "s", "$T(int8_t($a) >> ($k & 7))"},
    {"iuIU", "s", "$T(uint16_t($a))"},
    {"iu", "sv", "$T($l >> 20)"},
    {"iI", "sv", "$T($f)"},
    {"iu", "sv", "bitfieldExtract($a, int($n & 15u), 7)"},
    {"iu", "sv", "bitfieldInsert($a, $b, 3, int($n & 15u))"},
    {"iu", "sv", "bitfieldReverse($a)"},
    {"iu", "sv", "$T(bitCount($a))"},
    {"iu", "sv", "$T(findMSB($a))"},
    {"iu", "sv", "$T(findLSB($a))"},
    {"f", "sv", "$T(($i & 31) - 16)", Bounded},
    {"f", "sv", "$T($u & 15u)", Bounded},
    {"f", "sv", "mod($a, 16.0)", Bounded},
    {"f", "sv", "(mod($a, 32.0) - 16.0)", Bounded},
    {"f", "sv", "step($a, $b)", Bounded},
    {"f", "sv", "floor($a * 0.25)"},
    {"f", "sv", "trunc($a / 2.0)"},
    {"f", "sv", "fma($a, $b, $c)", Product},
    {"f", "s", "dot($w, $z)", Product},
    {"f", "s", "($w.x * $z.x + $w.y * $z.y)", Product},
    {"f", "v", "($M * $a)", Product},
    {"f", "v", "($a * $M)", Product},
    {"f", "m", "transpose($a)"},
    {"f", "m", "outerProduct($s, $t)", Product},
    {"f", "m", "($a * $s.x)", Product},
    {"r", "sv", "($a / (abs($b) + 1.0))"},
    {"r", "sv", "($a / 3.0)"},
    {"r", "sv", "sqrt(abs($a))"},
    {"r", "sv", "fract($a)", Bounded},
    {"r", "sv", "sin($a)", Bounded},
    {"r", "sv", "mix($a, $b, fract($c))", Sum},
    {"b", "s", "($x < $y)"},
    {"b", "s", "($x >= $y)"},
    {"b", "s", "($x > $y)"},
    {"b", "s", "($x <= $y)"},
    {"b", "s", "($x == $y)"},
    {"b", "s", "($x < $y || $x == $y)"},
    {"b", "s", "(($n & 1u) != 0u)"},
    {"b", "s", "(($n & 6u) == 2u)"},
    {"b", "s", "($n % 5u < 3u)"},
    {"b", "s", "($a && $b)"},
    {"b", "s", "($a || $b)"},
    {"b", "s", "($a != $b)"},
    {"b", "s", "(!$a)"},
    {"b", "s", "any($w)"},
    {"b", "s", "all($w)"},
    {"b", "v", "lessThan($x, $y)"},
    {"b", "v", "notEqual($x, $y)"},
    {"b", "v", "$T(`$x[#] >= $y[#]`)"},
    {"b", "v", "not($a)"},
};

uint32_t operand_bits(Growth growth, uint32_t bits, uint32_t most) {
  switch (growth) {
    case Same: return bits;
    case Sum: return bits - 1;
    case Product: return (bits - 2) / 2;
    default: return most;
  }
}

std::string repeat_for_parts(std::string_view form, size_t parts) {
  const size_t open = form.find('`');
  if (open == std::string_view::npos) return std::string(form);
  const size_t close = form.find('`', open + 1);
  std::string text(form.substr(0, open));
  for (size_t part = 0; part < parts; ++part) {
    if (part > 0 && form[close - 1] != '\n') text += ", ";
    for (const char letter : form.substr(open + 1, close - open - 1))
      text += letter == '#' ? std::to_string(part) : std::string(1, letter);
  }
  return text + repeat_for_parts(form.substr(close + 1), parts);
}

std::string ones(const GlslType& type) {
  if (type.kind != 0) return type.name == "uint" ? "1u" : formatted("{}(1)", type.name);
  std::string parts;
  for (const GlslType* part : type.parts) parts += formatted("{}{}", parts.empty() ? "" : ", ", ones(*part));
  return formatted("{}({})", type.name, parts);
}

}  // namespace

Node GlslGenerator::fill(std::string_view form, const GlslType& type, Budget budget) {
  Node node{.text = repeat_for_parts(form, type.lanes())};
  const uint32_t choice = random_.word();
  for (size_t at = node.text.find('$'); at != std::string::npos; at = node.text.find('$', at + 1)) {
    const char hole = node.text[at + 1];
    if (hole != '@' && std::ranges::find(node.children, hole, &Node::hole) == node.children.end())
      node.add(hole, fill_hole(hole, type, budget, choice));
  }
  return node;
}

Node GlslGenerator::fill_hole(char hole, const GlslType& type, Budget budget, uint32_t choice) {
  const auto of_kind = [&](char kind, size_t lanes) { return expression(glsl_type(kind, lanes), budget); };
  switch (hole) {
    case 'a':
    case 'b':
    case 'c': return expression(type, budget);
    case 'k':
    case 'j': return {.text = literal(type)};
    case 's':
    case 't': return expression(type.parts.empty() ? type : *type.parts[0], budget);
    case 'p':
    case 'q': return expression(glsl_type('b', 1), {std::max(budget.depth, 1U)});
    case 'n': return of_kind('u', 1);
    case 'w':
    case 'z': return of_kind(type.kind, 2 + choice % 3);
    case 'm': return of_kind('b', type.lanes());
    case 'i':
    case 'u':
    case 'f': return of_kind(hole, type.lanes());
    case 'l': return of_kind('U', type.lanes());
    case 'x':
    case 'y': return of_kind("iiiuuuffI"[choice % 9], type.lanes());
    case 'M':
      if (type.lanes() == 4) return fill("mat4($M)", glsl_type("vec3"), budget);
      return expression(glsl_type(formatted("mat{}", type.lanes())), budget);
    case 'd':
    case 'e': return place(type, true, 1).value();
    case 'o': return place(glsl_type('u', 1), true, 1).value();
    case 'T': return {.text = type.name};
    case 'N': return {.text = new_name()};
    case 'L': return {.text = random_.percent(40) ? "[[unroll]] " : ""};
    case 'A':
    case 'B':
    case 'C': return block(divergent());
    default: fail("a form has the unknown hole ${}", hole);
  }
}

Node GlslGenerator::expression(const GlslType& type, Budget budget) {
  const std::string sort = type.kind == 'f' ? formatted("{} of {} bits", type.name, budget.bits) : type.name;
  if (random_.percent(25)) {
    std::vector<const Node*> earlier;
    for (const Node& node : expressions_) {
      if (node.sort == sort) earlier.push_back(&node);
    }
    if (!earlier.empty()) return *random_.pick(earlier);
  }
  std::optional<Node> node;
  if (budget.depth > 0 && random_.percent(70))
    node = operation(type, budget);
  else if (random_.percent(82))
    node = place(type, false, budget.depth);
  // Or the types that no variable has would all be constants, and most branches dead.
  if (!node && type.kind != 0 && type.kind != 'u' && type.shape != Shape::Matrix && random_.percent(60))
    node = fill(type.kind == 'f' ? "$T($i & 15)" : type.kind == 'b' ? "$T($u & 1u)" : "$T($u)", type, {0});
  if (!node) node = {.text = literal(type)};
  node->sort = sort;
  node->simplest = ones(type);
  // Repeats of repeats would grow without bound.
  if (!dialect_.language && !node->children.empty() && render(*node).size() < 120) expressions_.push_back(*node);
  return *node;
}

Node GlslGenerator::operation(const GlslType& type, Budget budget) {
  --budget.depth;
  if (dialect_.language && random_.percent(35)) return language_operation(type, budget.depth);
  for (const Function& function : functions_) {
    if (function.result != &type || function.convergent || context_.pure || !random_.percent(10)) continue;
    if (std::optional<Node> node = call(function, budget.depth)) return *node;
  }
  if (type.kind == 0 && random_.percent(25)) return fill("($p ? $a : $b)", type, {budget.depth});
  if (type.kind == 0 || (type.shape != Shape::Scalar && random_.percent(15))) return construct(type, budget);
  const char shape = "svm"[static_cast<size_t>(type.shape)];
  for (;;) {
    const Form form = random_.pick(forms);
    const bool is_float = type.kind == 'f';
    const bool fits =
        form.kinds == "r" ? is_float && dialect_.rounded_floats : form.kinds.find(type.kind) != std::string_view::npos;
    const uint32_t bits = is_float ? operand_bits(form.growth, budget.bits, most_bits) : most_bits;
    // glslang folds these wrongly on 64-bit constants.
    if (dialect_.language && type.kind == 'I' && (form.text.starts_with("abs") || form.text.starts_with("sign")))
      continue;
    if (!fits || form.shapes.find(shape) == std::string_view::npos || bits < stored_bits) continue;
    // A form that bounds its result is there to make room for arithmetic, and should not use up the depth.
    const bool makes_room = is_float && budget.bits == stored_bits && form.growth == Bounded;
    return fill(form.text, type, {budget.depth + (makes_room ? 1 : 0), bits});
  }
}

Node GlslGenerator::construct(const GlslType& type, Budget budget) {
  Node node{.text = formatted("{}(", type.name)};
  if (type.kind == 0) budget = {0};
  char hole = 'a';
  for (const GlslType* part : type.parts) {
    node.text += formatted("{}${}", hole == 'a' ? "" : ", ", hole);
    node.add(hole++, expression(*part, budget));
  }
  node.text += ')';
  return node;
}

std::string GlslGenerator::literal(const GlslType& type) {
  if (type.shape == Shape::Vector && random_.percent(40))
    return formatted("{}({})", type.name, literal(*type.parts[0]));
  if (type.shape != Shape::Scalar) {
    std::string parts;
    for (const GlslType* part : type.parts) parts += formatted("{}{}", parts.empty() ? "" : ", ", literal(*part));
    return formatted("{}({})", type.name, parts);
  }
  if (type.kind == 'b') return random_.percent(50) ? "true" : "false";
  if (type.kind == 'f') {
    constexpr const char* whole[] = {"0.0", "1.0", "1.0", "(-1.0)", "2.0", "3.0", "4.0", "(-2.0)", "7.0", "(-13.0)"};
    constexpr const char* rounded[] = {"0.1", "0.5", "(-0.0)", "1.7", "(-3.3)", "1e-7", "15.99"};
    return dialect_.rounded_floats && random_.percent(50) ? random_.pick(rounded) : random_.pick(whole);
  }
  constexpr int64_t edges[] = {0, 1, -1, -2, 8, 16, 31, 32, 255, 256, 0xffff, INT32_MAX, INT32_MIN};
  int64_t value = random_.percent(50) ? random_.below(8) : random_.pick(edges);
  if (random_.percent(10)) value = static_cast<int32_t>(random_.word());
  const auto bits = static_cast<uint64_t>(value);
  if (type.kind == 'u') return formatted("{}u", static_cast<uint32_t>(bits));
  if (type.kind != 'i') return formatted("{}({}ul)", type.name, bits << (random_.percent(25) ? 32 : 0));
  return value < 0 ? formatted("int({}u)", static_cast<uint32_t>(bits)) : std::to_string(value);
}

std::optional<Node> GlslGenerator::place(const GlslType& type, bool to_write, uint32_t depth) {
  std::vector<const Variable*> holders;
  for (const Variable& variable : variables_) {
    if ((variable.writable || !to_write) && variable.type->holds(type)) holders.push_back(&variable);
  }
  if (holders.empty()) return std::nullopt;
  // The later of two, so that most are local.
  const uint32_t first = random_.below(holders.size());
  const Variable& variable = *holders[std::max(first, random_.below(holders.size()))];
  Node node{.text = variable.name};
  char hole = 'a';
  for (const GlslType* at = variable.type; at != &type || (at->shape == Shape::Vector && random_.percent(25));) {
    if (at->shape == Shape::Vector && (type.shape == Shape::Vector || random_.percent(85))) {
      std::string lanes = std::string("xyzw", at->lanes());
      node.text += '.';
      for (size_t count = 0; count < type.lanes(); ++count) {
        const uint32_t lane = random_.below(lanes.size());
        node.text += lanes[lane];
        if (to_write) lanes.erase(lane, 1);
      }
      break;
    }
    const uint32_t part = random_.below(at->parts.size());
    if (!at->parts[part]->holds(type)) continue;
    if (at->shape == Shape::Struct) {
      node.text += formatted(".m{}", part);
    } else {
      node.text += formatted("[${}]", hole);
      node.add(hole++, index(at->parts.size(), depth));
    }
    at = at->parts[part];
  }
  return node;
}

Node GlslGenerator::index(size_t limit, uint32_t depth) {
  for (const Variable& variable : variables_) {
    if (variable.limit != 0 && variable.limit <= limit && random_.percent(50)) return {.text = variable.name};
  }
  if (random_.percent(depth == 0 ? 85 : 60)) return {.text = std::to_string(random_.below(limit))};
  return fill(formatted("$a % {}u", limit), glsl_type('u', 1), {0});
}

std::optional<Node> GlslGenerator::call(const Function& function, uint32_t depth) {
  constexpr uint32_t most_repeats = 100;
  if (context_.repeats * function.repeats > most_repeats) return std::nullopt;
  most_repeats_ = std::max(most_repeats_, context_.repeats * function.repeats);
  Node node{.text = formatted("{}(", function.name)};
  char hole = 'a';
  for (const Variable& parameter : function.parameters) {
    node.text += formatted("{}${}", hole == 'a' ? "" : ", ", hole);
    // glslang reads an argument only after the side effects of later ones, against the specification.
    const bool was_pure = std::exchange(context_.pure, dialect_.language && hole != 'a');
    std::optional<Node> argument =
        parameter.writable ? place(*parameter.type, true, depth) : expression(*parameter.type, {depth});
    context_.pure = was_pure;
    if (!argument) return std::nullopt;
    node.add(hole++, std::move(*argument));
  }
  node.text += ')';
  return node;
}

}  // namespace sheen::test
