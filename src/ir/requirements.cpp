#include "ir/requirements.h"

#include "ir/shader.h"

namespace sheen {
namespace {

struct CapabilityRow {
  Feature feature;
  spv::Capability capability;
};

struct ExtensionRow {
  Feature feature;
  uint32_t core_since;
  uint32_t name_index;
};

struct VersionRow {
  spv::Capability capability;
  uint32_t version;
};

#include "generated/requirements.inc"

static_assert(std::ranges::is_sorted(capability_rows, {}, &CapabilityRow::feature));
static_assert(std::ranges::is_sorted(extension_rows, {}, &ExtensionRow::feature));

// The ops, and the enumerants below 64, that may need more than Shader.
class AdvancedFeatures {
 public:
  constexpr AdvancedFeatures() {
    for (const CapabilityRow& row : capability_rows) {
      if (row.capability != spv::Capability::Shader && row.capability != spv::Capability::Matrix) add(row.feature);
    }
    for (const ExtensionRow& row : extension_rows) add(row.feature);
  }

  constexpr bool may_hold(Feature feature) const {
    if (feature.group == 0) return ops_[feature.value];
    return feature.value >= 64 || (enumerants_[feature.group] >> feature.value & 1) != 0;
  }

 private:
  constexpr void add(Feature feature) {
    if (feature.group == 0) {
      ops_[feature.value] = true;
    } else if (feature.value < 64) {
      enumerants_[feature.group] |= uint64_t{1} << feature.value;
    }
  }

  bool ops_[op_count] = {};
  uint64_t enumerants_[257] = {};
};

constexpr AdvancedFeatures advanced_features;

}  // namespace

bool is_basic(Feature feature) { return !advanced_features.may_hold(feature); }

SmallVector<spv::Capability> capabilities_for(Feature feature) {
  SmallVector<spv::Capability> found;
  for (const CapabilityRow& row : std::ranges::equal_range(capability_rows, feature, {}, &CapabilityRow::feature))
    found.push_back(row.capability);
  return found;
}

SmallVector<std::string_view> extensions_for(Feature feature, uint32_t version) {
  SmallVector<std::string_view> found;
  for (const ExtensionRow& row : std::ranges::equal_range(extension_rows, feature, {}, &ExtensionRow::feature)) {
    if (version < row.core_since) found.push_back(extension_names[row.name_index]);
  }
  return found;
}

uint32_t least_version_for(spv::Capability capability) {
  const auto row = std::ranges::find(version_rows, capability, &VersionRow::capability);
  return row != std::end(version_rows) ? row->version : spirv_version(1, 0);
}

void CapabilitySet::add(ListView<spv::Capability> capabilities) {
  for (const spv::Capability capability : capabilities) {
    if (!has(capability)) members_.push_back(capability);
  }
}

void CapabilitySet::declare(spv::Capability capability) {
  size_t next = members_.size();
  add({capability});
  for (; next < members_.size(); ++next) add_required_by(Feature(members_[next]));
}

}  // namespace sheen
