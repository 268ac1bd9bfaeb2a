#include <cstdio>

#include "programs/common/compile_workers.h"
#include "programs/common/messages.h"
#include "programs/sheen/commands.h"
#include "programs/sheen/compile_flags.h"
#include "programs/sheen/device_flags.h"

namespace sheen::cli {
namespace {

std::map<std::string, std::string> parse_assignments(const char* option, const std::vector<std::string>& words) {
  std::map<std::string, std::string> values;
  for (const std::string& word : words) {
    const size_t equals = word.find('=');
    if (equals == 0 || equals == std::string::npos || equals + 1 == word.size()) {
      usage_error(std::string(option) + " takes NAME=VALUE, not '" + word + "'");
    }
    const std::string name = word.substr(0, equals);
    if (!values.emplace(name, word.substr(equals + 1)).second) usage_error(option + (" names '" + name + "' twice"));
  }
  return values;
}

std::array<uint32_t, 3> parse_groups(const std::string& text) {
  std::array<uint32_t, 3> groups{1, 1, 1};
  size_t start = 0;
  for (uint32_t& count : groups) {
    const size_t end = text.find_first_of(",x", start);
    count = parse_count("--groups", "workgroups", text.substr(start, end - start));
    if (end == std::string::npos) return groups;
    start = end + 1;
  }
  usage_error("--groups takes at most three numbers");
}

}  // namespace

int run_command(Arguments& arguments) {
  ShaderRun request;
  std::string groups;
  std::vector<std::string> inputs;
  std::vector<std::string> outputs;
  std::vector<std::string> sizes;
  std::vector<std::string> formats;
  std::vector<std::string> constants;
  arguments.required("SHADER", request.shader, "A compute shader: GLSL, SPIR-V, .spvasm or .sir");
  arguments.repeated("--in", "NAME=FILE", inputs, "Fill a buffer or image from a .txt, .csv, .tsv, .png or raw file");
  arguments.repeated("--out", "NAME=FILE", outputs, "Save it afterwards; - is text on standard output");
  arguments.repeated("--size", "NAME=SIZE", sizes, "A buffer's elements, or an image's WIDTHxHEIGHT");
  arguments.repeated("--format", "NAME=FORMAT", formats, "An image's format, such as R8G8B8A8_SRGB");
  arguments.option("--push", "A,B", request.push_constants, "The values of the push constants");
  arguments.repeated("--spec", "NAME=VALUE", constants, "Set a specialisation constant, by name or id");
  arguments.option("--groups", "X,Y,Z", groups, "The workgroups (default: enough to cover the first output)");
  arguments.option("--entry", "NAME", request.entry_point, "The entry point (default: main)");
  DeviceFlags device(arguments);
  CompileFlags flags(arguments, CompileFlags::Purpose::Run);
  arguments.parse();

  request.inputs = parse_assignments("--in", inputs);
  request.outputs = parse_assignments("--out", outputs);
  request.sizes = parse_assignments("--size", sizes);
  request.formats = parse_assignments("--format", formats);
  request.constants = parse_assignments("--spec", constants);
  if (!groups.empty()) request.groups = parse_groups(groups);
  const DeviceOptions device_options = device.options();
  const Options options = flags.options(Level::Off, Format::Spirv);
  const auto run = [&] {
    const RunResult result = Executor(device_options).run(request, options);
    std::fputs(result.log.c_str(), stderr);
    print_diagnostics(result.diagnostics);
    return result.ok;
  };
  return run_contained({&request.shader, 1}, run, Restart::IsNot);  // a driver does not survive a fork
}

}  // namespace sheen::cli
