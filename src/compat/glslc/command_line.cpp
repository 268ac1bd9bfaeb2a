#include "compat/glslc/command_line.h"

#include <algorithm>
#include <array>
#include <utility>

#include "compat/common/named.h"
#include "compat/glslc/default_limits.h"
#include "external/glslang/stage.h"
#include "glsl/limit_fields.h"
#include "glsl/settings.h"
#include "platform/files.h"
#include "support/error.h"
#include "support/parse_number.h"
#include "support/source_text.h"

namespace sheen::glslc {
namespace {

constexpr auto modes = std::to_array<Named<Mode>>({{"-c", Mode::Compile},
                                                   {"-S", Mode::Disassemble},
                                                   {"-E", Mode::Preprocess},
                                                   {"-M", Mode::ListDependencies},
                                                   {"-MM", Mode::ListDependencies}});
constexpr auto levels = std::to_array<Named<Level>>({{"-O", Level::Speed}, {"-Os", Level::Size}, {"-O0", Level::Off}});
constexpr auto encodings = std::to_array<Named<Encoding>>(
    {{"-mfmt=bin", Encoding::Binary}, {"-mfmt=num", Encoding::Numbers}, {"-mfmt=c", Encoding::CInitializer}});
constexpr auto glsl_switches = std::to_array<Named<bool GlslSwitches::*>>({
    {"-g", &GlslSwitches::debug_lines},
    {"-fauto-combined-image-sampler", &GlslSwitches::combine_samplers},
    {"-fhlsl-offsets", &GlslSwitches::hlsl_offsets},
    {"-fhlsl-iomap", &GlslSwitches::hlsl_bindings},
    {"-finvert-y", &GlslSwitches::invert_y},
    {"-fnan-clamp", &GlslSwitches::nan_clamp},
    {"-Werror", &GlslSwitches::warnings_are_errors},
});
constexpr auto glsl_options = std::to_array<Named<bool GlslOptions::*>>({
    {"-fauto-bind-uniforms", &GlslOptions::auto_bindings},
    {"-fauto-map-locations", &GlslOptions::auto_locations},
});
constexpr auto own_switches = std::to_array<Named<bool CommandLine::*>>({
    {"-MD", &CommandLine::also_dependencies},
    {"-w", &CommandLine::no_warnings},
});
constexpr auto binding_kinds = std::to_array<Named<BindingBase::Kind>>({
    {"-fsampler-binding-base", BindingBase::Kind::Sampler},
    {"-ftexture-binding-base", BindingBase::Kind::Texture},
    {"-fimage-binding-base", BindingBase::Kind::Image},
    {"-fubo-binding-base", BindingBase::Kind::UniformBuffer},
    {"-fcbuffer-binding-base", BindingBase::Kind::UniformBuffer},
    {"-fssbo-binding-base", BindingBase::Kind::StorageBuffer},
    {"-fuav-binding-base", BindingBase::Kind::UnorderedAccess},
});
constexpr auto hlsl_switches = std::to_array<Named<bool HlslSwitches::*>>({
    {"-fhlsl-16bit-types", &HlslSwitches::types_16bit},
    {"-fhlsl-functionality1", &HlslSwitches::functionality1},
    {"-fhlsl_functionality1", &HlslSwitches::functionality1},
});

[[noreturn]] void refuse(const std::string& message) { throw CompileError(message); }

class Parser {
 public:
  explicit Parser(std::span<char*> words) : words_(words) {}

  CommandLine parse() && {
    while (!words_.empty()) {
      word_ = next_word();
      if (word_ == "--help" || word_ == "-h") return {.answer = to_string(help(), 27)};
      if (word_ == "--show-limits") return {.answer = limits_by_line()};
      if (word_ == "--version") return {.answer = version_text()};
      if (word_ == "-" || !word_.starts_with('-')) {
        line_.inputs.push_back(
            {word_, stage_, language_.empty() ? word_.ends_with(".hlsl") : language_ == "hlsl", entry_point_});
      } else if (!take_switch() && !take_option()) {
        refuse("unsupported argument: '" + word_ + "'; see `sheen-glslc --help`");
      }
    }
    check_combination();
    settle(line_);
    return std::move(line_);
  }

 private:
  GlslOptions& glsl() { return line_.options.glsl; }

  std::string next_word() {
    if (words_.empty()) refuse("argument to '" + word_ + "' is missing");
    return std::exchange(words_, words_.subspan(1)).front();
  }

  // Takes "-oFILE" and "-o FILE". A prefix that ends in "=" has only the first form.
  std::optional<std::string> value_of(std::string_view prefix) {
    if (!word_.starts_with(prefix)) return std::nullopt;
    return word_ == prefix && !prefix.ends_with('=') ? next_word() : word_.substr(prefix.size());
  }

  bool take_switch() {
    if (const auto mode = look_up(modes, word_)) {
      line_.mode = std::max(line_.mode, *mode);
    } else if (const auto level = look_up(levels, word_)) {
      line_.options.level = *level;
    } else if (const auto encoding = look_up(encodings, word_)) {
      line_.encoding = encoding;
    } else if (const auto of_glsl = look_up(glsl_switches, word_)) {
      line_.extras.switches.** of_glsl = true;
    } else if (const auto option = look_up(glsl_options, word_)) {
      glsl().** option = true;
    } else if (const auto of_hlsl = look_up(hlsl_switches, word_)) {
      line_.extras.hlsl.** of_hlsl = true;
    } else if (const auto own = look_up(own_switches, word_)) {
      line_.** own = true;
    } else if (word_.starts_with("-fpreserve-bindings")) {
      line_.preserves_bindings = true;
    } else {
      return false;
    }
    return true;
  }

  bool take_option() {
    std::optional<std::string> value;
    if (const auto kind = look_up(binding_kinds, word_)) {
      take_binding_base(*kind);
    } else if (word_ == "-fresource-set-binding") {
      take_hlsl_registers();
    } else if ((value = value_of("-fentry-point="))) {
      entry_point_ = *value;
    } else if ((value = value_of("-fmax-id-bound="))) {
      number_in(*value);  // Sheen numbers ids afresh, so it does not run out of them
    } else if ((value = value_of("-o"))) {
      line_.output = *value;
    } else if ((value = value_of("-I"))) {
      glsl().include_folders.push_back(*value);
    } else if (word_ == "-D" && !definition_follows()) {
      line_.warnings.emplace_back("argument to '-D' is missing");
    } else if ((value = value_of("-D"))) {
      define(*value);
    } else if ((value = value_of("-MF"))) {
      line_.depfile = *value;
    } else if ((value = value_of("-MT"))) {
      line_.depfile_target = *value;
    } else if ((value = value_of("-x"))) {
      if (value != "glsl" && value != "hlsl") refuse("language not recognized: '" + *value + "'");
      language_ = *value;
    } else if ((value = value_of("-flimit="))) {
      glsl().limits += " " + *value;
    } else if ((value = value_of("-flimit-file"))) {
      read_limits(*value);
    } else if (word_.ends_with('=')) {
      return false;
    } else if ((value = value_of("-fshader-stage="))) {
      stage_ = *value;
      stage_named(stage_);
    } else if ((value = value_of("--front-end="))) {
      glsl().front_end = glsl::front_end_named(*value);
    } else if ((value = value_of("-std="))) {
      line_.extras.version = *value;
    } else if ((value = value_of("--target-env="))) {
      line_.options.target_env = value == "vulkan" ? "vulkan1.0" : *value;
    } else if ((value = value_of("--target-spv="))) {
      line_.extras.spirv_version = *value;
    } else {
      return false;
    }
    return true;
  }

  uint32_t number_in(const std::string& text) const {
    std::string_view digits = text;
    take_prefix(digits, "+");
    const std::optional<uint64_t> number = parse_c_integer(digits);
    if (!number || *number > UINT32_MAX) refuse("invalid value '" + text + "' for " + word_);
    return static_cast<uint32_t>(*number);
  }

  std::string take_optional_stage() { return !words_.empty() && find_stage(words_[0]) ? next_word() : ""; }

  void take_binding_base(BindingBase::Kind kind) {
    line_.extras.binding_bases.push_back({kind, take_optional_stage(), number_in(next_word())});
  }

  // Each is a register, a set and a binding.
  void take_hlsl_registers() {
    const auto has_triple = [&] {
      return words_.size() >= 3 && std::ranges::none_of(words_.first(3), [](const char* word) { return *word == '-'; });
    };
    auto& [stage, words] = line_.hlsl_registers.emplace_back();
    stage = take_optional_stage();
    if (!has_triple()) refuse(word_ + " needs a register, a set and a binding");
    while (has_triple()) {
      words.push_back(next_word());
      words.push_back(std::to_string(number_in(next_word())));
      words.push_back(std::to_string(number_in(next_word())));
    }
  }

  // glslc takes no word after a bare -D, which is what -D$(EMPTY) leaves. Here one that can be a macro is taken.
  bool definition_follows() const {
    const std::string_view next = words_.empty() ? "" : words_[0];
    return !next.empty() && next.substr(0, next.find('=')).find_first_of("-./") == std::string_view::npos;
  }

  // glslc writes "#define" and then the word, with a space for its first "=".
  void define(std::string_view word) {
    std::string definition(trimmed(word));
    if (definition.find('=') == std::string::npos) definition += '=';
    const size_t equals = definition.find('=');
    if (definition.find("__") < equals)
      line_.warnings.push_back(word_ + ": names with consecutive underscores are reserved");
    char& after_name = definition[definition.find_first_of(" \t=(")];
    if (after_name != '(') std::swap(after_name, definition[equals]);
    glsl().defines.push_back(std::move(definition));
  }

  void read_limits(const std::string& path) {
    try {
      glsl().limits += " " + clean_text(read_file(path));
    } catch (const CompileError& error) {
      refuse(path + ": " + error.what());
    }
    if (path != standard_stream) line_.limit_files.push_back(path);
  }

  void check_combination() const {
    const bool lists = line_.mode == Mode::ListDependencies;
    const bool names_depfile = !line_.depfile.empty() || !line_.depfile_target.empty();
    if (line_.inputs.empty()) refuse("no input files");
    if (std::ranges::count(line_.inputs, "-", &Input::path) > 1) refuse("standard input can be read only once");
    if (lists && line_.also_dependencies) refuse("give only one of -M and -MD");
    if (names_depfile && !lists && !line_.also_dependencies) refuse("-MF and -MT need -M or -MD");
    if (line_.encoding && line_.mode > Mode::Compile) refuse("-mfmt is only for binary output, not for -S, -E or -M");
    if (line_.inputs.size() == 1) return;
    if (line_.mode == Mode::Link) refuse("files cannot be linked into one module; use -c to compile each");
    if (names_depfile) refuse("-MF and -MT take only one input file");
    if (!line_.output.empty() && (line_.mode < Mode::Preprocess || line_.output != "-")) {
      refuse("cannot specify -o when generating multiple output files");
    }
  }

  static std::string limits_by_line() {
    const glsl::ResourceLimits limits(default_limits);
    std::string text;
    for (const std::string_view name : glsl::limit_names) {
      if (name.starts_with('M')) text += formatted("{} {}\n", name, limits[name]);  // glslc shows only each Max and Min
    }
    return text;
  }

  std::span<char*> words_;
  std::string word_;
  std::string stage_;
  std::string language_;
  std::string entry_point_;
  CommandLine line_ = default_command_line();
};

}  // namespace

CommandLine default_command_line() {
  return {.options = {.level = Level::Off,
                      .target_env = "vulkan1.0",
                      .keep_unknown = true,
                      .glsl = {.limits = std::string(default_limits), .all_errors = true}},
          .extras = {.any_name = true}};
}

void settle(CommandLine& line) {
  Options& options = line.options;
  options.strip_debug = options.level != Level::Off && !line.extras.switches.debug_lines;
  if (line.mode == Mode::Disassemble) options.format = Format::SpirvAssembly;
  line.no_warnings |= line.mode >= Mode::Preprocess;
  if (line.no_warnings) line.extras.switches.warnings_are_errors = false;
  if (const std::optional<Diagnostic> error = check_options(options)) refuse(error->message);
  glsl::check_glsl_extras(line.extras);
}

CommandLine parse_command_line(std::span<char*> words) { return Parser(words).parse(); }

}  // namespace sheen::glslc
