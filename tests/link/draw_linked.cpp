// draw_linked: links a folder's pipelines, and draws each before and after on lavapipe (docs/internals/assurance.md).
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <filesystem>
#include <set>

#include "end_to_end/lavapipe.h"
#include "ir/constants.h"
#include "link/renderer.h"
#include "passes/link/boundary.h"
#include "passes/raytracing/steps.h"
#include "platform/files.h"
#include "programs/common/arguments.h"
#include "programs/common/messages.h"
#include "sheen/link.h"
#include "sheen/stats.h"
#include "spirv/bytes.h"

namespace sheen::test {
namespace {

using Paths = std::vector<std::string>;
using Modules = std::vector<std::string>;

constexpr uint32_t most_seeds = 12;
constexpr int enough_pictures = 3;
constexpr double tolerance = 1e-3;
constexpr unsigned most_seconds = 120;

enum Version : uint8_t { Optimised, Linked, Packed, VersionCount };
enum Verdict : uint8_t { Crashed, NotLinked, NotDrawn, Different, AsOptimised, Empty, Flat, Same, VerdictCount };
constexpr const char* verdict_names[] = {"crashed",         "not linked", "not drawn", "DIFFERENT",
                                         "only as with -O", "empty",      "flat",      "same"};

struct Size {
  size_t instructions = 0;
  size_t locations = 0;
  size_t components = 0;
};

// In memory that outlives a crash of the driver.
struct Outcome {
  const char* step = nullptr;  // a literal, so the parent can read it
  Verdict verdict = Crashed;
  bool is_bit_exact = true;
  bool optimiser_differs = false;
  bool has_fault = false;
  bool fault_caught = false;
  std::array<Size, VersionCount> sizes;
};

std::string with_stage(std::string path, size_t from, const char* stage) {
  for (size_t at = path.find("frag", from); at != std::string::npos; at = path.find("frag", at))
    path.replace(at, 4, stage);
  return path;
}

// The files whose paths within the folder differ only in their stages' names.
std::vector<Paths> find_pipelines(const std::string& folder) {
  std::set<std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file()) files.insert(entry.path());
  }
  std::vector<Paths> pipelines;
  for (const std::string& fragment : files) {
    if (fragment.find("frag", folder.size()) == std::string::npos) continue;
    for (const std::vector<const char*>& stages :
         {std::vector{"vert", "tesc", "tese", "geom", "frag"}, std::vector{"task", "mesh", "frag"}}) {
      Paths paths;
      for (const char* stage : stages) {
        const std::string path =
            std::string_view(stage) == "frag" ? fragment : with_stage(fragment, folder.size(), stage);
        if (files.contains(path)) paths.push_back(path);
      }
      if (paths.size() > 1) pipelines.push_back(paths);
    }
  }
  return pipelines;
}

template <class AnyResult>
AnyResult checked(AnyResult result) {
  if (!result.ok) fail("{}", to_string(result.diagnostics.back()));
  return result;
}

Size size_of(const Modules& modules) {
  Size size;
  for (const std::string& module : modules) {
    size.instructions += measure("", module).instructions;
    if (&module == &modules.back()) break;
    linking::Stage stage{"", read_binary(module)};
    std::set<uint32_t> locations;
    for (const linking::Leaf& leaf : linking::Varyings(stage, Mode::Output).leaves) {
      const uint32_t components = components_of(stage.shader, leaf);
      size.components += components;
      locations.insert({leaf.location, leaf.location + (components - 1) / 4});
    }
    size.locations += locations.size();
  }
  return size;
}

// As if the linker had taken the fragment shader's last input for a zero. Returns whether there is one.
bool plant_fault(Modules& modules) {
  std::string& module = modules[modules.size() - 2];
  linking::Stage stage{"", read_binary(module)};
  const linking::Varyings outputs(stage, Mode::Output);
  if (outputs.all.empty()) return false;
  for (const linking::Access& access : outputs.all.back().accesses) {
    Inst& store = stage.shader[access.instruction];
    if (store.op == Op::Store) store.operand(1) = null_constant(stage.shader, stage.shader.type_of(store.operand(1)));
  }
  module = module_of(stage.shader);
  return true;
}

// Every picture, buffer and image. Small integers look like subnormal floats, and must be equal.
bool are_alike(const Drawing& first, const Drawing& second) {
  const auto is_close = [](uint32_t first_bits, uint32_t second_bits) {
    const double a = to_double(first_bits, 32);
    const double b = to_double(second_bits, 32);
    if (first_bits == second_bits || (std::isnan(a) && std::isnan(b))) return true;
    if (is_denormal(first_bits, 32) || is_denormal(second_bits, 32)) return false;
    return std::abs(a - b) <= tolerance * std::max(0.1, std::min(std::abs(a), std::abs(b)));
  };
  return std::ranges::equal(first.memory, second.memory, [&](const run::Memory& a, const run::Memory& b) {
    return a == b || std::ranges::equal(words_in(a), words_in(b), is_close);
  });
}

void compare_drawings(const run::vulkan::Context& context, const Modules& originals,
                      const std::array<Modules, VersionCount>& versions, Outcome& outcome) {
  std::vector<run::Reflection> stages;
  for (const std::string& module : originals) stages.emplace_back(shader_of(module), true);
  const Drawing like(stages, 0);
  Modules faulty = versions[Linked];
  outcome.has_fault = plant_fault(faulty);
  // Equal modules need no second compilation.
  std::map<Modules, Renderer> renderers;
  const auto draw = [&](const Modules& modules, uint32_t seed) {
    auto drawing = std::make_unique<Drawing>(stages, seed);
    renderers.try_emplace(modules, context, modules, like).first->second.draw(*drawing);
    return drawing;
  };
  Verdict verdict = Empty;
  int pictures = 0;
  for (uint32_t seed = 0; seed < most_seeds && pictures < enough_pictures; ++seed) {
    outcome.step = "drawing the original shaders";
    auto before = draw(originals, seed);
    outcome.step = "drawing the linked shaders";
    for (const Version version : {Linked, Packed}) {
      const auto after = draw(versions[version], seed);
      outcome.is_bit_exact &= before->memory == after->memory;
      if (are_alike(*before, *after)) continue;
      // What a shader leaves undefined changes with any optimisation.
      before = draw(versions[Optimised], seed);
      outcome.optimiser_differs = true;
      if (are_alike(*before, *after)) continue;
      outcome.verdict = Different;
      fail("seed {}, {} packing", seed, version == Packed ? "with" : "without");
    }
    if (outcome.has_fault && !outcome.fault_caught) outcome.fault_caught = !are_alike(*before, *draw(faulty, seed));
    const Drawing::Look look = before->look();
    verdict = std::max(verdict, static_cast<Verdict>(Empty + static_cast<int>(look)));
    if (look == Drawing::Look::Varied && (outcome.fault_caught || !outcome.has_fault)) ++pictures;
  }
  outcome.verdict = outcome.optimiser_differs ? AsOptimised : verdict;
}

std::string describe_sizes(const std::array<Size, VersionCount>& sizes) {
  const auto row = [&](size_t Size::* count) {
    return formatted("{} {} {}", sizes[Optimised].*count, sizes[Linked].*count, sizes[Packed].*count);
  };
  return formatted("locations {}, components {}, instructions {}", row(&Size::locations), row(&Size::components),
                   row(&Size::instructions));
}

void check_pipeline(const run::vulkan::Context& context, const Paths& paths, Options options, Outcome& outcome) {
  std::string note;
  Verdict on_error = NotLinked;
  try {
    options.layout.scalar_block = true;
    Options as_given = options;
    as_given.level = Level::Off;
    Modules originals;
    std::array<Modules, VersionCount> versions;
    for (const std::string& path : paths) {
      const std::string bytes = read_file(path);
      originals.push_back(path.ends_with(".spv") ? bytes : checked(compile(path, bytes, as_given)).output);
      versions[Optimised].push_back(checked(compile(path, originals.back(), options)).output);
    }
    std::vector<LinkInput> inputs;
    for (size_t index = 0; index < paths.size(); ++index) inputs.push_back({paths[index], originals[index]});
    options.validate = options.check_passes = true;
    versions[Linked] = checked(link_stages(inputs, options)).outputs;
    versions[Packed] = checked(link_stages(inputs, options, {.pack = true})).outputs;
    std::ranges::transform(versions, outcome.sizes.begin(), size_of);
    // The outputs must match each other too.
    for (const Version version : {Linked, Packed}) {
      for (size_t index = 0; index < paths.size(); ++index) inputs[index].bytes = versions[version][index];
      checked(link_stages(inputs, {.level = Level::Off}));
    }
    on_error = NotDrawn;
    compare_drawings(context, originals, versions, outcome);
  } catch (const CompileError& error) {
    if (outcome.verdict != Different) outcome.verdict = on_error;
    note = error.what();
  }
  if (note.empty() && outcome.has_fault && !outcome.fault_caught) note = "the planted fault went unseen";
  std::printf("%s\t%s\t%zu stages\t%s\t%s\n", verdict_names[outcome.verdict], paths.back().c_str(), paths.size(),
              describe_sizes(outcome.sizes).c_str(), note.substr(0, note.find('\n')).c_str());
  std::fflush(stdout);
}

// Generated inputs can make a shader crash the driver, so a child does the work and another takes over from it.
void check_all(std::span<const Paths> pipelines, const Options& options, std::span<Outcome> outcomes) {
  for (size_t next = 0; next < pipelines.size();) {
    if (fork() == 0) {
      const run::vulkan::Context context(true);
      for (; next < pipelines.size(); ++next) {
        alarm(most_seconds);
        outcomes[next].step = "linking";
        check_pipeline(context, pipelines[next], options, outcomes[next]);
      }
      _exit(0);
    }
    wait(nullptr);
    if (!outcomes[next].step) fail("the Vulkan device does not open");
    while (next < pipelines.size() && outcomes[next].step) ++next;
    if (const Outcome& last = outcomes[next - 1]; last.verdict == Crashed) {
      std::printf("crashed\t%s\t%s\n", pipelines[next - 1].back().c_str(), last.step);
    }
    std::fflush(stdout);
  }
}

// A case states its locations and components in a comment of its fragment shader.
bool meets_expectations(const Paths& paths, const Outcome& outcome) {
  const std::string sizes = describe_sizes(outcome.sizes);
  const std::string line = formatted("// Expect: {}\n", sizes.substr(0, sizes.rfind(',')));
  return outcome.verdict == Same && outcome.fault_caught && read_file(paths.back()).find(line) != std::string::npos;
}

int draw_linked(std::span<char*> words) {
  std::string folder;
  bool strict = false;
  Options options;
  cli::Arguments arguments("draw_linked", "Draw pipelines before and after linking", words);
  arguments.required("FOLDER", folder,
                     "Shaders whose paths differ only in vert, tesc, tese, geom, task, mesh and frag");
  arguments.flag("--strict", strict, "Each must draw a varied picture, show a planted fault and meet its Expect line");
  arguments.flag("--exact-float", options.exact_float, "Keep floating-point results bit for bit");
  arguments.parse();
  select_lavapipe();
  setenv("LP_NUM_THREADS", "0", 1);   // so that atomics happen in one order
  setenv("GALLIVM_PERF", "nopt", 1);  // compiling takes longer than drawing

  const std::vector<Paths> pipelines = find_pipelines(folder);
  if (pipelines.empty()) fail("{} holds no pipelines", folder);
  void* const shared =
      mmap(nullptr, pipelines.size() * sizeof(Outcome), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  const std::span outcomes(static_cast<Outcome*>(shared), pipelines.size());
  std::uninitialized_value_construct(outcomes.begin(), outcomes.end());
  check_all(pipelines, options, outcomes);

  bool ok = true;
  std::array<Size, VersionCount> total;
  for (size_t index = 0; const Outcome& outcome : outcomes) {
    for (size_t version = 0; version < VersionCount; ++version) {
      for (const auto count : {&Size::instructions, &Size::locations, &Size::components})
        total[version].*count += outcome.sizes[version].*count;
    }
    const Paths& paths = pipelines[index++];
    if (strict ? meets_expectations(paths, outcome) : outcome.verdict > Different) continue;
    std::printf("failed: %s\n", paths.back().c_str());
    ok = false;
  }
  for (int verdict = VerdictCount; verdict-- > 0;)
    std::printf("%td %s, ", std::ranges::count(outcomes, verdict, &Outcome::verdict), verdict_names[verdict]);
  std::printf("%td bit for bit\n%td of %td planted faults caught\nwith -O, linked and packed: %s\n",
              std::ranges::count_if(outcomes, [](auto& one) { return one.verdict > Different && one.is_bit_exact; }),
              std::ranges::count(outcomes, true, &Outcome::fault_caught),
              std::ranges::count(outcomes, true, &Outcome::has_fault), describe_sizes(total).c_str());
  return ok ? 0 : cli::exit_failure;
}

}  // namespace
}  // namespace sheen::test

int main(int count, char** words) {
  return sheen::cli::exit_status_of([&] { return sheen::test::draw_linked({words + 1, words + count}); });
}
