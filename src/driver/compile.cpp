#include "sheen/compile.h"

#include <algorithm>
#include <exception>

#include "driver/failure.h"
#include "driver/steps.h"
#include "driver/trace.h"
#include "driver/verification.h"
#include "driver/with_extras.h"
#include "glsl/glsl.h"
#include "glsl/strip_unread.h"
#include "ir/lowered.h"
#include "ir/walk.h"
#include "lower/legalize.h"
#include "spirv/writer.h"
#include "spirv_tools/spirv_tools.h"
#include "system/located_error.h"
#include "system/source_text.h"
#include "text/text.h"

namespace sheen {
namespace {

void require_pass(const std::string& name) {
  const std::vector<PassSummary> passes = list_passes();
  if (std::ranges::find(passes, name, &PassSummary::name) == passes.end()) {
    fail("unknown pass '{}'; `sheen passes` lists them", name);
  }
}

bool holds_lowered_ops(Shader& shader) {
  bool found = false;
  for_each_in_shader(shader, [&](Id id) { found |= is_lowered(shader.op(id)); });
  return found;
}

class Compilation {
 public:
  Compilation(std::string_view path, const Options& options, const GlslExtras& extras, Result& result)
      : path_(path), options_(options), extras_(extras), result_(result), trace_(path, options, result.trace) {}

  void run(std::string_view input) {
    language_ = detect_language(extras_.any_name ? "" : path_, input);
    if (language_ == Language::Sir) {
      read_input_ = [&] { return parse_sir_file(input); };
      optimise_and_emit(read_sir(input));
    } else if (language_ == Language::Spirv && reinterpret_cast<uintptr_t>(input.data()) % alignof(uint32_t) == 0) {
      compile_module(input);
    } else {
      compile_module(to_module(input));
    }
    trace_.finish();
  }

 private:
  std::string to_module(std::string_view input) {
    if (language_ == Language::Spirv) return std::string(input);
    std::string module = translate(path_, input, language_, options_, result_, extras_);
    trace_.after_step("front end");
    return module;
  }

  Shader read_sir(std::string_view input) {
    Shader shader = parse_sir_file(input);
    // Only the reader strips.
    if (options_.strip_debug) shader = read_spirv(write_spirv(shader), {.strip_debug = true});
    trace_.after_step("read");
    return shader;
  }

  void compile_module(std::string_view module) {
    read_input_ = [module, this] { return read_binary(module, {.strip_debug = options_.strip_debug}); };
    std::optional<Shader> shader;
    try {
      shader = read_input_();
    } catch (const UnknownFeatureError& error) {
      keep_unknown(module, error);
      return;
    }
    trace_.after_step("read");
    // The reader goes first because it is safe on any bytes, which the validator is not.
    validate_input(module, *shader);
    try {
      optimise_and_emit(std::move(*shader));
    } catch (const IllegalShaderError& error) {
      if (!options_.passes.empty()) throw;
      keep_unoptimised(error);
    }
  }

  void validate_input(std::string_view module, Shader& shader) {
    try {
      validate(module, shader.version, input_in_messages(language_));
    } catch (const LocatedError&) {
      const bool will_be_legalized =
          options_.passes.empty() ? options_.level != Level::Off : options_.passes[0] == "backend";
      if (!will_be_legalized) throw;
      // Some habits of HLSL front ends are beyond even the validator's relaxed rules.
      if (!is_valid_before_legalization(module, env_to_validate_for(options_, shader.version)) &&
          !needs_legalization(shader))
        throw;
      input_fault_ = std::current_exception();
    }
  }

  // A valid function may return one of two resources, which is illegal only once it is inlined.
  void keep_unoptimised(const IllegalShaderError& error) {
    Shader shader = read_input_();
    try {
      require_legal(shader);
    } catch (const IllegalShaderError&) {
      throw error;
    }
    result_.diagnostics.push_back({.severity = Severity::Warning,
                                   .file = std::string(path_),
                                   .message = format("{}; left unoptimised", error.what())});
    emit(std::move(shader));
  }

  // GLSL compiles whatever glslang makes of it, unless passes were named, which may be lowerings.
  void keep_unknown(std::string_view module, const UnknownFeatureError& error) {
    if (options_.format == Format::Sir) throw error;
    const bool is_source = language_ == Language::Glsl && options_.passes.empty();
    if (!is_source && !options_.keep_unknown) fail("{}; --keep-unknown copies such a module unchanged", error.what());
    result_.output = is_source && options_.strip_debug ? strip_unread_module(module) : std::string(module);
    if (options_.format == Format::SpirvAssembly) result_.output = disassemble_spirv(result_.output);
    const bool optimises = options_.level != Level::Off;
    if (is_source && !optimises && !options_.validate && !options_.verify) return;
    const char* const outcome = is_source && optimises ? "left unoptimised" : "copied unchanged";
    result_.diagnostics.push_back(
        {.severity = Severity::Warning,
         .file = std::string(path_),
         .message = format("{}; {}{}{}", error.what(), outcome, options_.validate ? " and not validated" : "",
                           options_.verify ? " and not verified" : "")});
  }

  void optimise_and_emit(Shader shader) {
    PipelineOptions pipeline = pipeline_for(options_);
    if (trace_.watches_passes()) pipeline.after_pass = std::bind_front(&Trace::after_pass, &trace_);
    run_pipeline(shader, pipeline);
    emit(std::move(shader));
  }

  void emit(Shader shader) {
    if (options_.format == Format::Sir) {
      resolve_all_operands(shader);
      result_.output = print_sir(shader);
      trace_.after_step("print");
      if (!options_.validate && !options_.verify) return;
      if (holds_lowered_ops(shader)) {
        if (options_.verify) verify(std::move(shader));
        return;
      }
    }
    const uint32_t version = shader.version;
    std::string module = write_and_free(std::move(shader));
    trace_.after_step("write");
    validate(module, version, language_ == Language::Sir ? "the output" : "internal error: Sheen's output");
    if (options_.verify) verify(read_binary(module));
    if (options_.format == Format::Spirv)
      result_.output = std::move(module);
    else if (options_.format == Format::SpirvAssembly)
      result_.output = disassemble_spirv(module);
  }

  void verify(Shader output) {
    verify_output({path_, read_input_, pipeline_for(options_)}, std::move(output), result_);
    trace_.after_step("verify");
  }

  // So that what follows reuses the shader's memory, which is cheaper than touching new pages.
  static std::string write_and_free(Shader&& shader) {
    Shader owned = std::move(shader);
    return module_of(owned);
  }

  void validate(std::string_view module, uint32_t version, std::string_view subject) {
    if (!options_.validate) return;
    try {
      validate_if_asked(module, version, options_, subject);
    } catch (const LocatedError&) {
      if (input_fault_) std::rethrow_exception(input_fault_);
      throw;
    }
    trace_.after_step("validate");
  }

  std::string_view path_;
  const Options& options_;
  const GlslExtras& extras_;
  Result& result_;
  Trace trace_;
  Language language_ = Language::Spirv;
  std::function<Shader()> read_input_;
  std::exception_ptr input_fault_;  // forgiven if legalisation cures it
};

}  // namespace

std::optional<Diagnostic> check_options(const Options& options) {
  try {
    find_target_env(options.target_env);
    check_glsl_options(options.glsl);
    for (const std::string& name : options.passes) require_pass(name);
    for (const std::string& name : options.print_after) {
      if (name != "all") require_pass(name);
    }
  } catch (...) {
    return describe_current_exception("");
  }
  return std::nullopt;
}

Result compile(std::string_view path, std::string_view input, const Options& options) {
  return compile_with_extras(path, input, options, {});
}

Result compile_with_extras(std::string_view path, std::string_view input, const Options& options,
                           const GlslExtras& extras) {
  return result_of(path, options, [&](Result& result) { Compilation(path, options, extras, result).run(input); });
}

Result preprocess(std::string_view path, std::string_view input, const Options& options, const GlslExtras& extras) {
  return result_of(path, options, [&](Result& result) {
    if (!trimmed(input).empty() && detect_language(extras.any_name ? "" : path, input) != Language::Glsl)
      fail("only GLSL can be preprocessed");
    result.output = preprocess_glsl(path, clean_text(input), find_target_env(options.target_env), options.glsl,
                                    result.diagnostics, result.includes, extras);
  });
}

std::string_view version() { return SHEEN_VERSION; }

}  // namespace sheen
