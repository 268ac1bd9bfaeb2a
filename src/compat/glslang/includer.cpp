#include "compat/glslang/includer.h"

#include <algorithm>

#include "platform/files.h"

namespace sheen::glslang_cli {
namespace {

class Includer {
 public:
  explicit Includer(std::vector<std::string> folders) : folders_(std::move(folders)) {}

  IncludeAnswer operator()(const IncludeRequest& request) {
    const size_t slash = request.includer.find_last_of("/\\");
    open_folders_.resize(request.depth);
    open_folders_.back() = slash == std::string_view::npos ? "." : request.includer.substr(0, slash);

    std::vector<std::string> searched;
    if (request.quoted) searched.assign(open_folders_.rbegin(), open_folders_.rend());
    searched.insert(searched.end(), folders_.begin(), folders_.end());
    for (std::string& path : searched) path.append("/").append(request.name);
    if (is_rooted(request.name)) searched.emplace_back(request.name);
    for (std::string& path : searched) {
      std::ranges::replace(path, '\\', '/');
      if (is_file(path)) return {.path = path, .text = read_file(path)};
    }
    return {.error = "no such file; add its folder with -I"};
  }

 private:
  std::vector<std::string> folders_;
  std::vector<std::string> open_folders_;  // by depth
};

}  // namespace

IncludeCallback make_includer(std::vector<std::string> folders) { return Includer(std::move(folders)); }

}  // namespace sheen::glslang_cli
