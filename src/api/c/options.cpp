#include "api/c/calls.h"
#include "api/option_flags.h"

struct SheenIncludeAnswer {
  sheen::IncludeAnswer given{.error = "the include callback has no such file"};
  std::exception_ptr failure;  // it must not pass through the callback
};

namespace sheen::c_api {
namespace {

IncludeAnswer ask(const SheenOptions& options, const IncludeRequest& request) {
  const std::string name(request.name);
  const std::string includer(request.includer);
  const SheenIncludeRequest question{name.c_str(), includer.c_str(), request.quoted, request.depth};
  SheenIncludeAnswer answer;
  options.include(options.user, &question, &answer);
  if (!answer.failure) return std::move(answer.given);
  try {
    std::rethrow_exception(answer.failure);
  } catch (const CompileError& error) {
    return {.error = error.what()};
  }
}

template <class Make>
void reply(SheenIncludeAnswer* answer, Make make) noexcept {
  if (!answer) return;
  try {
    answer->given = make();
  } catch (...) {
    answer->failure = std::current_exception();
  }
}

}  // namespace

Input input_of(const SheenInput* input) {
  if (!input) fail("`input` is NULL");
  return {input->path ? input->path : unnamed, bytes_of(input->data, input->size)};
}

std::vector<std::string> flags_of(const SheenOptions* given) {
  return given ? words_of(given->flags, given->flag_count) : std::vector<std::string>();
}

Options options_of(const SheenOptions* given, std::span<const std::string> flags) {
  Options options = parse_option_words(flags);
  if (given && given->include)
    options.glsl.includer = [copy = *given](const IncludeRequest& request) { return ask(copy, request); };
  return options;
}

}  // namespace sheen::c_api

void sheen_include_found(SheenIncludeAnswer* answer, const char* path, const void* text, size_t size) {
  sheen::c_api::reply(answer, [&]() -> sheen::IncludeAnswer {
    if (!path || *path == '\0') sheen::fail("the include callback gave no path");
    const std::span<const char> bytes = sheen::c_api::items(static_cast<const char*>(text), size, "text");
    return {.path = path, .text = std::string(bytes.begin(), bytes.end())};
  });
}

void sheen_include_failed(SheenIncludeAnswer* answer, const char* reason) {
  sheen::c_api::reply(answer, [&] { return sheen::IncludeAnswer{.error = sheen::c_api::text(reason, "`reason`")}; });
}
