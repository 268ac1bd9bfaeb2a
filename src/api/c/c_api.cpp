#include <memory>
#include "api/c/calls.h"
#include "api/option_flags.h"
#include "sheen/specialize.h"

struct SheenPrepared {
  sheen::PreparedModule module;
};

namespace sheen::c_api {
namespace {

template <class Value>
Result specialize_prepared(const SheenPrepared* prepared, const std::vector<Value>& values, int unset) {
  if (!prepared) fail("`prepared` is NULL");
  if (unset != SHEEN_STAY_SYMBOLIC && unset != SHEEN_TAKE_DEFAULTS) fail("`unset` cannot be {}", unset);
  return prepared->module.specialize(values, unset == SHEEN_TAKE_DEFAULTS ? Unset::TakeDefaults : Unset::StaySymbolic);
}

}  // namespace
}  // namespace sheen::c_api

using namespace sheen::c_api;

const char* sheen_version() { return sheen::version().data(); }

SheenResult* sheen_compile(const char* path, const void* input, size_t size, const char* const* flags,
                           size_t flag_count) {
  return answer([&] {
    return sheen::compile(path ? path : unnamed, bytes_of(input, size),
                          sheen::parse_option_words(words_of(flags, flag_count)));
  });
}

SheenResult* sheen_prepare(const char* path, const void* input, size_t size, const char* const* flags,
                           size_t flag_count, SheenPrepared** prepared) {
  std::unique_ptr<SheenPrepared> made;
  SheenResult* result = answer([&]() -> sheen::Result {
    if (!prepared) sheen::fail("`prepared` is NULL");
    const sheen::Options options = sheen::parse_option_words(words_of(flags, flag_count));
    made = std::make_unique<SheenPrepared>(
        SheenPrepared{sheen::PreparedModule::read(path ? path : unnamed, bytes_of(input, size), options)});
    return {.ok = made->module.ok(), .diagnostics = made->module.diagnostics()};
  });
  if (prepared) *prepared = sheen_result_ok(result) ? made.release() : nullptr;
  return result;
}

SheenResult* sheen_specialize(const SheenPrepared* prepared, const SheenSpecValue* values, size_t count, int unset) {
  return answer([&] {
    std::vector<sheen::SpecValue> copies;
    for (const SheenSpecValue& value : items(values, count, "values"))
      copies.push_back({text(value.constant, "a constant"), text(value.value, "a value")});
    return specialize_prepared(prepared, copies, unset);
  });
}

SheenResult* sheen_specialize_bits(const SheenPrepared* prepared, const SheenSpecBits* values, size_t count,
                                   int unset) {
  return answer([&] {
    std::vector<sheen::SpecBits> copies;
    for (const SheenSpecBits& value : items(values, count, "values")) copies.push_back({value.id, value.bits});
    return specialize_prepared(prepared, copies, unset);
  });
}

void sheen_prepared_free(SheenPrepared* prepared) { delete prepared; }

int sheen_result_ok(const SheenResult* result) { return result && result->result.ok; }
const void* sheen_result_data(const SheenResult* result) { return result ? result->result.output.data() : nullptr; }
size_t sheen_result_size(const SheenResult* result) { return result ? result->result.output.size() : 0; }
const char* sheen_result_trace(const SheenResult* result) { return result ? result->result.trace.c_str() : ""; }
void sheen_result_free(SheenResult* result) { delete result; }

const SheenMessage* sheen_result_message(const SheenResult* result, size_t index) {
  return result && index < result->messages.size() ? &result->messages[index] : nullptr;
}
