#include "end_to_end/shader_file.h"

#include <algorithm>
#include <bit>
#include <cctype>
#include <filesystem>
#include <sstream>
#include <stdexcept>

namespace sheen::test {
namespace {

uint32_t parse_value(const std::string& type, const std::string& text) {
  size_t used = 0;
  const uint32_t value = type == "float" ? std::bit_cast<uint32_t>(std::stof(text, &used))
                                         : static_cast<uint32_t>(std::stoll(text, &used, 0));
  if (used != text.size() || (type != "float" && type != "int" && type != "uint")) {
    throw std::runtime_error("'" + text + "' is not a value of type '" + type + "'");
  }
  return value;
}

Buffer parse_values(const std::string& type, const std::string& text) {
  Buffer values;
  std::istringstream words(text);
  for (std::string word; words >> word;) values.push_back(parse_value(type, word));
  return values;
}

// "Vulkan 1.0, and the default"
std::vector<std::string> parse_targets(const std::string& text) {
  std::vector<std::string> targets;
  std::istringstream words(text);
  for (std::string word; words >> word;) {
    if (word.starts_with("default")) targets.emplace_back();
    if (word.starts_with("OpenGL")) targets.emplace_back("opengl");
    if (word == "Vulkan" && words >> word) targets.push_back("vulkan" + word.substr(0, 3));
  }
  if (targets.empty()) throw std::runtime_error("no target in '" + text + "'");
  return targets;
}

// "when constant 7 is 2 and constant 8 is 0.5"
std::map<uint32_t, uint32_t> parse_constants(std::istream& words) {
  std::map<uint32_t, uint32_t> constants;
  for (std::string joint, constant, id, is, value; words >> joint;) {
    if (!(words >> constant >> id >> is >> value) || constant != "constant" || is != "is") {
      throw std::runtime_error("expected 'when constant ID is VALUE'");
    }
    constants[parse_value("uint", id)] = parse_value(value.find('.') == std::string::npos ? "int" : "float", value);
  }
  return constants;
}

void parse_header_line(const std::string& line, ShaderFile& file) {
  const size_t colon = line.find(':');
  if (colon == std::string::npos) return;
  std::istringstream label(line.substr(0, colon));
  const std::string rest = line.substr(colon + 1);
  std::string comment_mark;
  std::string key;
  std::string type;
  label >> comment_mark >> key >> type;
  if (key == "Target") file.targets = parse_targets(rest);
  if (key == "Layout") file.scalar_layout = rest == " scalar";
  if (key == "Launch") file.launches_rays = true;
  if (key == "Input") file.input = parse_values(type, rest);
  if (key == "Output") file.expectations.push_back({line, parse_constants(label), parse_values(type, rest)});
  if (key == "Dispatch") {
    const Buffer groups = parse_values("uint", rest);
    file.groups = {groups.at(0), groups.at(1), groups.at(2)};
  }
}

}  // namespace

ShaderFile::ShaderFile(const std::string& name) : path(SHEEN_TESTS_DIR "/" + name), text(read_file(path)) {
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line) && (line.starts_with("//") || line.starts_with(';'));) {
    parse_header_line(line, *this);
  }
}

std::string ShaderFile::compile(Options options) const {
  if (options.target_env.empty() && std::ranges::count(targets, "") == 0) options.target_env = targets.front();
  options.layout.scalar_block = scalar_layout;
  return compile_checked(path, text, options);
}

std::vector<std::string> shaders_in(const std::string& folder) {
  std::vector<std::string> names;
  for (const auto& entry : std::filesystem::directory_iterator(SHEEN_TESTS_DIR "/" + folder)) {
    if (entry.is_regular_file()) names.push_back(folder + "/" + entry.path().filename().string());
  }
  std::ranges::sort(names);
  return names;
}

std::string test_name(const testing::TestParamInfo<std::string>& info) {
  std::string name = info.param.substr(info.param.rfind('/') + 1);
  std::ranges::replace_if(name, [](unsigned char letter) { return !std::isalnum(letter); }, '_');
  return name;
}

std::string compile_checked(const std::string& path, const std::string& input, Options options) {
  options.validate = true;
  options.check_passes = true;
  const Result result = compile(path, input, options);
  if (!result.ok) throw std::runtime_error(to_string(result.diagnostics.back()));
  return result.output;
}

}  // namespace sheen::test

// Lavapipe's compiler leaks a little for each pipeline.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" const char* __lsan_default_suppressions() { return "leak:libLLVM"; }
