// Building composites and taking them apart.
#include <set>
#include <utility>
#include <vector>

#include "ir/check/subject.h"
#include "ir/constants.h"
#include "support/small_vector.h"

namespace sheen::check {
namespace {

Id follow_path(const Subject& subject, Id type) {
  subject.require(!subject.literals().empty(), "it needs at least one index");
  for (const uint32_t index : subject.literals()) {
    const uint32_t count = element_count(subject.shader, type);
    const Id element = element_type(subject.shader, type, index);
    if (!element || (count != 0 && index >= count))
      subject.reject(formatted("{} has no element {}", describe_type(subject.shader, type), index));
    type = element;
  }
  return type;
}

void check_shuffle(const Subject& subject) {
  const Numbers result = subject.numbers(subject.inst.type);
  const std::span<const uint32_t> lanes = subject.literals();
  if (!result.is_vector() || (result.lanes_known() && result.components() != lanes.size()))
    subject.reject_type("the result", subject.inst.type, formatted("a vector of {} components", lanes.size()));
  uint64_t available = 0;
  for (size_t index = 0; index < 2; ++index) {
    const Numbers source = subject.numbers(subject.operand_type(index));
    if (!source.is_vector() || source.scalar != result.scalar)
      subject.reject_operand(index, formatted("a vector of {}", describe_type(subject.shader, result.scalar)));
    available += source.components();
  }
  for (const uint32_t lane : lanes) {
    if (lane >= available && lane != ~uint32_t{0}) subject.reject(formatted("its operands have no component {}", lane));
  }
}

void check_construct(const Subject& subject) {
  const Numbers result = subject.numbers(subject.inst.type);
  if (!result.is_vector()) {
    check_elements(subject);
    return;
  }
  uint64_t lanes = 0;
  for (size_t index = 0; index < subject.operand_count(); ++index) {
    const Numbers part = subject.numbers(subject.operand_type(index));
    if (part.scalar != result.scalar || part.lanes == Numbers::matrix_lanes)
      subject.reject_operand(index, formatted("{} or a vector of it", describe_type(subject.shader, result.scalar)));
    lanes += part.components();
  }
  if (!result.lanes_known() || lanes >= Numbers::unknown_lanes) return;
  if (lanes != result.components())
    subject.reject(formatted("it gives {} components for {}", lanes, result.components()));
  subject.require(subject.operand_count() > 1 || lanes == 1, "a vector needs at least two parts");
}

bool same_length(const Shader& shader, const Inst& left, const Inst& right) {
  const std::optional<uint64_t> length = scalar_bits(shader, left.operand(1));
  return left.operand(1) == right.operand(1) || (length && length == scalar_bits(shader, right.operand(1)));
}

bool match_logically(const Shader& shader, Id first, Id second) {
  std::vector<std::pair<Id, Id>> pending{{first, second}};
  std::set<uint64_t> seen;  // shared members would take exponential time
  while (!pending.empty()) {
    const auto [left_id, right_id] = take_last(pending);
    if (left_id == right_id || !seen.insert(pair_key(left_id, right_id)).second) continue;
    const Inst& left = shader[left_id];
    const Inst& right = shader[right_id];
    if (left.op != right.op || !is_aggregate(shader, left_id) || left.operands().size() != right.operands().size())
      return false;
    if (left.op == Op::TypeArray && !same_length(shader, left, right)) return false;
    const size_t parts = left.op == Op::TypeArray ? 1 : left.operands().size();
    for (size_t index = 0; index < parts; ++index) pending.emplace_back(left.operand(index), right.operand(index));
  }
  return true;
}

void require_sized_composite(const Subject& subject) {
  const Id type = subject.inst.type;
  const Op op = subject.shader.op(type);
  if (op == Op::TypeRuntimeArray || (op != Op::TypeStruct && !element_type(subject.shader, type, 0)))
    subject.reject_type("the result", type, "a composite");
}

}  // namespace

void check_elements(const Subject& subject) {
  const Id type = subject.inst.type;
  if (subject.shader.op(type) == Op::TypeTensorARM) return;
  require_sized_composite(subject);
  const bool is_cooperative_matrix = subject.numbers(type).lanes == Numbers::matrix_lanes;
  const uint32_t count = is_cooperative_matrix ? 1 : element_count(subject.shader, type);
  if (count != subject.operand_count() && (count != 0 || subject.shader.op(type) == Op::TypeStruct))
    subject.reject(formatted("it gives {} elements for {}", subject.operand_count(), count));
  for (uint32_t index = 0; index < subject.operand_count(); ++index)
    subject.require_operand(index, element_type(subject.shader, type, index));
}

void check_replicated_element(const Subject& subject) {
  const Inst& type = subject.shader[subject.inst.type];
  if (type.op == Op::TypeTensorARM) return;
  require_sized_composite(subject);
  for (const Id element : type.op == Op::TypeStruct ? type.operands() : type.operands().first(1))
    subject.require_operand(0, element);
}

void check_composite(const Subject& subject) {
  switch (subject.inst.op) {
    case Op::CompositeExtract: subject.require_result(follow_path(subject, subject.operand_type(0))); break;
    case Op::CompositeInsert: subject.require_operand(0, follow_path(subject, subject.inst.type)); break;
    case Op::CompositeConstruct: check_construct(subject); break;
    case Op::CompositeConstructReplicateEXT: check_replicated_element(subject); break;
    case Op::VectorShuffle: check_shuffle(subject); break;
    case Op::CopyLogical:
      // Equal types pass: interning can merge two array types that the module kept apart.
      if (!match_logically(subject.shader, subject.inst.type, subject.operand_type(0)))
        subject.reject_operand(0, "of the result's type but for its layout");
      break;
    default:
      if (!subject.numbers(subject.operand_type(0)).is_vector()) subject.reject_operand(0, "a vector");
      break;
  }
}

}  // namespace sheen::check
