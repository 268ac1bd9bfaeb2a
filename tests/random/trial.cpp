#include "random/trial.h"

#include "execute/interpreter/execute.h"
#include "external/spirv_tools/spirv_tools.h"
#include "ir/check/verify.h"
#include "ir/walk.h"
#include "passes/specialize/blueprint.h"
#include "random/program.h"
#include "spirv/bytes.h"
#include "spirv/reader.h"
#include "spirv/writer.h"

namespace sheen::test {
namespace {

// Not its default, which an optimiser must not rely on.
constexpr run::SpecConstant special[] = {{.id = 0, .bits = 6}};

void validate_words(Words words, std::string_view subject) {
  validate_spirv(bytes_in(words), oldest_vulkan_for(words[1]), {.scalar_block = true}, subject);
}

// Many are small, so that comparisons go both ways.
run::Memory random_memory(Random& random) {
  std::vector<uint32_t> words((invocations + 1) * slot_words);
  for (uint32_t& word : words) word = random.percent(30) ? random.word() : random.below(12) - 3;
  return run::Memory(bytes_in(words));
}

}  // namespace

std::string Recipe::describe() const {
  if (untouched) return "the input on vulkan";
  constexpr const char* levels[] = {"-O0", "-O", "-Os"};
  std::string text = levels[pipeline.level == Level::Off ? 0 : pipeline.level == Level::Speed ? 1 : 2];
  for (const std::string& pass : pipeline.passes)
    text += formatted("{}{}", &pass == pipeline.passes.data() ? " --passes=" : ",", pass);
  return formatted("{}{}{} on {}", text, pipeline.exact_float ? " --exact-float" : "",
                   specialize ? ", specialised," : "", vulkan ? "vulkan" : "cpu");
}

Buffers::Buffers(uint64_t seed) {
  Random random(~seed);
  input = random_memory(random);
  output = random_memory(random);
}

run::Dispatch Buffers::bind() {
  run::Dispatch work;
  for (uint32_t binding = 0; binding < 4; ++binding)
    work.bindings.push_back({.binding = binding, .elements = {{.memory = binding == 0 ? &input : &output}}});
  work.bindings.push_back({.binding = 4, .kind = DescriptorKind::UniformBuffer, .elements = {{.memory = &input}}});
  return work;
}

Trial::Trial(std::string_view module, uint64_t seed, uint32_t subgroup_size, bool validate)
    : words_(words_in(module)), buffers_(seed), subgroup_size_(subgroup_size) {
  if (validate) validate_words(words_, "the input");
  try {
    Shader shader = read_spirv(words_);
    expected_ = run_on_cpu(shader);
  } catch (const CompileError& error) {
    first_fault_ = formatted("before any pass: {}", error.what());
  }
}

std::optional<std::string> Trial::check(const Recipe& recipe, run::Device* vulkan) const {
  return compare([&] { return run_after(recipe, vulkan); });
}

std::optional<std::string> Trial::check_rival(const std::function<std::string()>& make_module) const {
  return compare([&] {
    const std::vector<uint32_t> words = words_in(make_module());
    validate_words(words, "the rival");
    Shader shader = read_spirv(words);
    return run_on_cpu(shader);
  });
}

std::optional<std::string> Trial::compare(const std::function<run::Memory()>& run) const {
  if (first_fault_) return first_fault_;
  try {
    const std::vector<uint32_t> got = words_in(run());
    const std::vector<uint32_t> expected = words_in(expected_);
    for (size_t at = 0; at < got.size(); ++at) {
      if (got[at] != expected[at])
        return formatted("word {} of slot {} is {:#x}, not {:#x}", at % slot_words, at / slot_words, got[at],
                         expected[at]);
    }
  } catch (const CompileError& error) {
    return error.what();
  }
  return std::nullopt;
}

run::Memory Trial::run_after(const Recipe& recipe, run::Device* vulkan) const {
  if (recipe.untouched) return run_on_vulkan(words_, *vulkan);
  Shader shader = read_spirv(words_);
  run_pipeline(shader, recipe.pipeline);
  if (recipe.specialize) {
    const SpecBits value{special[0].id, special[0].bits};
    shader = specialize(Blueprint(shader), {&value, 1}, Unset::StaySymbolic).shader;
    verify(shader);
    finish_specialization(shader, recipe.pipeline, true);
  }
  if (!recipe.write) return run_on_cpu(shader);
  resolve_all_operands(shader);
  verify(shader);
  const std::vector<uint32_t> written = write_spirv(shader);
  if (recipe.validate) validate_words(written, "the output");
  if (recipe.vulkan) return run_on_vulkan(written, *vulkan);
  Shader read_back = read_spirv(written);
  return run_on_cpu(read_back);
}

run::Memory Trial::run_on_vulkan(const std::vector<uint32_t>& words, run::Device& vulkan) const {
  Buffers buffers = buffers_;
  vulkan.load({.words = words, .constants = {special[0]}, .subgroup_size = subgroup_size_})->dispatch(buffers.bind());
  return buffers.output;
}

run::Memory Trial::run_on_cpu(Shader& shader) const {
  resolve_all_operands(shader);
  verify(shader);
  const run::cpu::Options options{.subgroup_size = subgroup_size_, .step_limit = 1 << 24, .threads = 1};
  Buffers buffers = buffers_;
  run::cpu::execute(run::cpu::decode(shader, *shader.entry_points.begin(), special, options), buffers.bind());
  return buffers.output;
}

}  // namespace sheen::test
