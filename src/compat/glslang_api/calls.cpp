// The functions of sheen/glslang/calls.h.

#include <cstdio>

#include "compat/common/limits_file.h"
#include "compat/glslang_api/program.h"
#include "spirv/bytes.h"
#include "support/failure.h"

// A program keeps its units, since a caller may delete each shader as soon as its stage is generated.
struct SheenGlslangShader {
  std::shared_ptr<sheen::glslang_calls::Unit> unit;
};
struct SheenGlslangProgram {
  std::shared_ptr<sheen::glslang_calls::Program> program;
};

namespace sheen::glslang_calls {
namespace {

// Here only running out of memory throws.
template <class Work>
auto without_throwing(Work work) noexcept -> decltype(work()) {
  try {
    return work();
  } catch (...) {
    return {};
  }
}

// What `work` throws is added to the text, between the two others.
template <class Work>
bool logging(std::string& text, std::string_view before, std::string_view after, Work work) noexcept {
  return without_throwing([&] {
    try {
      return work();
    } catch (const std::exception&) {
      text.append(before).append(describe_current_exception("").message).append(after);
      return false;
    }
  });
}

template <class Work>
bool on_large_stack(Work work) {
  bool ok = false;
  run_with_includer({}, [&](const IncludeCallback& /*includer*/) { ok = work(); });
  return ok;
}

template <class Work>
int in_program(SheenGlslangProgram* handle, Work work) {
  if (handle == nullptr) return 0;
  Program& program = *handle->program;
  return logging(program.log, "ERROR: ", "\n", [&] { return work(program); });
}

}  // namespace
}  // namespace sheen::glslang_calls

namespace calls = sheen::glslang_calls;

// glslang numbers the stages as Sheen does.
SheenGlslangShader* sheen_glslang_shader_create(int stage) {
  return calls::without_throwing([&] {
    const bool is_known = stage >= 0 && stage < EShLangCount;
    auto unit = std::make_shared<calls::Unit>(static_cast<sheen::Stage>(is_known ? stage : 0));
    if (!is_known) unit->change_settings().fault = sheen::formatted("there is no stage {}", stage);
    return new SheenGlslangShader{std::move(unit)};
  });
}

void sheen_glslang_shader_free(SheenGlslangShader* shader) { delete shader; }

void sheen_glslang_set(SheenGlslangShader* shader, const char* setting, const char* text, unsigned first,
                       unsigned second, unsigned third) {
  if (shader == nullptr) return;
  calls::Settings& settings = shader->unit->change_settings();
  calls::logging(settings.fault, settings.fault.empty() ? "" : "; ", "", [&] {
    calls::apply_setting(settings, setting, {text != nullptr ? text : "", first, second, third});
    return true;
  });
}

int sheen_glslang_preprocess(SheenGlslangShader* shader, const SheenGlslangInput* input) {
  return shader != nullptr && calls::without_throwing([&] { return shader->unit->preprocess(*input); });
}

int sheen_glslang_parse(SheenGlslangShader* shader, const SheenGlslangInput* input) {
  return shader != nullptr && calls::without_throwing([&] { return shader->unit->parse(*input); });
}

int sheen_glslang_generate(SheenGlslangShader* shader, unsigned how) {
  return shader != nullptr && calls::without_throwing([&] {
           return calls::on_large_stack([&] { return calls::generate(*shader->unit, how); });
         });
}

int sheen_glslang_list(SheenGlslangShader* shader, const uint32_t* words, size_t count) {
  return shader != nullptr && calls::logging(shader->unit->texts[SHEEN_GLSLANG_OUTPUT_ERRORS], "error: ", "\n", [&] {
           shader->unit->texts[SHEEN_GLSLANG_OUTPUT] = sheen::list_as_glslang(sheen::bytes_in({words, count}));
           return true;
         });
}

const char* sheen_glslang_text(const SheenGlslangShader* shader, int which, size_t* size) {
  const bool exists = shader != nullptr && which >= 0 && which <= SHEEN_GLSLANG_OUTPUT_ERRORS;
  if (size != nullptr) *size = exists ? shader->unit->texts[which].size() : 0;
  return exists ? shader->unit->texts[which].c_str() : "";
}

SheenGlslangProgram* sheen_glslang_program_create() {
  return calls::without_throwing([] { return new SheenGlslangProgram{std::make_shared<calls::Program>()}; });
}

void sheen_glslang_program_free(SheenGlslangProgram* program) { delete program; }

int sheen_glslang_link(SheenGlslangProgram* program, SheenGlslangShader* const* shaders, size_t count,
                       unsigned messages) {
  return calls::in_program(program, [&](calls::Program& linked) {
    std::vector<std::shared_ptr<calls::Unit>> units;
    for (const SheenGlslangShader* shader : std::span(shaders, count)) {
      if (shader == nullptr) throw std::bad_alloc();
      units.push_back(shader->unit);
    }
    const auto link = [&] { return linked.link(std::move(units), messages); };
    return count > 1 ? calls::on_large_stack(link) : link();  // only several stages may be compiled again here
  });
}

int sheen_glslang_map_io(SheenGlslangProgram* program) {
  return calls::in_program(program, std::mem_fn(&calls::Program::map_io));
}

int sheen_glslang_reflect(SheenGlslangProgram* program, unsigned options) {
  return calls::in_program(
      program, [&](calls::Program& linked) { return calls::on_large_stack([&] { return linked.reflect(options); }); });
}

int sheen_glslang_object(const SheenGlslangProgram* program, int list, size_t index, SheenGlslangObject* object) {
  if (program == nullptr || list < 0 || list >= SHEEN_GLSLANG_LIST_COUNT) return 0;
  const std::vector<calls::ReflectedObject>& objects = program->program->reflection().lists[list];
  if (index >= objects.size()) return 0;
  *object = objects[index].numbers;
  object->name = objects[index].name.c_str();
  return 1;
}

unsigned sheen_glslang_local_size(const SheenGlslangProgram* program, int axis) {
  return program != nullptr && axis >= 0 && axis < 3 ? program->program->reflection().local_size[axis] : 0;
}

const char* sheen_glslang_program_log(const SheenGlslangProgram* program) {
  return program != nullptr ? program->program->log.c_str() : "";
}

const TBuiltInResource* sheen_glslang_default_limits() {
  static const TBuiltInResource limits = calls::limits_from_text(sheen::glslang_default_limits);
  return &limits;
}

const char* sheen_glslang_default_limits_text() {
  const char* const text = calls::without_throwing([] { return sheen::default_limits_file().c_str(); });
  return text != nullptr ? text : "";
}

void sheen_glslang_decode_limits(TBuiltInResource* limits, const char* text) {
  std::string fault;
  const bool ok = calls::logging(fault, "error: ", "\n", [&] {
    std::vector<std::string> warnings;
    *limits = calls::limits_from_text(calls::limits_as_text(*limits) + sheen::read_limits(text, warnings));
    for (const std::string& warning : warnings) std::printf("Warning: %s.\n", warning.c_str());
    return true;
  });
  if (!ok) std::fputs(fault.c_str(), stderr);
}
