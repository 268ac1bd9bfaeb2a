#pragma once

#include "execute/dispatch/file_resource.h"
#include "sheen/execute.h"

namespace sheen {

// The resources of one dispatch, from the files that a request names.
class FileBindings {
 public:
  FileBindings(const run::Reflection& reflection, const ShaderRun& request);

  std::vector<run::Binding> bindings() const;
  std::array<uint32_t, 3> groups_for_first_output() const;
  // The path and the contents of each.
  std::vector<std::pair<std::string, std::string>> outputs() const;

 private:
  FileResource& element(const run::Resource& resource, uint32_t index);
  void suit_samplers_to(const run::ImageUse& use);
  FileResource& find(const std::string& full_name);
  void assign(const std::map<std::string, std::string>& values, std::string FileResource::* setting);

  const run::Reflection& reflection_;
  std::map<std::array<uint32_t, 3>, FileResource> files_;  // by set, binding and index
};

}  // namespace sheen
