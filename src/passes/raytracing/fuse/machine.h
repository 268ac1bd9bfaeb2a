// The state through which the stages of a fused pipeline talk to one another. Its registers are private variables,
// which become plain values once everything is inlined.
#pragma once

#include "passes/raytracing/fuse.h"
#include "passes/raytracing/fuse/code.h"
#include "passes/raytracing/words.h"

namespace sheen::rt {

// What an any-hit shader made of a hit.
enum Verdict : uint8_t { Accept, Ignore, AcceptAndStop };
// Ray queries number them so.
enum Hit : uint8_t { Candidate, Committed };
// The kinds that an intersection shader reports are below these.
inline constexpr uint32_t front_facing_triangle = 0xFE;
inline constexpr uint32_t back_facing_triangle = 0xFF;

// Registers that hold a value in the layout of words.h.
using Bank = std::vector<Id>;

// A variable whose block is one array of words; of a run-time length if that is 0.
Id add_word_block(Shader& shader, std::string_view name, Mode mode, uint32_t length);

struct Machine {
  Machine(Shader& fused, const std::vector<Group>& pipeline_groups, uint32_t descriptor_set, uint32_t first_binding);

  Id add_register(Id type);
  // The only variable for a built-in of compute shaders, however the stages declare it. The first gives it its type.
  Id input(spv::BuiltIn built_in, Id type);
  void widen(Bank& bank, size_t words);
  void put(Code& code, Bank& bank, Id value);
  Id get(Code& code, Bank& bank, Id type);
  Bank& bank_for(Mode payload) {
    return payload == Mode::RayPayloadKHR || payload == Mode::IncomingRayPayloadKHR ? ray_payload : callable_data;
  }

  Id table_word(Builder& builder, Id index) const;
  Id header_word(Code& code, uint32_t offset) const { return code.load(table_word(code, code.word(offset / 4))); }
  Id launch_size(Code& code) const;
  // Sets `record` and `group`. An index outside the region finds no group.
  void find_record(Code& code, table::Region region, Id index) const;
  // Calls the shader that `group` has for a stage, if it has one and `wanted` holds for it.
  void run_stage(Code& code, RayStage stage, const std::function<Id(uint32_t shader)>& function_of,
                 bool (*wanted)(const Group&) = nullptr) const;
  bool has_stage(RayStage stage) const;
  Id ask(Code& code, Op getter, Id type, Hit hit) const { return code.emit(getter, type, {query, code.word(hit)}); }
  void raise(Code& code, uint32_t status_bit) const;

  Shader& shader;
  const std::vector<Group>& groups;
  WordLayout layout{shader};
  Id word = word_type(shader);
  Id real = float_type(shader, 32);
  Id vec3 = vector_type(shader, real, 3);
  Id table;
  Id status;
  std::map<spv::BuiltIn, Id> inputs;
  Id launch_id = input(spv::BuiltIn::GlobalInvocationId, vector_type(shader, word, 3));

  // The arguments of a call.
  Bank scene_indices;
  Id scene_address = add_register(vector_type(shader, word, 2));
  Id flags = add_register(word);
  Id cull_mask = add_register(word);
  Id record_offset = add_register(word);
  Id record_stride = add_register(word);
  Id record_index = add_register(word);  // of a miss or callable shader
  Id origin = add_register(vec3);
  Id t_min = add_register(real);
  Id direction = add_register(vec3);
  Id t_max = add_register(real);
  Bank ray_payload;
  Bank callable_data;

  // For the stage that is about to run.
  Id record = add_register(word);  // the index of its first word in the table
  Id group = add_register(word);   // as its handle has it
  Id t = add_register(real);
  Id hit_kind = add_register(word);
  Bank attributes;

  // During traversal. Rays never overlap: a shader that may trace reads what it needs of the query before it does.
  Id query = add_register(shader.intern(Op::TypeRayQueryKHR));
  Id verdict = add_register(word);
  Id closest = add_register(real);  // of the hits so far, or else t_max
  Id stopped = add_register(bool_type(shader));
  Id reported = add_register(bool_type(shader));  // the current box has an accepted hit
  Id reported_kind = add_register(word);
  Bank reported_attributes;
  Id committed_kind = add_register(word);  // of the reported hit that the query has kept
  Bank committed_attributes;
};

// Makes the machine's banks wide enough for every payload that the function passes.
void reserve_payloads(Machine& machine, Id function);

// Connects a flattened shader to the machine: its built-ins, payloads, attributes and record, and the ways in which it
// ends a ray. Only its calls and reports remain of ray tracing.
void lower_stage_interface(Machine& machine, RayStage stage, Id function);

}  // namespace sheen::rt
