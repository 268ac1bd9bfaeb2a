
#include <algorithm>
#include <iterator>

#include "ir/constants.h"
#include "ir/eval/constant.h"
#include "ir/types.h"

namespace sheen {
namespace {

std::vector<Id> elements_of_constant(Shader& shader, Id composite) {
  std::vector<Id> elements;
  while (const Id next = constant_element(shader, composite, static_cast<uint32_t>(elements.size())))
    elements.push_back(next);
  return elements;
}

// The composite, its element at the path's first index, and so on. It ends early where there is no such element.
std::vector<Id> constants_along(Shader& shader, Id composite, Words path) {
  std::vector<Id> parts{composite};
  for (const uint32_t index : path) {
    const Id part = constant_element(shader, parts.back(), index);
    if (!part) break;
    parts.push_back(part);
  }
  return parts;
}

Id shuffle_constants(Shader& shader, Id type, Ids vectors, Words lanes) {
  std::vector<Id> sources = elements_of_constant(shader, vectors[0]);
  std::ranges::copy(elements_of_constant(shader, vectors[1]), std::back_inserter(sources));
  std::vector<Id> chosen;
  for (const uint32_t lane : lanes)
    chosen.push_back(lane < sources.size() ? sources[lane] : undef(shader, scalar_type(shader, type)));
  return composite_constant(shader, type, chosen);
}

Id insert_into_constant(Shader& shader, Id part, Id whole, Words path) {
  const std::vector<Id> parts = constants_along(shader, whole, path);
  if (parts.size() <= path.size()) return {};
  for (size_t depth = path.size(); depth-- > 0;) {
    if (element_count(shader, shader.type_of(parts[depth])) > UINT16_MAX) return {};
    std::vector<Id> elements = elements_of_constant(shader, parts[depth]);
    elements[path[depth]] = part;
    part = composite_constant(shader, shader.type_of(parts[depth]), elements);
  }
  return part;
}

// The other elements need not be known.
Id extract_from_constant(Shader& shader, Id composite, Words path) {
  for (const uint32_t index : path) {
    const Inst& inst = shader[composite];
    const bool is_listed = inst.op == Op::SpecConstantComposite && index < element_count(shader, inst.type);
    composite = is_listed ? inst.operand(index) : constant_element(shader, composite, index);
    if (!composite) break;
  }
  return composite;
}

// `decisive` is the value of one operand that makes the other irrelevant.
Id short_circuit(const Shader& shader, Ids operands, uint64_t decisive) {
  for (const size_t side : {0, 1}) {
    if (const std::optional<uint64_t> bits = splat_bits(shader, operands[side]))
      return operands[*bits == decisive ? side : 1 - side];
  }
  return {};
}

}  // namespace

bool are_known(const Shader& shader, Ids values) {
  return std::ranges::all_of(values, [&](Id id) { return is_known_constant(shader, id) || is_undef(shader, id); });
}

Id evaluate_partly(Shader& shader, Op op, Id type, Ids operands, Words literals, Flags flags) {
  if (op == Op::CompositeExtract) return extract_from_constant(shader, operands[0], literals);
  if (op == Op::LogicalAnd || op == Op::LogicalOr) {
    if (const Id result = short_circuit(shader, operands, op == Op::LogicalOr ? 1 : 0)) return result;
  } else if (op == Op::Select) {
    if (const std::optional<uint64_t> bits = splat_bits(shader, operands[0])) return operands[*bits != 0 ? 1 : 2];
  }
  if (!are_known(shader, operands)) return {};
  if (op != Op::VectorShuffle && op != Op::CompositeInsert) return evaluate_constant(shader, op, type, operands, flags);
  if (!type_allows(shader, type, TypeUse::Constant)) return {};
  return op == Op::VectorShuffle ? shuffle_constants(shader, type, operands, literals)
                                 : insert_into_constant(shader, operands[0], operands[1], literals);
}

}  // namespace sheen
