// The parser of AmberScript, whose parts are in amber_*.cpp. Each method starts after the keyword that it is named for.
#pragma once

#include <map>

#include "execute/scripts/reader.h"

namespace sheen::script {

class AmberParser {
 public:
  AmberParser(const std::string& path, std::string_view text, size_t most_bytes)
      : in_(path, text, script_.warnings, most_bytes) {}

  Script parse() &&;

 private:
  // The things of one kind, by the names that the script gave them.
  template <class Thing>
  struct Names {
    const char* kind;
    std::map<std::string_view, Thing> things;

    Thing& add(Reader& in) { return add(in, in.word(formatted("a name for the {}", kind))); }
    Thing& find(Reader& in) { return find(in, in.word(formatted("the name of a {}", kind))); }

    Thing& add(const Reader& in, std::string_view name) {
      if (things.contains(name)) in.reject("there is already a {} named '{}'", kind, name);
      return things[name];
    }
    Thing& find(const Reader& in, std::string_view name) {
      if (!things.contains(name)) in.reject("no {} named '{}' has been declared", kind, name);
      return things[name];
    }
  };
  struct VirtualFile {
    std::string_view text;
    uint32_t first_line = 0;
  };
  struct NamedShader {
    const ShaderSource* source = nullptr;  // null for another stage than compute
    bool is_multi = false;
    const ShaderSource* ray_source = nullptr;
  };
  struct NamedPipeline {
    Pipeline* pipeline = nullptr;
    std::array<uint32_t, 3> framebuffer{250, 250, 1};
    Names<uint32_t> groups{"shader group"};
    Names<std::vector<run::ShaderRecord>> tables{"shader binding table"};
  };

  // amber_script.cpp
  void parse_declaration();
  void parse_shader();
  VirtualFile take_text_block(std::string_view block);
  std::string take_path();
  std::string read_named_file(const std::string& path) const;
  void parse_repeat();
  bool parse_command();
  void parse_run();
  void parse_copy();
  void parse_expect();
  ExpectBuffers parse_buffer_comparison(const Buffer& buffer, size_t measure);
  ExpectPixels parse_pixel_expectation(const Buffer& image, uint32_t x);
  void add_command(decltype(Command::action) action);

  // amber_resources.cpp
  void parse_struct();
  void parse_buffer(bool is_image);
  DataType parse_data_type();
  run::TexelFormat parse_format();
  bool take_element_type(Buffer& buffer);
  void parse_image_settings(Buffer& buffer);
  void allocate(Buffer& buffer, double elements);
  void parse_initializer(Buffer& buffer);
  void parse_file_initializer(Buffer& buffer);
  void set_contents(Buffer& buffer, run::Memory bytes);
  void parse_sampler();

  // amber_pipelines.cpp
  void parse_pipeline(bool derived);
  void parse_attach(Pipeline& pipeline);
  void parse_subgroup(Pipeline& pipeline);
  void parse_optimisations();
  void parse_bind(Pipeline& pipeline, std::vector<Buffer*>& images);
  void parse_descriptor_options(run::Binding& binding, const std::vector<Buffer*>& buffers);
  void describe_texels(run::Descriptor& descriptor, const Buffer& buffer, bool is_image, uint32_t line);

  // amber_ray_tracing.cpp
  void parse_acceleration_structure();
  run::Geometry parse_geometry();
  run::Instance parse_instance();
  uint32_t parse_flags(std::initializer_list<std::string_view> names);
  // False if it is no such setting.
  bool parse_ray_setting(std::string_view keyword, NamedPipeline& named);
  void parse_shader_group(NamedPipeline& named);
  run::ShaderTables parse_tables(NamedPipeline& named);

  Script script_;
  Reader in_;
  uint32_t statement_line_ = 0;
  Names<VirtualFile> files_{"virtual file"};
  Names<NamedShader> shaders_{"shader"};
  Names<std::array<DataType, 2>> structs_{"struct"};  // by Layout
  Names<Buffer*> buffers_{"buffer"};
  Names<run::Sampler> samplers_{"sampler"};
  Names<const run::Model*> models_{"bottom-level acceleration structure"};
  Names<const run::Scene*> scenes_{"top-level acceleration structure"};
  Names<NamedPipeline> pipelines_{"pipeline"};
};

}  // namespace sheen::script
