// Rewrites subgroup operations in terms of Ballot, Broadcast, BroadcastFirst and Shuffle. No formula assumes that any
// particular invocation is active. The walk goes on with what a formula builds, so it may use ops that are lowered too.
#include <bit>

#include "ir/annotations.h"
#include "ir/subgroup_ops.h"
#include "ir/walk.h"
#include "passes/lower/built_in_inputs.h"
#include "passes/lower/lowerings.h"
#include "support/error.h"

namespace sheen {
namespace {

using enum Op;
using spv::GroupOperation;
namespace feature = subgroup_features;

// Lowers one instruction.
class SubgroupLowering {
 public:
  SubgroupLowering(Math& math, BuiltInInputs& inputs, const LoweringOptions::Subgroups& options)
      : shader_(math.shader()), math_(math), inputs_(inputs), options_(options) {}

  Id rewrite(const Inst& inst) {
    if (inst.op == Load) return lower_built_in(inst);
    if (inst.op == GroupNonUniformQuadAllKHR || inst.op == GroupNonUniformQuadAnyKHR)
      return wants(feature::quads) ? vote_in_quad(inst) : Id{};
    if (const Op core = core_subgroup_op(inst.op); core != inst.op) {
      if (!wants(feature::extensions) || shader_.version < spirv_version(1, 3)) return {};
      // Before SPIR-V 1.5, Broadcast takes only a constant.
      const bool needs_shuffle = core == GroupNonUniformBroadcast && shader_.version < spirv_version(1, 5);
      return math_.in_subgroup(needs_shuffle ? GroupNonUniformShuffle : core, inst.type, inst.operands());
    }
    const bool is_subgroup_op =
        inst.op == GroupNonUniformElect || in_family(inst.op, Family::Vote | Family::BallotQuery | Family::Broadcast |
                                                                  Family::Shuffle | Family::Reduction);
    if (!is_subgroup_op || scalar_bits(shader_, inst.operand(0)) != static_cast<uint64_t>(spv::Scope::Subgroup))
      return {};
    if (inst.op == GroupNonUniformElect)
      return wants(feature::elect) ? math_(IEqual, {lane(), lowest(ballot(bool_constant(shader_, true)))}) : Id{};
    const Id type = shader_.type_of(inst.operand(1));
    if (!is_scalar(shader_, scalar_type(shader_, type)) || shader_.contents(type).any(Content::Exotic)) return {};
    if (in_family(inst.op, Family::Vote)) return vote(inst);
    if (in_family(inst.op, Family::BallotQuery)) return wants(feature::ballot_queries) ? query(inst) : Id{};
    if (in_family(inst.op, Family::Reduction)) return reduce(inst);
    if (const Id source = source_lane(inst)) return shuffle(inst.operand(1), source);
    return wants(feature::wide_moves) && bit_width(shader_, type) == 64 ? move_in_halves(inst) : Id{};
  }

 private:
  // A bit for each invocation, in as many words as the largest subgroup needs.
  using Lanes = SmallVector<Id, 4>;

  bool wants(uint32_t features) const { return (options_.features & features) != 0; }
  Id word(uint32_t value) const { return math_.word(value); }
  Id plus(Id value, uint32_t number) { return math_.plus(value, word(number)); }
  Id as_word(Id value) { return math_.resize(math_.word_type(), value, false); }

  Id lane() {
    if (!lane_) lane_ = inputs_.load(math_, spv::BuiltIn::SubgroupLocalInvocationId, math_.word_type());
    return lane_;
  }
  Id size() {
    return options_.fixed_size ? word(options_.most_lanes)
                               : inputs_.load(math_, spv::BuiltIn::SubgroupSize, math_.word_type());
  }

  Id shuffle(Id value, Id source) {
    return math_.in_subgroup(GroupNonUniformShuffle, math_.type_of(value), {value, as_word(source)});
  }

  template <class Make>
  Lanes for_each_word(Make make) const {
    Lanes lanes;
    for (uint32_t index = 0; 32 * index < options_.most_lanes; ++index) lanes.push_back(make(index));
    return lanes;
  }
  Lanes words_of(Id vector) {
    return for_each_word([&](uint32_t index) { return as_word(math_.element(vector, index)); });
  }
  Lanes ballot(Id condition) {
    return words_of(math_.in_subgroup(GroupNonUniformBallot, vector_type(shader_, math_.word_type(), 4), {condition}));
  }
  Lanes below(Id end) {
    return for_each_word([&](uint32_t index) {
      const Id count =
          options_.most_lanes <= 32 ? end : math_(SClamp, {math_.plus(end, word(0 - 32 * index)), word(0), word(32)});
      return math_(BitFieldUExtract, {word(~0U), word(0), count});
    });
  }
  Lanes joined(Op op, const Lanes& first, const Lanes& second) {
    return for_each_word([&](uint32_t index) { return math_(op, {first[index], second[index]}); });
  }
  Lanes between(Id first, Id end) {
    const Lanes before = below(first);
    return joined(BitwiseXor, before, below(end));
  }
  Id fold(Op op, const Lanes& lanes) {
    Id result = lanes[0];
    for (size_t index = 1; index < lanes.size(); ++index) result = math_(op, {result, lanes[index]});
    return result;
  }
  // No bit gives -1, in each word and in the result.
  Id find_bit(Op in_word, Op among_words, const Lanes& lanes) {
    return fold(among_words, for_each_word([&](uint32_t index) {
                  const Id bit = math_(in_word, {lanes[index]});
                  return index == 0 ? bit : math_(BitwiseOr, {bit, word(32 * index)});
                }));
  }
  Id lowest(const Lanes& lanes) { return find_bit(FindILsb, UMin, lanes); }
  Id highest(const Lanes& lanes) { return find_bit(FindUMsb, SMax, lanes); }
  // `count` bits from `first` on, which lie in one word.
  Id bits_at(const Lanes& lanes, Id first, uint32_t count) {
    Id chosen = lanes[0];
    for (uint32_t index = 1; index < lanes.size(); ++index)
      chosen = math_(Select, {math_(UGreaterThanEqual, {first, word(32 * index)}), lanes[index], chosen});
    return math_(BitFieldUExtract, {chosen, math_(BitwiseAnd, {first, word(32 - count)}), word(count)});
  }

  // None for any other built-in.
  std::optional<Lanes> mask(spv::BuiltIn built_in) {
    const auto next = [&] { return math_(IAdd, {lane(), word(1)}); };
    const auto to_end = [&](Id first) { return between(first, size()); };
    switch (built_in) {
      case spv::BuiltIn::SubgroupLtMask: return below(lane());
      case spv::BuiltIn::SubgroupLeMask: return below(next());
      case spv::BuiltIn::SubgroupGeMask: return to_end(lane());
      case spv::BuiltIn::SubgroupGtMask: return to_end(next());
      case spv::BuiltIn::SubgroupEqMask: {
        const Id end = next();
        return between(lane(), end);
      }
      default: return std::nullopt;
    }
  }

  Id lower_built_in(const Inst& load) {
    if (mode_of(shader_, pointer_of(load)) != Mode::Input) return {};
    const DerefPath path(shader_, pointer_of(load));
    const spv::BuiltIn built_in = built_in_of(shader_, path.root);
    if (built_in == spv::BuiltIn::SubgroupSize && options_.fixed_size)
      return constant_of(shader_, load.type, options_.most_lanes);
    const std::optional<Lanes> lanes = wants(feature::masks) ? mask(built_in) : std::nullopt;
    if (!lanes) return {};
    const Id type = held_type(shader_, path.root);
    const Id whole = math_.tabulate(type, [&](uint32_t index) {
      return math_.bitcast(scalar_type(shader_, type), index < lanes->size() ? (*lanes)[index] : word(0));
    });
    if (path.indices.empty()) return whole;
    const std::optional<uint32_t> known = constant_index(shader_, path.indices[0]);
    return known && *known < 4 ? math_.element(whole, *known)
                               : math_.emit(VectorExtractDynamic, load.type, {whole, path.indices[0]});
  }

  Id vote(const Inst& inst) {
    const Id value = inst.operand(1);
    if (inst.op == GroupNonUniformAllEqual && wants(feature::all_equal)) {
      const Id type = math_.type_of(value);
      const Op compare = is_float(shader_, type) ? FOrdEqual : is_int(shader_, type) ? IEqual : LogicalEqual;
      Id equal = math_(compare, {value, math_.in_subgroup(GroupNonUniformBroadcastFirst, type, {value})});
      if (is_vector(shader_, type)) equal = math_.emit(All, inst.type, {equal});
      return math_.in_subgroup(GroupNonUniformAll, inst.type, {equal});
    }
    if ((inst.op != GroupNonUniformAll && inst.op != GroupNonUniformAny) || !wants(feature::votes)) return {};
    const bool needs_all = inst.op == GroupNonUniformAll;
    return math_(needs_all ? IEqual : INotEqual,
                 {fold(BitwiseOr, ballot(needs_all ? math_(LogicalNot, {value}) : value)), word(0)});
  }

  Id vote_in_quad(const Inst& inst) {
    const bool needs_all = inst.op == GroupNonUniformQuadAllKHR;
    const Lanes lanes = ballot(needs_all ? math_(LogicalNot, {inst.operand(0)}) : inst.operand(0));
    return math_(needs_all ? IEqual : INotEqual, {bits_at(lanes, lane(), 4), word(0)});
  }

  // The bits beyond the subgroup's size do not count.
  Id query(const Inst& inst) {
    Lanes lanes = words_of(inst.operand(1));
    if (inst.op == GroupNonUniformInverseBallot || inst.op == GroupNonUniformBallotBitExtract) {
      const Id index = inst.op == GroupNonUniformInverseBallot ? lane() : as_word(inst.operand(2));
      return math_(INotEqual, {bits_at(lanes, index, 1), word(0)});
    }
    const bool counts = inst.op == GroupNonUniformBallotBitCount;
    const auto operation = counts ? static_cast<GroupOperation>(inst.literal(0)) : GroupOperation::Reduce;
    const Id end =
        operation == GroupOperation::Reduce ? size() : plus(lane(), operation == GroupOperation::InclusiveScan ? 1 : 0);
    lanes = joined(BitwiseAnd, lanes, below(end));
    if (!counts)
      return math_.resize(inst.type, inst.op == GroupNonUniformBallotFindLSB ? lowest(lanes) : highest(lanes), false);
    return math_.resize(
        inst.type, fold(IAdd, for_each_word([&](uint32_t index) { return math_(BitCount, {lanes[index]}); })), false);
  }

  // The invocation that a shuffle reads. None if it stays as it is.
  Id source_lane(const Inst& inst) {
    const auto with = [&](uint32_t features, Op op) {
      return wants(features) ? math_(op, {lane(), as_word(inst.operand(2))}) : Id{};
    };
    switch (inst.op) {
      case GroupNonUniformShuffleXor: return with(feature::relative_shuffles, BitwiseXor);
      case GroupNonUniformShuffleUp: return with(feature::relative_shuffles, ISub);
      case GroupNonUniformShuffleDown: return with(feature::relative_shuffles, IAdd);
      case GroupNonUniformQuadSwap:
        return wants(feature::quads) ? math_(BitwiseXor, {lane(), plus(as_word(inst.operand(2)), 1)}) : Id{};
      case GroupNonUniformQuadBroadcast:
        return wants(feature::quads)
                   ? math_(BitwiseOr, {math_(BitwiseAnd, {lane(), word(~3U)}), as_word(inst.operand(2))})
                   : Id{};
      case GroupNonUniformRotateKHR: {
        const Id moved = with(feature::rotations, IAdd);
        if (!moved) return {};
        const Id within = plus(inst.operands().size() > 3 ? as_word(inst.operand(3)) : size(), ~0U);
        return math_(BitwiseXor, {lane(), math_(BitwiseAnd, {math_(BitwiseXor, {lane(), moved}), within})});
      }
      default: return {};
    }
  }

  Id move_in_halves(const Inst& inst) {
    const Id pair = vector_type(shader_, math_.word_type(), 2);
    return math_.tabulate(inst.type, [&](uint32_t index) {
      SmallVector<Id> operands(inst.operands());
      operands[1] = math_.bitcast(pair, math_.element(inst.operand(1), index));
      return math_.bitcast(scalar_type(shader_, inst.type), math_.emit(inst.op, pair, operands));
    });
  }

  // An invocation without a link reads itself, which is always defined.
  Id follow(Id link) { return math_(Select, {math_(SLessThan, {link, word(0)}), lane(), link}); }

  // Each invocation links to the active one before it. A round takes in the total at the end of the link, and doubles
  // the link's reach.
  Id inclusive_scan(Op op, Id total, Id link, uint32_t most_lanes) {
    for (uint32_t reach = 1; reach < most_lanes; reach *= 2) {
      const Id source = follow(link);
      const Id combined = math_(op, {shuffle(total, source), total});
      total = math_.choose(math_(SLessThan, {link, word(0)}), total, combined);
      if (2 * reach < most_lanes) link = shuffle(link, source);
    }
    return total;
  }

  Id reduce(const Inst& inst) {
    const auto operation = static_cast<GroupOperation>(inst.literal(0));
    const bool scans = operation == GroupOperation::InclusiveScan || operation == GroupOperation::ExclusiveScan;
    const bool is_clustered = operation == GroupOperation::ClusteredReduce;
    if (operation > GroupOperation::ClusteredReduce || !wants(scans          ? feature::scans
                                                              : is_clustered ? feature::clusters
                                                                             : feature::reductions))
      return {};
    Lanes members = ballot(bool_constant(shader_, true));
    uint32_t most_lanes = options_.most_lanes;
    if (is_clustered) {
      const Id count = as_word(inst.operand(2));
      const Id first = math_(BitwiseAnd, {lane(), math_(SNegate, {count})});
      members = joined(BitwiseAnd, members, between(first, math_(IAdd, {first, count})));
      most_lanes = std::min(most_lanes, constant_index(shader_, count).value_or(most_lanes));
    }
    const Combination combination = combination_of(inst.op, bit_width(shader_, inst.type));
    const Id previous = highest(joined(BitwiseAnd, members, below(lane())));
    const Id total = inclusive_scan(combination.op, inst.operand(1), previous, most_lanes);
    if (operation == GroupOperation::InclusiveScan) return total;
    if (operation == GroupOperation::ExclusiveScan) {
      const Id earlier = shuffle(total, follow(previous));
      const Id identity = constant_of(shader_, inst.type, combination.identity);
      return math_.choose(math_(SLessThan, {previous, word(0)}), identity, earlier);
    }
    const Id last = highest(members);
    if (is_clustered) return shuffle(total, last);
    // A broadcast tells a back end that the result is uniform.
    if (shader_.version >= spirv_version(1, 5))
      return math_.in_subgroup(GroupNonUniformBroadcast, inst.type, {total, last});
    return math_.in_subgroup(GroupNonUniformBroadcastFirst, inst.type, {shuffle(total, last)});
  }

  Shader& shader_;
  Math& math_;
  BuiltInInputs& inputs_;
  const LoweringOptions::Subgroups& options_;
  Id lane_;
};

}  // namespace

bool lower_subgroups(PassContext& context, const LoweringOptions::Subgroups& options) {
  if (!std::has_single_bit(options.most_lanes) || options.most_lanes > 128)
    fail("the lanes of a subgroup must be a power of two up to 128, not {}", options.most_lanes);
  Shader& shader = context.shader;
  bool progress = false;
  for (const Id function : shader.functions) {
    BuiltInInputs inputs(shader, function);
    progress |= rewrite_instructions(shader, function, [&](Math& math, const Inst& inst) {
      return SubgroupLowering(math, inputs, options).rewrite(inst);
    });
  }
  return progress;
}

}  // namespace sheen
