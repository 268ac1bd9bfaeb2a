#include "random/seed.h"

#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <sstream>

#include "end_to_end/lavapipe.h"
#include "execute/scripts/glsl_module.h"
#include "external/spirv_tools/spirv_tools.h"
#include "random/flow_generator.h"
#include "random/glsl_generator.h"

namespace sheen::test {
namespace {

// Those that are meant for any valid module, in any order.
constexpr const char* shuffled_passes[] = {
    "dead-functions",
    "inline",
    "inline-unshared",
    "inline-smaller",
    "promote-parameters",
    "trim-signatures",
    "merge-functions",
    "global-vars-to-local",
    "dead-variables",
    "split-variables",
    "promote-variables",
    "simplify",
    "copy-prop",
    "fold-constants",
    "rules",
    "composites",
    "value-numbering",
    "forward-memory",
    "prune-branches",
    "dissolve-scopes",
    "if-to-select",
    "merge-branches",
    "hoist",
    "loop-constants",
    "array-copies",
    "shrink-loads",
    "unroll",
    "dce",
    "legalize-exits",
    "unused-capabilities",
};

std::string indent(const std::string& glsl) {
  std::istringstream lines(glsl);
  std::string text;
  size_t depth = 0;
  for (std::string line; std::getline(lines, line);) {
    depth -= line.starts_with('}') ? 2 : 0;
    text.append(depth, ' ').append(line, line.starts_with(' ') ? 1 : 0).append("\n");
    depth += line.ends_with('{') ? 2 : 0;
  }
  return text;
}

// The failure includes what the child printed as it died, such as an assertion.
std::optional<std::string> in_child_process(const std::function<std::optional<std::string>()>& action) {
  int ends[2];
  const pid_t child = pipe(ends) == 0 ? fork() : -1;
  if (child < 0) throw std::runtime_error("cannot start a child process");
  if (child == 0) {
    dup2(ends[1], STDERR_FILENO);
    limit_time(most_seconds / 10);
    const std::optional<std::string> failure = action();
    std::fputs(failure.value_or("").c_str(), stderr);
    _exit(failure ? 1 : 0);
  }
  close(ends[1]);
  std::string printed;
  char chunk[256];
  for (ssize_t size; (size = read(ends[0], chunk, sizeof chunk)) > 0;) printed.append(chunk, size);
  close(ends[0]);
  int status = 0;
  waitpid(child, &status, 0);
  if (status == 0) return std::nullopt;
  return WIFSIGNALED(status) ? formatted("{}: {}", strsignal(WTERMSIG(status)), printed) : printed;
}

}  // namespace

void limit_time(unsigned seconds) {
  const itimerval limit{.it_value = {.tv_sec = seconds}};
  setitimer(ITIMER_PROF, &limit, nullptr);
}

Seed::Seed(uint64_t number, const Settings& settings)
    : number_(number), settings_(settings), random_(scramble(number)) {
  is_flow_ = random_.percent(25) && !settings.front_ends;
  crossing_arms_ = is_flow_ && random_.percent(50);
  rounded_floats_ = random_.percent(25) && !settings.vulkan;
  thorough_ = random_.percent(5) || settings.thorough;
  target_ = random_.percent(50) ? "vulkan1.1" : "vulkan1.3";
  debug_info_ = random_.percent(4) && !settings.front_ends;
  subgroup_size_ = 4U << random_.below(3);
  if (settings.vulkan) subgroup_size_ = lavapipe().subgroup_sizes().least;
  program_ =
      is_flow_ ? generate_flow(number, crossing_arms_)
               : GlslGenerator(number, {.rounded_floats = rounded_floats_, .language = settings.front_ends}).program();
}

std::string Seed::source() const { return is_flow_ ? flow_to_assembly(render(program_)) : indent(render(program_)); }

bool Seed::agrees() {
  try {
    const Trial trial = prepare(thorough_);
    for (const Recipe& recipe : recipes()) {
      if (const std::optional<std::string> failure = check(trial, recipe)) {
        prepare(true);
        report(recipe, *failure, trial.fails_as_it_is());
        return false;
      }
    }
    return true;
  } catch (const CompileError& error) {
    std::puts(formatted("seed {}: the generator or the front end is at fault: {}", number_, error.what()).c_str());
    return false;
  }
}

std::string Seed::module_from(FrontEnd front_end) const {
  if (is_flow_) return assemble_spirv(source(), "");
  std::vector<Diagnostic> warnings;
  return compile_glsl("random.comp", source(), find_target_env(target_),
                      {.debug_info = debug_info_, .front_end = front_end}, warnings);
}

Trial Seed::prepare(bool validate) const { return {module_from(FrontEnd::Glslang), number_, subgroup_size_, validate}; }

std::optional<std::string> Seed::check(const Trial& trial, const Recipe& recipe) const {
  if (recipe.vulkan) return trial.check(recipe, &lavapipe());
  const auto on_cpu = [&] {
    if (!settings_.front_ends) return trial.check(recipe, nullptr);
    return trial.check_rival([&] { return module_from(FrontEnd::Sheen); });
  };
  return settings_.isolate ? in_child_process(on_cpu) : on_cpu();
}

// Most passes find little to do while values are in variables, so most orders start by promoting them.
std::vector<std::string> Seed::random_order() {
  std::vector<std::string> order;
  if (random_.percent(40)) order = {"inline", "global-vars-to-local"};
  if (random_.percent(70)) order.insert(order.end(), {"split-variables", "promote-variables"});
  if (random_.percent(40)) order.emplace_back("simplify");
  for (uint32_t count = random_.between(2, 12); count > 0; --count) order.emplace_back(random_.pick(shuffled_passes));
  return order;
}

std::vector<Recipe> Seed::recipes() {
  std::vector<Recipe> all;
  const auto add = [&](Level level, std::vector<std::string> passes = {}) -> Recipe& {
    const bool exact_float = random_.percent(20) || rounded_floats_;
    all.push_back({.pipeline = {.level = level,
                                .passes = std::move(passes),
                                .exact_float = exact_float,
                                .check_passes = thorough_},
                   .validate = thorough_});
    return all.back();
  };
  if (settings_.front_ends) return {Recipe{.pipeline = {.level = Level::Off}}};
  if (!settings_.passes.empty()) {
    add(Level::Speed, settings_.passes).write = settings_.write;
    if (settings_.vulkan) add(Level::Speed, settings_.passes).vulkan = true;
    return all;
  }
  add(Level::Speed);
  add(Level::Size);
  const Level level = random_.percent(50) ? Level::Speed : Level::Size;
  add(level, random_order());
  if (random_.percent(50)) all[random_.below(3)].specialize = true;
  if (settings_.vulkan) {
    add(Level::Off).vulkan = true;
    all.back().untouched = !crossing_arms_;  // lavapipe gets those wrong
    add(level).vulkan = true;
  }
  return all;
}

void Seed::report(Recipe recipe, std::string failure, bool fails_as_it_is) {
  std::puts(formatted("seed {}: {}: {}", number_, recipe.describe(), failure).c_str());
  if (settings_.no_shrink) return;
  std::fflush(stdout);
  const auto still_fails = [&] {
    limit_time(most_seconds);
    try {
      // The validator is slow, so it sees only the candidates that would be kept.
      const Trial trial = prepare(false);
      if (trial.fails_as_it_is() != fails_as_it_is) return false;
      const std::optional<std::string> found = check(trial, recipe);
      if (found) prepare(true);
      failure = found.value_or(failure);
      return found.has_value();
    } catch (const CompileError&) {
      return false;
    }
  };
  shrink(program_, still_fails);
  std::vector<std::string>& passes = recipe.pipeline.passes;
  for (size_t index = passes.size(); index-- > 0 && passes.size() > 1;) {
    const std::vector<std::string> before = passes;
    passes.erase(passes.begin() + static_cast<ptrdiff_t>(index));
    if (!still_fails()) passes = before;
  }
  const std::string front_end = is_flow_ ? "" : formatted("--target-env {} {}", target_, debug_info_ ? "-g " : "");
  std::puts(formatted("shrunk: {}{}: {}\n{}", front_end, recipe.describe(), failure, source()).c_str());
}

}  // namespace sheen::test
