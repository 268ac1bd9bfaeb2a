#include "execute/scripts/moved_resources.h"

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "support/error.h"

namespace sheen::script {
namespace {

using Site = nlohmann::json;
using SetAndBinding = std::pair<uint32_t, uint32_t>;
using MovedBindings = std::map<SetAndBinding, run::Binding>;

SetAndBinding slot_at(const Site& site) { return {site.value("set", 0U), site.value("binding", 0U)}; }
bool is_pushed(const Site& site) { return site["kind"] == "push_constants"; }

DescriptorKind kind_at(const Site& site) {
  auto kind = DescriptorKind::Sampler;
  while (kind != DescriptorKind::LooseUniform && site["kind"] != names_of(kind).word)
    kind = static_cast<DescriptorKind>(static_cast<int>(kind) + 1);
  return kind;
}

void copy_member(const Site& from, const Site& to, std::string_view source, run::Memory& target) {
  if (from.value("name", "").find("[0]") != std::string::npos)
    fail<run::Unsupported>("the passes change the layout of an array of structs or arrays");
  const auto step = [](const Site& site) {
    return site.value("matrix_stride", site.value("array_stride", site.value("size", size_t{0})));
  };
  const size_t size = from["size"];
  for (size_t done = 0, place = to["offset"]; done < size; done += step(from), place += step(to)) {
    const size_t start = std::min(source.size(), from["offset"].get<size_t>() + done);
    source.copy(&target.at(place), std::min({step(from), step(to), size - done}), start);
  }
}

// The moves of one pass.
class MoveStep {
 public:
  MoveStep(const run::Dispatch& before, std::deque<run::Memory>& new_buffers)
      : before_(before), new_buffers_(new_buffers) {}

  void add(const Site& from, const Site& to) {
    if (from.contains("offset") && !to.is_null() && from["kind"] != "atomic_counter") {
      if (block_) copy_member(from, to, bytes_at(from), *block_);
    } else if (from.contains("size") && !to.is_null()) {
      move_block(from, to);
    } else if (from.contains("binding") && to.contains("binding")) {
      move_descriptor(from, to);
    }
  }

  MovedBindings bindings;
  const run::Memory* push_constants = nullptr;

 private:
  std::string_view bytes_at(const Site& site) const {
    if (is_pushed(site)) return before_.push_constants;
    const run::Binding* buffer = before_.find(slot_at(site).first, slot_at(site).second);
    if (!buffer || !buffer->elements.at(0).memory) return {};
    return std::string_view(*buffer->elements[0].memory)
        .substr(buffer->elements[0].start(), buffer->elements[0].size());
  }

  void move_block(const Site& from, const Site& to) {
    if (kind_at(to) == DescriptorKind::StorageBuffer || to.contains("count"))
      fail<run::Unsupported>("the passes change the layout of a storage buffer, or of an array of buffers");
    block_ = &new_buffers_.emplace_back(bytes_at(from));
    block_->resize((to["size"].get<size_t>() + 3) / 4 * 4);
    const auto [set, binding] = slot_at(to);
    if (is_pushed(to))
      push_constants = block_;
    else
      bindings[{set, binding}] = {set, binding, DescriptorKind::UniformBuffer, {{.memory = block_}}};
  }

  void move_descriptor(const Site& from, const Site& to) {
    const run::Binding* source = before_.find(slot_at(from).first, slot_at(from).second);
    if (!source || from.value("element", 0U) >= source->elements.size()) return;
    run::Binding moved = *source;
    std::tie(moved.set, moved.binding) = slot_at(to);
    if (from.contains("element")) moved.elements = {source->elements[from["element"].get<size_t>()]};
    if (!run::is_dynamic(moved.kind)) moved.kind = kind_at(to);
    const auto [place, is_new] = bindings.try_emplace(slot_at(to), moved);
    if (is_new || (kind_at(from) != DescriptorKind::Sampler && moved.kind != DescriptorKind::Sampler)) return;
    // An image and a sampler at one binding.
    place->second.kind = DescriptorKind::CombinedImageSampler;
    for (size_t index = 0; run::Descriptor& image : place->second.elements)
      image.sampler = moved.elements[index++ % moved.elements.size()].sampler;
  }

  const run::Dispatch& before_;
  std::deque<run::Memory>& new_buffers_;
  run::Memory* block_ = nullptr;  // whose members come next
};

// What no move lands on stays, since an alias may still be there.
void rebind(run::Dispatch& work, const MovedBindings& moved) {
  std::erase_if(work.bindings, [&](const run::Binding& old) { return moved.contains({old.set, old.binding}); });
  for (const auto& [slot, binding] : moved) work.bindings.push_back(binding);
}

}  // namespace

void MovedResources::add(const std::string& report, std::string& entry_point) {
  if (report.empty()) return;
  const Site passes = Site::parse(report)["passes"];
  for (const Site& pass : passes) {
    for (const Site& move : pass["moves"]) {
      const Site& to = move["to"];
      if (!to.is_null() && to["kind"] == "entry_point" && move["from"].value("name", "") == entry_point)
        entry_point = to["name"];
    }
  }
  if (std::ranges::count(reports_, report) == 0) reports_.push_back(report);
}

void MovedResources::follow(run::Dispatch& work) {
  new_buffers_.clear();
  MovedBindings all;
  const run::Dispatch before = reports_.empty() ? run::Dispatch{} : work;
  for (const std::string& report : reports_) {
    run::Dispatch own = before;
    MovedBindings moved;
    const Site passes = Site::parse(report)["passes"];
    for (const Site& pass : passes) {
      if (reports_.size() > 1 && (pass["pass"] == "compact-bindings" || pass["pass"] == "split-descriptors"))
        fail<run::Unsupported>("{} numbers each shader of the pipeline by itself", pass["pass"].get<std::string>());
      MoveStep step(own, new_buffers_);
      for (const Site& move : pass["moves"]) step.add(move["from"], move["to"]);
      rebind(own, step.bindings);
      if (step.push_constants) work.push_constants = own.push_constants = *step.push_constants;
      step.bindings.merge(moved);
      moved = std::move(step.bindings);
    }
    all.merge(moved);
  }
  rebind(work, all);
}

}  // namespace sheen::script
