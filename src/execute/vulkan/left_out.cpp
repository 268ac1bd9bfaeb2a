// All that is built of this folder without Vulkan.

#include "execute/vulkan/vulkan_device.h"
#include "external/library.h"

namespace sheen::run {

std::unique_ptr<Device> make_vulkan_device(uint32_t /*repeats*/) { libraries::vulkan.refuse(); }

// Without the headers, the spelling has to tell. A script that asks for a mistyped feature is then skipped.
bool is_vulkan_feature(std::string_view name) {
  return name.starts_with("SubgroupSupported") || (!name.empty() && name[0] >= 'a' && name[0] <= 'z');
}

}  // namespace sheen::run
