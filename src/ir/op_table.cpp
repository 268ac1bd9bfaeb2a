// The one record of each op: what it may do, which families it is in, and what types it takes. An op that is missing
// here is safe, only opaque.
#include <initializer_list>

#include "ir/op.h"

namespace sheen {
namespace {

using signatures::Rule;
using signatures::Signature;
using signatures::Want;
using Kind = Want::Kind;
using enum Op;
using Trait::Reads, Trait::Writes, Trait::Convergent, Trait::Expensive, Trait::Commutative, Trait::Componentwise,
    Trait::ConstantOperands, Trait::Terminator, Trait::Type, Trait::Outline;

constexpr Traits opaque = Trait::Unlisted | Reads | Writes | Convergent;
constexpr Traits inert;
constexpr Traits pure = Trait::Speculatable;
constexpr Traits lanewise = pure | Componentwise;

class TableBuilder {
 public:
  constexpr TableBuilder() {
    for (OpRecord& record : table_.of) record.traits = opaque;
  }

  constexpr void add(std::initializer_list<Op> listed, Traits traits, Signature signature = {},
                     Families families = {}) {
    for (const Op op : listed) {
      const auto index = static_cast<size_t>(op);
      if (has_record_[index]) an_op_has_two_records();
      has_record_[index] = true;
      table_.of[index] = {families, traits, signature};
    }
  }
  constexpr OpTable table() const { return table_; }

 private:
  static void an_op_has_two_records() {}  // not constexpr, so a call stops the build

  OpTable table_;
  bool has_record_[op_count] = {};
};

constexpr Signature takes(Want result, Want a = {}, Want b = {}, Want c = {}, Want d = {}) {
  return {Rule::None, result, {a, b, c, d}};
}

constexpr Signature with(Rule rule, Want result = {}, Want a = {}, Want b = {}, Want c = {}, Want d = {}) {
  return {rule, result, {a, b, c, d}};
}

constexpr Want any;
constexpr Want same{Kind::SameAsResult};
constexpr Want same_as_first{Kind::SameAsFirst};
constexpr Want component{Kind::ComponentOfResult};
constexpr Want component_of_first{Kind::ComponentOfFirst};
constexpr Want pointer{Kind::Pointer};
constexpr Want image{Kind::Image};
constexpr Want sampled_image{Kind::SampledImage};
constexpr Want matrix{Kind::Matrix};

constexpr Want bools{Kind::Bool};
constexpr Want ints{Kind::Int};
constexpr Want uints{Kind::Unsigned};
constexpr Want floats{Kind::Float};
constexpr Want one_bool{Kind::Bool, 1};
constexpr Want one_int{Kind::Int, 1};
constexpr Want one_float{Kind::Float, 1};
constexpr Want word{Kind::Int, 1, 32};
constexpr Want float_vector{Kind::Float, Want::several};
constexpr Want int_lanes{Kind::Int, Want::like_result};
constexpr Want float_lanes{Kind::Float, Want::like_result};
// The result's type, but for its signedness.
constexpr Want same_bits{Kind::Int, Want::like_result, Want::like_result};

constexpr Signature float_math = takes(floats, same, same, same);
constexpr Signature int_math = takes(ints, same_bits, same_bits, same_bits);

constexpr Op debug_info_ops[] = {
#include "generated/debug_info_op_names.inc"
};

constexpr void add_declarations(TableBuilder& table) {
  table.add({TypeVoid, TypeBool, TypeInt, TypeFloat, TypeVector, TypeMatrix, TypeImage, TypeSampler, TypeSampledImage},
            Type, with(Rule::Type), Family::BasicType);
  table.add({TypeArray, TypeRuntimeArray, TypeStruct, TypeOpaque, TypePointer, TypeFunction, TypeTensorARM,
             TypeCooperativeMatrixKHR, TypeCooperativeMatrixNV, TypeVectorIdEXT, TypeNodePayloadArrayAMDX},
            Type, with(Rule::Type));
  table.add({TypeUntypedPointerKHR, TypeRayQueryKHR, TypeBufferEXT, TypeHitObjectNV, TypeHitObjectEXT,
             TypeAccelerationStructureKHR, TypeTensorLayoutNV, TypeTensorViewNV},
            Type);
  table.add({TypeGraphARM}, Type, with(Rule::Open));

  table.add({ConstantTrue, ConstantFalse, SpecConstantTrue, SpecConstantFalse}, Trait::Constant,
            with(Rule::Constant, one_bool));
  table.add({Constant, ConstantComposite, ConstantSampler, ConstantNull, SpecConstant, SpecConstantComposite,
             SpecConstantOp, Undef, ConstantCompositeReplicateEXT, SpecConstantCompositeReplicateEXT},
            Trait::Constant, with(Rule::Constant));
  table.add({ConstantSizeOfEXT}, Trait::Constant, with(Rule::Open, one_int));
  table.add({ConstantDataKHR, SpecConstantDataKHR, ConstantStringAMDX, SpecConstantStringAMDX}, Trait::Constant);

  table.add({String, ExtInstImport}, inert);
  table.add({Source, Name, MemberName, Decorate, DecorateId, DecorateString, MemberDecorate, MemberDecorateString,
             MemberDecorateIdEXT, EntryPoint, ExecutionMode, ExecutionModeId, ExtInst, ExtInstWithForwardRefsKHR},
            opaque, with(Rule::Module));
  for (const Op op : debug_info_ops) table.add({op}, Trait::Weak, with(Rule::Unchecked));
}

constexpr void add_control_flow(TableBuilder& table) {
  table.add({Function, Param}, inert, with(Rule::Unchecked));
  table.add({Block, ExitIf, ExitUnless}, Outline, with(Rule::Unchecked));
  table.add({If, Switch, Loop, Scope}, Outline | Trait::Construct, with(Rule::Unchecked));
  table.add({Exit}, Outline | Terminator, with(Rule::Unchecked));
  table.add({Unreachable}, Terminator);
  table.add({Return, ReturnValue, Kill, TerminateInvocation, IgnoreIntersectionKHR, TerminateRayKHR, EmitMeshTasksEXT},
            Terminator | Reads | Writes);
  table.add({AbortKHR}, Terminator | Reads | Writes, with(Rule::Open));
  table.add({FunctionCall}, Reads | Writes | Convergent, with(Rule::Call));
  table.add({DemoteToHelperInvocation}, Reads | Writes | Convergent);
  table.add({Removed, Replaced}, inert, with(Rule::Foreign));
  table.add({Nop, Line, NoLine, TypeForwardPointer, FunctionParameter, FunctionEnd, DecorationGroup, GroupDecorate,
             GroupMemberDecorate, Phi, LoopMerge, SelectionMerge, Label, Branch, BranchConditional},
            opaque, with(Rule::Foreign));
}

constexpr void add_conversions(TableBuilder& table) {
  // A float that the integer cannot hold is undefined behaviour, not merely an undefined value.
  table.add({ConvertFToU}, Componentwise, takes(uints, float_lanes), Family::Conversion);
  table.add({ConvertFToS}, Componentwise, takes(ints, float_lanes), Family::Conversion);
  table.add({ConvertSToF, ConvertUToF}, lanewise, takes(floats, int_lanes), Family::Conversion);
  table.add({UConvert}, lanewise, with(Rule::Arithmetic, uints, int_lanes), Family::Conversion);
  table.add({SConvert}, lanewise, with(Rule::Arithmetic, ints, int_lanes), Family::Conversion);
  table.add({FConvert}, lanewise, with(Rule::Arithmetic, floats, float_lanes), Family::Conversion);
  table.add({QuantizeToF16}, lanewise, takes({Kind::Float, Want::any, 32}, same));
  table.add({ConvertPtrToU}, pure, takes({Kind::Unsigned, 1}, pointer));
  table.add({ConvertUToPtr}, pure, takes(pointer, one_int));
  table.add({ConvertUToAccelerationStructureKHR}, inert);
  table.add({Bitcast}, pure, with(Rule::Arithmetic));
}

constexpr void add_integer_arithmetic(TableBuilder& table) {
  table.add({SNegate, ISub, Not}, lanewise, int_math);
  table.add({IAdd, IMul, BitwiseOr, BitwiseXor, BitwiseAnd}, lanewise | Commutative, int_math);
  // Division by zero is undefined behaviour.
  table.add({SDiv, SRem, SMod}, Componentwise | Expensive, int_math);
  table.add({UDiv, UMod}, Componentwise | Expensive, takes(uints, same, same));
  table.add({ShiftRightLogical, ShiftRightArithmetic, ShiftLeftLogical}, lanewise, takes(ints, same_bits, int_lanes));
  table.add({BitFieldInsert}, pure, takes(ints, same, same, one_int, one_int), Family::BitField);
  table.add({BitFieldSExtract, BitFieldUExtract}, pure, takes(ints, same, one_int, one_int), Family::BitField);
  table.add({BitReverse}, lanewise, takes(ints, same), Family::BitScan);
  table.add({BitCount}, lanewise, takes(ints, int_lanes), Family::BitScan);
  table.add({SDot, UDot, SUDot, SDotAccSat, UDotAccSat, SUDotAccSat}, pure,
            takes(one_int, ints, {Kind::Int, Want::like_first, Want::like_first}, same), Family::IntegerDot);
  constexpr Signature unsigned_pair = with(Rule::Arithmetic, any, uints, same_as_first);
  table.add({ISubBorrow}, pure, unsigned_pair, Family::Extended);
  table.add({IAddCarry, UMulExtended}, pure | Commutative, unsigned_pair, Family::Extended);
  table.add({SMulExtended}, pure | Commutative, with(Rule::Arithmetic, any, ints, same_as_first), Family::Extended);
}

constexpr void add_float_arithmetic(TableBuilder& table) {
  table.add({FNegate, FSub, FDiv, FmaKHR}, lanewise, float_math);
  table.add({FAdd, FMul}, lanewise | Commutative, float_math);
  table.add({FRem, FMod}, lanewise | Expensive, float_math);
  table.add({VectorTimesScalar}, pure, takes(float_vector, same, component), Family::Scaling);
  table.add({MatrixTimesScalar}, pure | Expensive, with(Rule::Arithmetic, any, same), Family::Scaling);
  table.add({Dot}, pure | Commutative, takes(component_of_first, float_vector, same_as_first), Family::Geometry);
  const auto add_product = [&](Op op, Want result, Want left, Want right) {
    table.add({op}, pure | Expensive, with(Rule::Arithmetic, result, left, right),
              Family::MatrixProduct | Family::Geometry);
  };
  add_product(VectorTimesMatrix, float_vector, float_vector, matrix);
  add_product(MatrixTimesVector, float_vector, matrix, float_vector);
  add_product(MatrixTimesMatrix, matrix, matrix, matrix);
  add_product(OuterProduct, matrix, float_vector, float_vector);
  table.add({Transpose}, pure, with(Rule::Arithmetic, matrix, matrix));
}

constexpr void add_logic(TableBuilder& table) {
  table.add({Any, All}, pure, takes(one_bool, {Kind::Bool, Want::several}));
  table.add({LogicalEqual, LogicalNotEqual, LogicalOr, LogicalAnd}, lanewise | Commutative, takes(bools, same, same),
            Family::Logic);
  table.add({LogicalNot}, lanewise, takes(bools, same), Family::Logic);
  table.add({Select}, lanewise, with(Rule::Arithmetic, any, bools, same, same), Family::Logic);

  constexpr Signature of_ints = takes(bools, int_lanes, {Kind::Int, Want::like_result, Want::like_first});
  table.add({IEqual, INotEqual}, lanewise | Commutative, of_ints, Family::IntegerComparison);
  table.add({UGreaterThan, SGreaterThan, UGreaterThanEqual, SGreaterThanEqual, ULessThan, SLessThan, ULessThanEqual,
             SLessThanEqual},
            lanewise, of_ints, Family::IntegerComparison);

  constexpr Signature of_floats = takes(bools, float_lanes, same_as_first);
  table.add({IsNan, IsInf}, lanewise, of_floats, Family::FloatTest);
  table.add({IsFinite, IsNormal, SignBitSet, LessOrGreater, Ordered, Unordered}, opaque, of_floats);
  table.add({FOrdEqual, FUnordEqual, FOrdNotEqual, FUnordNotEqual}, lanewise | Commutative, of_floats,
            Family::FloatComparison);
  table.add({FOrdLessThan, FUnordLessThan, FOrdGreaterThan, FUnordGreaterThan, FOrdLessThanEqual, FUnordLessThanEqual,
             FOrdGreaterThanEqual, FUnordGreaterThanEqual},
            lanewise, of_floats, Family::FloatComparison);
}

constexpr void add_glsl_std_450(TableBuilder& table) {
  const auto add = [&](std::initializer_list<Op> listed, Traits traits, Signature signature, Families families = {}) {
    table.add(listed, traits, signature, families | Family::Std450);
  };
  add({Round, RoundEven, Trunc, Floor, Ceil}, lanewise, float_math, Family::Rounding);
  add({FMin, FMax, FClamp, NMin, NMax, NClamp}, lanewise, float_math, Family::FloatMinMax);
  add({FAbs, FSign, Fract, Radians, Degrees, Exp, Log, Exp2, Log2, Sqrt, InverseSqrt, FMix, Step, SmoothStep, Fma},
      lanewise, float_math);
  add({Sin, Cos, Tan, Asin, Acos, Atan, Sinh, Cosh, Tanh, Asinh, Acosh, Atanh, Atan2, Pow}, lanewise | Expensive,
      float_math);
  add({Ldexp}, lanewise, takes(floats, same, int_lanes));
  add({ModfStruct, FrexpStruct}, pure, with(Rule::Arithmetic, any, floats));
  add({Modf, Frexp}, Writes, with(Rule::Memory, floats, same, pointer));

  add({SAbs, SSign, UClamp, SClamp}, lanewise, int_math);
  add({UMin, SMin, UMax, SMax}, lanewise | Commutative, int_math);
  add({FindILsb, FindSMsb, FindUMsb}, lanewise, int_math, Family::BitScan);
  add({IMix}, opaque, int_math);

  add({Length, Distance}, pure | Expensive, takes(component_of_first, floats, same_as_first), Family::Geometry);
  add({Normalize, FaceForward, Reflect}, pure | Expensive, float_math, Family::Geometry);
  add({Cross}, pure | Expensive, takes({Kind::Float, 3}, same, same), Family::Geometry);
  add({Refract}, pure | Expensive, takes(floats, same, same, one_float), Family::Geometry);
  add({Determinant}, pure | Expensive, with(Rule::Arithmetic, one_float, matrix), Family::Geometry);
  add({MatrixInverse}, pure | Expensive, with(Rule::Arithmetic, matrix, same), Family::Geometry);

  constexpr Want two_floats{Kind::Float, 2, 32};
  constexpr Want four_floats{Kind::Float, 4, 32};
  constexpr Want two_words{Kind::Int, 2, 32};
  constexpr Want one_double{Kind::Float, 1, 64};
  add({PackSnorm4x8, PackUnorm4x8}, pure, takes(word, four_floats), Family::Pack);
  add({PackSnorm2x16, PackUnorm2x16, PackHalf2x16}, pure, takes(word, two_floats), Family::Pack);
  add({PackDouble2x32}, pure, takes(one_double, two_words), Family::Pack);
  add({UnpackSnorm4x8, UnpackUnorm4x8}, pure, takes(four_floats, word), Family::Unpack);
  add({UnpackSnorm2x16, UnpackUnorm2x16, UnpackHalf2x16}, pure, takes(two_floats, word), Family::Unpack);
  add({UnpackDouble2x32}, pure, takes(two_words, one_double), Family::Unpack);

  add({InterpolateAtCentroid, InterpolateAtSample}, Convergent | Expensive, with(Rule::Memory, floats, pointer, word),
      Family::Interpolation);
  add({InterpolateAtOffset}, Convergent | Expensive, with(Rule::Memory, floats, pointer, {Kind::Float, 2}),
      Family::Interpolation);
}

constexpr void add_composites(TableBuilder& table) {
  table.add({VectorShuffle, CompositeConstruct, CompositeConstructReplicateEXT, CompositeExtract, CopyLogical}, pure,
            with(Rule::Composite));
  table.add({CompositeInsert}, pure, with(Rule::Composite, any, any, same));
  table.add({VectorExtractDynamic}, inert, with(Rule::Composite, component_of_first, any, one_int));
  table.add({VectorInsertDynamic}, inert, with(Rule::Composite, any, same, component, one_int));
  table.add({CopyObject}, pure, takes(any, same));
  table.add({FreezeKHR, ExpectKHR}, opaque, takes(any, same));

  table.add({CooperativeMatrixLengthKHR, CooperativeMatrixLengthNV}, pure, with(Rule::Open, one_int));
  table.add({CooperativeMatrixMulAddKHR}, Convergent | ConstantOperands | Expensive);
  table.add({CooperativeMatrixLoadKHR, CooperativeMatrixStoreKHR}, opaque, takes(any, pointer));
  table.add({CooperativeMatrixReduceNV, CooperativeMatrixPerElementOpNV, CooperativeMatrixLoadTensorNV,
             IsNodePayloadValidAMDX, AllocateNodePayloadsAMDX},
            opaque, with(Rule::Open));
}

constexpr void add_memory(TableBuilder& table) {
  table.add({Variable}, inert, with(Rule::Memory, pointer));
  table.add({Load}, Reads, with(Rule::Memory, any, pointer));
  table.add({Store}, Writes, with(Rule::Memory, any, pointer));
  table.add({CopyMemory}, Reads | Writes, with(Rule::Memory, any, pointer, pointer));
  table.add({CopyMemorySized}, opaque, takes(any, pointer, pointer, one_int));
  constexpr Signature chain = with(Rule::Memory, pointer, pointer, one_int);
  table.add({AccessChain, InBoundsAccessChain}, pure | ConstantOperands, chain);
  table.add({PtrAccessChain}, ConstantOperands, chain);
  table.add({InBoundsPtrAccessChain}, opaque, chain);
  table.add({ArrayLength}, inert, with(Rule::Memory, {Kind::Unsigned, 1}, pointer));
  table.add({ImageTexelPointer}, inert, with(Rule::Memory, pointer, pointer, ints, one_int));
  table.add({PtrEqual, PtrNotEqual}, inert, takes(one_bool, pointer, pointer));
  table.add({PtrDiff}, inert, takes(one_int, pointer, pointer));

  constexpr Signature untyped_chain = with(Rule::UntypedMemory, pointer, any, pointer);
  table.add({UntypedVariableKHR}, opaque, with(Rule::UntypedMemory, pointer));
  table.add({UntypedAccessChainKHR, UntypedInBoundsAccessChainKHR, UntypedPtrAccessChainKHR,
             UntypedInBoundsPtrAccessChainKHR},
            ConstantOperands, untyped_chain);
  table.add({UntypedImageTexelPointerEXT}, opaque, untyped_chain);
  table.add({UntypedArrayLengthKHR}, inert, with(Rule::UntypedMemory, one_int, any, pointer));
}

constexpr void add_atomics(TableBuilder& table) {
  // An atomic load may acquire, so it counts as a write.
  constexpr Traits atomic = Reads | Writes | ConstantOperands;
  const auto add = [&](std::initializer_list<Op> listed, Want result, Want fourth, Family family = Family::CoreAtomic) {
    table.add(listed, atomic, with(Rule::Memory, result, pointer, word, word, fourth), family);
  };
  add({AtomicLoad, AtomicExchange}, any, same);
  add({AtomicStore}, any, any);
  add({AtomicCompareExchange, AtomicCompareExchangeWeak}, ints, word);
  add({AtomicIIncrement, AtomicIDecrement, AtomicIAdd, AtomicISub, AtomicSMin, AtomicUMin, AtomicSMax, AtomicUMax,
       AtomicAnd, AtomicOr, AtomicXor},
      ints, same);
  add({AtomicFMinEXT, AtomicFMaxEXT, AtomicFAddEXT}, floats, same, Family::FloatAtomic);
  table.add({ControlBarrier, MemoryBarrier}, atomic | Convergent, takes(any, word, word, word));
  table.add({BeginInvocationInterlockEXT, EndInvocationInterlockEXT}, atomic | Convergent);
}

// Sampled images cannot change while a shader runs, so sampling reads no memory in the sense of Trait::Reads.
constexpr void add_images(TableBuilder& table) {
  table.add({SampledImage}, pure, with(Rule::Image, sampled_image, image, {Kind::Sampler}));
  table.add({Image}, pure, with(Rule::Image, image, sampled_image));
  table.add({ImageSparseTexelsResident}, pure, takes(one_bool, one_int));
  table.add({ImageQuerySizeLod, ImageQuerySize}, inert, takes(ints, image, one_int));
  table.add({ImageQueryLevels, ImageQuerySamples}, inert, takes(one_int, image));

  constexpr Traits texture = Expensive | ConstantOperands;
  table.add({ImageQueryLod}, texture | Convergent, takes({Kind::Float, 2}, sampled_image, floats));
  const auto add_sampling = [&](Op implicit_lod, Op explicit_lod, Families families) {
    const Want reference = families.any(Family::DepthComparison) ? one_float : any;
    const Signature signature = with(Rule::Image, any, sampled_image, floats, reference);
    table.add({implicit_lod}, texture | Convergent, signature, families | Family::Sampling);
    table.add({explicit_lod}, texture, signature, families | Family::Sampling);
  };
  constexpr Families compares = Family::DepthComparison;
  add_sampling(ImageSampleImplicitLod, ImageSampleExplicitLod, {});
  add_sampling(ImageSampleDrefImplicitLod, ImageSampleDrefExplicitLod, compares);
  add_sampling(ImageSampleProjImplicitLod, ImageSampleProjExplicitLod, Family::Projective);
  add_sampling(ImageSampleProjDrefImplicitLod, ImageSampleProjDrefExplicitLod, compares | Family::Projective);
  add_sampling(ImageSparseSampleImplicitLod, ImageSparseSampleExplicitLod, Family::Sparse);
  add_sampling(ImageSparseSampleDrefImplicitLod, ImageSparseSampleDrefExplicitLod, compares | Family::Sparse);

  const auto add_both = [&](Op plain, Op sparse, Traits traits, Signature signature, Families families) {
    table.add({plain}, texture | traits, signature, families);
    table.add({sparse}, texture | traits, signature, families | Family::Sparse);
  };
  // A gather takes derivatives when it has a bias (SPV_AMD_texture_gather_bias_lod).
  add_both(ImageGather, ImageSparseGather, Convergent, with(Rule::Image, any, sampled_image, floats, word),
           Family::Gather);
  add_both(ImageDrefGather, ImageSparseDrefGather, Convergent, with(Rule::Image, any, sampled_image, floats, one_float),
           compares | Family::Gather);
  constexpr Signature at_texel = with(Rule::Image, any, image, ints);
  add_both(ImageFetch, ImageSparseFetch, inert, at_texel, Family::Fetch);
  add_both(ImageRead, ImageSparseRead, Reads, at_texel, Family::StorageImageAccess);
  table.add({ImageWrite}, texture | Writes, at_texel, Family::StorageImageAccess);
}

constexpr void add_cross_invocation(TableBuilder& table) {
  table.add({DPdx, DPdy, Fwidth, DPdxFine, DPdyFine, FwidthFine, DPdxCoarse, DPdyCoarse, FwidthCoarse}, Convergent,
            float_math, Family::Derivative);
  table.add({IsHelperInvocationEXT}, Reads | Convergent, takes(one_bool));

  constexpr Traits subgroup = Convergent | ConstantOperands | Expensive;
  constexpr Want ballot{Kind::Int, 4, 32};
  table.add({GroupNonUniformElect}, subgroup, takes(one_bool, word));
  table.add({GroupNonUniformAll, GroupNonUniformAny}, subgroup, takes(one_bool, word, one_bool), Family::Vote);
  table.add({GroupNonUniformAllEqual}, subgroup, takes(one_bool, word), Family::Vote);
  table.add({GroupNonUniformBallot}, subgroup, takes(ballot, word, one_bool), Family::Vote);
  table.add({GroupNonUniformInverseBallot, GroupNonUniformBallotBitExtract}, subgroup,
            takes(one_bool, word, ballot, one_int), Family::BallotQuery);
  table.add({GroupNonUniformBallotBitCount, GroupNonUniformBallotFindLSB, GroupNonUniformBallotFindMSB}, subgroup,
            takes(one_int, word, ballot), Family::BallotQuery);
  table.add({GroupNonUniformBroadcast, GroupNonUniformBroadcastFirst}, subgroup, takes(any, word, same),
            Family::Broadcast);
  table.add({GroupNonUniformShuffle, GroupNonUniformShuffleXor, GroupNonUniformShuffleUp, GroupNonUniformShuffleDown,
             GroupNonUniformQuadBroadcast, GroupNonUniformQuadSwap},
            subgroup, takes(any, word, same), Family::Shuffle);
  table.add({GroupNonUniformRotateKHR}, subgroup, takes(any, word, same, one_int), Family::Shuffle);
  table.add({GroupNonUniformIAdd, GroupNonUniformFAdd, GroupNonUniformIMul, GroupNonUniformFMul, GroupNonUniformSMin,
             GroupNonUniformUMin, GroupNonUniformFMin, GroupNonUniformSMax, GroupNonUniformUMax, GroupNonUniformFMax,
             GroupNonUniformBitwiseAnd, GroupNonUniformBitwiseOr, GroupNonUniformBitwiseXor, GroupNonUniformLogicalAnd,
             GroupNonUniformLogicalOr, GroupNonUniformLogicalXor},
            subgroup, takes(any, word, same), Family::Reduction);
  table.add({SubgroupBallotKHR, SubgroupFirstInvocationKHR, SubgroupAllKHR, SubgroupAnyKHR, SubgroupAllEqualKHR,
             SubgroupReadInvocationKHR, GroupNonUniformQuadAllKHR, GroupNonUniformQuadAnyKHR},
            subgroup);
}

constexpr void add_ray_queries(TableBuilder& table) {
  table.add(
      {RayQueryInitializeKHR, RayQueryTerminateKHR, RayQueryGenerateIntersectionKHR, RayQueryConfirmIntersectionKHR},
      Reads | Writes, takes(any, pointer), Family::RayQuery);
  table.add({RayQueryProceedKHR}, Reads | Writes, takes(one_bool, pointer), Family::RayQuery);
  constexpr Traits getter = Reads | ConstantOperands;
  table.add({RayQueryGetIntersectionTypeKHR}, getter, takes(one_int, pointer, word), Family::RayQuery);
  table.add({RayQueryGetIntersectionTriangleVertexPositionsKHR}, getter, {}, Family::RayQuery);
  table.add({RayQueryGetRayTMinKHR, RayQueryGetRayFlagsKHR, RayQueryGetIntersectionTKHR,
             RayQueryGetIntersectionInstanceCustomIndexKHR, RayQueryGetIntersectionInstanceIdKHR,
             RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR, RayQueryGetIntersectionGeometryIndexKHR,
             RayQueryGetIntersectionPrimitiveIndexKHR, RayQueryGetIntersectionBarycentricsKHR,
             RayQueryGetIntersectionFrontFaceKHR, RayQueryGetIntersectionCandidateAABBOpaqueKHR,
             RayQueryGetIntersectionObjectRayDirectionKHR, RayQueryGetIntersectionObjectRayOriginKHR,
             RayQueryGetWorldRayDirectionKHR, RayQueryGetWorldRayOriginKHR, RayQueryGetIntersectionObjectToWorldKHR,
             RayQueryGetIntersectionWorldToObjectKHR},
            getter, takes(any, pointer, word), Family::RayQuery);
}

constexpr void add_lowered(TableBuilder& table) {
  table.add({BufferDescriptor}, pure, with(Rule::Lowered, word, pointer, word), Family::LoweredBuffer);
  table.add({BufferSize}, inert, takes(word, word), Family::LoweredBuffer);
  table.add({BufferAddress}, inert, takes({Kind::Int, 1, 64}, word), Family::LoweredBuffer);
  table.add({LoadMemory}, Reads, with(Rule::Lowered, any, any, word), Family::LoweredMemory);
  table.add({StoreMemory}, Writes, with(Rule::Lowered, any, any, word), Family::LoweredMemory);
  table.add({AtomicMemory}, Reads | Writes | ConstantOperands, with(Rule::Lowered, any, any, word, same, word),
            Family::LoweredMemory);
  constexpr Signature interface = with(Rule::Lowered, any, pointer, word, word);
  table.add({LoadInput, LoadOutput}, Reads, interface, Family::LoweredIo);
  table.add({InterpolateInput}, Convergent | Expensive, interface, Family::LoweredIo);
  table.add({StoreOutput}, Writes, interface, Family::LoweredIo);
  table.add({LoadBuiltIn}, Reads, interface, Family::LoweredBuiltIn);
  table.add({StoreBuiltIn}, Writes, interface, Family::LoweredBuiltIn);
  // No two Registers are the same value, so they count as reading.
  table.add({Register, ReadRegister}, Reads, with(Rule::Lowered), Family::LoweredRegister);
  table.add({WriteRegister}, Writes, with(Rule::Lowered), Family::LoweredRegister);
}

constexpr OpTable build_table() {
  TableBuilder table;
  add_declarations(table);
  add_control_flow(table);
  add_conversions(table);
  add_integer_arithmetic(table);
  add_float_arithmetic(table);
  add_logic(table);
  add_glsl_std_450(table);
  add_composites(table);
  add_memory(table);
  add_atomics(table);
  add_images(table);
  add_cross_invocation(table);
  add_ray_queries(table);
  add_lowered(table);
  OpTable whole = table.table();
  for (size_t op = 0; op < op_count; ++op) whole.traits_of[op] = whole.of[op].traits;
  return whole;
}

}  // namespace

constinit const OpTable op_table = build_table();

}  // namespace sheen
