// The one table of what each op may do. An op that is missing here is safe, only opaque.
#include <initializer_list>

#include "ir/op.h"

namespace sheen {
namespace {

class TableBuilder {
 public:
  constexpr TableBuilder() {
    for (Traits& entry : table_.of) entry = Trait::Unlisted | Trait::Reads | Trait::Writes | Trait::Convergent;
  }
  constexpr void list(Traits traits, std::initializer_list<Op> listed) {
    for (const Op op : listed) table_.of[static_cast<size_t>(op)] = traits;
  }
  // Ops are numbered in the order of their opcodes.
  constexpr void range(Traits traits, Op first, Op last) {
    for (auto op = static_cast<size_t>(first); op <= static_cast<size_t>(last); ++op) table_.of[op] = traits;
  }
  constexpr TraitTable table() const { return table_; }

 private:
  TraitTable table_;
};

using enum Op;

constexpr Traits pure = Trait::Speculatable;
constexpr Traits lanewise = pure | Trait::Componentwise;

constexpr void list_declarations(TableBuilder& table) {
  table.range(Trait::Type, TypeVoid, TypeFunction);
  table.list(Trait::Type,
             {TypeTensorARM, TypeUntypedPointerKHR, TypeCooperativeMatrixKHR, TypeRayQueryKHR, TypeBufferEXT,
              TypeHitObjectNV, TypeVectorIdEXT, TypeHitObjectEXT, TypeAccelerationStructureKHR, TypeCooperativeMatrixNV,
              TypeTensorLayoutNV, TypeTensorViewNV, TypeNodePayloadArrayAMDX, TypeGraphARM});
  table.range(Trait::Constant, ConstantTrue, SpecConstantOp);
  table.list(Trait::Constant,
             {Undef, ConstantCompositeReplicateEXT, SpecConstantCompositeReplicateEXT, ConstantSizeOfEXT,
              ConstantDataKHR, SpecConstantDataKHR, ConstantStringAMDX, SpecConstantStringAMDX});
  table.range(Trait::Weak, DebugInfoNone, DebugTypeMatrix);
  table.list({}, {Variable, Function, Block, Param, String, ExtInstImport, Removed, Replaced});
}

constexpr void list_control_flow(TableBuilder& table) {
  table.list(Trait::Construct, {If, Switch, Loop, Scope});
  table.list({}, {ExitIf, ExitUnless});
  table.list(Trait::Terminator, {Exit, Unreachable});
  table.list(Trait::Terminator | Trait::Reads | Trait::Writes,
             {Return, ReturnValue, Kill, TerminateInvocation, IgnoreIntersectionKHR, TerminateRayKHR, EmitMeshTasksEXT,
              AbortKHR});
  table.list(Trait::Reads | Trait::Writes | Trait::Convergent, {FunctionCall, DemoteToHelperInvocation});
}

constexpr void list_arithmetic(TableBuilder& table) {
  table.range(lanewise, ConvertSToF, QuantizeToF16);
  // A float that the integer cannot hold is undefined behaviour, not merely an undefined value.
  table.list(Trait::Componentwise, {ConvertFToU, ConvertFToS});
  table.range(lanewise, IsNan, IsInf);
  table.range(lanewise, LogicalEqual, Not);
  table.list(lanewise, {SNegate, FNegate, ISub, FSub, FDiv, BitReverse, BitCount, FmaKHR});
  table.list(lanewise | Trait::Commutative,
             {IAdd, FAdd, IMul, FMul, LogicalEqual, LogicalNotEqual, LogicalOr, LogicalAnd, IEqual, INotEqual,
              FOrdEqual, FUnordEqual, FOrdNotEqual, FUnordNotEqual, BitwiseOr, BitwiseXor, BitwiseAnd});
  table.list(lanewise | Trait::Expensive, {FRem, FMod});
  // Integer division by zero is undefined behaviour too.
  table.list(Trait::Componentwise | Trait::Expensive, {UDiv, SDiv, UMod, SRem, SMod});
  table.list(pure, {Bitcast, ConvertPtrToU, ConvertUToPtr, VectorTimesScalar, ISubBorrow, Any, All, BitFieldInsert,
                    BitFieldSExtract, BitFieldUExtract, SDot, UDot, SUDot, SDotAccSat, UDotAccSat, SUDotAccSat});
  table.list(pure | Trait::Commutative, {Dot, IAddCarry, UMulExtended, SMulExtended});
  table.list(pure | Trait::Expensive,
             {MatrixTimesScalar, VectorTimesMatrix, MatrixTimesVector, MatrixTimesMatrix, OuterProduct});
  table.list(pure,
             {VectorShuffle, CompositeConstruct, CompositeExtract, CompositeInsert, CopyObject, Transpose, CopyLogical,
              CompositeConstructReplicateEXT, CooperativeMatrixLengthKHR, CooperativeMatrixLengthNV});
  table.list({}, {VectorExtractDynamic, VectorInsertDynamic, ConvertUToAccelerationStructureKHR});
}

constexpr void list_glsl_std_450(TableBuilder& table) {
  table.range(lanewise, Round, Degrees);
  table.range(lanewise | Trait::Expensive, Sin, Pow);
  table.range(lanewise, Exp, InverseSqrt);
  table.list(lanewise, {FMin, FMax, FClamp, UClamp, SClamp, FMix, Step, SmoothStep, Fma, Ldexp, FindILsb, FindSMsb,
                        FindUMsb, NClamp, NMin, NMax});
  table.list(lanewise | Trait::Commutative, {UMin, SMin, UMax, SMax});
  table.range(pure, PackSnorm4x8, UnpackDouble2x32);
  table.list(pure, {ModfStruct, FrexpStruct});
  table.range(pure | Trait::Expensive, Length, Refract);
  table.list(pure | Trait::Expensive, {Determinant, MatrixInverse});
  table.list(Trait::Writes, {Modf, Frexp});
  table.range(Trait::Convergent | Trait::Expensive, InterpolateAtCentroid, InterpolateAtOffset);
}

constexpr void list_memory(TableBuilder& table) {
  table.list(pure | Trait::ConstantOperands, {AccessChain, InBoundsAccessChain});
  table.list(Trait::ConstantOperands, {PtrAccessChain, UntypedAccessChainKHR, UntypedInBoundsAccessChainKHR,
                                       UntypedPtrAccessChainKHR, UntypedInBoundsPtrAccessChainKHR});
  table.list({}, {ArrayLength, UntypedArrayLengthKHR, ImageTexelPointer, PtrEqual, PtrNotEqual, PtrDiff});
  table.list(Trait::Reads, {Load});
  table.list(Trait::Writes, {Store});
  table.list(Trait::Reads | Trait::Writes, {CopyMemory});
  // An atomic load may acquire, so it counts as a write.
  constexpr Traits atomic = Trait::Reads | Trait::Writes | Trait::ConstantOperands;
  table.range(atomic, AtomicLoad, AtomicXor);
  table.list(atomic, {AtomicFMinEXT, AtomicFMaxEXT, AtomicFAddEXT});
  table.list(atomic | Trait::Convergent,
             {ControlBarrier, MemoryBarrier, BeginInvocationInterlockEXT, EndInvocationInterlockEXT});
}

// Sampled images cannot change while a shader runs, so sampling reads no memory in the sense of Trait::Reads.
constexpr void list_images(TableBuilder& table) {
  constexpr Traits texture = Trait::Expensive | Trait::ConstantOperands;
  table.list(pure, {SampledImage, Image, ImageSparseTexelsResident});
  table.list({}, {ImageQuerySizeLod, ImageQuerySize, ImageQueryLevels, ImageQuerySamples});
  table.list(texture, {ImageSampleExplicitLod, ImageSampleDrefExplicitLod, ImageSampleProjExplicitLod,
                       ImageSampleProjDrefExplicitLod, ImageFetch, ImageSparseSampleExplicitLod,
                       ImageSparseSampleDrefExplicitLod, ImageSparseFetch});
  // A gather takes derivatives when it has a bias (SPV_AMD_texture_gather_bias_lod).
  table.list(texture | Trait::Convergent, {ImageSampleImplicitLod, ImageSampleDrefImplicitLod,
                                           ImageSampleProjImplicitLod, ImageSampleProjDrefImplicitLod, ImageQueryLod,
                                           ImageSparseSampleImplicitLod, ImageSparseSampleDrefImplicitLod, ImageGather,
                                           ImageDrefGather, ImageSparseGather, ImageSparseDrefGather});
  table.list(texture | Trait::Reads, {ImageRead, ImageSparseRead});
  table.list(texture | Trait::Writes, {ImageWrite});
}

constexpr void list_cross_invocation(TableBuilder& table) {
  table.range(Trait::Convergent, DPdx, FwidthCoarse);
  constexpr Traits subgroup = Trait::Convergent | Trait::ConstantOperands | Trait::Expensive;
  table.range(subgroup, GroupNonUniformElect, GroupNonUniformQuadSwap);
  table.list(subgroup, {SubgroupBallotKHR, SubgroupFirstInvocationKHR, SubgroupAllKHR, SubgroupAnyKHR,
                        SubgroupAllEqualKHR, GroupNonUniformRotateKHR, SubgroupReadInvocationKHR,
                        GroupNonUniformQuadAllKHR, GroupNonUniformQuadAnyKHR, CooperativeMatrixMulAddKHR});
  table.list(Trait::Reads | Trait::Convergent, {IsHelperInvocationEXT});
}

constexpr void list_ray_queries(TableBuilder& table) {
  table.list(Trait::Reads | Trait::Writes,
             {RayQueryInitializeKHR, RayQueryTerminateKHR, RayQueryGenerateIntersectionKHR,
              RayQueryConfirmIntersectionKHR, RayQueryProceedKHR});
  constexpr Traits getter = Trait::Reads | Trait::ConstantOperands;
  table.list(getter, {RayQueryGetIntersectionTypeKHR, RayQueryGetIntersectionTriangleVertexPositionsKHR});
  table.range(getter, RayQueryGetRayTMinKHR, RayQueryGetIntersectionWorldToObjectKHR);
}

constexpr void list_lowered(TableBuilder& table) {
  table.list(pure, {BufferDescriptor});
  table.list({}, {BufferSize, BufferAddress});
  // No two Registers are the same value, so they count as reading.
  table.list(Trait::Reads, {LoadMemory, LoadInput, LoadOutput, LoadBuiltIn, Register, ReadRegister});
  table.list(Trait::Convergent | Trait::Expensive, {InterpolateInput});
  table.list(Trait::Writes, {StoreMemory, StoreOutput, StoreBuiltIn, WriteRegister});
  table.list(Trait::Reads | Trait::Writes | Trait::ConstantOperands, {AtomicMemory});
}

constexpr TraitTable build_table() {
  TableBuilder table;
  list_declarations(table);
  list_control_flow(table);
  list_arithmetic(table);
  list_glsl_std_450(table);
  list_memory(table);
  list_images(table);
  list_cross_invocation(table);
  list_ray_queries(table);
  list_lowered(table);
  return table.table();
}

}  // namespace

constinit const TraitTable trait_table = build_table();

}  // namespace sheen
