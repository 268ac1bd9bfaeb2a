// The options of the lowerings, a struct for each pass that has any. docs/reference/lowering.md describes the passes.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sheen {

// A set of storage classes, joined with `|`.
using Modes = uint32_t;

namespace modes {
inline constexpr Modes local = 1 << 0;  // Function and Private
inline constexpr Modes input = 1 << 1;
inline constexpr Modes output = 1 << 2;
inline constexpr Modes uniform = 1 << 3;  // uniform buffers
inline constexpr Modes storage = 1 << 4;  // storage buffers, in either storage class
inline constexpr Modes push_constant = 1 << 5;
inline constexpr Modes shared = 1 << 6;    // Workgroup
inline constexpr Modes physical = 1 << 7;  // PhysicalStorageBuffer
inline constexpr Modes handle = 1 << 8;    // UniformConstant
inline constexpr Modes other = 1 << 9;
inline constexpr Modes all = ~Modes{0};
}  // namespace modes

// What lower-textures can remove, joined with `|`.
namespace texture_features {
inline constexpr uint32_t projection = 1 << 0;
inline constexpr uint32_t offsets = 1 << 1;         // of fetches, gathers and rectangles
inline constexpr uint32_t sample_offsets = 1 << 2;  // the others; inexact if two levels are blended
inline constexpr uint32_t four_offsets = 1 << 3;    // of a gather
inline constexpr uint32_t gradients = 1 << 4;       // of any image but a cube; anisotropic filtering is lost
inline constexpr uint32_t cube_gradients = 1 << 5;
inline constexpr uint32_t rectangles = 1 << 6;
inline constexpr uint32_t level_sizes = 1 << 7;  // queries of the size of any level but the first
inline constexpr uint32_t exact = projection | offsets | four_offsets | rectangles | level_sizes;
inline constexpr uint32_t all = exact | sample_offsets | gradients | cube_gradients;
}  // namespace texture_features

// What lower-subgroups can remove, joined with `|`.
namespace subgroup_features {
inline constexpr uint32_t extensions = 1 << 0;  // the ops of SPV_KHR_shader_ballot and SPV_KHR_subgroup_vote
inline constexpr uint32_t elect = 1 << 1;
inline constexpr uint32_t votes = 1 << 2;
inline constexpr uint32_t all_equal = 1 << 3;
inline constexpr uint32_t ballot_queries = 1 << 4;
inline constexpr uint32_t masks = 1 << 5;  // the built-ins such as SubgroupLtMask
inline constexpr uint32_t relative_shuffles = 1 << 6;
inline constexpr uint32_t rotations = 1 << 7;
inline constexpr uint32_t quads = 1 << 8;
inline constexpr uint32_t reductions = 1 << 9;
inline constexpr uint32_t scans = 1 << 10;
inline constexpr uint32_t clusters = 1 << 11;    // clustered reductions
inline constexpr uint32_t wide_moves = 1 << 12;  // shuffles and broadcasts of 64 bits
inline constexpr uint32_t all = (1 << 13) - 1;
}  // namespace subgroup_features

// Ops by their names, such as "FSub".
using OpNames = std::vector<std::string>;

struct LoweringOptions {
  struct IndirectDerefs {
    Modes modes = modes::local;
    uint32_t most_elements = 16;  // that one access may choose between
  } indirect_derefs;

  struct UnusedVariables {
    Modes modes = modes::all;
  } unused_variables;

  struct Scratch {
    uint32_t least_bytes = 0;  // smaller variables stay
  } scratch;

  struct IoToTemporaries {
    Modes modes = modes::input | modes::output;
  } io_to_temporaries;

  struct Io {
    Modes modes = modes::input | modes::output;
  } io;

  struct SystemValues {
    bool derive_ids = true;  // compute GlobalInvocationId and LocalInvocationIndex from the other ids
  } system_values;

  struct ExplicitIo {
    Modes modes = modes::uniform | modes::storage | modes::push_constant | modes::shared | modes::physical;
    uint32_t buffer_alignment = 16;  // the power of two that the start of every bound buffer is a multiple of
  } explicit_io;

  // A vector access beyond these limits is split.
  struct MergeAccesses {
    uint32_t most_bytes = 16;
    bool aligned = false;  // make no access that is wider than its alignment
  } merge_accesses;

  struct BoundsChecks {
    Modes modes = modes::uniform | modes::storage;  // or local, or shared
  } bounds_checks;

  // The counters of binding N move to a storage buffer at binding `first_binding` + N of `set`.
  struct AtomicCounters {
    uint32_t set = 1;
    uint32_t first_binding = 0;
  } atomic_counters;

  struct BufferAddresses {
    enum class Format : uint8_t { BaseOffset, Flat };  // a flat address includes the offset

    Modes modes = modes::uniform | modes::storage | modes::physical;
    Format format = Format::BaseOffset;
  } buffer_addresses;

  // The narrowest and the widest scalar that the target loads and stores.
  struct AccessSizes {
    Modes modes = modes::uniform | modes::storage | modes::push_constant | modes::physical;
    uint32_t least_bits = 32;  // 8, 16 or 32
    uint32_t most_bits = 32;   // 32 or 64
  } access_sizes;

  struct Scalarize {
    OpNames only;  // empty for all
    OpNames except;
    uint32_t packed_bits = 0;  // componentwise arithmetic stays on vectors of up to this size
  } scalarize;

  // The narrowest numbers that the target computes with.
  struct BitSizes {
    uint32_t least_int_bits = 32;    // 8, 16 or 32
    uint32_t least_float_bits = 32;  // 16 or 32
    OpNames only;                    // empty for all
    OpNames except;
  } bit_sizes;

  struct LateAlgebra {
    bool fuse = false;  // make an Fma of a product and the sum that is its only use
    OpNames lacks;      // "all" stands for every op that can be replaced, apart from Fma
  } late_algebra;

  struct Textures {
    uint32_t features = texture_features::exact;
  } textures;

  // Which layer of an attachment a fragment reads. Auto is View if the shader declares MultiView, and else Layer.
  struct InputAttachments {
    enum class Layer : uint8_t { Auto, Ignored, Layer, View };

    Layer layer = Layer::Auto;
  } input_attachments;

  struct NonUniform {
    Modes modes = modes::uniform | modes::storage | modes::handle;
  } non_uniform;

  struct Subgroups {
    uint32_t features = subgroup_features::all;
    uint32_t most_lanes = 128;  // a power of two
    bool fixed_size = false;    // every subgroup has just that many
  } subgroups;

  // Which of its optional steps `backend` takes.
  struct Backend {
    bool split_int64 = true;
    bool bounds_checks = false;
    bool buffer_addresses = false;
    bool textures = false;
    bool input_attachments = false;
    bool non_uniform = false;
    bool subgroups = false;
    bool shared_initializers = false;
    bool bit_sizes = false;
    bool access_sizes = false;
  } backend;
};

}  // namespace sheen
