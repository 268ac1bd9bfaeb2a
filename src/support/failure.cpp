#include "support/failure.h"

namespace sheen {

Diagnostic describe_current_exception(std::string_view file) {
  Diagnostic diagnostic;
  try {
    throw;
  } catch (const LocatedError& error) {
    diagnostic = error.diagnostic;
  } catch (const CompileError& error) {
    std::string_view message = error.what();
    diagnostic.message = message.substr(0, message.find('\n'));
    if (diagnostic.message.size() < message.size()) diagnostic.excerpt = message.substr(diagnostic.message.size() + 1);
  } catch (const std::bad_alloc&) {
    diagnostic.message = "out of memory";
  } catch (const std::exception& error) {
    diagnostic.message = formatted("internal error: {}", error.what());
  }
  if (diagnostic.file.empty()) diagnostic.file = file;
  return diagnostic;
}

std::string output_or_throw(Result result, std::vector<Diagnostic>& warnings, std::string& trace) {
  trace += result.trace;
  for (Diagnostic& diagnostic : result.diagnostics) {
    if (!result.ok && &diagnostic == &result.diagnostics.back()) throw LocatedError(std::move(diagnostic));
    warnings.push_back(std::move(diagnostic));
  }
  return std::move(result.output);
}

}  // namespace sheen
