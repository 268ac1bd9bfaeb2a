#include "sheen/compile.h"

#include "api/session/drop_ins.h"
#include "api/session/jobs.h"
#include "api/session/session.h"
#include "api/session/with_extras.h"
#include "external/glsl_source.h"
#include "support/failure.h"
#include "support/source_text.h"

namespace sheen {
namespace {

std::string compile_in(Session& session, std::string_view input, const std::optional<KeptDeclarations>& kept) try {
  Shader shader = session.read(input);
  const bool drops_unused = kept && originals_drop_unused(shader);
  session.optimise(shader);
  if (drops_unused) drop_as_the_originals(shader, *kept, [&] { return session.original(); });
  return session.write(shader, session.options().format);
} catch (const UnknownFeatureError& error) {
  return session.copy_unread(error);
}

}  // namespace

std::optional<Diagnostic> check_options(const Options& options) {
  try {
    find_target_env(options.target_env);
    glsl::check_glsl_options(options.glsl);
    for (const std::string& call : options.passes) check_pass_call(call);
    for (const std::string& name : options.print_after) {
      if (pass_name(name) != name) fail("name the pass to print after without arguments, not as '{}'", name);
      if (name != "all") check_pass_call(name);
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
                           const GlslExtras& extras, const std::optional<KeptDeclarations>& kept) {
  return result_of(path, options, [&](Result& result) {
    Session session(path, options, result, {.glsl = extras, .borrows_input = !kept});
    result.output = compile_in(session, input, kept);
  });
}

Result preprocess(std::string_view path, std::string_view input, const Options& options, const GlslExtras& extras) {
  return result_of(path, options, [&](Result& result) {
    const Language language =
        trimmed(input).empty() ? Language::Glsl : detect_language(extras.any_name ? "" : path, input);
    if (!is_source(language)) fail("only GLSL and HLSL can be preprocessed");
    GlslOptions stated = options.glsl;
    stated.language = source_language(language, stated, input);
    GlslSource source(path, input, find_target_env(options.target_env), std::move(stated), extras);
    result.output = source.preprocess(result.diagnostics);
    result.includes = source.includes();
  });
}

std::string_view version() { return SHEEN_VERSION; }

}  // namespace sheen
