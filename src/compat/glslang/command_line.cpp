#include "compat/glslang/command_line.h"

#include "compat/common/limits_file.h"
#include "compat/common/named.h"
#include "compat/glslang/words.h"
#include "platform/files.h"
#include "support/source_text.h"

namespace sheen::glslang_cli {
namespace {

enum class Client : uint8_t { None, Vulkan, OpenGl };

class Parser {
 public:
  explicit Parser(std::span<char*> words) : words_(words) {
    line_.options = {.level = Level::Off, .keep_unknown = true};
    line_.extras.any_name = true;
    line_.extras.default_version = 100;
    line_.extras.switches.include_needs_extension = true;
    line_.job.log.columns = false;
  }

  CommandLine parse() && {
    while (!words_.empty()) {
      const std::string& word = words_.take_flag_or_file();
      if (!word.starts_with('-')) {
        take_file(word);
      } else if (!take_switch(word) && !take_target(word) && !take_option(word) && !take_joined_option(word) &&
                 !take_binding_flag(words_, line_.extras)) {
        fail("{}: unrecognized command-line option", word);
      }
    }
    if (reads_stdin_) line_.inputs.push_back({std::string(standard_stream)});
    check_combination();
    if (!line_.answer.empty() && line_.inputs.empty()) return std::move(line_);
    if (line_.inputs.empty()) throw UsageError(to_string(help(), help_column));
    for (Input& input : line_.inputs) input.stage = stage_of(input.path);
    settle_goal();
    settle_source();
    return std::move(line_);
  }

 private:
  static constexpr size_t help_column = 31;

  GlslOptions& glsl() { return line_.options.glsl; }

  void take_file(const std::string& path) {
    if (path.ends_with(".conf")) {
      line_.limits_file = path;
    } else {
      line_.inputs.push_back({path});
    }
  }

  bool take_switch(std::string_view flag) {
    GlslExtras& extras = line_.extras;
    GlslangSwitches& of_glslang = extras.glslang.switches;
    GlslangJob& job = line_.job;
    const auto switches = std::to_array<Named<bool*>>({
        {"-C", &glsl().all_errors},
        {"-D", &is_hlsl_},
        {"-E", &preprocesses_},
        {"-Od", &never_optimises_},
        {"-R", &of_glslang.relaxed_vulkan_rules},
        {"-fhlsl_functionality1", &extras.hlsl.functionality1},
        {"-i", &job.log.syntax_tree},
        {"-l", &links_},
        {"-q", &job.reflection.is_printed},
        {"-r --relaxed-errors", &of_glslang.relaxed_errors},
        {"-s", &line_.is_silent},
        {"-w --suppress-warnings", &job.log.no_warnings},
        {"-x", &line_.as_hex},
        {"--absolute-path", &job.log.absolute_paths},
        {"--auto-map-binding --auto-map-bindings --amb", &glsl().auto_bindings},
        {"--auto-map-locations --aml", &glsl().auto_locations},
        {"--auto-sampled-textures", &extras.switches.combine_samplers},
        {"--bindings-per-resource-type", &of_glslang.bindings_per_kind},
        {"--discard-is-terminate", &extras.switches.discard_terminates},
        {"--dump-builtin-symbols", &job.log.builtin_symbols},
        {"--enhanced-msgs", &job.log.enhanced},
        {"--error-column", &job.log.columns},
        {"--flatten-uniform-array --flatten-uniform-arrays --fua", &extras.hlsl.flatten_uniform_arrays},
        {"--hlsl-dx-position-w", &extras.hlsl.dx_position_w},
        {"--hlsl-dx9-compatible", &extras.hlsl.dx9},
        {"--hlsl-enable-16bit-types", &extras.hlsl.types_16bit},
        {"--hlsl-iomap --hlsl-iomapper --hlsl-iomapping", &extras.switches.hlsl_bindings},
        {"--hlsl-offsets", &extras.switches.hlsl_offsets},
        {"--invert-y --iy", &extras.switches.invert_y},
        {"--keep-uncalled --ku", &of_glslang.keep_uncalled},
        {"--lto", &job.optimises_across_stages},
        {"--nan-clamp", &extras.switches.nan_clamp},
        {"--no-link", &of_glslang.no_link},
        {"--no-storage-format --nsf", &of_glslang.no_storage_format},
        {"--quiet", &line_.is_quiet},
        {"--reflect-all-block-variables", &job.reflection.all_block_variables},
        {"--reflect-basic-array-suffix", &job.reflection.basic_array_suffix},
        {"--reflect-intermediate-io", &job.reflection.intermediate_io},
        {"--reflect-separate-buffers", &job.reflection.separate_buffers},
        {"--reflect-strict-array-suffix", &job.reflection.strict_array_suffix},
        {"--reflect-unwrap-io-blocks", &job.reflection.unwrap_io_blocks},
        {"--relax-set-binding-limits", &of_glslang.relaxed_binding_limits},
        {"--spirv-dis", &line_.disassembles},
        {"--spirv-val", &line_.validates},
        {"--stdin", &reads_stdin_},
        {"--validate-io", &job.validates_stage_io},
    });
    for (const auto& [spellings, setting] : switches) {
      if (is_among(flag, spellings)) return *setting = true;
    }
    return flag == "-t";  // threads change nothing but the time
  }

  bool take_target(std::string_view flag) {
    if (flag == "-H") {
      line_.lists = true;
      if (client_ == Client::None) client_ = Client::Vulkan;
    } else if (flag.starts_with("-V") || flag.starts_with("-G")) {
      if (flag.size() > 2 && words_.number_in(flag.substr(2), "ver") != 100)
        fail("unknown client version for {}, should be 100", flag.substr(0, 2));
      client_ = flag[1] == 'V' ? Client::Vulkan : Client::OpenGl;
    } else if (flag == "--client") {
      const std::string client = words_.take("client");
      if (!is_among(client, "vulkan100 opengl100")) fail("--client expects vulkan100 or opengl100");
      client_ = client == "vulkan100" ? Client::Vulkan : Client::OpenGl;
    } else if (flag == "--target-env") {
      take_environment(words_.take("env"));
    } else {
      return false;
    }
    return true;
  }

  void take_environment(const std::string& name) {
    if (is_among(name, "vulkan1.0 vulkan1.1 vulkan1.2 vulkan1.3 vulkan1.4")) {
      client_ = Client::Vulkan;
      vulkan_ = name;
    } else if (name == "opengl") {
      client_ = Client::OpenGl;
    } else if (is_among(name, "spirv1.0 spirv1.1 spirv1.2 spirv1.3 spirv1.4 spirv1.5 spirv1.6")) {
      line_.extras.spirv_version = "spv" + name.substr(5);
    } else {
      fail("--target-env expects vulkan1.0 to vulkan1.4, opengl, or spirv1.0 to spirv1.6");
    }
  }

  bool take_option(std::string_view flag) {
    if (flag == "-o") {
      line_.output = words_.take_filled("file");
    } else if (flag == "-S") {
      stage_ = words_.take("stage");
    } else if (is_among(flag, "-e --entry-point")) {
      glsl().entry_point = words_.take("name");
    } else if (is_among(flag, "--source-entrypoint --sep")) {
      line_.extras.source_entry_point = words_.take("name");
    } else if (is_among(flag, "--variable-name --vn")) {
      line_.array_name = words_.take_filled("name");
      line_.as_hex = true;
    } else if (flag == "--depfile") {
      line_.depfile = words_.take_filled("file");
    } else if (is_among(flag, "--d --define-macro")) {
      define(words_.take("name[=def]"));
    } else if (is_among(flag, "--u --undef-macro")) {
      undefine(words_.take("name"));
    } else if (is_among(flag, "--p --preamble-text")) {
      add_preamble_text(words_.take("text"));
    } else if (flag == "--glsl-version") {
      take_glsl_version(words_.take("version"));
    } else if (flag == "-d") {
      line_.extras.default_version = 110;
    } else if (flag == "-O" || flag == "-Os") {
      line_.options.level = flag == "-O" ? Level::Speed : Level::Size;
    } else if (is_among(flag, "-g -g0 -gV -gVS")) {
      debug_flag_ = flag;
    } else if (flag == "-m") {
      fail("-m tests glslang itself for memory leaks, which sheen-glslang cannot do");
    } else {
      return take_question(flag);
    }
    return true;
  }

  bool take_question(std::string_view flag) {
    if (is_among(flag, "-h --help")) throw UsageError(to_string(help(), help_column));
    if (is_among(flag, "-v --version")) {
      line_.answer += version_text();
    } else if (is_among(flag, "-dumpversion -dumpfullversion")) {
      line_.answer += formatted("{}\n", followed_version);
    } else if (flag == "-c") {
      line_.answer += default_limits_file();
    } else {
      return false;
    }
    return true;
  }

  bool take_joined_option(std::string_view flag) {
    if (!is_among(flag.substr(0, 2), "-D -U -P -I")) return false;
    const std::string value(flag.substr(2));
    if (value.empty()) throw UsageError(formatted("the argument of {} must follow it with no space", flag));
    if (flag[1] == 'D') define(value);
    if (flag[1] == 'U') undefine(value);
    if (flag[1] == 'P') add_preamble_text(value);
    if (flag[1] == 'I') glsl().include_folders.push_back(value);
    return true;
  }

  void define(std::string definition) {
    if (const size_t equals = definition.find('='); equals != std::string::npos) definition[equals] = ' ';
    add_directive("#define " + definition);
  }
  void undefine(const std::string& name) { add_directive("#undef " + name); }
  void add_directive(std::string_view directive) { line_.extras.preamble.append(take_line(directive)) += '\n'; }

  void add_preamble_text(const std::string& text) {
    line_.extras.preamble += clean_text(text);
    line_.has_preamble_text = true;
  }

  void take_glsl_version(std::string_view name) {
    constexpr std::string_view names = "100 110 120 130 140 150 300es 310es 320es 330 400 410 420 430 440 450 460";
    if (!is_among(name, names)) fail("--glsl-version expects one of {}", names);
    take_number(name, line_.extras.version_number);
  }

  void check_combination() const {
    const bool links = links_ || client_ != Client::None;
    if (reads_stdin_ && !stage_) fail("must provide -S when --stdin is given");
    if (reads_stdin_ && links && line_.inputs.size() > 1) fail("--stdin cannot be linked with files");
    if (is_hlsl_ && client_ == Client::OpenGl) fail("-D cannot be used with -G, since HLSL is not for OpenGL");
    if (preprocesses_ && links) fail("can't use -E when linking is selected");
    if (!links && !preprocesses_ && !line_.extras.preamble.empty()) fail("-D, -U and -P options require -l (linking)");
    if (!links && line_.job.reflection.is_printed) fail("reflection requires -l for linking");
    if (client_ == Client::None && !line_.output.empty()) fail("no binary generation requested (e.g., -V)");
    if (client_ == Client::None && !line_.extras.spirv_version.empty())
      fail("to generate SPIR-V, also specify client semantics; see -G and -V");
  }

  // One file that is named like HLSL makes them all HLSL.
  Stage stage_of(std::string_view path) {
    std::string_view stem = path;
    if (path.ends_with(".glsl") || path.ends_with(".hlsl")) stem = without_extension(path);
    is_hlsl_ |= !stage_ && path.ends_with(".hlsl");
    const size_t dot = stem.rfind('.');
    const std::string_view extension = dot == std::string_view::npos ? "" : stem.substr(dot + 1);
    if (const std::optional<Stage> stage = stage_by_extension(stage_ ? *stage_ : extension)) return *stage;
    throw UsageError(stage_ ? formatted("-S takes a stage such as vert or frag, not '{}'", *stage_)
                            : formatted("{} has no stage; name it like a.frag or a.frag.glsl, or give -S", path));
  }

  void settle_goal() {
    using enum GlslangJob::Goal;
    GlslangJob& job = line_.job;
    job.goal = client_ != Client::None ? Generate : links_ ? Link : preprocesses_ ? Preprocess : Check;
    job.log.names_files = job.goal != Check;
    line_.extras.switches.no_client = client_ == Client::None;
    line_.options.target_env = client_ == Client::OpenGl ? "opengl" : vulkan_;
    if (job.log.no_warnings) line_.options.warnings = Warnings::Hide;

    // HLSL has to be optimised to be valid.
    if (is_hlsl_ && line_.options.level == Level::Off) line_.options.level = Level::Speed;
    if (never_optimises_) line_.options.level = Level::Off;
    line_.extras.hlsl.stays_illegal = is_hlsl_ && never_optimises_;
  }

  void settle_source() {
    glsl().language = is_hlsl_ ? SourceLanguage::Hlsl : SourceLanguage::Glsl;
    line_.options.strip_debug = debug_flag_ == "-g0";
    glsl().debug_info = debug_flag_.starts_with("-gV");
    line_.extras.switches.debug_lines = debug_flag_ == "-g";
    line_.extras.switches.omits_source = !is_among(debug_flag_, "-g -gVS");
    if (!line_.extras.source_entry_point.empty() && glsl().entry_point.empty())
      line_.warnings.emplace_back("--source-entrypoint renames a function, but no -e gives the new name");
    // As in glslang, GLSL's main keeps its name unless --source-entrypoint names it too.
    if (!is_hlsl_ && line_.extras.source_entry_point.empty()) glsl().entry_point.clear();
  }

  Words words_;
  CommandLine line_;
  Client client_ = Client::None;
  std::string vulkan_ = "vulkan1.0";
  std::optional<std::string> stage_;
  std::string debug_flag_;  // the last one given
  bool is_hlsl_ = false;
  bool reads_stdin_ = false;
  bool preprocesses_ = false;
  bool links_ = false;
  bool never_optimises_ = false;
};

}  // namespace

CommandLine parse_command_line(std::span<char*> words) { return Parser(words).parse(); }

}  // namespace sheen::glslang_cli
