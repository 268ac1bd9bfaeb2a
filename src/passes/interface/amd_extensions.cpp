#include <algorithm>
#include <array>

#include "analysis/resources.h"
#include "ir/annotations.h"
#include "ir/entry_points.h"
#include "ir/preamble.h"
#include "ir/walk.h"
#include "passes/edit/declarations.h"
#include "passes/edit/math.h"
#include "passes/interface/semantics.h"
#include "support/error.h"

namespace sheen {
namespace {

constexpr std::string_view amd_ballot = "SPV_AMD_shader_ballot";
constexpr std::string_view amd_gcn = "SPV_AMD_gcn_shader";
constexpr std::string_view amd_min_max = "SPV_AMD_shader_trinary_minmax";

// Vulkan has the ops of the capability Groups only with AMD's ballot extension.
constexpr std::pair<Op, Op> amd_group_ops[] = {
    {Op::GroupIAdd, Op::GroupNonUniformIAdd},        {Op::GroupIAddNonUniformAMD, Op::GroupNonUniformIAdd},
    {Op::GroupFAdd, Op::GroupNonUniformFAdd},        {Op::GroupFAddNonUniformAMD, Op::GroupNonUniformFAdd},
    {Op::GroupFMin, Op::GroupNonUniformFMin},        {Op::GroupFMinNonUniformAMD, Op::GroupNonUniformFMin},
    {Op::GroupFMax, Op::GroupNonUniformFMax},        {Op::GroupFMaxNonUniformAMD, Op::GroupNonUniformFMax},
    {Op::GroupUMin, Op::GroupNonUniformUMin},        {Op::GroupUMinNonUniformAMD, Op::GroupNonUniformUMin},
    {Op::GroupUMax, Op::GroupNonUniformUMax},        {Op::GroupUMaxNonUniformAMD, Op::GroupNonUniformUMax},
    {Op::GroupSMin, Op::GroupNonUniformSMin},        {Op::GroupSMinNonUniformAMD, Op::GroupNonUniformSMin},
    {Op::GroupSMax, Op::GroupNonUniformSMax},        {Op::GroupSMaxNonUniformAMD, Op::GroupNonUniformSMax},
    {Op::GroupAll, Op::GroupNonUniformAll},          {Op::GroupAny, Op::GroupNonUniformAny},
    {Op::GroupBroadcast, Op::GroupNonUniformShuffle}};

// Builds what one extended instruction computes.
class AmdInstruction {
 public:
  AmdInstruction(Shader& shader, Id id)
      : shader_(shader),
        math_(shader, id),
        type_(shader.type_of(id)),
        number_(shader[id].literal(0)),
        arguments_(shader[id].operands().subspan(1)) {}

  // Minima, maxima and medians, each of floats, unsigned and signed integers.
  Id min_max() {
    require(number_ >= 1 && number_ <= 9, 3);
    constexpr Op minima[] = {Op::FMin, Op::UMin, Op::SMin};
    constexpr Op maxima[] = {Op::FMax, Op::UMax, Op::SMax};
    const Op min = minima[(number_ - 1) % 3];
    const Op max = maxima[(number_ - 1) % 3];
    const Ids two = arguments_.first(2);
    if (number_ <= 3) return math_(min, {math_(min, two), arguments_[2]});
    if (number_ <= 6) return math_(max, {math_(max, two), arguments_[2]});
    return math_(max, {math_(min, two), math_(min, {math_(max, two), arguments_[2]})});
  }

  Id gcn() {
    enum : uint32_t { CubeFaceIndex = 1, CubeFaceCoord, Time };
    require(number_ >= CubeFaceIndex && number_ <= Time, number_ == Time ? 0 : 1);
    if (number_ == Time) return math_.emit(Op::ReadClockKHR, type_, {subgroup()});
    const std::array<Id, 3> along{math_.element(arguments_[0], 0), math_.element(arguments_[0], 1),
                                  math_.element(arguments_[0], 2)};
    const auto [x, y, z] = along;
    const std::array<Id, 3> size{math_(Op::FAbs, {x}), math_(Op::FAbs, {y}), math_(Op::FAbs, {z})};
    const Id is_z = math_(Op::FOrdGreaterThanEqual, {size[2], math_(Op::FMax, {size[0], size[1]})});
    const Id is_y = math_(Op::FOrdGreaterThanEqual, {size[1], size[0]});
    const auto by_axis = [&](Ids values) {
      return math_(Op::Select, {is_z, values[2], math_(Op::Select, {is_y, values[1], values[0]})});
    };
    const auto real = [&](double value) { return math_.real(along[0], value); };
    const Id is_negative = math_(Op::FOrdLessThan, {by_axis(along), real(0)});
    if (number_ == CubeFaceIndex)
      return math_(Op::FAdd,
                   {by_axis({real(0), real(2), real(4)}), math_(Op::Select, {is_negative, real(1), real(0)})});

    const auto mirrored = [&](Id value) {
      return math_(Op::Select, {is_negative, math_(Op::FNegate, {value}), value});
    };
    const Id down = math_(Op::FNegate, {y});
    const Id side = math_(Op::FMul, {by_axis(size), real(2)});
    const auto on_face = [&](Id value) { return math_(Op::FAdd, {math_(Op::FDiv, {value, side}), real(0.5)}); };
    return math_.construct(type_, {on_face(by_axis({mirrored(math_(Op::FNegate, {z})), x, mirrored(x)})),
                                   on_face(by_axis({down, mirrored(z), down}))});
  }

  Id ballot() {
    enum : uint32_t { Swizzle = 1, SwizzleMasked, WriteInvocation, CountLower };
    require(number_ >= Swizzle && number_ <= CountLower, number_ == CountLower        ? 1
                                                         : number_ == WriteInvocation ? 3
                                                                                      : 2);
    const Id two_words = words(2);
    const Id four_words = words(4);
    if (number_ == CountLower) {
      const Id zero = math_.word(0);
      const Id mask = arguments_[0];
      const bool is_wide = bit_width(shader_, math_.type_of(mask)) == 64;
      const Id lower = is_wide ? math_.bitcast(two_words, mask) : math_.construct(two_words, {mask, zero});
      const Id lanes = math_.construct(four_words, {lower, zero, zero});
      return math_.emit(Op::GroupNonUniformBallotBitCount, type_, {subgroup(), lanes},
                        {static_cast<uint32_t>(spv::GroupOperation::ExclusiveScan)});
    }
    const Id own = lane();
    if (number_ == WriteInvocation)
      return choose(math_(Op::IEqual, {own, arguments_[2]}), arguments_[1], arguments_[0]);
    Id source;
    if (number_ == Swizzle) {
      const Id in_quad = math_(Op::BitwiseAnd, {own, math_.word(3)});
      source = math_(Op::IAdd, {math_(Op::ISub, {own, in_quad}),
                                math_.emit(Op::VectorExtractDynamic, words(1), {arguments_[1], in_quad})});
    } else {
      // The masks apply within each 32 lanes.
      const auto mask = [&](uint32_t index) {
        return math_(Op::BitwiseAnd, {math_.element(arguments_[1], index), math_.word(31)});
      };
      const Id kept = math_(Op::BitwiseAnd, {own, math_(Op::BitwiseOr, {mask(0), math_.word(~31U)})});
      source = math_(Op::BitwiseXor, {math_(Op::BitwiseOr, {kept, mask(1)}), mask(2)});
    }
    const Id active = math_.emit(Op::GroupNonUniformBallot, four_words, {subgroup(), bool_constant(shader_, true)});
    const Id is_active =
        math_.emit(Op::GroupNonUniformBallotBitExtract, bool_type(shader_), {subgroup(), active, source});
    const Id value = math_.emit(Op::GroupNonUniformShuffle, type_, {subgroup(), arguments_[0], source});
    return choose(is_active, value, null_constant(shader_, type_));
  }

 private:
  void require(bool is_known, size_t count) const {
    if (!is_known || arguments_.size() != count) fail("AMD's instruction {} is unknown, or lacks an operand", number_);
  }
  Id subgroup() const { return math_.word(static_cast<uint32_t>(spv::Scope::Subgroup)); }
  Id words(uint32_t lanes) { return vector_type(shader_, math_.word_type(), lanes); }

  Id choose(Id condition, Id first, Id second) {
    const Id conditions = math_.splat(vector_type(shader_, bool_type(shader_), lane_count(shader_, type_)), condition);
    return math_.emit(Op::Select, type_, {conditions, first, second});
  }

  Id lane() {
    constexpr spv::BuiltIn built_in = spv::BuiltIn::SubgroupLocalInvocationId;
    for (const Id input : global_variables(shader_, modes::input)) {
      if (built_in_of(shader_, input) == built_in) return math_.bitcast(math_.word_type(), math_.load(input));
    }
    const Id input = add_global_variable(shader_, Mode::Input, math_.word_type());
    decorate(shader_, input, spv::Decoration::BuiltIn, {static_cast<uint32_t>(built_in)});
    if (has_stage(shader_, Stage::Fragment)) decorate(shader_, input, spv::Decoration::Flat);
    add_capability(shader_, spv::Capability::GroupNonUniform);
    return math_.load(input);
  }

  Shader& shader_;
  Math math_;
  Id type_;
  uint32_t number_;
  Ids arguments_;
};

}  // namespace

bool replace_amd_extensions(Shader& shader) {
  const bool has_ballot = has_extension(shader, amd_ballot);
  if (!remove_extensions(shader, {amd_ballot, amd_gcn, amd_min_max})) return false;
  if (has_ballot) shader.version = std::max(shader.version, spirv_version(1, 3));
  for_each_in_shader(shader, [&](Id id) {
    Inst& inst = shader[id];
    for (const auto& [amd, standard] : amd_group_ops) {
      if (has_ballot && inst.op == amd) inst.op = standard;
    }
    if (inst.op != Op::ExtInst) return;
    const std::string_view set = string_in(shader[inst.operand(0)].literals());
    if (set == amd_min_max) shader.replace(id, AmdInstruction(shader, id).min_max());
    if (set == amd_gcn) shader.replace(id, AmdInstruction(shader, id).gcn());
    if (set == amd_ballot) shader.replace(id, AmdInstruction(shader, id).ballot());
  });
  for (const Id id : shader.globals) {
    const std::string_view set = shader.op(id) == Op::ExtInstImport ? string_in(shader[id].literals()) : "";
    if (set == amd_ballot || set == amd_gcn || set == amd_min_max) shader.remove(id);
  }
  remove_capabilities(shader, {spv::Capability::Groups});  // the writer adds it again if anything needs it
  return true;
}

}  // namespace sheen
