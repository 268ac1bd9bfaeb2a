#include "ir/check/signatures.h"

#include <initializer_list>

namespace sheen::check {
namespace {

using Table = std::array<Signature, op_count>;
using Kind = Want::Kind;
using enum Op;

constexpr void list(Table& table, Signature signature, std::initializer_list<Op> ops) {
  for (const Op op : ops) table[static_cast<size_t>(op)] = signature;
}

// Ops are numbered in the order of their opcodes.
constexpr void range(Table& table, Signature signature, Op first, Op last) {
  for (auto op = static_cast<size_t>(first); op <= static_cast<size_t>(last); ++op) table[op] = signature;
}

constexpr Signature takes(Want result, Want a = {}, Want b = {}, Want c = {}, Want d = {}) {
  return {Rule::None, result, {a, b, c, d}};
}

constexpr Signature with(Rule rule, Signature signature = {}) {
  signature.rule = rule;
  return signature;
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
constexpr Want ballot{Kind::Int, 4, 32};
constexpr Want float_vector{Kind::Float, Want::several};
constexpr Want int_lanes{Kind::Int, Want::like_result};
constexpr Want float_lanes{Kind::Float, Want::like_result};
// The result's type, but for its signedness.
constexpr Want same_bits{Kind::Int, Want::like_result, Want::like_result};

constexpr Signature float_math = takes(floats, same, same, same);
constexpr Signature int_math = takes(ints, same_bits, same_bits, same_bits);

constexpr void list_declarations(Table& table) {
  range(table, with(Rule::Unchecked), DebugInfoNone, DebugTypeMatrix);
  range(table, with(Rule::Unchecked), Block, ExitUnless);
  list(table, with(Rule::Unchecked), {Function, Switch});
  list(table, with(Rule::Foreign),
       {Nop, Line, NoLine, TypeForwardPointer, FunctionParameter, FunctionEnd, DecorationGroup, GroupDecorate,
        GroupMemberDecorate, Phi, LoopMerge, SelectionMerge, Label, Branch, BranchConditional, Removed, Replaced});
  list(table, with(Rule::Module),
       {Source, Name, MemberName, Decorate, DecorateId, DecorateString, MemberDecorate, MemberDecorateString,
        MemberDecorateIdEXT, EntryPoint, ExecutionMode, ExecutionModeId, ExtInst, ExtInstWithForwardRefsKHR});
  range(table, with(Rule::Type), TypeVoid, TypeFunction);
  list(table, with(Rule::Type),
       {TypeTensorARM, TypeCooperativeMatrixKHR, TypeCooperativeMatrixNV, TypeVectorIdEXT, TypeNodePayloadArrayAMDX});
  range(table, with(Rule::Constant), ConstantTrue, SpecConstantOp);
  list(table, with(Rule::Constant), {Undef, ConstantCompositeReplicateEXT, SpecConstantCompositeReplicateEXT});
  list(table, with(Rule::Constant, takes(one_bool)),
       {ConstantTrue, ConstantFalse, SpecConstantTrue, SpecConstantFalse});
  list(table, with(Rule::Call), {FunctionCall});
  list(table, with(Rule::Open, takes(one_int)),
       {CooperativeMatrixLengthKHR, CooperativeMatrixLengthNV, ConstantSizeOfEXT});
  list(table, with(Rule::Open),
       {TypeGraphARM, AbortKHR, IsNodePayloadValidAMDX, AllocateNodePayloadsAMDX, CooperativeMatrixReduceNV,
        CooperativeMatrixPerElementOpNV, CooperativeMatrixLoadTensorNV});
}

constexpr void list_conversions(Table& table) {
  list(table, takes(uints, float_lanes), {ConvertFToU});
  list(table, takes(ints, float_lanes), {ConvertFToS});
  list(table, takes(floats, int_lanes), {ConvertSToF, ConvertUToF});
  list(table, with(Rule::Arithmetic, takes(uints, int_lanes)), {UConvert});
  list(table, with(Rule::Arithmetic, takes(ints, int_lanes)), {SConvert});
  list(table, with(Rule::Arithmetic, takes(floats, float_lanes)), {FConvert});
  list(table, takes({Kind::Float, Want::any, 32}, same), {QuantizeToF16});
  list(table, takes({Kind::Unsigned, 1}, pointer), {ConvertPtrToU});
  list(table, takes(pointer, one_int), {ConvertUToPtr});
  list(table, with(Rule::Arithmetic), {Bitcast});
}

constexpr void list_arithmetic(Table& table) {
  list(table, float_math, {FNegate, FAdd, FSub, FMul, FDiv, FRem, FMod, FmaKHR});
  range(table, float_math, DPdx, FwidthCoarse);
  list(table, int_math, {SNegate, IAdd, ISub, IMul, SDiv, SRem, SMod, BitwiseOr, BitwiseXor, BitwiseAnd, Not});
  list(table, takes(uints, same, same), {UDiv, UMod});
  range(table, takes(ints, same_bits, int_lanes), ShiftRightLogical, ShiftLeftLogical);
  list(table, takes(ints, same, same, one_int, one_int), {BitFieldInsert});
  list(table, takes(ints, same, one_int, one_int), {BitFieldSExtract, BitFieldUExtract, BitReverse});
  list(table, takes(ints, int_lanes), {BitCount});
  list(table, takes(float_vector, same, component), {VectorTimesScalar});
  list(table, takes(component_of_first, float_vector, same_as_first), {Dot});
  list(table, takes(one_int, ints, {Kind::Int, Want::like_first, Want::like_first}, same),
       {SDot, UDot, SUDot, SDotAccSat, UDotAccSat, SUDotAccSat});
  list(table, with(Rule::Arithmetic, takes(any, uints, same_as_first)), {IAddCarry, ISubBorrow, UMulExtended});
  list(table, with(Rule::Arithmetic, takes(any, ints, same_as_first)), {SMulExtended});

  list(table, with(Rule::Arithmetic, takes(any, same)), {MatrixTimesScalar});
  list(table, with(Rule::Arithmetic, takes(float_vector, float_vector, matrix)), {VectorTimesMatrix});
  list(table, with(Rule::Arithmetic, takes(float_vector, matrix, float_vector)), {MatrixTimesVector});
  list(table, with(Rule::Arithmetic, takes(matrix, matrix, matrix)), {MatrixTimesMatrix, Transpose});
  list(table, with(Rule::Arithmetic, takes(matrix, float_vector, float_vector)), {OuterProduct});
}

constexpr void list_logic(Table& table) {
  list(table, takes(one_bool, {Kind::Bool, Want::several}), {Any, All});
  range(table, takes(bools, float_lanes, same_as_first), IsNan, Unordered);
  range(table, takes(bools, same, same), LogicalEqual, LogicalNot);
  list(table, with(Rule::Arithmetic, takes(any, bools, same, same)), {Select});
  range(table, takes(bools, int_lanes, {Kind::Int, Want::like_result, Want::like_first}), IEqual, SLessThanEqual);
  range(table, takes(bools, float_lanes, same_as_first), FOrdEqual, FUnordGreaterThanEqual);
}

constexpr void list_glsl_std_450(Table& table) {
  range(table, float_math, Round, NClamp);
  list(table, int_math, {SAbs, SSign, UMin, SMin, UMax, SMax, UClamp, SClamp, IMix, FindILsb, FindSMsb, FindUMsb});
  list(table, takes(floats, same, int_lanes), {Ldexp});
  list(table, with(Rule::Arithmetic, takes(one_float, matrix)), {Determinant});
  list(table, with(Rule::Arithmetic, takes(matrix, same)), {MatrixInverse});
  list(table, with(Rule::Arithmetic, takes(any, floats)), {ModfStruct, FrexpStruct});
  list(table, with(Rule::Memory, takes(floats, same, pointer)), {Modf, Frexp});
  list(table, takes(component_of_first, floats, same_as_first), {Length, Distance});
  list(table, takes({Kind::Float, 3}, same, same), {Cross});
  list(table, takes(floats, same, same, one_float), {Refract});
  list(table, with(Rule::Memory, takes(floats, pointer, word)), {InterpolateAtCentroid, InterpolateAtSample});
  list(table, with(Rule::Memory, takes(floats, pointer, {Kind::Float, 2})), {InterpolateAtOffset});

  constexpr Want two_floats{Kind::Float, 2, 32};
  constexpr Want four_floats{Kind::Float, 4, 32};
  constexpr Want two_words{Kind::Int, 2, 32};
  constexpr Want one_double{Kind::Float, 1, 64};
  list(table, takes(word, four_floats), {PackSnorm4x8, PackUnorm4x8});
  list(table, takes(word, two_floats), {PackSnorm2x16, PackUnorm2x16, PackHalf2x16});
  list(table, takes(one_double, two_words), {PackDouble2x32});
  list(table, takes(four_floats, word), {UnpackSnorm4x8, UnpackUnorm4x8});
  list(table, takes(two_floats, word), {UnpackSnorm2x16, UnpackUnorm2x16, UnpackHalf2x16});
  list(table, takes(two_words, one_double), {UnpackDouble2x32});
}

constexpr void list_composites(Table& table) {
  list(table, with(Rule::Composite),
       {VectorShuffle, CompositeConstruct, CompositeConstructReplicateEXT, CompositeExtract, CopyLogical});
  list(table, with(Rule::Composite, takes(any, any, same)), {CompositeInsert});
  list(table, with(Rule::Composite, takes(component_of_first, any, one_int)), {VectorExtractDynamic});
  list(table, with(Rule::Composite, takes(any, same, component, one_int)), {VectorInsertDynamic});
  list(table, takes(any, same), {CopyObject, FreezeKHR, ExpectKHR});
}

constexpr void list_memory(Table& table) {
  list(table, with(Rule::Memory, takes(pointer)), {Variable});
  list(table, with(Rule::Memory, takes(any, pointer)), {Load, Store});
  list(table, with(Rule::Memory, takes(any, pointer, pointer)), {CopyMemory});
  list(table, takes(any, pointer, pointer, one_int), {CopyMemorySized});
  list(table, with(Rule::Memory, takes(pointer, pointer, one_int)),
       {AccessChain, InBoundsAccessChain, PtrAccessChain, InBoundsPtrAccessChain});
  list(table, with(Rule::Memory, takes({Kind::Unsigned, 1}, pointer)), {ArrayLength});
  list(table, with(Rule::Memory, takes(pointer, pointer, ints, one_int)), {ImageTexelPointer});
  list(table, takes(one_bool, pointer, pointer), {PtrEqual, PtrNotEqual});
  list(table, takes(one_int, pointer, pointer), {PtrDiff});

  list(table, with(Rule::UntypedMemory, takes(pointer)), {UntypedVariableKHR});
  list(table, with(Rule::UntypedMemory, takes(pointer, any, pointer)),
       {UntypedAccessChainKHR, UntypedInBoundsAccessChainKHR, UntypedPtrAccessChainKHR,
        UntypedInBoundsPtrAccessChainKHR, UntypedImageTexelPointerEXT});
  list(table, with(Rule::UntypedMemory, takes(one_int, any, pointer)), {UntypedArrayLengthKHR});

  range(table, with(Rule::Memory, takes(ints, pointer, word, word, same)), AtomicLoad, AtomicXor);
  list(table, with(Rule::Memory, takes(any, pointer, word, word, same)), {AtomicLoad, AtomicExchange});
  list(table, with(Rule::Memory, takes(any, pointer, word, word)), {AtomicStore});
  list(table, with(Rule::Memory, takes(ints, pointer, word, word, word)),
       {AtomicCompareExchange, AtomicCompareExchangeWeak});
  list(table, with(Rule::Memory, takes(floats, pointer, word, word, same)),
       {AtomicFMinEXT, AtomicFMaxEXT, AtomicFAddEXT});
  list(table, takes(any, word, word, word), {ControlBarrier, MemoryBarrier});

  range(table, takes(any, pointer, word), RayQueryGetRayTMinKHR, RayQueryGetIntersectionWorldToObjectKHR);
  list(table, takes(one_int, pointer, word), {RayQueryGetIntersectionTypeKHR});
  list(table, takes(one_bool, pointer), {RayQueryProceedKHR});
  list(table, takes(any, pointer),
       {RayQueryInitializeKHR, RayQueryTerminateKHR, RayQueryGenerateIntersectionKHR, RayQueryConfirmIntersectionKHR,
        CooperativeMatrixLoadKHR, CooperativeMatrixStoreKHR});
}

constexpr void list_images(Table& table) {
  list(table, with(Rule::Image, takes(sampled_image, image, {Kind::Sampler})), {SampledImage});
  list(table, with(Rule::Image, takes(image, sampled_image)), {Image});
  list(table, with(Rule::Image, takes(any, sampled_image, floats)),
       {ImageSampleImplicitLod, ImageSampleExplicitLod, ImageSampleProjImplicitLod, ImageSampleProjExplicitLod,
        ImageSparseSampleImplicitLod, ImageSparseSampleExplicitLod});
  list(table, with(Rule::Image, takes(any, sampled_image, floats, one_float)),
       {ImageSampleDrefImplicitLod, ImageSampleDrefExplicitLod, ImageSampleProjDrefImplicitLod,
        ImageSampleProjDrefExplicitLod, ImageSparseSampleDrefImplicitLod, ImageSparseSampleDrefExplicitLod,
        ImageDrefGather, ImageSparseDrefGather});
  list(table, with(Rule::Image, takes(any, sampled_image, floats, word)), {ImageGather, ImageSparseGather});
  list(table, with(Rule::Image, takes(any, image, ints)),
       {ImageFetch, ImageRead, ImageWrite, ImageSparseFetch, ImageSparseRead});
  list(table, takes(ints, image, one_int), {ImageQuerySizeLod, ImageQuerySize});
  list(table, takes(one_int, image), {ImageQueryLevels, ImageQuerySamples});
  list(table, takes({Kind::Float, 2}, sampled_image, floats), {ImageQueryLod});
  list(table, takes(one_bool, one_int), {ImageSparseTexelsResident});
}

constexpr void list_cross_invocation(Table& table) {
  range(table, takes(any, word, same), GroupNonUniformBroadcast, GroupNonUniformQuadSwap);
  list(table, takes(one_bool, word, one_bool), {GroupNonUniformElect, GroupNonUniformAll, GroupNonUniformAny});
  list(table, takes(one_bool, word), {GroupNonUniformAllEqual});
  list(table, takes(ballot, word, one_bool), {GroupNonUniformBallot});
  list(table, takes(one_bool, word, ballot, one_int), {GroupNonUniformInverseBallot, GroupNonUniformBallotBitExtract});
  range(table, takes(one_int, word, ballot), GroupNonUniformBallotBitCount, GroupNonUniformBallotFindMSB);
  list(table, takes(any, word, same, one_int), {GroupNonUniformRotateKHR});
  list(table, takes(one_bool), {IsHelperInvocationEXT});
}

constexpr void list_lowered(Table& table) {
  list(table, with(Rule::Lowered, takes(word, pointer, word)), {BufferDescriptor});
  list(table, takes(word, word), {BufferSize});
  list(table, takes({Kind::Int, 1, 64}, word), {BufferAddress});
  list(table, with(Rule::Lowered, takes(any, any, word)), {LoadMemory, StoreMemory});
  list(table, with(Rule::Lowered, takes(any, any, word, same, word)), {AtomicMemory});
  range(table, with(Rule::Lowered, takes(any, pointer, word, word)), LoadInput, StoreBuiltIn);
  range(table, with(Rule::Lowered), Register, WriteRegister);
}

constexpr Table build_table() {
  Table table{};
  list_declarations(table);
  list_conversions(table);
  list_arithmetic(table);
  list_logic(table);
  list_glsl_std_450(table);
  list_composites(table);
  list_memory(table);
  list_images(table);
  list_cross_invocation(table);
  list_lowered(table);
  return table;
}

}  // namespace

constinit const Table signatures = build_table();

}  // namespace sheen::check
