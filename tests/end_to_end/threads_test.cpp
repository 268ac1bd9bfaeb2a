// Whatever may run on several threads gives what it gives on one. The `threads` preset checks these for races.

#include <future>

#include "end_to_end/shell.h"
#include "sheen/batch.h"
#include "sheen/execute.h"
#include "sheen/explain.h"
#include "sheen/link.h"
#include "sheen/module.h"
#include "sheen/reflect.h"
#include "sheen/sheen.h"

namespace sheen::test::threads {
namespace {

constexpr unsigned thread_count = 4;

// The threads go first, so that they race to load the plug-ins and to fill any table that is made on first use.
void expect_the_same_on_any_thread(const std::function<std::string()>& work) {
  std::vector<std::future<std::string>> results(thread_count);
  for (auto& result : results) result = std::async(std::launch::async, work);
  for (const auto& result : results) result.wait();
  const std::string alone = work();
  EXPECT_FALSE(alone.empty());
  for (auto& result : results) EXPECT_EQ(result.get(), alone);
}

std::string output_of(const Result& result) {
  if (!result.ok) throw std::runtime_error(to_string(result.diagnostics.back()));
  return result.output;
}

std::string output_of(SheenResult* result) {
  const std::unique_ptr<SheenResult, decltype(&sheen_result_free)> owner(result, sheen_result_free);
  if (!sheen_result_ok(result)) throw std::runtime_error(sheen_result_message(result, 0)->text);
  return {static_cast<const char*>(sheen_result_data(result)), sheen_result_size(result)};
}

class Threads : public ShellTest {
 protected:
  const ShaderFile vertex{"link/cases/basics.vert"};
  const ShaderFile fragment{"link/cases/basics.frag"};
};

TEST_F(Threads, CompileFromAndToEachFormat) {
  expect_the_same_on_any_thread([&] {
    const std::string assembly = output_of(compile(vertex.path, vertex.text, {.format = Format::SpirvAssembly}));
    const std::string sir = output_of(compile("a.spvasm", assembly, {.level = Level::Size, .format = Format::Sir}));
    return output_of(compile("a.sir", sir, {.validate = true, .verify = true}));
  });
}

TEST_F(Threads, LowerSeparateModules) {
  expect_the_same_on_any_thread([&] {
    Module module = Module::read(vertex.path, vertex.text);
    module.run({"backend"});
    return module.write(Format::Sir);
  });
}

TEST_F(Threads, LinkReflectAndExplain) {
  expect_the_same_on_any_thread([&] {
    const std::array<LinkInput, 2> stages{{{vertex.path, vertex.text}, {fragment.path, fragment.text}}};
    const std::string linked = link_stages(stages, {}, {.pack = true}).outputs.at(0);
    output_of(explain("a.spv", linked));  // the page holds times, which differ
    return linked + output_of(reflect("a.spv", linked));
  });
}

TEST_F(Threads, ShareOnePreparedModuleThroughTheCApi) {
  SheenPrepared* prepared = nullptr;
  output_of(sheen_prepare(vertex.path.c_str(), vertex.text.data(), vertex.text.size(), nullptr, 0, &prepared));
  expect_the_same_on_any_thread([&] {
    const SheenSpecValue value{"scale", "0.5"};
    const std::vector<uint32_t> words = words_in(output_of(sheen_specialize(prepared, &value, 1, 0)));
    const char* const flag = "-Os";
    return output_of(sheen_spirv_opt(words.data(), words.size(), &flag, 1));
  });
  sheen_prepared_free(prepared);
}

TEST_F(Threads, TestScriptsOnSeparateExecutors) {
  expect_the_same_on_any_thread([] {
    const TestResult result = Executor().test(SHEEN_TESTS_DIR "/scripts/workgroups.amber");
    EXPECT_EQ(result.verdict, Verdict::Passed) << to_string(result);
    return result.path + result.log;
  });
}

TEST_F(Threads, RunABatchAndReportInItsOrder) {
  const std::array<std::string, 1> inputs{SHEEN_TESTS_DIR "/link/cases"};
  for (const unsigned count : {thread_count, 1U}) {
    const Batch batch = prepare_batch(inputs, path(std::to_string(count)));
    size_t reported = 0;
    const auto report = [&](const Job& job, const Result&) { EXPECT_EQ(job.input, batch.jobs.at(reported++).input); };
    EXPECT_TRUE(run_batch(batch.jobs, {.validate = true}, count, report));
    EXPECT_EQ(reported, shaders_in("link/cases").size());
  }
  EXPECT_EQ(run("diff -r 1 4"), "");
}

TEST_F(Threads, BuildPermutations) {
  write("a.frag", "#version 450\nlayout(location = 0) out int value;\nvoid main() { value = A * B; }\n");
  const std::array<std::string, 2> axes{"A=1,2,3,4", "B=1,2,3,4"};
  for (const unsigned count : {thread_count, 1U}) {
    const std::filesystem::path folder = path(std::to_string(count));
    std::filesystem::create_directory(folder);
    output_of(compile_permutations({path("a.frag"), folder / "a.json"}, axes, {}, count));
  }
  EXPECT_EQ(run("diff -r 1 4 && ls 1/*.spv | wc -l"), "9\n");
}

}  // namespace
}  // namespace sheen::test::threads
