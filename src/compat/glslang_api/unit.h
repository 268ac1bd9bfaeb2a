// What a TShader stands for. glslang parses, links and generates in three calls, and learns the last options in the
// third. So parsing compiles a module with the likeliest options, and other options compile the source again.
#pragma once

#include <memory>
#include <optional>

#include "compat/common/foreign_includer.h"
#include "compat/glslang_api/settings.h"
#include "external/glslang/program.h"
#include "glsl/include_log.h"
#include "sheen/glslang/calls.h"

namespace sheen::glslang_calls {

class Program;

// The options that come after parsing.
struct Variant {
  bool lines = false;
  bool debug_info = false;
  bool debug_source = false;
  bool no_link = false;
  bool is_mapped = true;  // by TProgram::mapIO, without which no binding is shifted

  bool operator==(const Variant& other) const = default;
};

class Unit {
 public:
  explicit Unit(Stage stage) : stage_(stage) {}

  Stage stage() const { return stage_; }
  // The module is compiled again.
  Settings& change_settings();
  const Settings& settings() const { return settings_; }

  bool preprocess(const SheenGlslangInput& input);
  bool parse(const SheenGlslangInput& input);
  bool is_parsed() const { return is_parsed_; }
  // The errors that glslang finds only when it links, which another unit of the stage may cure.
  const std::string& link_log() const { return link_log_; }

  // The rest need a unit that is parsed. They throw a CompileError.
  const std::string& module(Variant variant);
  bool needs_no_module() const { return request_.extras.switches.no_client; }
  const std::string& target_env() const { return request_.options.target_env; }

  // What glslang needs to read the unit again.
  struct ForGlslang {
    ForGlslang(Unit& unit, const Variant& variant);

    Request request;
    glsl::SourceFiles files;
    glsl::Settings settings;
  };

  std::weak_ptr<Program> program;
  bool was_mapped = false;  // which outlasts the program
  std::array<std::string, SHEEN_GLSLANG_OUTPUT_ERRORS + 1> texts;

 private:
  struct Part {
    std::string name;
    uint32_t first_line;
    bool has_name;  // or else the name is its number
  };
  using Step = std::function<Result()>;

  Result read(const SheenGlslangInput& input, const Step& step);
  void take_source(const SheenGlslangInput& input);
  ForeignIncluder includer_of(const SheenGlslangInput& input) const;
  Request request_for(const Variant& variant);
  Result check_with_glslang();
  void place_in_strings(Diagnostic& diagnostic) const;
  const std::string& path() const { return settings_.source_file.empty() ? parts_[0].name : settings_.source_file; }

  Stage stage_;
  Settings settings_;
  ParseArguments arguments_;
  Request request_;
  std::string text_;
  std::vector<Part> parts_;   // of the text, one for each string
  IncludeCallback includer_;  // only while the program's call lasts
  glsl::IncludeLog includes_;
  bool reads_files_ = false;
  bool is_parsed_ = false;
  std::string link_log_;
  std::optional<Variant> variant_;  // of the module
  std::string module_;
};

}  // namespace sheen::glslang_calls
