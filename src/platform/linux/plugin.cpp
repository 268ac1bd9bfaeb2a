#include "platform/plugin.h"

#include <dlfcn.h>
#include <unistd.h>

#include <array>
#include <climits>
#include <span>
#include <vector>

#include "platform/files.h"
#include "support/error.h"

namespace sheen {
namespace {

// Where the loader looks for the libraries of the program, or of the shared library that Sheen is linked into.
std::vector<std::string> library_folders() {
  Dl_info info{};
  void* object = nullptr;
  Dl_serinfo sizes{};
  if (dladdr1(reinterpret_cast<void*>(&library_folders), &info, &object, RTLD_DL_LINKMAP) == 0 ||
      dlinfo(object, RTLD_DI_SERINFOSIZE, &sizes) != 0)
    return {};
  std::vector<Dl_serinfo> list(sizes.dls_size / sizeof sizes + 1, sizes);
  if (dlinfo(object, RTLD_DI_SERINFO, list.data()) != 0) return {};
  std::vector<std::string> folders;
  for (const Dl_serpath& path : std::span(&list[0].dls_serpath[0], sizes.dls_cnt)) folders.emplace_back(path.dls_name);
  return folders;
}

std::string find_plugin(const char* plugin) {
  std::array<char, PATH_MAX> program{};
  if (readlink("/proc/self/exe", program.data(), program.size() - 1) < 0) {
    fail("cannot find the plug-in {}.so without /proc/self/exe", plugin);
  }
  const std::string_view folder = folder_of(program.data());
  for (const char* prefix : {"", "../", "../../"}) {
    std::string path = formatted("{}{}lib/sheen/{}.so", folder, prefix, plugin);
    if (access(path.c_str(), F_OK) == 0) return path;
  }
  for (const std::string& libraries : library_folders()) {
    std::string path = formatted("{}/sheen/{}.so", libraries, plugin);
    if (access(path.c_str(), F_OK) == 0) return path;
  }
  fail("the plug-in {0}.so is in neither {1}lib/sheen nor {1}../lib/sheen; copy that folder with the program", plugin,
       folder);
}

}  // namespace

void* find_plugin_symbol(const char* plugin, const char* symbol) {
  void* library = dlopen(find_plugin(plugin).c_str(), RTLD_LAZY | RTLD_LOCAL);
  void* address = library ? dlsym(library, symbol) : nullptr;
  if (!address) fail("cannot load a plug-in: {}", dlerror());
  return address;
}

}  // namespace sheen
