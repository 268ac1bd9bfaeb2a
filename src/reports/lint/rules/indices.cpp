// Indices that are certainly out of range: constants, and loop counters and invocation ids that no branch guards.
#include "analysis/memory.h"
#include "analysis/resources.h"
#include "analysis/structure.h"
#include "analysis/trip_count.h"
#include "ir/walk.h"
#include "reports/lint/invocation_ids.h"
#include "reports/lint/rules/rules.h"

namespace sheen::linting {
namespace {

std::optional<int64_t> integer_constant(const Shader& shader, Id id) {
  const std::optional<uint64_t> bits = shader.op(id) == Op::Constant ? scalar_bits(shader, id) : std::nullopt;
  if (!bits || bit_width(shader, shader.type_of(id)) > 32) return std::nullopt;
  return sign_extend(*bits, bit_width(shader, shader.type_of(id)));
}

// A value as another one plus a constant.
struct Shifted {
  Id base;
  int64_t offset = 0;
};

Shifted as_shifted(const Shader& shader, Id value) {
  const auto without_cast = [&](Id id) { return shader.op(id) == Op::Bitcast ? shader[id].operand(0) : id; };
  const Inst& inst = shader[value = without_cast(value)];
  if (inst.op != Op::IAdd && inst.op != Op::ISub) return {value};
  if (const std::optional<int64_t> right = integer_constant(shader, inst.operand(1)))
    return {without_cast(inst.operand(0)), inst.op == Op::IAdd ? *right : -*right};
  const std::optional<int64_t> left = integer_constant(shader, inst.operand(0));
  return left && inst.op == Op::IAdd ? Shifted{without_cast(inst.operand(1)), *left} : Shifted{value};
}

// A specialisation constant changes its signedness by adding 0.
Id without_conversion(const Shader& shader, Id value) {
  const Inst& inst = shader[value];
  const bool adds_zero = inst.op == Op::SpecConstantOp && inst.literal(0) == static_cast<uint32_t>(spv::Op::OpIAdd) &&
                         constant_index(shader, inst.operand(1)) == 0U;
  return adds_zero || inst.op == Op::Bitcast ? inst.operand(0) : value;
}

class IndexCheck {
 public:
  IndexCheck(Subject& subject, Id function)
      : subject_(subject), shader_(subject.shader), function_(function), ids_(shader_, function) {}

  void run() {
    walk(shader_, body_of(shader_, function_), *this);
    for (const Access& access : accesses_) check(access);
  }

  void enter_block(Id block) {
    const Id owner = shader_[block].owner();
    const bool is_arm = shader_.op(owner) == Op::If || shader_.op(owner) == Op::Switch;
    blocks_.push_back({block, is_arm ? blocks_.size() : blocks_.empty() ? 0 : blocks_.back().guarded_from});
    if (shader_.op(owner) == Op::Loop) loops_[owner] = {.depth = blocks_.size() - 1, .jumps = jumps_};
  }
  void leave_block(Id block) {
    blocks_.pop_back();
    if (const Id owner = shader_[block].owner(); shader_.op(owner) == Op::Loop)
      loops_[owner].jumps = jumps_ - loops_[owner].jumps;
  }

  void visit(Id id) {
    const Inst& inst = shader_[id];
    if (is_access_chain(inst.op)) {
      Id type = held_type(shader_, base_of(inst));
      for (const Id index : indices_of(inst)) {
        if (shader_.op(type) != Op::TypeStruct) add(id, index, type);
        type = element_type(shader_, type, constant_index(shader_, index).value_or(0));
      }
    } else if (inst.op == Op::VectorExtractDynamic || inst.op == Op::VectorInsertDynamic) {
      add(id, inst.operands().back(), shader_.type_of(inst.operand(0)));
    } else if (in_family(inst.op, Family::IntegerComparison) || inst.op == Op::Switch) {
      for (const Id operand : inst.operands()) count_test(operand, 0);
    } else if (inst.has(Trait::Terminator) || is_exit(inst.op)) {
      count_jump(id, inst);
    }
  }

 private:
  struct OpenBlock {
    Id block;
    size_t guarded_from;  // the depth of the innermost arm
  };
  struct Loop {
    size_t depth = 0;
    size_t jumps = 0;  // within it
    Id test;
    bool is_counted = false;
    std::optional<TripCount> trips;
  };
  struct Access {
    Id at;
    Id index;
    Id type;
    size_t guarded_from;
    bool follows_jump;
  };
  struct Counter {
    Id loop;
    int64_t first;
    int64_t step;
    bool is_guarded;  // by conditions that do not look at it
  };
  struct Span {
    int64_t first;
    int64_t last;
    Id source;
  };

  // All but the ways that blocks ordinarily end, and a loop's first test.
  void count_jump(Id id, const Inst& inst) {
    const Id owner = shader_[blocks_.back().block].owner();
    if (is_exit(inst.op) && construct_of(shader_, exit_label(inst)) == owner) {
      if (inst.op == Op::Exit) return;
      if (shader_.op(owner) == Op::Loop && !loops_[owner].test) return void(loops_[owner].test = id);
    }
    ++jumps_;
  }

  void count_test(Id value, int depth) {
    constexpr int deepest = 3;
    const Inst& inst = shader_[value];
    if (inst.op == Op::Param) ++tests_[value];
    if (depth == deepest || (!inst.has(Trait::Componentwise) && inst.op != Op::Bitcast)) return;
    for (const Id operand : inst.operands()) count_test(operand, depth + 1);
  }

  void add(Id at, Id index, Id type) {
    const std::optional<uint32_t> known = constant_index(shader_, index);
    if (!known || *known >= element_count(shader_, type))
      accesses_.push_back({at, index, type, blocks_.back().guarded_from, jumps_ != 0});
  }

  const Structure& structure() { return structure_ ? *structure_ : structure_.emplace(shader_, function_); }

  // A loop's Param that starts at a constant and gains another each time, unless a test of it may guard the access.
  std::optional<Counter> find_counter(Id param, const Access& access) {
    if (shader_.op(param) != Op::Param) return std::nullopt;
    const Id body = structure().label_of(param);
    if (shader_.op(body) != Op::Block || shader_.op(shader_[body].owner()) != Op::Loop) return std::nullopt;
    const Loop& loop = loops_.get(shader_[body].owner());
    const Inst& back_edge = shader_[terminator_of(shader_, body)];
    const bool is_guarded = loop.jumps != 0 || access.guarded_from > loop.depth;
    if ((is_guarded && tests_.get(param) > 1) || back_edge.op != Op::Exit || exit_label(back_edge) != body)
      return std::nullopt;
    const uint32_t index = structure().index_of(param);
    const std::optional<int64_t> first = integer_constant(shader_, shader_[body].operand(index));
    const Shifted next = as_shifted(shader_, edge_values(back_edge)[index]);
    if (!first || next.base != param) return std::nullopt;
    return Counter{shader_[body].owner(), *first, next.offset, is_guarded};
  }

  std::optional<Span> span_of_counter(const Counter& counter, const Access& access) {
    constexpr uint32_t most_trips = 1024;
    Loop& loop = loops_[counter.loop];
    if (!std::exchange(loop.is_counted, true)) loop.trips = count_trips(shader_, counter.loop, most_trips);
    if (!loop.trips) return std::nullopt;
    const int64_t runs = loop.trips->trips + (structure().precedes(access.at, loop.trips->test) ? 1 : 0);
    if (runs == 0) return std::nullopt;
    const int64_t last = counter.first + (runs - 1) * counter.step;
    // A loop that data ends may have a generous bound, but not one that is off by one.
    if (counter.is_guarded &&
        (as_shifted(shader_, access.index).offset != 0 || last != element_count(shader_, access.type)))
      return std::nullopt;
    return Span{counter.first, last, loop.trips->test};
  }

  // As in `for (i = 0; i <= N; ++i) array[i]`, where specialisation decides N and the array's length alike.
  void check_specialized_length(const Access& access, const Shifted& index) {
    const std::optional<Counter> counter = index.offset >= 0 ? find_counter(index.base, access) : std::nullopt;
    const Id test = counter && counter->step == 1 ? loops_.get(counter->loop).test : Id{};
    if (shader_.op(test) != Op::ExitUnless) return;
    const Inst& condition = shader_[exit_condition(shader_[test])];
    if (condition.op != Op::ULessThanEqual && condition.op != Op::SLessThanEqual) return;
    const Shifted counted = as_shifted(shader_, condition.operand(0));
    if (counted.base != index.base || counted.offset != 0 ||
        without_conversion(shader_, condition.operand(1)) !=
            without_conversion(shader_, shader_[access.type].operand(1)))
      return;
    subject_.report(Rule::IndexOutOfRange, access.at, "this index reaches the array's length",
                    {subject_.note(test, "this loop counts up to the length, and includes it")});
  }

  std::optional<Span> span_of(Id value, const Access& access) {
    if (const std::optional<Counter> counter = find_counter(value, access)) return span_of_counter(*counter, access);
    const std::optional<InvocationId> id = ids_.find(value);
    if (!id || !id->is_local || id->count == 0 || access.guarded_from != 0 || access.follows_jump) return std::nullopt;
    return Span{0, id->count - 1, value};
  }

  // C's way to end a struct with an array of any length.
  bool is_open_ended(const Access& access) const {
    return element_count(shader_, access.type) == 1 && is_access_chain(shader_.op(access.at)) &&
           (mode_bit(shader_, root_of(shader_, access.at)) & (modes::storage | modes::physical)) != 0;
  }

  void check(const Access& access) {
    const uint32_t count = element_count(shader_, access.type);
    const auto is_outside = [&](int64_t index) { return index < 0 || (count != 0 && index >= count); };
    const auto outside = [&](int64_t index) {
      return index < 0 ? "which is negative" : formatted("but the last valid one is {}", count - 1);
    };
    if (is_open_ended(access)) return;
    if (const std::optional<int64_t> index = integer_constant(shader_, access.index)) {
      if (is_outside(*index))
        subject_.report(Rule::IndexOutOfRange, access.at, formatted("this index is {}, {}", *index, outside(*index)));
      return;
    }
    const Shifted shifted = as_shifted(shader_, access.index);
    if (count == 0 && shader_.op(access.type) == Op::TypeArray) check_specialized_length(access, shifted);
    const std::optional<Span> span = count != 0 || shifted.offset < 0 ? span_of(shifted.base, access) : std::nullopt;
    if (!span) return;
    const int64_t index = shifted.offset + (is_outside(span->last + shifted.offset) ? span->last : span->first);
    if (!is_outside(index)) return;
    const std::string_view source = is_exit(shader_.op(span->source)) ? "this loop counts" : "this id goes";
    subject_.report(Rule::IndexOutOfRange, access.at, formatted("this index reaches {}, {}", index, outside(index)),
                    {subject_.note(span->source, formatted("{} from {} to {}", source, span->first, span->last))});
  }

  Subject& subject_;
  Shader& shader_;
  Id function_;
  InvocationIds ids_;
  std::optional<Structure> structure_;
  std::vector<OpenBlock> blocks_;
  SideTable<Loop> loops_;
  SideTable<uint32_t> tests_;  // by Param: how many comparisons depend on it
  std::vector<Access> accesses_;
  size_t jumps_ = 0;
};

}  // namespace

void check_indices(Subject& subject, Id function) {
  if (subject.wants(Rule::IndexOutOfRange)) IndexCheck(subject, function).run();
}

}  // namespace sheen::linting
