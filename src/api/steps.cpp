#include "api/steps.h"

#include <algorithm>
#include <cstring>

#include "api/failure.h"
#include "passes/legalize/legalize.h"
#include "spirv/writer.h"
#include "support/located_error.h"

namespace sheen {
namespace {

// Standard output and devices have no folder to write beside them in.
void save_reproducer(const Job& job, Result& result) {
  const bool is_file = job.output != standard_stream && !job.output.starts_with("/dev/");
  const std::string path = (is_file ? job.output : "sheen") + ".repro.sir";
  write_file(path, result.reproducer);
  result.diagnostics.back().message += formatted("; the reproducer is {}", path);
}

}  // namespace

Shader read_binary(std::string_view bytes, const ReadOptions& options) {
  const size_t count = bytes.size() / sizeof(uint32_t);
  if (bytes.size() % sizeof(uint32_t) != 0)
    fail("the module is {} bytes long, not a whole number of words; was it cut short?", bytes.size());
  if (reinterpret_cast<uintptr_t>(bytes.data()) % alignof(uint32_t) == 0)
    return read_spirv({reinterpret_cast<const uint32_t*>(bytes.data()), count}, options);
  std::vector<uint32_t> words(count);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  return read_spirv(words, options);
}

std::string module_of(Shader& shader) {
  const std::vector<uint32_t> words = write_spirv(shader);
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(uint32_t)};
}

std::string in_own_byte_order(std::string_view module) {
  std::string copy(module);
  if (module.starts_with("\x07\x23")) {
    for (auto word = copy.begin(); word != copy.end(); word += sizeof(uint32_t))
      std::reverse(word, word + sizeof(uint32_t));
  }
  return copy;
}

bool is_legal(Shader& shader) try {
  require_legal(shader);
  return true;
} catch (const IllegalShaderError&) {
  return false;
}

std::string compile_or_throw(std::string_view path, std::string_view input, const Options& options,
                             std::vector<Diagnostic>& warnings, std::string& trace) {
  return output_or_throw(compile(path, input, options), warnings, trace);
}

std::string output_or_throw(Result result, std::vector<Diagnostic>& warnings, std::string& trace) {
  trace += result.trace;
  for (Diagnostic& diagnostic : result.diagnostics) {
    if (diagnostic.severity == Severity::Error) throw LocatedError(std::move(diagnostic));
    warnings.push_back(std::move(diagnostic));
  }
  return std::move(result.output);
}

Result result_of(std::string_view path, const Options& options, const std::function<void(Result&)>& work) {
  if (const std::optional<Diagnostic> error = check_options(options)) return {.diagnostics = {*error}};
  Result result;
  try {
    work(result);
    result.ok = true;
  } catch (...) {
    result.output.clear();
    result.diagnostics.push_back(describe_current_exception(path));
  }
  return result;
}

std::vector<std::string> sources_of(std::string_view path, std::string_view input, const Result& compiled) {
  std::vector<std::string> sources = compiled.includes;
  if (compiled.ok && detect_language(path, input) == Language::Glsl) sources.emplace_back(path);
  return sources;
}

void write_files_sparing(std::span<const std::string> sources, const std::vector<FileContents>& files) {
  for (const FileContents& file : files) {
    const auto is_replaced = [&](const std::string& source) { return is_same_regular_file(file.path, source); };
    if (std::ranges::any_of(sources, is_replaced))
      fail("will not write to {}, which is GLSL source that it read", file.path);
  }
  write_files(files);
}

Result run_job(const Job& job, const std::function<Result(std::string_view path, std::string_view input)>& produce) {
  const std::string name = name_in_messages(job.input);
  Result result;
  try {
    refuse_source_as_output(job.output);
    const std::string input = read_file(job.input);
    result = produce(name, input);
    if (result.ok) write_files_sparing(sources_of(job.input, input, result), {{job.output, result.output}});
    if (!result.reproducer.empty()) save_reproducer(job, result);
  } catch (...) {
    result.ok = false;
    result.diagnostics.push_back(describe_current_exception(name));
  }
  std::string().swap(result.output);
  return result;
}

}  // namespace sheen
