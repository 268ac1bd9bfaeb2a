#include "execute/interpreter/binder.h"

namespace sheen::run::cpu {

Binder::Binder(const Program& program, const Dispatch& work, Probe* probe)
    : program_(program), work_(work), push_constants_(work.push_constants) {
  resources_ = {.groups = work.groups, .regions = {{}}, .probe = probe};
  push_address_ = add_region(&push_constants_, 0, push_constants_.size());
  for (const DeviceAddress& address : work.addresses) {
    if (!targets_.contains(address.target))
      targets_[address.target] = add_region(address.target, 0, address.target->size());
  }
  for (const Binding& binding : work.bindings) bound_[{binding.set, binding.binding}] = add_binding(binding);
  resources_.addresses = addresses_for(program);
  relocate(1);
}

std::vector<uint64_t> Binder::addresses_for(const Program& program) const {
  std::vector<uint64_t> addresses;
  for (const Global& global : program.globals) {
    const auto found = bound_.find(binding_of(program.shader, global.variable));
    const uint64_t bound = found != bound_.end() ? found->second : 0;
    addresses.push_back(global.mode == Mode::PushConstant ? push_address_ : bound);
  }
  return addresses;
}

uint64_t Binder::add_region(Memory* memory, size_t start, size_t size) {
  Region& region = resources_.regions.emplace_back();
  if (memory != nullptr) region = {.bytes = memory->data() + start, .size = size, .shadow_offset = start};
  if (memory != nullptr && memory != &push_constants_ && resources_.probe != nullptr) {
    region.shadow = &resources_.probe->shadows[memory];
    *region.shadow = {memory->size(), static_cast<uint32_t>(std::countr_zero(program_.smallest_access))};
  }
  return address_of_region(resources_.regions.size() - 1);
}

uint64_t Binder::add_binding(const Binding& binding) {
  if (binding.elements.empty()) return 0;
  const size_t first = resources_.regions.size();
  for (const Descriptor& element : binding.elements) {
    add_region(element.memory, element.start(), element.memory != nullptr ? element.size() : 0);
    resources_.regions.back().descriptor = &element;
    if (element.scene != nullptr)
      resources_.regions.back().scene = &scenes_.try_emplace(element.scene, *element.scene).first->second;
  }
  resources_.regions[first].array_length = static_cast<uint32_t>(binding.elements.size());
  return address_of_region(first);
}

void Binder::relocate(uint64_t sign) {
  for (const DeviceAddress& address : work_.addresses) {
    char* bytes = (address.holder != nullptr ? *address.holder : push_constants_).data() + address.offset;
    write_bits(bytes, 8, read_bits(bytes, 8) + sign * targets_[address.target]);
  }
}

}  // namespace sheen::run::cpu
