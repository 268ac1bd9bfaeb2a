#include "sheen/reflect.h"

#include "api/batch/c_header.h"
#include "api/session/jobs.h"
#include "api/session/session.h"
#include "ir/walk.h"
#include "passes/specialize/values.h"
#include "platform/paths.h"
#include "reports/host/print.h"
#include "reports/host/structs.h"
#include "reports/reflect/describe.h"
#include "support/source_text.h"

namespace sheen {
namespace {

Shader as_compiled(std::string_view path, std::string_view input, const Options& options, Result& result) {
  Session session(path, options, result);
  Shader shader = session.read(input);
  session.optimise(shader);
  shader = read_binary(session.write(shader, Format::Spirv));
  resolve_all_operands(shader);
  return shader;
}

std::string name_for(std::string_view path, const HostCode& code) {
  HostNames names(code.language);
  if (!code.name.empty()) {
    if (names.take(code.name) != code.name)
      fail("'{}' is not a name that the host's code can use", printable(code.name));
    return code.name;
  }
  path = file_name_of(path);
  if (std::ranges::count(std::array{"glsl", "hlsl", "sir", "spv", "spvasm"}, extension_of(path)) != 0)
    path = without_extension(path);
  const std::string name = path.starts_with('<') ? "" : plain_name(path);
  // One word, such as the "exp" of exp.spv, may well be a function or a class of the host.
  return names.take(name.find('_') == std::string::npos ? name + "_shader" : name);
}

void refuse_source_as_host_structs(std::string_view path) {
  refuse_to_replace_source(path, host_structs_heading, "a file of host structs that Sheen wrote");
}

}  // namespace

Result reflect(std::string_view path, std::string_view input, const Options& options) {
  return result_of(path, options, [&](Result& result) {
    Shader shader = as_compiled(path, input, options, result);
    result.output = describe_as_json(shader, default_values(shader));
  });
}

Result reflect_file(const Job& job, const Options& options) { return report_file(job, options, reflect); }

Result host_structs(std::string_view path, std::string_view input, const HostCode& code, const Options& options) {
  Options with_names = options;
  with_names.strip_debug = false;
  return result_of(path, with_names, [&](Result& result) {
    HostDeclarations host{.name = name_for(path, code)};
    Shader shader = as_compiled(path, input, with_names, result);
    const SideTable<Id> defaults = default_values(shader);
    HostNames names(code.language);
    add_host_structs(shader, defaults, names, host);
    add_host_constants(shader, defaults, names, host);
    switch (code.language) {
      case HostLanguage::C: result.output = print_c(host); break;
      case HostLanguage::Cpp: result.output = print_cpp(host); break;
      case HostLanguage::Rust: result.output = print_rust(host); break;
    }
  });
}

Result host_structs_file(const Job& job, const HostCode& code, const Options& options) {
  const auto produce = [&](std::string_view path, std::string_view input) {
    return host_structs(path, input, code, options);
  };
  return run_job(job, produce, refuse_source_as_host_structs);
}

}  // namespace sheen
