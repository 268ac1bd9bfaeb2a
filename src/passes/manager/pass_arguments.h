// The arguments of passes, and their spelling in a list of passes: `name(key=value,key=value)`.
#pragma once

#include "passes/interface/blocks.h"
#include "passes/interface/descriptors.h"
#include "passes/interface/interface.h"
#include "passes/interface/numbering.h"
#include "passes/interface/semantics.h"
#include "passes/interface/stages.h"
#include "passes/opt/passes.h"
#include "sheen/lowering.h"
#include "sheen/specialize.h"

namespace sheen {

// A member for each pass that takes any.
struct PassArguments : LoweringOptions {
  Unrolling unroll;
  KeptDeclarations kept{.outputs = true};
  DescriptorSetMove set_move;
  std::vector<SpecValue> spec_defaults;

  std::vector<BindingRule> binding_rules;
  BindingShift binding_shift;
  BindingCompaction binding_compaction;
  ConflictResolution conflicts;
  std::vector<LocationRule> location_rules;
  LocationShift location_shift;
  LocationCompaction location_compaction;
  PushConstantsToBuffer to_buffer;
  BufferToPushConstants to_push_constants;
  StructPacking struct_packing;
  SamplerSplit sampler_split;
  std::vector<BindingSlot> combined_slots;
  DescriptorSplit descriptor_split;
  DeadMembers dead_members;
  DeadComponents dead_components;
  EntryPointRenaming renaming;
  EntryPointChoice extraction;
  YFlip y_flip;
  DepthRemap depth_remap;
  OpenGlPort opengl_port;
  MaximalReconvergence reconvergence;
};

// Sets the arguments that `call` gives. Throws a CompileError for a key that its pass lacks, or a bad value.
void read_pass_arguments(std::string_view call, PassArguments& arguments);

}  // namespace sheen
