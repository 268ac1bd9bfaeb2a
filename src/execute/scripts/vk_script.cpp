// The parser of VkScript.

#include <map>

#include "execute/scripts/reader.h"
#include "execute/scripts/script.h"
#include "support/source_text.h"

namespace sheen::script {
namespace {

// The first words of the commands that draw, or that set a graphics pipeline up.
constexpr std::string_view graphics_commands =
    " draw clear probe relative patch vertex fragment geometry tessellation primitiveRestartEnable depthClampEnable"
    " rasterizerDiscardEnable depthBiasEnable logicOpEnable blendEnable depthTestEnable depthWriteEnable"
    " depthBoundsTestEnable stencilTestEnable topology polygonMode logicOp frontFace cullMode depthBiasConstantFactor"
    " depthBiasClamp depthBiasSlopeFactor lineWidth minDepthBounds maxDepthBounds srcColorBlendFactor"
    " dstColorBlendFactor srcAlphaBlendFactor dstAlphaBlendFactor colorBlendOp alphaBlendOp depthCompareOp"
    " colorWriteMask front back ";

// A line of GLSL may start with an attribute in double brackets.
bool starts_section(std::string_view line) { return line.starts_with('[') && !line.starts_with("[["); }

class VkScriptParser {
 public:
  VkScriptParser(const std::string& path, std::string_view text, size_t most_bytes)
      : in_(path, text, script_.warnings, most_bytes) {}

  Script parse() && {
    if (!in_.next_statement()) in_.reject_line(1, "the script is empty");
    if (!in_.peek().starts_with('[')) {
      in_.reject("expected a section such as [test], or else '#!amber' on the first line");
    }
    while (in_.next_statement()) parse_section();
    finish();
    return std::move(script_);
  }

 private:
  struct Slot {
    Buffer* buffer = nullptr;
    DescriptorKind kind{};
    uint32_t elements = 0;      // as `ssbo BINDING SIZE` gives them
    uint32_t element_size = 0;  // of the first type that is written or probed
    uint32_t line = 0;
  };

  void parse_section() {
    const uint32_t line = in_.line();
    std::string header(in_.word("a section"));
    while (!header.ends_with(']')) header += formatted(" {}", in_.word("']'"));
    in_.end_statement();
    std::string_view name = trimmed(std::string_view(header).substr(1, header.size() - 2));
    if (name == "require" || name == "test") {
      while (in_.next_statement() && !in_.peek().starts_with('[')) {
        name == "test" ? parse_command() : parse_requirement();
        in_.end_statement();
      }
    } else if (name == "comment") {
      in_.take_lines(starts_section);
    } else if (name == "compute shader" || name == "compute shader spirv" || name == "compute shader spirv hex") {
      parse_shader(name, line);
    } else {
      for (const char* start : {"vertex ", "fragment shader", "geometry shader", "tessellation ", "indices"}) {
        if (name.starts_with(start)) fail<run::Unsupported>("it needs a graphics pipeline");
      }
      in_.reject_line(line, formatted("unknown section '{}'", header));
    }
  }

  void parse_shader(std::string_view section, uint32_t line) {
    if (!script_.shaders.empty()) in_.reject_line(line, "the script already has a compute shader");
    ShaderSource& shader = script_.shaders.emplace_back();
    shader.line = line;
    const bool is_hex = section.ends_with("hex");
    if (section.ends_with("spirv")) shader.language = SourceLanguage::Assembly;
    if (is_hex) shader.language = SourceLanguage::Binary;
    const uint32_t first_line = in_.line();
    (is_hex ? set_source_hex : set_source_text)(shader, in_.path(), in_.take_lines(starts_section), first_line);
  }

  void parse_requirement() {
    const std::string_view word = in_.word("a requirement");
    if (word == "framebuffer" || word == "depthstencil") {
      if (!run::find_texel_format(in_.peek())) in_.reject_unexpected("a format");
      in_.word("a format");
    } else if (word == "fbsize") {
      in_.count("a width");
      in_.count("a height");
    } else if (word == "fence_timeout") {
      in_.count("a time in milliseconds");
    } else if (const std::optional<std::string> feature = feature_name(word)) {
      script_.requirements.push_back(*feature);
    } else if (lower_case(word).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string::npos) {
      script_.requirements.emplace_back(word);
    } else {
      in_.reject("'{}' is neither a feature nor the name of an extension", word);
    }
  }

  void parse_command() {
    line_ = in_.line();
    const std::string_view keyword = in_.word("a command");
    if (keyword == "compute") {
      parse_compute();
    } else if (keyword == "ssbo") {
      Slot& slot = parse_slot(DescriptorKind::StorageBuffer);
      if (in_.take("subdata")) return parse_write(slot, Layout::Std430);
      slot.elements = in_.count("a size or subdata");
    } else if (keyword == "uniform") {
      if (in_.take("ubo")) return parse_write(parse_slot(DescriptorKind::UniformBuffer), Layout::Std140);
      if (!push_constants_.buffer) push_constants_.buffer = &script_.buffers.emplace_back();
      parse_write(push_constants_, Layout::Std430);
    } else if (keyword == "probe" && in_.take("ssbo")) {
      parse_probe();
    } else if (keyword == "tolerance") {
      tolerances_ = in_.tolerances();
      if (tolerances_.size() != 1 && tolerances_.size() != 4) in_.reject("give one tolerance, or four");
    } else if (graphics_commands.find(formatted(" {} ", keyword.substr(0, keyword.find('.')))) !=
               std::string_view::npos) {
      if (keyword == "probe" && !in_.take("all") && !in_.take("rect")) in_.choice({"ssbo", "rgb", "rgba"});
      fail<run::Unsupported>("it needs a graphics pipeline");
    } else {
      in_.reject("unknown command '{}'", keyword);
    }
  }

  void parse_compute() {
    if (in_.take("entrypoint")) {
      entry_point_ = in_.word("the name of an entry point");
      return;
    }
    if (script_.pipelines.empty() || script_.pipelines.back().settings.entry_point != entry_point_) {
      script_.pipelines.push_back({.line = line_, .settings = {.entry_point = entry_point_}});
    }
    RunPipeline command{&script_.pipelines.back()};
    for (uint32_t& count : command.groups) count = in_.count("a number of workgroups");
    script_.groups.back().commands.push_back({line_, command});
  }

  // Without a kind, the buffer must exist.
  Slot& parse_slot(std::optional<DescriptorKind> kind) {
    std::string_view text = in_.peek();
    uint32_t set = 0;
    uint32_t binding = 0;
    bool ok = take_number(text, binding);
    if (ok && take_prefix(text, ":")) {
      set = binding;
      ok = take_number(text, binding);
    }
    if (!ok || !text.empty()) in_.reject_unexpected("a binding, such as 2 or 0:2");
    in_.word("a binding");
    Slot& slot = slots_[{set, binding}];
    if (!slot.buffer) {
      if (!kind) in_.reject("no buffer has been made at {}:{}", set, binding);
      slot = {&script_.buffers.emplace_back(Buffer{.name = formatted("{}:{}", set, binding)}), *kind};
      slot.line = line_;
    }
    if (kind && slot.kind != kind) in_.reject("{}:{} cannot be both an ssbo and a ubo", set, binding);
    return slot;
  }

  DataType parse_type(Layout layout) {
    const std::optional<NumericShape> shape = glsl_shape(in_.peek());
    if (!shape) in_.reject_unexpected("a type, such as uint or vec4");
    in_.word("a type");
    return lay_out(*shape, layout);
  }

  void parse_write(Slot& slot, Layout layout) {
    WriteValues write{slot.buffer, parse_type(layout), in_.count("an offset", 0, max_buffer_bytes)};
    write.values = parse_elements(write.type);
    if (slot.element_size == 0) slot.element_size = write.type.size;
    in_.grow(slot.buffer->bytes, write.offset + write.type.size_for(write.values.size()));
    script_.groups.back().commands.push_back({line_, std::move(write)});
  }

  void parse_probe() {
    DataType type = parse_type(Layout::Std430);
    Slot& slot = parse_slot(std::nullopt);
    if (slot.element_size == 0) slot.element_size = type.size;
    ExpectValues expectation{slot.buffer, std::move(type), in_.count("an offset")};
    using enum run::Comparison;
    constexpr std::array comparisons{Equal, Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual};
    const size_t comparison = in_.choice({"~=", "==", "!=", "<", "<=", ">", ">="});
    expectation.comparison = comparisons[comparison];
    if (comparison == 0) expectation.tolerances = tolerances_;
    expectation.values = parse_elements(expectation.type);
    script_.groups.back().commands.push_back({line_, std::move(expectation)});
  }

  std::vector<Value> parse_elements(const DataType& type) {
    std::vector<Value> values = in_.values(type);
    if (values.size() % type.fields.size() != 0) {
      in_.reject("there are {} values, but each element takes {}", values.size(), type.fields.size());
    }
    return values;
  }

  // Every dispatch sees every buffer, at the largest size that the script gives it.
  void finish() {
    std::vector<run::Binding> bindings;
    for (const auto& [place, slot] : slots_) {
      in_.blame_line(slot.line);
      in_.grow(slot.buffer->bytes, size_t{slot.elements} * std::max(slot.element_size, 1U));
      bindings.push_back({place.first, place.second, slot.kind, {{.memory = &slot.buffer->bytes}}});
    }
    for (Pipeline& pipeline : script_.pipelines) {
      if (script_.shaders.empty()) in_.reject_line(pipeline.line, "the script has no [compute shader] section");
      pipeline.shader = &script_.shaders.front();
      in_.spend_on_copy(bindings);
      pipeline.bindings = bindings;
      pipeline.push_constants = push_constants_.buffer;
    }
  }

  Script script_;
  Reader in_;
  uint32_t line_ = 0;
  std::string entry_point_ = "main";
  Tolerances tolerances_;
  std::map<std::pair<uint32_t, uint32_t>, Slot> slots_;
  Slot push_constants_;
};

}  // namespace

Script parse_vk_script(const std::string& path, std::string_view text, size_t most_bytes) {
  return VkScriptParser(path, text, most_bytes).parse();
}

}  // namespace sheen::script
