// Ops that only move rows.
#include "execute/interpreter/decoder.h"

namespace sheen::run::cpu {
namespace {

// in[3] is 1 for a condition with a component for each row.
void select_rows(Subgroup& group, const Step& step) {
  const uint32_t lanes = group.lanes;
  for (uint32_t offset = 0; offset < step.rows; ++offset) {
    const Row condition = step.in[0] + offset * step.in[3];
    const uint64_t* holds = group.row(condition);
    const uint64_t* chosen = group.row(step.in[1] + offset);
    const uint64_t* other = group.row(step.in[2] + offset);
    uint64_t* result = group.row(step.result + offset);
    for (uint32_t lane = 0; lane < lanes; ++lane)
      result[lane] = other[lane] ^ ((chosen[lane] ^ other[lane]) & (0 - (holds[lane] & 1)));

    const Mask if_true = group.undefined[step.in[1] + offset];
    const Mask if_false = group.undefined[step.in[2] + offset];
    const Mask taken = if_true == if_false ? 0 : group.where(condition);
    group.undefined[step.result + offset] = group.undefined[condition] | (if_true & taken) | (if_false & ~taken);
  }
}

// in[3] is the number of components.
void extract_component(Subgroup& group, const Step& step) {
  for (const uint32_t lane : LanesOf{group.active}) {
    const uint64_t index = group.row(step.in[1])[lane];
    group.copy_lane(step.result, lane, index < step.in[3] ? step.in[0] + static_cast<Row>(index) : undefined_row, lane,
                    1);
  }
  group.undefined[step.result] |= group.undefined[step.in[1]];
}

void insert_component(Subgroup& group, const Step& step) {
  group.copy(step.result, step.in[0], step.rows);
  Mask undefined = group.undefined[step.in[2]];
  for (const uint32_t lane : LanesOf{group.active}) {
    const uint64_t index = group.row(step.in[2])[lane];
    if (index < step.rows)
      group.copy_lane(step.result + static_cast<Row>(index), lane, step.in[1], lane, 1);
    else
      undefined |= lane_bit(lane);
  }
  for (uint32_t offset = 0; offset < step.rows; ++offset) group.undefined[step.result + offset] |= undefined;
}

// Fills a result from the front.
class Gatherer {
 public:
  Gatherer(Decoder& decoder, Id result)
      : decoder_(decoder), next_(decoder.define(result)), end_(next_ + decoder.rows_of(result)) {}

  bool full() const { return next_ == end_; }
  void add(Row from, uint32_t rows) {
    if (rows > end_ - next_) fail("after specialisation, a composite has more parts than its type");
    if (!moves_.empty() && moves_.back().from + moves_.back().rows == from)
      moves_.back().rows += rows;
    else
      moves_.push_back({next_, from, rows});
    next_ += rows;
  }
  void add(Id value) { add(decoder_.row(value), decoder_.rows_of(value)); }
  void finish() {
    while (!full()) add(undefined_row, 1);
    decoder_.emit_moves(std::move(moves_));
  }

 private:
  Decoder& decoder_;
  Row next_;
  Row end_;
  Moves moves_;
};

Row row_at_path(const Decoder& decoder, Id type, std::span<const uint32_t> path) {
  Row row = 0;
  for (const uint32_t index : path) {
    if (index >= decoder.types[type].count) fail("after specialisation, a composite has no element {}", index);
    row += decoder.types.element_row(type, index);
    type = element_type(decoder.shader, type, index);
  }
  return row;
}

void gather_parts(Decoder& decoder, const Operation& operation) {
  const std::span<const Id> operands = operation.operands;
  Gatherer result(decoder, operation.id);
  if (operation.op == Op::CompositeInsert) {
    const Row before = row_at_path(decoder, operation.type, operation.literals);
    const Row after = before + decoder.rows_of(operands[0]);
    result.add(decoder.row(operands[1]), before);
    result.add(operands[0]);
    result.add(decoder.row(operands[1]) + after, decoder.rows_of(operands[1]) - after);
  } else if (operation.op == Op::VectorShuffle) {
    const uint32_t first_count = decoder.rows_of(operands[0]);
    for (const uint32_t index : operation.literals) {
      if (index < first_count)
        result.add(decoder.row(operands[0]) + index, 1);
      else if (index - first_count < decoder.rows_of(operands[1]))
        result.add(decoder.row(operands[1]) + index - first_count, 1);
      else
        result.add(undefined_row, 1);
    }
  } else if (operation.op == Op::CompositeConstructReplicateEXT) {
    while (!result.full()) result.add(operands[0]);
  } else {
    for (const Id part : operands) result.add(part);
  }
  result.finish();
}

}  // namespace

bool decode_composite(Decoder& decoder, const Operation& operation) {
  const std::span<const Id> operands = operation.operands;
  switch (operation.op) {
    case Op::Undef: decoder.emit_fill(decoder.define(operation.id), decoder.rows_of(operation.id), 0, false); break;
    case Op::CopyObject:
    case Op::CopyLogical:
    case Op::ExpectKHR:
    case Op::Image: decoder.alias(operation.id, operands[0]); break;
    case Op::AssumeTrueKHR: break;
    case Op::CompositeExtract:
      decoder.alias(operation.id, operands[0],
                    row_at_path(decoder, decoder.shader.type_of(operands[0]), operation.literals));
      break;
    case Op::CompositeConstruct:
    case Op::CompositeConstructReplicateEXT:
    case Op::CompositeInsert:
    case Op::VectorShuffle:
    case Op::SampledImage: gather_parts(decoder, operation); break;
    case Op::Select:
      decoder.emit_simple(select_rows, operation).in[3] = decoder.rows_of(operands[0]) > 1 ? 1 : 0;
      break;
    case Op::VectorExtractDynamic:
      decoder.emit_simple(extract_component, operation).in[3] = decoder.rows_of(operands[0]);
      break;
    case Op::VectorInsertDynamic: decoder.emit_simple(insert_component, operation); break;
    default: return false;
  }
  return true;
}

}  // namespace sheen::run::cpu
