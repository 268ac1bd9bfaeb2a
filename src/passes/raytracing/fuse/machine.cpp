#include "passes/raytracing/fuse/machine.h"

#include <algorithm>

#include "ir/annotations.h"
#include "passes/edit/declarations.h"

namespace sheen::rt {
namespace {

using spv::Decoration;

Id add_variable(Shader& shader, Mode mode, Id type) {
  return shader.add_global(Op::Variable, pointer_type(shader, mode, type), {}, {static_cast<uint32_t>(mode)});
}

Id add_buffer(Shader& shader, std::string_view name, uint32_t set, uint32_t binding) {
  const Id variable = add_word_block(shader, name, Mode::StorageBuffer, 0);
  decorate(shader, variable, Decoration::DescriptorSet, {set});
  decorate(shader, variable, Decoration::Binding, {binding});
  decorate(shader, variable, Decoration::Restrict);
  return variable;
}

}  // namespace

Id add_word_block(Shader& shader, std::string_view name, Mode mode, uint32_t length) {
  const Id variable = add_variable(shader, mode, word_block_type(shader, length, Decoration::Block));
  set_name(shader, variable, name);
  return variable;
}

Machine::Machine(Shader& fused, const std::vector<Group>& pipeline_groups, uint32_t descriptor_set,
                 uint32_t first_binding)
    : shader(fused),
      groups(pipeline_groups),
      table(add_buffer(shader, "sheen_table", descriptor_set, first_binding + table::binding)),
      status(add_buffer(shader, "sheen_status", descriptor_set, first_binding + status::binding)) {
  decorate(shader, table, Decoration::NonWritable);
}

Id Machine::add_register(Id type) { return add_variable(shader, Mode::Private, type); }

Id Machine::input(spv::BuiltIn built_in, Id type) {
  Id& variable = inputs[built_in];
  if (variable) return variable;
  variable = add_variable(shader, Mode::Input, type);
  decorate(shader, variable, Decoration::BuiltIn, {static_cast<uint32_t>(built_in)});
  return variable;
}

void Machine::widen(Bank& bank, size_t words) {
  while (bank.size() < words) bank.push_back(add_register(word));
}

void Machine::put(Code& code, Bank& bank, Id value) {
  const std::vector<Id> words = layout.to_words(code, value);
  widen(bank, words.size());
  for (size_t index = 0; index < words.size(); ++index) code.store(bank[index], words[index]);
}

Id Machine::get(Code& code, Bank& bank, Id type) {
  std::vector<Id> words(layout.word_count(type));
  widen(bank, words.size());
  for (size_t index = 0; index < words.size(); ++index) words[index] = code.load(bank[index]);
  return layout.from_words(code, type, words);
}

Id Machine::table_word(Builder& builder, Id index) const {
  return builder.access_chain(table, {uint_constant(shader, 0), index});
}

Id Machine::launch_size(Code& code) const {
  const auto axis = [&](uint32_t index) { return header_word(code, table::launch_size + 4 * index); };
  return code.emit(Op::CompositeConstruct, vector_type(shader, word, 3), {axis(0), axis(1), axis(2)});
}

void Machine::find_record(Code& code, table::Region region, Id index) const {
  const uint32_t at = table::region_at(region);
  const Id offset = code.compute(Op::IMul, index, header_word(code, at + 4));
  const Id exists = code.test(Op::ULessThan, offset, header_word(code, at + 8));
  const Id byte = code.select_or_zero(exists, code.compute(Op::IAdd, header_word(code, at), offset));
  const Id first_word = code.compute(Op::ShiftRightLogical, byte, code.word(2));
  code.store(record, first_word);
  code.store(group, code.select_or_zero(exists, code.load(table_word(code, first_word))));
}

void Machine::run_stage(Code& code, RayStage stage, const std::function<Id(uint32_t)>& function_of,
                        bool (*wanted)(const Group&)) const {
  std::map<uint32_t, std::vector<uint32_t>> handles;  // by shader
  for (uint32_t index = 0; index < groups.size(); ++index) {
    if (groups[index][stage] && (!wanted || wanted(groups[index]))) handles[*groups[index][stage]].push_back(index + 1);
  }
  std::vector<Code::Case> cases;
  for (const auto& [index, values] : handles)
    cases.push_back({values, [&code, function = function_of(index)] { code.call(function); }});
  code.choose(code.load(group), cases);
}

bool Machine::has_stage(RayStage stage) const {
  return std::ranges::any_of(groups, [&](const Group& one) { return one[stage].has_value(); });
}

void Machine::raise(Code& code, uint32_t status_bit) const {
  const bool has_queue_families = shader.has_capability(spv::Capability::VulkanMemoryModel);
  const auto scope = static_cast<uint32_t>(has_queue_families ? spv::Scope::QueueFamily : spv::Scope::Device);
  const Id target = code.access_chain(status, {code.word(0), code.word(0)});
  code.emit(Op::AtomicOr, word, {target, code.word(scope), code.word(0), code.word(status_bit)});
}

}  // namespace sheen::rt
