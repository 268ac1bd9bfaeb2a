// Compiles GLSL with every combination of some macros' values.

#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <set>

#include "api/batch/permutations.h"
#include "api/session/jobs.h"
#include "platform/files.h"
#include "platform/in_parallel.h"
#include "sheen/batch.h"
#include "support/error.h"
#include "support/failure.h"

namespace sheen {
namespace {

constexpr int manifest_version = 1;

class PermutedBuild {
 public:
  PermutedBuild(std::span<const std::string> axes, Options options)
      : permutations_(axes), options_(std::move(options)), variants_(permutations_.count()) {}

  Result compile_all(std::string_view path, std::string_view source, unsigned threads) {
    if (!is_source(detect_language(path, source))) fail("only GLSL and HLSL have macros to permute");
    in_parallel(variants_.size(), threads, [&](size_t index) { compile_one(path, source, index); });
    return merged_result();
  }

  // The manifest goes last, so that a build which is cut short runs again.
  void write(const Job& job) const {
    const std::string& manifest_path = job.output;
    const std::string_view folder = folder_of(manifest_path);
    const std::string_view stem = without_extension(manifest_path).substr(folder.size());
    constexpr std::array extensions{"spv", "spvasm", "sir"};
    std::map<const std::string*, size_t> numbers;
    std::vector<FileContents> files;
    nlohmann::ordered_json manifest{{"version", manifest_version}};
    for (size_t index = 0; index < variants_.size(); ++index) {
      const auto [number, is_new] = numbers.try_emplace(variants_[index].module, numbers.size());
      if (is_new) {
        const std::string name =
            formatted("{}.{}.{}", stem, number->second, extensions[static_cast<size_t>(options_.format)]);
        manifest["modules"].push_back(name);
        files.push_back({formatted("{}{}", folder, name), *variants_[index].module});
      }
      nlohmann::ordered_json defines = nlohmann::ordered_json::object();
      permutations_.for_each_macro(index, [&](const std::string& name, const std::string& value) {
        defines[name] = value.empty() ? nlohmann::ordered_json() : nlohmann::ordered_json(value);
      });
      manifest["permutations"].push_back({{"defines", std::move(defines)}, {"module", number->second}});
    }
    std::string text;
    try {
      text = manifest.dump(2) + '\n';
    } catch (const nlohmann::json::type_error&) {
      fail("a manifest can hold only names and values in UTF-8");
    }
    files.push_back({manifest_path, text});
    std::vector<std::string> sources(includes_.begin(), includes_.end());
    sources.push_back(job.input);
    write_files_sparing(sources, files);
  }

 private:
  struct Variant {
    Result result;  // without its output and includes, which are shared
    const std::string* module = nullptr;
  };

  void compile_one(std::string_view path, std::string_view source, size_t index) {
    Result& result = variants_[index].result;
    try {
      result = compile(path, source, permutations_.apply(index, options_));
      const std::scoped_lock lock(mutex_);
      variants_[index].module = &*modules_.insert(std::exchange(result.output, {})).first;
      for (std::string& include : std::exchange(result.includes, {})) includes_.insert(std::move(include));
    } catch (...) {
      result = {.diagnostics = {describe_current_exception(path)}};
    }
  }

  // Each message is given once, with the first permutation that has it.
  Result merged_result() const {
    Result merged{.ok = true, .includes = {includes_.begin(), includes_.end()}};
    std::set<std::string> seen;
    for (size_t index = 0; index < variants_.size(); ++index) {
      const Result& result = variants_[index].result;
      merged.ok = merged.ok && result.ok;
      merged.trace += result.trace;
      for (Diagnostic diagnostic : result.diagnostics) {
        if (!seen.insert(to_string(diagnostic)).second) continue;
        diagnostic.message += formatted(" ({})", permutations_.describe(index));
        merged.diagnostics.push_back(std::move(diagnostic));
      }
    }
    return merged;
  }

  Permutations permutations_;
  Options options_;
  std::vector<Variant> variants_;
  std::mutex mutex_;
  std::set<std::string> modules_;
  std::set<std::string> includes_;
};

}  // namespace

Result compile_permutations(const Job& job, std::span<const std::string> axes, const Options& options,
                            unsigned threads) {
  if (const std::optional<Diagnostic> error = check_options(options)) return {.diagnostics = {*error}};
  std::string blamed;  // no file while the axes are parsed
  Result result;
  try {
    PermutedBuild build(axes, options);
    blamed = name_in_messages(job.input);
    refuse_source_as_output(job.output);
    result = build.compile_all(blamed, read_file(job.input), threads);
    if (result.ok) build.write(job);
  } catch (...) {
    result.ok = false;
    result.diagnostics.push_back(describe_current_exception(blamed));
  }
  return result;
}

}  // namespace sheen
