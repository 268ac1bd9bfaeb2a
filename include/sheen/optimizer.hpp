// The shape of spvtools::Optimizer, in the namespace sheen (docs/guide/drop-ins.md). It needs only C++11 and the C API.
// A pass that Sheen cannot stand in for has no function here, and RegisterPassFromFlag refuses its flag.
#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <ostream>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "sheen/sheen.h"

// These are global, and a program that uses other parts of SPIRV-Tools must see only one definition of them.
#if __has_include(<spirv-tools/libspirv.h>)
#include <spirv-tools/libspirv.h>
#else
// With the values that they have there, since another file of the program may see that header.
enum spv_target_env {
  SPV_ENV_UNIVERSAL_1_0 = 0,
  SPV_ENV_VULKAN_1_0 = 1,
  SPV_ENV_UNIVERSAL_1_1 = 2,
  SPV_ENV_OPENGL_4_0 = 5,
  SPV_ENV_OPENGL_4_1 = 6,
  SPV_ENV_OPENGL_4_2 = 7,
  SPV_ENV_OPENGL_4_3 = 8,
  SPV_ENV_OPENGL_4_5 = 9,
  SPV_ENV_UNIVERSAL_1_2 = 10,
  SPV_ENV_UNIVERSAL_1_3 = 17,
  SPV_ENV_VULKAN_1_1 = 18,
  SPV_ENV_UNIVERSAL_1_4 = 20,
  SPV_ENV_VULKAN_1_1_SPIRV_1_4 = 21,
  SPV_ENV_UNIVERSAL_1_5 = 22,
  SPV_ENV_VULKAN_1_2 = 23,
  SPV_ENV_UNIVERSAL_1_6 = 24,
  SPV_ENV_VULKAN_1_3 = 25,
  SPV_ENV_VULKAN_1_4 = 26,
};
enum spv_message_level_t {
  SPV_MSG_FATAL,
  SPV_MSG_INTERNAL_ERROR,
  SPV_MSG_ERROR,
  SPV_MSG_WARNING,
  SPV_MSG_INFO,
  SPV_MSG_DEBUG
};
struct spv_position_t {
  size_t line;
  size_t column;
  size_t index;
};
#endif

namespace sheen {

using MessageConsumer = std::function<void(spv_message_level_t level, const char* source,
                                           const spv_position_t& position, const char* message)>;

class ValidatorOptions {
 public:
  void SetRelaxStructStore(bool on) { set("--relax-struct-store", on); }
  void SetRelaxBlockLayout(bool on) { set("--relax-block-layout", on); }
  void SetUniformBufferStandardLayout(bool on) { set("--uniform-buffer-standard-layout", on); }
  void SetScalarBlockLayout(bool on) { set("--scalar-block-layout", on); }
  void SetWorkgroupScalarBlockLayout(bool on) { set("--workgroup-scalar-block-layout", on); }
  void SetSkipBlockLayout(bool on) { set("--skip-block-layout", on); }
  void SetAllowLocalSizeId(bool on) { set("--allow-localsizeid", on); }
  void SetAllowOffsetTextureOperand(bool on) { set("--allow-offset-texture-operand", on); }
  void SetAllowVulkan32BitBitwise(bool on) { set("--allow-vulkan-32-bit-bitwise", on); }
  void SetRelaxLogicalPointer(bool on) { set("--relax-logical-pointer", on); }
  void SetBeforeHlslLegalization(bool on) { set("--before-hlsl-legalization", on); }
  void SetFriendlyNames(bool /*on*/) {}  // it changes only the wording of messages

 private:
  friend class Optimizer;

  void set(const std::string& flag, bool on) {
    flags_.erase(std::remove(flags_.begin(), flags_.end(), flag), flags_.end());
    if (on) flags_.push_back(flag);
  }

  std::vector<std::string> flags_;
};

class OptimizerOptions {
 public:
  // Until this is called, Sheen makes its own checks and does not run Khronos' validator.
  void set_run_validator(bool run) { validation_ = run ? "--validate" : "--skip-validation"; }
  void set_validator_options(const ValidatorOptions& options) { validator_ = options; }
  void set_max_id_bound(uint32_t bound) { max_id_bound_ = bound; }
  void set_preserve_bindings(bool preserve) { preserve_bindings_ = preserve; }
  void set_preserve_spec_constants(bool preserve) { preserve_spec_constants_ = preserve; }

 private:
  friend class Optimizer;

  const char* validation_ = nullptr;
  ValidatorOptions validator_;
  uint32_t max_id_bound_ = 0x3FFFFF;
  bool preserve_bindings_ = false;
  bool preserve_spec_constants_ = false;
};

// Any number of threads may call Run at once.
class Optimizer {
 public:
  struct PassToken {
    std::string flag;  // empty for a pass that does nothing
  };

  explicit Optimizer(spv_target_env env) : env_(env) {}

  void SetTargetEnv(spv_target_env env) { env_ = env; }
  void SetMessageConsumer(MessageConsumer consumer) { consumer_ = std::move(consumer); }
  const MessageConsumer& consumer() const { return consumer_; }

  Optimizer& RegisterPass(PassToken&& pass) {
    if (!pass.flag.empty()) flags_.push_back(std::move(pass.flag));
    return *this;
  }
  Optimizer& RegisterPerformancePasses(bool preserve_interface = false) {
    return RegisterPass({preserving("-O", preserve_interface)});
  }
  Optimizer& RegisterSizePasses(bool preserve_interface = false) {
    return RegisterPass({preserving("-Os", preserve_interface)});
  }
  Optimizer& RegisterLegalizationPasses(bool preserve_interface = false) {
    return RegisterPass({preserving("--legalize-hlsl", preserve_interface)});
  }

  bool FlagHasValidForm(const std::string& flag) const {
    return flag == "-O" || flag == "-Os" || (flag.size() > 2 && flag.compare(0, 2, "--") == 0);
  }
  bool RegisterPassFromFlag(const std::string& flag, bool preserve_interface = false) {
    const char* const word = flag.c_str();
    if (!report(Answer(sheen_spirv_opt(nullptr, 0, &word, 1), sheen_result_free))) return false;
    flags_.push_back(preserving(flag, preserve_interface));
    return true;
  }
  bool RegisterPassesFromFlags(const std::vector<std::string>& flags, bool preserve_interface = false) {
    return std::all_of(flags.begin(), flags.end(),
                       [&](const std::string& flag) { return RegisterPassFromFlag(flag, preserve_interface); });
  }
  // The flags that were registered.
  std::vector<const char*> GetPassNames() const {
    std::vector<const char*> names;
    for (const std::string& flag : flags_) names.push_back(flag.c_str());
    return names;
  }

  // If both streams are set, that of SetPrintAll gets both reports.
  Optimizer& SetPrintAll(std::ostream* out) {
    print_all_ = out;
    return *this;
  }
  Optimizer& SetTimeReport(std::ostream* out) {
    time_report_ = out;
    return *this;
  }
  Optimizer& SetValidateAfterAll(bool validate) {
    validate_after_all_ = validate;
    return *this;
  }

  // `output` may hold the input, and is left as it was on failure.
  bool Run(const uint32_t* words, size_t count, std::vector<uint32_t>* output,
           const OptimizerOptions& options = OptimizerOptions()) const {
    const std::string env = "--target-env=" + env_name();
    const std::string bound = "--max-id-bound=" + std::to_string(options.max_id_bound_);
    std::vector<const char*> flags = {env.c_str(), bound.c_str()};
    for (const std::string& flag : flags_) flags.push_back(flag.c_str());
    for (const std::string& flag : options.validator_.flags_) flags.push_back(flag.c_str());
    if (options.validation_) flags.push_back(options.validation_);
    if (options.preserve_bindings_) flags.push_back("--preserve-bindings");
    if (options.preserve_spec_constants_) flags.push_back("--preserve-spec-constants");
    if (print_all_) flags.push_back("--print-all");
    if (time_report_) flags.push_back("--time-report");
    if (validate_after_all_) flags.push_back("--validate-after-all");

    const uint32_t nothing = 0;  // for an empty vector, whose null pointer would only check the flags
    const Answer answer(sheen_spirv_opt(words ? words : &nothing, words ? count : 0, flags.data(), flags.size()),
                        sheen_result_free);
    if (std::ostream* out = print_all_ ? print_all_ : time_report_) *out << sheen_result_trace(answer.get());
    if (!report(answer)) return false;
    const auto* first = static_cast<const uint32_t*>(sheen_result_data(answer.get()));
    output->assign(first, first + sheen_result_size(answer.get()) / sizeof(uint32_t));
    return true;
  }
  bool Run(const uint32_t* words, size_t count, std::vector<uint32_t>* output, const ValidatorOptions& validator,
           bool skip_validation) const {
    OptimizerOptions options;
    options.set_run_validator(!skip_validation);
    options.set_validator_options(validator);
    return Run(words, count, output, options);
  }

 private:
  using Answer = std::unique_ptr<SheenResult, void (*)(SheenResult*)>;

  static std::string preserving(const std::string& flag, bool preserve_interface) {
    const bool removes =
        flag == "-O" || flag == "-Os" || flag == "--legalize-hlsl" || flag == "--eliminate-dead-code-aggressive";
    return removes && preserve_interface ? flag + "=preserve-interface" : flag;
  }

  bool report(const Answer& answer) const {
    for (size_t index = 0; const SheenMessage* message = sheen_result_message(answer.get(), index); ++index) {
      if (consumer_) consumer_(message->is_error ? SPV_MSG_ERROR : SPV_MSG_WARNING, "", {0, 0, 0}, message->message);
    }
    return sheen_result_ok(answer.get()) != 0;
  }

  std::string env_name() const {
    const std::pair<spv_target_env, const char*> names[] = {
        {SPV_ENV_UNIVERSAL_1_0, "spv1.0"}, {SPV_ENV_UNIVERSAL_1_1, "spv1.1"},
        {SPV_ENV_UNIVERSAL_1_2, "spv1.2"}, {SPV_ENV_UNIVERSAL_1_3, "spv1.3"},
        {SPV_ENV_UNIVERSAL_1_4, "spv1.4"}, {SPV_ENV_UNIVERSAL_1_5, "spv1.5"},
        {SPV_ENV_UNIVERSAL_1_6, "spv1.6"}, {SPV_ENV_VULKAN_1_0, "vulkan1.0"},
        {SPV_ENV_VULKAN_1_1, "vulkan1.1"}, {SPV_ENV_VULKAN_1_2, "vulkan1.2"},
        {SPV_ENV_VULKAN_1_3, "vulkan1.3"}, {SPV_ENV_VULKAN_1_1_SPIRV_1_4, "vulkan1.1spv1.4"},
        {SPV_ENV_OPENGL_4_0, "opengl4.0"}, {SPV_ENV_OPENGL_4_1, "opengl4.1"},
        {SPV_ENV_OPENGL_4_2, "opengl4.2"}, {SPV_ENV_OPENGL_4_3, "opengl4.3"},
        {SPV_ENV_OPENGL_4_5, "opengl4.5"},
    };
    for (const auto& name : names) {
      if (name.first == env_) return name.second;
    }
    // Not by name, which an older libspirv.h lacks.
    return static_cast<int>(env_) == SPV_ENV_VULKAN_1_3 + 1 ? "vulkan1.4" : "opencl";
  }

  spv_target_env env_;
  MessageConsumer consumer_;
  std::vector<std::string> flags_;
  std::ostream* print_all_ = nullptr;
  std::ostream* time_report_ = nullptr;
  bool validate_after_all_ = false;
};

// Where a pass has a limit or a threshold, Sheen's own applies.
inline Optimizer::PassToken CreateAggressiveDCEPass(bool preserve_interface = false, bool remove_outputs = false) {
  const std::string flag = "--eliminate-dead-code-aggressive";
  return {preserve_interface ? flag + "=preserve-interface" : remove_outputs ? flag + "=remove-outputs" : flag};
}
inline Optimizer::PassToken CreateBlockMergePass() { return {"--merge-blocks"}; }
inline Optimizer::PassToken CreateCCPPass() { return {"--ccp"}; }
inline Optimizer::PassToken CreateCFGCleanupPass() { return {"--cfg-cleanup"}; }
inline Optimizer::PassToken CreateCanonicalizeIdsPass() { return {"--canonicalize-ids"}; }
inline Optimizer::PassToken CreateCombineAccessChainsPass() { return {"--combine-access-chains"}; }
inline Optimizer::PassToken CreateCompactIdsPass() { return {"--compact-ids"}; }
inline Optimizer::PassToken CreateConvertRelaxedToHalfPass() { return {"--convert-relaxed-to-half"}; }
inline Optimizer::PassToken CreateCopyPropagateArraysPass() { return {"--copy-propagate-arrays"}; }
inline Optimizer::PassToken CreateDeadBranchElimPass() { return {"--eliminate-dead-branches"}; }
inline Optimizer::PassToken CreateDeadInsertElimPass() { return {"--eliminate-dead-inserts"}; }
inline Optimizer::PassToken CreateDeadVariableEliminationPass() { return {"--eliminate-dead-variables"}; }
inline Optimizer::PassToken CreateEliminateDeadConstantPass() { return {"--eliminate-dead-const"}; }
inline Optimizer::PassToken CreateEliminateDeadFunctionsPass() { return {"--eliminate-dead-functions"}; }
inline Optimizer::PassToken CreateFixStorageClassPass() { return {"--fix-storage-class"}; }
inline Optimizer::PassToken CreateFlattenDecorationPass() { return {"--flatten-decorations"}; }
inline Optimizer::PassToken CreateFoldSpecConstantOpAndCompositePass() { return {"--fold-spec-const-op-composite"}; }
inline Optimizer::PassToken CreateFreezeSpecConstantValuePass() { return {"--freeze-spec-const"}; }
inline Optimizer::PassToken CreateGraphicsRobustAccessPass() { return {"--graphics-robust-access"}; }
inline Optimizer::PassToken CreateIfConversionPass() { return {"--if-conversion"}; }
inline Optimizer::PassToken CreateInlineExhaustivePass() { return {"--inline-entry-points-exhaustive"}; }
inline Optimizer::PassToken CreateInlineOpaquePass() { return {"--inline-entry-points-opaque"}; }
inline Optimizer::PassToken CreateInsertExtractElimPass() { return {"--eliminate-insert-extract"}; }
inline Optimizer::PassToken CreateLocalAccessChainConvertPass() { return {"--convert-local-access-chains"}; }
inline Optimizer::PassToken CreateLocalMultiStoreElimPass() { return {"--eliminate-local-multi-store"}; }
inline Optimizer::PassToken CreateLocalRedundancyEliminationPass() { return {"--local-redundancy-elimination"}; }
inline Optimizer::PassToken CreateLocalSingleBlockLoadStoreElimPass() { return {"--eliminate-local-single-block"}; }
inline Optimizer::PassToken CreateLocalSingleStoreElimPass() { return {"--eliminate-local-single-store"}; }
inline Optimizer::PassToken CreateLoopInvariantCodeMotionPass() { return {"--loop-invariant-code-motion"}; }
inline Optimizer::PassToken CreateMergeReturnPass() { return {"--merge-return"}; }
inline Optimizer::PassToken CreateOpExtInstWithForwardReferenceFixupPass() { return {"--fix-opextinst-opcodes"}; }
inline Optimizer::PassToken CreatePrivateToLocalPass() { return {"--private-to-local"}; }
inline Optimizer::PassToken CreateReduceLoadSizePass(double /*threshold*/ = 0.9) { return {"--reduce-load-size"}; }
inline Optimizer::PassToken CreateRedundancyEliminationPass() { return {"--redundancy-elimination"}; }
inline Optimizer::PassToken CreateRelaxFloatOpsPass() { return {"--relax-float-ops"}; }
inline Optimizer::PassToken CreateRemoveDontInlinePass() { return {"--remove-dont-inline"}; }
inline Optimizer::PassToken CreateRemoveDuplicatesPass() { return {"--remove-duplicates"}; }
inline Optimizer::PassToken CreateRemoveUnusedInterfaceVariablesPass() {
  return {"--remove-unused-interface-variables"};
}
inline Optimizer::PassToken CreateSSARewritePass() { return {"--ssa-rewrite"}; }
inline Optimizer::PassToken CreateScalarReplacementPass(uint32_t /*size_limit*/ = 0) {
  return {"--scalar-replacement"};
}
inline Optimizer::PassToken CreateSimplificationPass() { return {"--simplify-instructions"}; }
inline Optimizer::PassToken CreateStrengthReductionPass() { return {"--strength-reduction"}; }
inline Optimizer::PassToken CreateStripDebugInfoPass() { return {"--strip-debug"}; }
inline Optimizer::PassToken CreateStripNonSemanticInfoPass() { return {"--strip-nonsemantic"}; }
inline Optimizer::PassToken CreateStripReflectInfoPass() { return {"--strip-reflect"}; }
inline Optimizer::PassToken CreateTrimCapabilitiesPass() { return {"--trim-capabilities"}; }
inline Optimizer::PassToken CreateUnifyConstantPass() { return {"--unify-const"}; }
inline Optimizer::PassToken CreateVectorDCEPass() { return {"--vector-dce"}; }
inline Optimizer::PassToken CreateWrapOpKillPass() { return {"--wrap-opkill"}; }
inline Optimizer::PassToken CreateNullPass() { return {""}; }

// These change what a shader declares, or the rules that it relies on.
inline Optimizer::PassToken CreateAmdExtToKhrPass() { return {"--amd-ext-to-khr"}; }
inline Optimizer::PassToken CreateCodeSinkingPass() { return {"--code-sink"}; }
inline Optimizer::PassToken CreateDescriptorArrayScalarReplacementPass() {
  return {"--descriptor-array-scalar-replacement"};
}
inline Optimizer::PassToken CreateDescriptorCompositeScalarReplacementPass() {
  return {"--descriptor-composite-scalar-replacement"};
}
inline Optimizer::PassToken CreateDescriptorScalarReplacementPass() { return {"--descriptor-scalar-replacement"}; }
inline Optimizer::PassToken CreateEliminateDeadInputComponentsPass() {
  return {"--eliminate-dead-input-components-of-any-stage"};
}
inline Optimizer::PassToken CreateEliminateDeadInputComponentsSafePass() {
  return {"--eliminate-dead-input-components"};
}
inline Optimizer::PassToken CreateEliminateDeadMembersPass() { return {"--eliminate-dead-members"}; }
inline Optimizer::PassToken CreateEliminateDeadOutputComponentsPass() { return {"--eliminate-dead-output-components"}; }
inline Optimizer::PassToken CreateFixFuncCallArgumentsPass() { return {"--fix-func-call-param"}; }
inline Optimizer::PassToken CreateInterpolateFixupPass() { return {"--interpolate-fixup"}; }
inline Optimizer::PassToken CreateInvocationInterlockPlacementPass() { return {"--place-interlocks"}; }
inline Optimizer::PassToken CreateLegalizeMultidimArrayPass() { return {"--legalize-multidim-array"}; }
inline Optimizer::PassToken CreateReplaceDescArrayAccessUsingVarIndexPass() {
  return {"--replace-desc-array-access-using-var-index"};
}
inline Optimizer::PassToken CreateReplaceInvalidOpcodePass() { return {"--replace-invalid-opcode"}; }
inline Optimizer::PassToken CreateResolveBindingConflictsPass() { return {"--resolve-binding-conflicts"}; }
inline Optimizer::PassToken CreateSplitCombinedImageSamplerPass() { return {"--split-combined-image-sampler"}; }
inline Optimizer::PassToken CreateSpreadVolatileSemanticsPass() { return {"--spread-volatile-semantics"}; }
inline Optimizer::PassToken CreateUpgradeMemoryModelPass() { return {"--upgrade-memory-model"}; }
inline Optimizer::PassToken CreateModifyMaximalReconvergencePass(bool add) {
  return {add ? "--modify-maximal-reconvergence=add" : "--modify-maximal-reconvergence=remove"};
}
inline Optimizer::PassToken CreateStructPackingPass(const char* name, const char* rule) {
  return {std::string("--struct-packing=") + name + ":" + rule};
}

namespace opt {
struct DescriptorSetAndBinding {
  uint32_t descriptor_set;
  uint32_t binding;
};
}  // namespace opt

inline Optimizer::PassToken CreateConvertToSampledImagePass(const std::vector<opt::DescriptorSetAndBinding>& pairs) {
  std::string flag = "--convert-to-sampled-image= ";
  for (const auto& pair : pairs) flag += std::to_string(pair.descriptor_set) + ":" + std::to_string(pair.binding) + " ";
  return {flag};
}

// spirv-opt's do nothing either.
inline Optimizer::PassToken CreatePropagateLineInfoPass() { return CreateNullPass(); }
inline Optimizer::PassToken CreateRedundantLineInfoElimPass() { return CreateNullPass(); }

// Run refuses partial unrolling.
inline Optimizer::PassToken CreateLoopUnrollPass(bool fully_unroll, int /*factor*/ = 0) {
  return {fully_unroll ? "--loop-unroll" : "--loop-unroll-partial"};
}

inline Optimizer::PassToken CreateSwitchDescriptorSetPass(uint32_t from, uint32_t to) {
  return {"--switch-descriptorset=" + std::to_string(from) + ":" + std::to_string(to)};
}

inline Optimizer::PassToken CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::string>& values) {
  std::string flag = "--set-spec-const-default-value= ";
  for (const auto& value : values) {
    std::string text = value.second;
    std::replace(text.begin(), text.end(), ':', '?');  // so that a bad value is an error, not another constant's
    flag += std::to_string(value.first) + ":" + text + " ";
  }
  return {flag};
}

// Each value is a constant's bits, low word first.
inline Optimizer::PassToken CreateSetSpecConstantDefaultValuePass(
    const std::unordered_map<uint32_t, std::vector<uint32_t>>& values) {
  std::unordered_map<uint32_t, std::string> texts;
  for (const auto& value : values) {
    const std::vector<uint32_t>& words = value.second;
    if (!words.empty())
      texts[value.first] = "#" + std::to_string(uint64_t{words.size() > 1 ? words[1] : 0} << 32 | words[0]);
  }
  return CreateSetSpecConstantDefaultValuePass(texts);
}

}  // namespace sheen
