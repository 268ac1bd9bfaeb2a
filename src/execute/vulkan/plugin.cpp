// The plug-in that links the Vulkan loader, so that the program need not.

#include <vulkan/vulkan_core.h>

extern "C" [[gnu::visibility("default")]] PFN_vkVoidFunction sheen_find_vulkan_function(VkInstance instance,
                                                                                        const char* name) {
  return vkGetInstanceProcAddr(instance, name);
}
