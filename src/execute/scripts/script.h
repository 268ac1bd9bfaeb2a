// A test script as both formats describe it: resources, pipelines, and commands to carry out in order.
#pragma once

#include <deque>
#include <variant>

#include "execute/device/ray_tracing.h"
#include "execute/scripts/data_type.h"
#include "ir/stages.h"
#include "sheen/diagnostic.h"

namespace sheen::script {

struct Buffer {
  std::string name;
  DataType type;
  run::Memory bytes;
  std::optional<run::ImageShape> shape;  // if the script gives it a width
};

enum class SourceLanguage : uint8_t { Glsl, Assembly, Binary };

struct ShaderSource {
  SourceLanguage language = SourceLanguage::Glsl;
  std::string path;
  std::string content;  // text is padded so that its lines have their numbers in `path`
  std::string target_env;
  uint32_t line = 0;  // of its declaration
  std::string name;
  std::optional<RayStage> ray_stage;  // none for a compute shader
};

enum class SubgroupChoice : uint8_t { Stated, Least, Most };

struct RayLayout {
  using Group = std::array<const ShaderSource*, RayStageCount>;
  std::vector<Group> groups;
  uint32_t recursion_depth = 1;
};

struct Pipeline {
  uint32_t line = 0;
  const ShaderSource* shader = nullptr;
  run::ComputeShader settings;  // all but the words
  SubgroupChoice subgroup_choice = SubgroupChoice::Stated;
  std::vector<run::Binding> bindings;
  const Buffer* push_constants = nullptr;
  std::optional<RayLayout> rays;  // in place of the shader
};

// A number of a script, in the type that it is meant for.
struct Value {
  uint64_t bits = 0;
  double real = 0;  // what tolerances are measured from; for 16-bit floats it has more digits than `bits`
};

struct Tolerance {
  double amount = 0;
  bool is_percent = false;
};
// One for all lanes, or one for each of the first few.
using Tolerances = std::vector<Tolerance>;

struct RunPipeline {
  const Pipeline* pipeline;
  std::array<uint32_t, 3> groups;
  run::ShaderTables tables;
};

struct CopyBuffer {
  const Buffer* from;
  Buffer* to;
};

struct WriteValues {
  Buffer* buffer;
  DataType type;
  uint32_t offset;
  std::vector<Value> values;
};

struct ExpectValues {
  const Buffer* buffer;
  DataType type;
  uint32_t offset = 0;
  run::Comparison comparison = run::Comparison::Equal;
  Tolerances tolerances;
  std::vector<Value> values;
};

struct ExpectPixels {
  const Buffer* image;
  std::array<uint32_t, 2> corner;
  std::array<uint32_t, 2> size;
  std::vector<uint32_t> colour;  // three or four channels, from 0 to 255
  Tolerances tolerances;
};

struct ExpectBuffers {
  enum class Measure : uint8_t { Bytes, RootMeanSquare, EarthMovers };
  const Buffer* buffer;
  const Buffer* reference;
  Measure measure;
  double tolerance = 0;
};

struct Command {
  uint32_t line;
  std::variant<RunPipeline, CopyBuffer, WriteValues, ExpectValues, ExpectPixels, ExpectBuffers> action;
};

struct CommandGroup {
  uint32_t repeats = 1;
  std::vector<Command> commands;
};

// Its parts point at one another, so it can be moved but not copied.
struct Script {
  Script() = default;
  Script(Script&&) noexcept = default;

  std::vector<std::string> requirements;  // as Device::supports names them
  std::deque<Buffer> buffers;
  std::deque<ShaderSource> shaders;
  std::deque<run::Model> models;
  std::deque<run::Scene> scenes;
  std::deque<Pipeline> pipelines;
  std::vector<CommandGroup> groups{1};
  std::vector<Diagnostic> warnings;
};

inline constexpr size_t max_script_bytes = size_t{1} << 29;

// `text` must be clean_text. They throw a LocatedError if the script is malformed, and Unsupported if it needs more
// than compute and ray-tracing shaders in GLSL or SPIR-V. What it declares may take about `most_bytes` of memory.
Script parse_amber_script(const std::string& path, std::string_view text, size_t most_bytes);
Script parse_vk_script(const std::string& path, std::string_view text, size_t most_bytes);

// Shaders that stand inside a script, padded so that messages give the script's lines.

// `content` starts on line `first_line` of the file `path`.
void set_source_text(ShaderSource& shader, const std::string& path, std::string_view content, uint32_t first_line);
// The same for a module written as bytes in hexadecimal.
void set_source_hex(ShaderSource& shader, const std::string& path, std::string_view content, uint32_t first_line);

// Each returns what was wanted and what was found, or nothing if the expectation holds.

std::optional<std::string> find_failure(const ExpectValues& expectation);
std::optional<std::string> find_failure(const ExpectPixels& expectation);
std::optional<std::string> find_failure(const ExpectBuffers& expectation);

}  // namespace sheen::script
