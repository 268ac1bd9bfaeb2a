#include "analysis/memory.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "analysis/layout.h"
#include "ir/annotations.h"
#include "ir/constants.h"
#include "ir/entry_points.h"

namespace sheen {
namespace {

using spv::Decoration;

// Buffers and images are one region, since an application may bind the same memory as both. Private and Function
// variables are spread over many, so that a store to one seldom hides what is known of another.
enum Region : uint8_t {
  Buffers,
  Workgroup,
  Outputs,
  OtherShared,
  UnknownPrivate,
  FirstPrivate,
  UnknownFunction = 16,
  FirstFunction,
  RegionCount = 64,
};

constexpr Regions bit(uint32_t region) { return Regions{1} << region; }
constexpr Regions shared_regions = bit(UnknownPrivate) - 1;
constexpr Regions function_regions = ~(bit(UnknownFunction) - 1);
constexpr Regions private_regions = ~shared_regions & ~function_regions;

// Inputs that demotion, a shader call or a reported intersection can change, whether or not they say Volatile.
bool changes_while_running(spv::BuiltIn built_in) {
  switch (built_in) {
    case spv::BuiltIn::HelperInvocation:
    case spv::BuiltIn::RayTmaxKHR:
    case spv::BuiltIn::HitTNV:
    case spv::BuiltIn::HitTriangleVertexPositionsKHR:  // so that a copy made before a call is not bypassed
    case spv::BuiltIn::SMIDNV:
    case spv::BuiltIn::WarpIDNV:
    case spv::BuiltIn::SubgroupSize:
    case spv::BuiltIn::SubgroupLocalInvocationId:
    case spv::BuiltIn::SubgroupEqMask:
    case spv::BuiltIn::SubgroupGeMask:
    case spv::BuiltIn::SubgroupGtMask:
    case spv::BuiltIn::SubgroupLeMask:
    case spv::BuiltIn::SubgroupLtMask: return true;
    default: return false;
  }
}

// An index as a value plus a constant.
std::pair<Id, uint32_t> split_offset(const Shader& shader, Id index) {
  if (const std::optional<uint32_t> known = constant_index(shader, index)) return {Id{}, *known};
  if (const Inst& inst = shader[index]; inst.op == Op::IAdd) {
    if (const std::optional<uint32_t> offset = constant_index(shader, inst.operand(1)))
      return {inst.operand(0), *offset};
  }
  return {index, 0};
}

bool may_be_fragment_code(const Shader& shader) {
  return shader.has_capability(spv::Capability::Linkage) || has_stage(shader, Stage::Fragment);
}

}  // namespace

DerefPath::DerefPath(const Shader& shader, Id deref) : root(shader.resolve(deref)) {
  for (; is_access_chain(shader.op(root)); root = shader.resolve(shader[root].operand(0))) {
    for (const Id index : std::views::reverse(shader[root].operands().subspan(1)))
      indices.push_back(shader.resolve(index));
  }
  std::ranges::reverse(indices);
}

bool stays_in_bounds(const Shader& shader, const Place& place) {
  Id type = held_type(shader, place.root);
  for (const Id index : place.path) {
    const std::optional<uint32_t> known = constant_index(shader, index);
    if (!known || *known >= element_count(shader, type)) return false;
    type = element_type(shader, type, *known);
  }
  return true;
}

bool is_plain_access(const Inst& access) {
  constexpr auto hints = static_cast<uint32_t>(spv::MemoryAccessMask::Aligned | spv::MemoryAccessMask::Nontemporal);
  if (access.flags.any(Flag::Pinned)) return false;
  return access.literals().empty() || (access.op != Op::CopyMemory && (access.literal(0) & ~hints) == 0);
}

const MemoryModel::Root& MemoryModel::root(Id deref) {
  const Id start = root_of(shader_, deref);
  Root& info = roots_[start];
  if (!info.known) info = classify(start);
  return info;
}

MemoryModel::Root MemoryModel::classify(Id root) {
  // Two imports may turn out to be one variable, so each counts as a pointer of unknown origin.
  const bool is_variable = shader_.op(root) == Op::Variable && !(shader_.is_global(root) && is_imported(shader_, root));
  const Mode mode = mode_of(shader_, root);
  Root info{.region = OtherShared, .known = true};
  const auto spread = [&](uint32_t unnamed, uint32_t end, Regions any) {
    info.region = static_cast<uint8_t>(is_variable ? unnamed + 1 + variable_count_++ % (end - unnamed - 1) : unnamed);
    info.written = is_variable ? bit(unnamed) : any;
    info.distinct = is_variable;
  };
  switch (mode) {
    case Mode::Function: spread(UnknownFunction, RegionCount, function_regions); break;
    case Mode::Private: spread(UnknownPrivate, UnknownFunction, private_regions); break;
    case Mode::Input:
    case Mode::UniformConstant:
    case Mode::PushConstant: info.immutable = true; break;
    case Mode::Uniform:
      info.immutable = is_variable && has_decoration(shader_, without_array_levels(shader_, held_type(shader_, root)),
                                                     Decoration::Block);
      [[fallthrough]];
    case Mode::StorageBuffer:
    case Mode::PhysicalStorageBuffer:
    case Mode::ShaderRecordBufferKHR: info.region = Buffers; break;
    case Mode::Workgroup:
      info.region = Workgroup;
      info.distinct = is_variable && !shader_.has_capability(spv::Capability::WorkgroupMemoryExplicitLayoutKHR);
      break;
    case Mode::Output:
      info.region = Outputs;
      info.distinct = is_variable;
      break;
    case Mode::RayPayloadKHR:
    case Mode::IncomingRayPayloadKHR:
    case Mode::CallableDataKHR:
    case Mode::IncomingCallableDataKHR:
    case Mode::HitAttributeKHR:
    case Mode::TaskPayloadWorkgroupEXT: info.distinct = is_variable; break;
    default: info.coherent = true; info.written = shared_regions;
  }
  info.written |= bit(info.region);
  info.may_ignore_stores = info.region == Buffers && may_be_fragment_code(shader_);
  info.may_end_early = mode == Mode::Uniform || mode == Mode::StorageBuffer;
  const bool is_shared = mode != Mode::Function && mode != Mode::Private && mode != Mode::UniformConstant;
  if (shader_.op(root) == Op::Variable || is_shared) read_decorations(root, info);
  // The variable that it came from may be volatile or coherent.
  if (!is_variable && is_shared &&
      (mode != Mode::PhysicalStorageBuffer || shader_.op(shader_.type_of(root)) != Op::TypePointer)) {
    info.coherent = true;
    info.is_volatile |= declares_volatile_memory();
  }
  if (info.is_volatile || info.coherent) info.immutable = false;
  return info;
}

// A decoration on one member of a block counts for the whole, where that is the safe side.
void MemoryModel::read_decorations(Id variable, Root& info) {
  if (mode_of(shader_, variable) == Mode::UniformConstant) return;  // they describe the image, not its handle
  const Id block = without_array_levels(shader_, held_type(shader_, variable));
  for (const Id target : {variable, block}) {
    for (const Id id : annotations_of(shader_, target)) {
      const Inst& annotation = shader_[id];
      if (is_name(annotation.op)) continue;
      switch (decoration_of(annotation)) {
        case Decoration::Volatile: info.is_volatile = true; break;
        case Decoration::Coherent: info.coherent = true; break;
        case Decoration::Aliased:
          info.distinct = false;
          if (info.region == Buffers) info.immutable = false;
          break;
        case Decoration::Restrict:
          if (target == variable && shader_.op(variable) == Op::Variable && !has_array_pointee(variable))
            info.distinct = true;
          break;
        case Decoration::BuiltIn:
          if (changes_while_running(static_cast<spv::BuiltIn>(annotation.literals().back()))) info.immutable = false;
          break;
        default: break;
      }
    }
  }
  if (shader_.op(block) != Op::TypeStruct || info.region >= UnknownPrivate) return;
  for (const Id member : shader_[block].operands()) {
    const Sharing& nested = sharing_within(member);
    info.is_volatile |= nested.is_volatile;
    info.coherent |= nested.coherent;
  }
  if (info.region == Buffers && info.distinct && has_decoration(shader_, variable, Decoration::NonWritable))
    info.immutable = true;
}

const MemoryModel::Sharing& MemoryModel::sharing_within(Id type) {
  const auto is_known = [&](Id id) {
    return sharing_.get(id).known || (!is_array(shader_, id) && !is_aggregate(shader_, id));
  };
  describe_parts_first(shader_, type, is_known, [&](Id id) {
    Sharing& sum = sharing_[id] = {true, has_decoration_within(shader_, id, {Decoration::Volatile}),
                                   has_decoration_within(shader_, id, {Decoration::Coherent})};
    for (const Id part : shader_[id].operands()) {
      sum.is_volatile |= sharing_.get(part).is_volatile;
      sum.coherent |= sharing_.get(part).coherent;
    }
  });
  return sharing_.get(type);
}

bool MemoryModel::declares_volatile_memory() {
  if (!declares_volatile_memory_) {
    declares_volatile_memory_ = std::ranges::any_of(shader_.globals, [&](Id id) {
      if (shader_.op(id) == Op::TypeStruct) return sharing_within(id).is_volatile;
      return has_decoration(shader_, id, Decoration::Volatile) && !has_decoration(shader_, id, Decoration::BuiltIn);
    });
  }
  return *declares_volatile_memory_;
}

bool MemoryModel::has_array_pointee(Id pointer) const { return is_array(shader_, held_type(shader_, pointer)); }

Regions MemoryModel::clobbered_by(const Inst& inst) {
  if (inst.op == Op::Store && is_plain_access(inst)) return root(pointer_of(inst)).written;
  if (inst.op == Op::ImageWrite) return bit(Buffers);
  if (!inst.has(Trait::Writes)) return 0;
  Regions regions = shared_regions;
  if (inst.op == Op::FunctionCall || inst.has(Trait::Unlisted)) regions |= private_regions;
  for (const Id operand : inst.operands()) {
    if (is_pointer(shader_, shader_.type_of(operand))) regions |= root(operand).written;
  }
  return regions;
}

bool MemoryModel::differ(Id first_index, Id second_index) const {
  const auto [first_base, first_offset] = split_offset(shader_, first_index);
  const auto [second_base, second_offset] = split_offset(shader_, second_index);
  return first_base == second_base && first_offset != second_offset;
}

bool MemoryModel::may_overlap(const Place& first, const Place& second) {
  if (first.root != second.root) {
    const bool are_variables = shader_.op(first.root) == Op::Variable && shader_.op(second.root) == Op::Variable;
    return !are_variables || (!root(first.root).distinct && !root(second.root).distinct);
  }
  const size_t common = std::min(first.path.size(), second.path.size());
  // Two descriptors of one array may be bound to overlapping ranges.
  const bool picks_descriptor = root(first.root).region == Buffers && shader_.is_global(root_of(shader_, first.root)) &&
                                has_array_pointee(root_of(shader_, first.root));
  if (picks_descriptor && common > 0 && first.path[0] != second.path[0]) return true;
  for (size_t index = 0; index < common; ++index) {
    if (differ(first.path[index], second.path[index])) return false;
  }
  return true;
}

// A descriptor may be unbound, or its buffer short, where the program does not touch it.
bool MemoryModel::is_always_loadable(Id deref) {
  const Place place = place_of(shader_, deref);
  if (shader_.op(place.root) != Op::Variable || root(deref).is_volatile) return false;
  const Mode mode = mode_of(shader_, deref);
  // Vulkan lets a shader read these only if it has hit a triangle.
  if (mode == Mode::Input && built_in_of(shader_, place.root) == spv::BuiltIn::HitTriangleVertexPositionsKHR)
    return false;
  return (mode == Mode::Input || mode == Mode::PushConstant || mode == Mode::Function || mode == Mode::Private) &&
         stays_in_bounds(shader_, place);
}

}  // namespace sheen
