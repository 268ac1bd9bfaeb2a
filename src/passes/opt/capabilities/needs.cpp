#include "passes/opt/capabilities/needs.h"

#include <algorithm>
#include <bitset>
#include <utility>
#include <vector>

#include "analysis/written_globals.h"
#include "ir/debug_info.h"
#include "ir/placement.h"
#include "ir/strings.h"
#include "ir/types.h"
#include "ir/walk.h"

namespace sheen {
namespace {

using spv::Capability;

// The grammar names every use of these.
constexpr Capability by_grammar[] = {Capability::ImageQuery,
                                     Capability::DerivativeControl,
                                     Capability::InterpolationFunction,
                                     Capability::SparseResidency,
                                     Capability::MinLod,
                                     Capability::ImageGatherExtended,
                                     Capability::StorageImageExtendedFormats,
                                     Capability::InputAttachment,
                                     Capability::ClipDistance,
                                     Capability::CullDistance,
                                     Capability::DrawParameters,
                                     Capability::GroupNonUniformVote,
                                     Capability::GroupNonUniformArithmetic,
                                     Capability::GroupNonUniformBallot,
                                     Capability::GroupNonUniformShuffle,
                                     Capability::GroupNonUniformShuffleRelative,
                                     Capability::GroupNonUniformClustered,
                                     Capability::GroupNonUniformQuad,
                                     Capability::DemoteToHelperInvocation,
                                     Capability::ShaderClockKHR,
                                     Capability::RayQueryKHR,
                                     Capability::AtomicFloat16AddEXT,
                                     Capability::AtomicFloat32AddEXT,
                                     Capability::AtomicFloat64AddEXT,
                                     Capability::AtomicFloat16MinMaxEXT,
                                     Capability::AtomicFloat32MinMaxEXT,
                                     Capability::AtomicFloat64MinMaxEXT};
constexpr Capability by_type[] = {Capability::Int8,
                                  Capability::Int16,
                                  Capability::Int64,
                                  Capability::Float16,
                                  Capability::Float64,
                                  Capability::Int64Atomics,
                                  Capability::Sampled1D,
                                  Capability::Image1D,
                                  Capability::SampledBuffer,
                                  Capability::ImageBuffer,
                                  Capability::SampledCubeArray,
                                  Capability::ImageCubeArray,
                                  Capability::StorageImageMultisample,
                                  Capability::ImageMSArray,
                                  Capability::StorageImageReadWithoutFormat,
                                  Capability::StorageImageWriteWithoutFormat};
constexpr Capability storage_8[] = {Capability::StorageBuffer8BitAccess, Capability::UniformAndStorageBuffer8BitAccess,
                                    Capability::StoragePushConstant8};
constexpr Capability storage_16[] = {Capability::StorageBuffer16BitAccess,
                                     Capability::UniformAndStorageBuffer16BitAccess, Capability::StoragePushConstant16,
                                     Capability::StorageInputOutput16};
// Vulkan asks for these by how an index varies, decorated or not, so any array of descriptors keeps them all.
constexpr Capability descriptor_indexing[] = {Capability::ShaderNonUniform,
                                              Capability::RuntimeDescriptorArray,
                                              Capability::UniformBufferArrayDynamicIndexing,
                                              Capability::SampledImageArrayDynamicIndexing,
                                              Capability::StorageBufferArrayDynamicIndexing,
                                              Capability::StorageImageArrayDynamicIndexing,
                                              Capability::InputAttachmentArrayDynamicIndexing,
                                              Capability::UniformTexelBufferArrayDynamicIndexing,
                                              Capability::StorageTexelBufferArrayDynamicIndexing,
                                              Capability::UniformBufferArrayNonUniformIndexing,
                                              Capability::SampledImageArrayNonUniformIndexing,
                                              Capability::StorageBufferArrayNonUniformIndexing,
                                              Capability::StorageImageArrayNonUniformIndexing,
                                              Capability::InputAttachmentArrayNonUniformIndexing,
                                              Capability::UniformTexelBufferArrayNonUniformIndexing,
                                              Capability::StorageTexelBufferArrayNonUniformIndexing};

// Visits what the writer will emit: all code, and the globals that stay or that something names.
class Survey {
 public:
  Survey(Shader& shader, const CapabilitySet& declared)
      : shader_(shader), declared_(declared), reached_(shader.id_bound()) {}

  std::optional<CapabilitySet> run() {
    for (const Id id : shader_.globals) {
      if (is_written_unused(shader_, id)) reach(id);
    }
    for (const auto* list : {&shader_.entry_points, &shader_.execution_modes, &shader_.functions}) {
      for (const Id id : *list) reach(id);
    }
    catch_up();
    if (needs_all_) return declared_;
    for_each_in_shader(shader_, [&](Id id) {
      if (needs_all_) return;
      visit(id);
      if (has_new_op_) catch_up();
    });
    catch_up();
    if (has_unknown_set_) return std::nullopt;
    return needed_;
  }

 private:
  // Most modules need all that they declare, and that shows long before the end of their code.
  void catch_up() {
    while (!pending_.empty()) visit(take_last(pending_));
    has_new_op_ = false;
    add_needs_of_pairs();
    if (std::exchange(known_needs_, needed_.members().size()) == needed_.members().size()) return;
    needs_all_ = std::ranges::all_of(declared_.members(), [&](Capability capability) {
      return needed_.has(capability) || !is_removable(capability);
    });
  }

  void reach(Id id) {
    if (std::exchange(reached_[id.index], 1) == 0 && !shader_[id].removed() && shader_.is_global(id))
      pending_.push_back(id);
  }

  void visit(Id id) {
    const Inst& inst = shader_[id];
    reached_[id.index] = 1;
    if (inst.flags.any(Flag::NonUniform)) needed_.add(descriptor_indexing);
    reach(inst.type);
    note(inst);
    for (const Id annotation : annotations_of(shader_, id)) {
      if (!is_name(shader_.op(annotation))) note(shader_[annotation]);
    }
  }

  void note(const Inst& inst) {
    for (const Id operand : inst.operands()) reach(operand);
    if (!has_op(inst.op)) {
      ops_.set(static_cast<size_t>(inst.op));
      needed_.add_required_by(Feature(inst.op));
      has_new_op_ = true;
      has_atomic_ |= in_family(inst.op, Family::CoreAtomic);
      has_unlisted_op_ |= inst.has(Trait::Unlisted) && placement_of(inst.op) == Placement::Code;
    }
    if (inst.literals().empty() || !is_grammar_op(inst.op)) return;
    switch (inst.op) {
      case Op::Constant:
      case Op::CompositeExtract:
      case Op::CompositeInsert:
      case Op::VectorShuffle:
      case Op::Function:
      case Op::Switch: return;
      case Op::TypeInt: note_int(inst.literal(0)); break;
      case Op::TypeFloat: note_float(inst.literal(0)); break;
      case Op::TypeImage: note_image(inst); break;
      case Op::Variable: note_variable(inst); break;
      case Op::UntypedVariableKHR: needed_.add(descriptor_indexing); break;
      case Op::ExtInstImport: note_import(string_in(inst.literals())); break;
      default: break;
    }
    for_each_enumerant(inst, [&](Feature feature) {
      if (!is_basic(feature)) needed_.add_required_by(feature);
    });
  }

  void note_import(std::string_view name) {
    has_unknown_set_ |= name != "GLSL.std.450" && name != older_debug_set && !name.starts_with("NonSemantic.");
  }

  void note_int(uint32_t width) {
    if (width == 8) needed_.add({Capability::Int8});
    if (width == 16) needed_.add({Capability::Int16});
    if (width == 64) needed_.add({Capability::Int64});
    note_storage(width);
  }

  void note_float(uint32_t width) {
    if (width == 16) needed_.add({Capability::Float16});
    if (width == 64) needed_.add({Capability::Float64});
    note_storage(width);
  }

  void note_storage(uint32_t width) {
    if (width == 8) needed_.add(storage_8);
    if (width == 16) needed_.add(storage_16);
  }

  void note_image(const Inst& type) {
    const auto dimension = static_cast<spv::Dim>(type.literal(0));
    const bool is_arrayed = type.literal(2) != 0;
    const bool is_multisampled = type.literal(3) != 0;
    const bool may_be_storage = type.literal(4) != 1;
    if (dimension == spv::Dim::Dim1D) needed_.add({may_be_storage ? Capability::Image1D : Capability::Sampled1D});
    if (dimension == spv::Dim::Buffer)
      needed_.add({may_be_storage ? Capability::ImageBuffer : Capability::SampledBuffer});
    if (dimension == spv::Dim::Cube && is_arrayed)
      needed_.add({may_be_storage ? Capability::ImageCubeArray : Capability::SampledCubeArray});
    if (is_multisampled && may_be_storage) needed_.add({Capability::StorageImageMultisample});
    if (is_multisampled && is_arrayed) needed_.add({Capability::ImageMSArray});
    has_formatless_image_ |=
        may_be_storage && static_cast<spv::ImageFormat>(type.literal(5)) == spv::ImageFormat::Unknown;
  }

  void note_variable(const Inst& variable) {
    const Mode mode = mode_of_type(shader_, variable.type);
    if ((mode == Mode::UniformConstant || mode == Mode::Uniform || mode == Mode::StorageBuffer) &&
        is_array(shader_, pointee_type(shader_, variable.type)))
      needed_.add(descriptor_indexing);
  }

  bool has_op(Op op) const { return ops_.test(static_cast<size_t>(op)); }

  // The capabilities for an op on a certain type.
  void add_needs_of_pairs() {
    if (needed_.has(Capability::ShaderNonUniform)) needed_.add(descriptor_indexing);
    if (has_formatless_image_) {
      const bool may_do_both = has_unlisted_op_ || has_op(Op::ImageTexelPointer);
      if (may_do_both || has_op(Op::ImageRead) || has_op(Op::ImageSparseRead))
        needed_.add({Capability::StorageImageReadWithoutFormat});
      if (may_do_both || has_op(Op::ImageWrite)) needed_.add({Capability::StorageImageWriteWithoutFormat});
    }
    if (has_atomic_ && needed_.has(Capability::Int64)) needed_.add({Capability::Int64Atomics});
  }

  Shader& shader_;
  const CapabilitySet& declared_;
  std::vector<uint8_t> reached_;
  std::vector<Id> pending_;
  std::bitset<op_count> ops_;
  CapabilitySet needed_;
  size_t known_needs_ = 0;  // how many there were at the last catch_up()
  bool needs_all_ = false;
  bool has_new_op_ = false;
  bool has_atomic_ = false;
  bool has_unknown_set_ = false;
  bool has_unlisted_op_ = false;
  bool has_formatless_image_ = false;
};

}  // namespace

bool is_removable(spv::Capability capability) {
  const auto is_in = [&](std::span<const spv::Capability> list) {
    return std::ranges::find(list, capability) != list.end();
  };
  return is_in(by_grammar) || is_in(by_type) || is_in(storage_8) || is_in(storage_16) || is_in(descriptor_indexing);
}

std::optional<CapabilitySet> find_needed_capabilities(Shader& shader, const CapabilitySet& declared) {
  return Survey(shader, declared).run();
}

}  // namespace sheen
