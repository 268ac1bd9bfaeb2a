#include "api/session/session.h"

#include <algorithm>
#include <memory>

#include "api/session/jobs.h"
#include "api/session/verification.h"
#include "external/glsl_source.h"
#include "external/glslang/strip_unread.h"
#include "external/spirv_tools/spirv_tools.h"
#include "ir/lowered.h"
#include "ir/text/text.h"
#include "ir/walk.h"
#include "passes/debug/debug_edits.h"
#include "passes/legalize/illegal.h"
#include "reports/moves.h"
#include "spirv/needs.h"
#include "support/located_error.h"
#include "support/source_text.h"

namespace sheen {
namespace {

bool holds_lowered_ops(Shader& shader) {
  return any_in_shader(shader, [](const Inst& inst) { return is_lowered(inst.op); });
}

Shader parse_sir_file(std::string_view bytes) {
  const std::string text = clean_text(bytes);
  try {
    return parse_sir(text);
  } catch (const SirError& error) {
    throw LocatedError({.line = error.line,
                        .column = error.column,
                        .message = error.cause,
                        .excerpt = std::string(line_of(text, error.line))});
  }
}

PipelineOptions pipeline_for(const Options& options) {
  return {.level = options.level,
          .passes = options.passes,
          .exact_float = options.exact_float,
          .for_opengl = find_target_env(options.target_env).opengl,
          .lowering = options.lowering,
          .check_passes = options.check_passes};
}

bool will_be_legalized(const Options& options) {
  if (options.passes.empty()) return options.level != Level::Off;
  return pass_name(options.passes[0]) == "backend" || level_named(options.passes[0]) != Level::Off;
}

}  // namespace

bool is_legal(Shader& shader) try {
  require_legal(shader);
  return true;
} catch (const IllegalShaderError&) {
  return false;
}

Session::Session(std::string_view path, Options options, Result& result, SessionExtras extras)
    : path_(path), options_(std::move(options)), extras_(std::move(extras)), result_(result) {}

Session::Session(const Session& other, Result& result) : Session(other.path_, other.options_, result, other.extras_) {
  result_.includes = other.result_.includes;
  original_ = other.original_;
  input_fault_ = other.input_fault_;
}

PipelineOptions Session::pipeline() {
  PipelineOptions pipeline = pipeline_for(options_);
  if (trace_.watches_passes()) pipeline.after_pass = std::bind_front(&Trace::after_pass, &trace_);
  return pipeline;
}

Shader Session::read(std::string_view input) {
  const bool is_told = extras_.glsl.any_name && options_.glsl.language != SourceLanguage::Automatic;
  language_ = is_told ? Language::Glsl : detect_language(extras_.glsl.any_name ? "" : path_, input);
  if (language_ == Language::Sir) return read_sir(input);
  if (is_source(language_)) return read_source(input);
  if (language_ == Language::Spirv)
    return extras_.borrows_input ? read_module(input, nullptr) : read_module(std::string(input));
  std::string module = assemble_spirv(clean_text(input), options_.target_env);
  trace_.after_step("front end");
  return read_module(std::move(module));
}

Shader Session::read_source(std::string_view input) {
  options_.glsl.language = source_language(language_, options_.glsl, input);
  if (options_.glsl.language == SourceLanguage::Hlsl) {
    language_ = Language::Hlsl;
    // Or else every resource without a register would have binding 0. The drop-ins have their originals' defaults.
    options_.glsl.auto_bindings |= !extras_.glsl.any_name;
  }
  extras_.glsl.switches.warnings_are_errors |= options_.warnings == Warnings::AreErrors;
  const auto source =
      std::make_shared<GlslSource>(path_, input, find_target_env(options_.target_env), options_.glsl, extras_.glsl);
  const size_t earlier = result_.diagnostics.size();
  std::variant<Shader, std::string> product = source->compile(result_.diagnostics);
  if (options_.warnings == Warnings::Hide) result_.diagnostics.resize(earlier);
  result_.includes = source->includes();
  trace_.after_step("front end");
  if (std::string* const module = std::get_if<std::string>(&product)) return read_module(std::move(*module));

  const auto complete = [strips =
                             options_.strip_debug && !extras_.needs_names](std::variant<Shader, std::string> made) {
    Shader shader = std::get<Shader>(std::move(made));
    if (strips) strip_debug(shader);
    declare_needs(shader);
    return shader;
  };
  Shader shader = complete(std::move(product));
  // The source remembers the files that it read, but would ask a callback again.
  if (extras_.borrows_input && !options_.validate && !options_.verify && !options_.glsl.includer) {
    original_ = [source, complete] {
      std::vector<Diagnostic> already_given;
      return complete(source->compile(already_given));
    };
  } else {
    original_ = [kept = std::make_shared<const Shader>(shader.clone())] { return kept->clone(); };
  }
  if (options_.validate) {
    Shader copy = original();  // writing may restructure it
    validate_input(module_of(copy), shader);
  }
  return shader;
}

Shader Session::read_module(std::string bytes) {
  const auto module = std::make_shared<const std::string>(std::move(bytes));
  return read_module(*module, module);
}

Shader Session::read_module(std::string_view module, const std::shared_ptr<const std::string>& owner) {
  const auto read_with = [&](bool strips) {
    original_ = [module, owner, strips] { return read_binary(module, {.strip_debug = strips}); };
    try {
      return original();
    } catch (const UnknownFeatureError&) {
      unread_ = module;
      throw;
    }
  };
  Shader shader = [&] {
    try {
      return read_with(options_.strip_debug && !extras_.needs_names);
    } catch (const CompileError&) {
      if (!options_.strip_debug || !extras_.needs_names) throw;
      return read_with(true);  // some debug information can only be skipped
    }
  }();
  trace_.after_step("read");
  // Only the optimiser can make a valid module of most HLSL.
  if (language_ == Language::Hlsl && options_.level == Level::Off && !extras_.glsl.hlsl.stays_illegal &&
      needs_legalization(shader))
    options_.level = Level::Speed;
  // The reader goes first because it is safe on any bytes, which the validator is not.
  if (options_.validate) validate_input(in_own_byte_order(module), shader);
  return shader;
}

Shader Session::read_sir(std::string_view input) {
  const auto text = std::make_shared<const std::string>(input);
  original_ = [text, strips = options_.strip_debug && !extras_.needs_names] {
    Shader shader = parse_sir_file(*text);
    if (strips) strip_debug(shader);
    return shader;
  };
  Shader shader = original();
  trace_.after_step("read");
  if (options_.validate && !holds_lowered_ops(shader)) {
    Shader copy = original();  // writing may restructure it
    validate_input(module_of(copy), shader);
  }
  return shader;
}

std::string Session::copy_unread(const UnknownFeatureError& error) {
  if (unread_.empty() || options_.format == Format::Sir) throw error;
  // GLSL compiles whatever glslang makes of it, unless passes were named, which may be lowerings.
  const bool is_glsl = language_ == Language::Glsl && options_.passes.empty();
  if (!is_glsl && !options_.keep_unknown) fail("{}; --keep-unknown copies such a module unchanged", error.what());
  const bool optimises = options_.level != Level::Off;
  if (!is_glsl || optimises || options_.validate || options_.verify) {
    warn(sheen::formatted("{}; {}{}{}", error.what(), is_glsl && optimises ? "left unoptimised" : "copied unchanged",
                          options_.validate ? " and not validated" : "", options_.verify ? " and not verified" : ""));
  }
  if (!options_.passes.empty()) result_.moves = describe_moves({});
  const std::string module = is_glsl && options_.strip_debug ? strip_unread_module(unread_) : unread_;
  return options_.format == Format::Spirv ? module : disassemble_spirv(in_own_byte_order(module));
}

bool Session::optimise(Shader& shader, const Passes& passes) try {
  std::vector<PassMoves> moves;
  PipelineOptions options = pipeline();
  options.moves = &moves;
  const uint32_t version = shader.version;
  passes(shader, options);
  if (shader.version > version && (extras_.env || !options_.target_env.empty())) {
    const TargetEnv& env = extras_.env ? *extras_.env : find_target_env(options_.target_env);
    if (shader.version > env.spirv_version())
      fail("the passes need SPIR-V 1.{}, which {} does not admit", shader.version >> 8 & 0xFF, env.name);
  }
  if (!options_.passes.empty()) result_.moves = describe_moves(moves);
  return true;
} catch (const IllegalShaderError& error) {
  if (!options_.passes.empty()) throw;  // a back end cannot do without its lowerings
  shader = original();
  if (!is_legal(shader)) throw;
  warn(sheen::formatted("{}; left unoptimised", error.what()));
  return false;
}

std::string Session::write(Shader& shader, Format format, const Passes& passes) {
  if (options_.strip_debug && extras_.needs_names) strip_debug(shader);
  std::string output = format == Format::Sir ? write_sir(shader, passes) : write_module(shader, passes);
  if (format == Format::SpirvAssembly) output = disassemble_spirv(output);
  trace_.finish();
  return output;
}

std::string Session::write_sir(Shader& shader, const Passes& passes) {
  resolve_all_operands(shader);
  std::string text = print_sir(shader);
  trace_.after_step("print");
  if (!options_.validate && !options_.verify) return text;
  Shader copy = parse_sir(text);  // writing may restructure it
  if (!holds_lowered_ops(copy)) {
    write_module(copy, passes);
  } else if (options_.verify) {
    verify(std::move(copy), passes);
  }
  return text;
}

std::string Session::write_module(Shader& shader, const Passes& passes) {
  std::string module = module_of(shader);
  trace_.after_step("write");
  if (options_.validate) validate_output(module, shader.version, extras_.output_in_messages);
  if (options_.verify) verify(read_binary(module), passes);
  return module;
}

void Session::validate_input(std::string_view module, Shader& shader) {
  if (extras_.trusts_input) return;
  const std::string_view subject = is_source(language_) ? "the front end's output" : "the input";
  try {
    validate(module, shader.version, subject, extras_.leniency);
  } catch (const LocatedError&) {
    if (!will_be_legalized(options_)) throw;
    input_fault_ = std::current_exception();
    // Some habits of HLSL front ends are beyond even the validator's relaxed rules.
    if (needs_legalization(shader)) return;
    Leniency for_hlsl = extras_.leniency;
    for_hlsl.before_legalization = for_hlsl.texture_offsets = true;
    validate(module, shader.version, subject, for_hlsl);
  }
}

void Session::validate_output(std::string_view module, uint32_t version, std::string_view subject) try {
  validate(module, version, subject, extras_.leniency);
} catch (const LocatedError&) {
  if (input_fault_) std::rethrow_exception(input_fault_);
  throw;
}

void Session::validate(std::string_view module, uint32_t version, std::string_view subject, const Leniency& leniency) {
  const TargetEnv& env = extras_.env                   ? *extras_.env
                         : options_.target_env.empty() ? oldest_vulkan_for(version)
                                                       : find_target_env(options_.target_env);
  validate_spirv(module, env, options_.layout, subject, leniency);
  trace_.after_step("validate");
}

void Session::verify(Shader output, const Passes& passes) {
  verify_output({path_, original_, pipeline_for(options_), passes}, std::move(output), result_);
  trace_.after_step("verify");
}

// A shader may be optimised again, as linking does.
void Session::warn(std::string message) {
  if (options_.warnings == Warnings::Hide) return;
  if (options_.warnings == Warnings::AreErrors) throw CompileError(message);
  const auto is_it = [&](const Diagnostic& given) { return given.file == path_ && given.message == message; };
  if (std::ranges::any_of(result_.diagnostics, is_it)) return;
  result_.diagnostics.push_back({.severity = Severity::Warning, .file = path_, .message = std::move(message)});
}

}  // namespace sheen
