// One shader's way from its input to its output. Every command and API reads, validates, falls back and writes through
// this, so that they all take the same modules. Errors throw.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <optional>

#include "api/session/language.h"
#include "api/session/trace.h"
#include "external/spirv_tools/leniency.h"
#include "glsl/extras.h"
#include "ir/target_env.h"
#include "passes/manager/pipeline.h"
#include "sheen/compile.h"
#include "support/error.h"

namespace sheen {

// What callers within Sheen may ask for beyond the public Options.
struct SessionExtras {
  GlslExtras glsl;
  // The input outlives the session, and one thread seldom asks for the original. So no copy is kept for that.
  bool borrows_input = false;
  bool needs_names = false;      // so Options::strip_debug waits until the shader is written
  std::optional<TargetEnv> env;  // for the validator, in place of Options::target_env
  Leniency leniency;
  bool trusts_input = false;  // Options::validate is only for the output
  std::string output_in_messages = "internal error: Sheen's output";
};

bool is_legal(Shader& shader);

class Session {
 public:
  // Returns whether the shader changed.
  using Passes = std::function<bool(Shader&, const PipelineOptions&)>;

  // Warnings, includes and the trace go to `result`.
  Session(std::string_view path, Options options, Result& result, SessionExtras extras = {});
  // Goes on from where `other` is, which stays as it is.
  Session(const Session& other, Result& result);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session() = default;

  const std::string& path() const { return path_; }
  const Options& options() const { return options_; }
  PipelineOptions pipeline();

  // From any language. Throws an UnknownFeatureError for a module that is too new.
  Shader read(std::string_view input);
  // The output for such a module, with a warning, if the options allow one.
  std::string copy_unread(const UnknownFeatureError& error);

  // The original is what `optimise` falls back on and what Options::verify compares with: at first, the input.
  Shader original() const { return original_(); }
  void set_original(std::function<Shader()> make) { original_ = std::move(make); }

  // A valid function may return one of two resources, which is illegal only once it is inlined. If that happens, this
  // warns, puts the original in the shader's place and returns false.
  bool optimise(Shader& shader, const Passes& passes = run_pipeline);

  // Validates and verifies on request. To find a pass to blame, Options::verify runs `passes` on the original.
  std::string write(Shader& shader, Format format, const Passes& passes = run_pipeline);
  // For a caller that writes no shader.
  void finish_trace() { trace_.finish(); }
  // Options::validate does not decide on this one. A fault that the input had too is blamed on the input.
  void validate_output(std::string_view module, uint32_t version, std::string_view subject);

 private:
  Shader read_source(std::string_view input);
  Shader read_module(std::string bytes);
  Shader read_module(std::string_view module, const std::shared_ptr<const std::string>& owner);
  Shader read_sir(std::string_view input);
  void validate_input(std::string_view module, Shader& shader);
  void validate(std::string_view module, uint32_t version, std::string_view subject, const Leniency& leniency);
  std::string write_sir(Shader& shader, const Passes& passes);
  std::string write_module(Shader& shader, const Passes& passes);
  void verify(Shader output, const Passes& passes);
  void warn(std::string message);

  std::string path_;
  Options options_;
  SessionExtras extras_;
  Result& result_;
  Trace trace_{path_, options_, result_.trace};
  Language language_ = Language::Spirv;
  std::string unread_;  // the module that was too new
  std::function<Shader()> original_;
  std::exception_ptr input_fault_;  // forgiven if legalisation cures it
};

}  // namespace sheen
