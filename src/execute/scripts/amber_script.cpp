// AmberScript's top level, shaders and commands.

#include "execute/scripts/amber_parser.h"
#include "execute/scripts/script.h"
#include "ir/target_env.h"
#include "platform/files.h"
#include "support/located_error.h"
#include "support/source_text.h"

namespace sheen::script {
namespace {

bool is_end_line(std::string_view line) {
  line = trimmed(line);
  return line.substr(0, line.find_first_of(" \t#")) == "END";
}

}  // namespace

Script parse_amber_script(const std::string& path, std::string_view text, size_t most_bytes) {
  return AmberParser(path, text, most_bytes).parse();
}

Script AmberParser::parse() && {
  while (in_.next_statement()) {
    if (!parse_command()) parse_declaration();
  }
  return std::move(script_);
}

void AmberParser::parse_declaration() {
  const std::string_view keyword = in_.word("a command");
  if (keyword == "SHADER") {
    parse_shader();
  } else if (keyword == "BUFFER" || keyword == "IMAGE") {
    parse_buffer(keyword == "IMAGE");
  } else if (keyword == "STRUCT") {
    parse_struct();
  } else if (keyword == "SAMPLER") {
    parse_sampler();
  } else if (keyword == "PIPELINE" || keyword == "DERIVE_PIPELINE") {
    parse_pipeline(keyword != "PIPELINE");
  } else if (keyword == "REPEAT") {
    parse_repeat();
  } else if (keyword == "VIRTUAL_FILE") {
    VirtualFile& file = files_.add(in_, in_.file_name());
    file = take_text_block(keyword);
  } else if (keyword == "DEVICE_FEATURE" || keyword == "DEVICE_PROPERTY") {
    const std::string_view word = in_.word("a name");
    const std::optional<std::string> name = feature_name(word);
    if (!name) in_.reject("Vulkan has no feature or property '{}'", word);
    script_.requirements.push_back(*name);
    in_.end_statement();
  } else if (keyword == "DEVICE_EXTENSION" || keyword == "INSTANCE_EXTENSION") {
    script_.requirements.emplace_back(in_.word("the name of an extension"));
    in_.end_statement();
  } else if (keyword == "SET") {
    in_.expect("ENGINE_DATA");
    in_.expect("fence_timeout_ms");
    in_.count("a time in milliseconds");
    in_.end_statement();
  } else if (keyword == "ACCELERATION_STRUCTURE") {
    parse_acceleration_structure();
  } else {
    in_.reject("unknown command '{}'", keyword);
  }
}

AmberParser::VirtualFile AmberParser::take_text_block(std::string_view block) {
  in_.end_statement();
  const uint32_t first_line = in_.line();
  const std::string_view text = in_.take_lines(is_end_line);
  in_.take_end(block, statement_line_);
  return {text, first_line};
}

std::string AmberParser::take_path() {
  const std::string_view name = in_.file_name();
  const std::string_view folder = folder_of(in_.path());
  return formatted("{}{}", is_rooted(name) ? "" : folder.empty() ? "./" : folder, name);
}

std::string AmberParser::read_named_file(const std::string& path) const try {
  return read_file(path);
} catch (const LocatedError& error) {
  in_.reject("{}: {}", path, error.what());
}

void AmberParser::parse_shader() {
  const size_t stage = in_.choice({"compute", "multi", "vertex", "fragment", "geometry", "tessellation_control",
                                   "tessellation_evaluation", "ray_generation", "intersection", "any_hit",
                                   "closest_hit", "miss", "callable"});
  constexpr size_t first_ray_stage = 7;
  const std::string_view name = in_.peek();
  NamedShader& named = shaders_.add(in_);
  if (stage == 2 && in_.take("PASSTHROUGH")) return in_.end_statement();

  enum : size_t { Glsl, Assembly, Hex, Binary, Hlsl, OpenCl };
  const size_t language = in_.choice({"GLSL", "SPIRV-ASM", "SPIRV-HEX", "SPIRV-BIN", "HLSL", "OPENCL-C"});
  if (language >= Hlsl) fail<run::Unsupported>("it needs {}", language == Hlsl ? "HLSL" : "OpenCL C");
  if (stage == 1 && language == Glsl) in_.reject("a multi shader must be SPIR-V");
  ShaderSource& shader = script_.shaders.emplace_back();
  shader.language = static_cast<SourceLanguage>(std::min<size_t>(language, Hex));
  shader.line = statement_line_;
  shader.name = name;
  if (stage <= 1) named = {&shader, stage == 1};
  if (stage >= first_ray_stage) {
    shader.ray_stage = static_cast<RayStage>(stage - first_ray_stage);
    named.ray_source = &shader;
  }
  if (in_.take("TARGET_ENV")) {
    shader.target_env = in_.word("a target environment");
    try {
      if (shader.target_env == "vulkan1.1spirv1.4") shader.target_env = "vulkan1.1spv1.4";
      find_target_env(shader.target_env);
    } catch (const CompileError& error) {
      in_.reject("{}", error.what());
    }
  }

  const auto set_source = language == Hex ? set_source_hex : set_source_text;
  if (in_.take("FILE")) {
    shader.path = take_path();
    shader.content = read_named_file(shader.path);
    if (language != Binary) set_source(shader, shader.path, clean_text(shader.content), 1);
    in_.end_statement();
  } else if (language == Binary) {
    in_.reject_unexpected("FILE");
  } else if (in_.take("VIRTUAL_FILE")) {
    const VirtualFile file = files_.find(in_, in_.file_name());
    set_source(shader, in_.path(), file.text, file.first_line);
    in_.end_statement();
  } else {
    const VirtualFile file = take_text_block("SHADER");
    set_source(shader, in_.path(), file.text, file.first_line);
  }
  in_.spend(static_cast<double>(shader.content.size()));
}

void AmberParser::parse_repeat() {
  const uint32_t start = statement_line_;
  script_.groups.push_back({in_.count("a number of repeats", 1)});
  in_.end_statement();
  while (!in_.take_end("REPEAT", start)) {
    if (!parse_command()) in_.reject_unexpected("RUN, COPY, EXPECT or END");
  }
  script_.groups.emplace_back();
}

bool AmberParser::parse_command() {
  statement_line_ = in_.line();
  if (in_.take("RUN")) {
    parse_run();
  } else if (in_.take("COPY")) {
    parse_copy();
  } else if (in_.take("EXPECT")) {
    parse_expect();
  } else if (in_.take("CLEAR") || in_.take("CLEAR_COLOR") || in_.take("CLEAR_DEPTH") || in_.take("CLEAR_STENCIL")) {
    pipelines_.find(in_);
    in_.reject("only a graphics pipeline can be cleared");
  } else {
    return false;
  }
  in_.end_statement();
  return true;
}

void AmberParser::add_command(decltype(Command::action) action) {
  script_.groups.back().commands.push_back({statement_line_, std::move(action)});
}

void AmberParser::parse_run() {
  in_.take("TIMED_EXECUTION");
  NamedPipeline& named = pipelines_.find(in_);
  RunPipeline command{named.pipeline};
  if (named.pipeline->rays) command.tables = parse_tables(named);
  for (uint32_t& count : command.groups) count = in_.count(named.pipeline->rays ? "a size" : "a number of workgroups");
  add_command(command);
}

void AmberParser::parse_copy() {
  const Buffer* from = buffers_.find(in_);
  in_.expect("TO");
  Buffer* to = buffers_.find(in_);
  if (from == to) in_.reject("a buffer cannot be copied to itself");
  if (to->bytes.empty()) {
    in_.grow(to->bytes, from->bytes.size());
    // A shape counts texels, and the same bytes hold another number of larger or smaller ones.
    to->shape = to->type.size == from->type.size ? from->shape : std::nullopt;
  }
  if (to->bytes.size() != from->bytes.size()) {
    in_.reject("'{}' has {} bytes, but '{}' has {}", from->name, from->bytes.size(), to->name, to->bytes.size());
  }
  add_command(CopyBuffer{from, to});
}

void AmberParser::parse_expect() {
  const Buffer& buffer = *buffers_.find(in_);
  const size_t form = in_.choice({"IDX", "EQ_BUFFER", "RMSE_BUFFER", "EQ_HISTOGRAM_EMD_BUFFER"});
  if (form > 0) return add_command(parse_buffer_comparison(buffer, form - 1));
  const uint32_t index = in_.count("an offset");
  if (in_.at_number()) return add_command(parse_pixel_expectation(buffer, index));

  using enum run::Comparison;
  in_.spend_on_copy(buffer.type.fields);
  ExpectValues expectation{&buffer, buffer.type, index};
  if (in_.take("TOLERANCE")) {
    expectation.tolerances = in_.tolerances();
    in_.expect("EQ");
  } else {
    constexpr std::array comparisons{Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual};
    expectation.comparison = comparisons[in_.choice({"EQ", "NE", "LT", "LE", "GT", "GE"})];
  }
  expectation.values = in_.values(buffer.type);
  add_command(std::move(expectation));
}

ExpectBuffers AmberParser::parse_buffer_comparison(const Buffer& buffer, size_t measure) {
  using Measure = ExpectBuffers::Measure;
  const Buffer& other = *buffers_.find(in_);
  if (buffer.type.fields != other.type.fields || buffer.type.size != other.type.size) {
    in_.reject("'{}' and '{}' have different types", buffer.name, other.name);
  }
  if (buffer.bytes.size() != other.bytes.size()) {
    in_.reject("'{}' has {} elements, but '{}' has {}", buffer.name, buffer.bytes.size() / buffer.type.size, other.name,
               other.bytes.size() / other.type.size);
  }
  ExpectBuffers expectation{&buffer, &other, static_cast<Measure>(measure)};
  if (expectation.measure == Measure::EarthMovers && (buffer.type.fields.size() != 4 || buffer.type.size != 4)) {
    in_.reject("histograms need four channels of 8 bits");
  }
  if (expectation.measure != Measure::Bytes) {
    in_.expect("TOLERANCE");
    expectation.tolerance = in_.real("a tolerance");
  }
  return expectation;
}

ExpectPixels AmberParser::parse_pixel_expectation(const Buffer& image, uint32_t x) {
  if (!image.shape || !image.type.format || image.bytes.empty())
    in_.reject("'{}' is not an image, so IDX takes one number", image.name);
  ExpectPixels expectation{&image, {x, in_.count("a row")}};
  in_.expect("SIZE");
  for (size_t axis = 0; axis < 2; ++axis) {
    expectation.size[axis] = in_.count("a size in pixels", 1);
    if (uint64_t{expectation.corner[axis]} + expectation.size[axis] <= image.shape->extent[axis]) continue;
    in_.reject("the area reaches outside '{}', which is {} by {}", image.name, image.shape->extent[0],
               image.shape->extent[1]);
  }
  expectation.colour.resize(3 + in_.choice({"EQ_RGB", "EQ_RGBA"}));
  for (uint32_t& channel : expectation.colour) channel = in_.count("a channel's value", 0, 255);
  if (in_.take("TOLERANCE")) expectation.tolerances = in_.tolerances();
  return expectation;
}

}  // namespace sheen::script
