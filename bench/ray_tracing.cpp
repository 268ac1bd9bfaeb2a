// The example path tracer fused beside lavapipe's own pipeline, and what splitting costs and saves.

#include "passes/raytracing/steps.h"

#include <cmath>
#include <ctime>

#include "end_to_end/lavapipe.h"
#include "passes/edit/clone.h"
#include "ray_tracing/path_tracer.h"
#include "reports.h"
#include "sheen/compile.h"
#include "spirv/bytes.h"
#include "spirv/reader.h"

namespace sheen::bench {
namespace {

// Of the whole process, since lavapipe has threads of its own.
double cpu_milliseconds(int runs, const std::function<void()>& action) {
  double best = HUGE_VAL;
  for (int run = 0; run < runs; ++run) {
    const std::clock_t start = std::clock();
    action();
    best = std::min(best, 1e3 * static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC);
  }
  return best;
}

void report_rendering(test::PathTracer& tracer, int runs) {
  struct Way {
    const char* name;
    RayTracing how;
    rt::FuseSettings settings;
  };
  print_line("| Path tracer on lavapipe | First frame | Later frames | Pixels that differ |\n|---|---|---|---|");
  run::Memory native;
  for (const Way& way : {Way{"Native", RayTracing::Native}, Way{"Fused", RayTracing::Fuse},
                         Way{"Fused, with a stack", RayTracing::Fuse, {.inline_budget = 0}}}) {
    const auto pipeline = tracer.load(test::lavapipe(), way.how, way.settings);
    const auto render = [&] { pipeline->dispatch(tracer.work); };
    const double first = cpu_milliseconds(1, render);
    const double later = cpu_milliseconds(runs, render);
    if (native.empty()) native = tracer.picture;
    print_line("| {} | {:.0f} ms | {:.0f} ms | {:.2f}% |", way.name, first, later,
               100 * test::share_of_differing_pixels(native, tracer.picture));
  }
}

void fuse_from_spirv(const run::RayPipeline& source) {
  rt::Pipeline pipeline{.groups = source.groups, .settings = {.recursion_depth = source.recursion_depth}};
  for (const run::RayShader& shader : source.shaders)
    pipeline.shaders.push_back({shader.name, read_spirv(shader.code.words)});
  rt::FusedShader fused = fuse_stages(pipeline, {});
  if (!compile("fused.spv", module_of(fused.shader)).ok) fail("the fused shader does not compile");
}

// Each call is in a loop and a branch of its own, and leaves a value that lives to the end.
std::string shader_with_calls(int count) {
  std::string text = R"(#version 460
#extension GL_EXT_ray_tracing : require
layout(binding = 0) buffer Words { uint words[]; };
layout(location = 0) callableDataEXT uint data;
void main() {
)";
  for (int call = 0; call < count; ++call) {
    text += formatted(
        "uint v{0} = words[{0}];\nfor (uint i = 0; i < words[0]; ++i) {{\n  if (words[i] == {0}) continue;\n"
        "  data = v{0} * i;\n  executeCallableEXT({0}, 0);\n  v{0} += data;\n}}\n",
        call);
  }
  for (int call = 0; call < count; ++call) text += formatted("words[{0}] = v{0};\n", call);
  return text + "}\n";
}

void report_splitting_time(int runs) {
  print_line("\n| Calls | Time to split | Instructions out | Time for each |\n|---|---|---|---|");
  for (const int count : {10, 100}) {
    const test::Buffer words = words_in(compile("calls.rgen", shader_with_calls(count)).output);
    size_t size = 0;
    const double time = cpu_milliseconds(runs, [&] {
      Shader shader = read_spirv(words);
      rt::lower_shader_calls(shader);
      size = 0;
      for (const Id function : shader.functions) size += code_size(shader, body_of(shader, function));
    });
    print_line("| {} | {:.1f} ms | {} | {:.2f} µs |", count, time, size, 1e3 * time / static_cast<double>(size));
  }
}

}  // namespace

void report_ray_tracing(const std::string& example, const Settings& settings) {
  test::PathTracer tracer(example, 256, 144, 8);
  print_line("All times are CPU time.\n");
  report_rendering(tracer, settings.repeat);
  print_line("\nFusing it from SPIR-V takes {:.1f} ms.",
             cpu_milliseconds(settings.repeat, [&] { fuse_from_spirv(tracer.pipeline); }));
  report_splitting_time(settings.repeat);
}

void report_frames(const std::string& folder, const Settings& /*settings*/) {
  size_t shaders = 0, refused = 0, calls = 0, bytes = 0, plain_bytes = 0;
  for (const std::string& path : files_under(folder, ".spv")) {
    const std::string module = read_file(path);
    if (module.find("SPV_KHR_ray_tracing") == std::string::npos &&
        module.find("SPV_NV_ray_tracing") == std::string::npos)
      continue;
    try {
      Shader shader = read_binary(module);
      for (const rt::CallCost& call : split_stage(shader, "", {}, {.check_passes = true}).calls) {
        ++calls;
        bytes += call.bytes;
        plain_bytes += call.plain_bytes;
      }
      ++shaders;
    } catch (const CompileError& error) {
      print_line("{}: {}", path, error.what());
      ++refused;
    }
  }
  print_line(
      "\n| Shaders split | Refused | Calls | Bytes in their frames | If all that is live were stored "
      "|\n|---|---|---|---|---|");
  print_line("| {} | {} | {} | {} | {} |", shaders, refused, calls, bytes, plain_bytes);
}

}  // namespace sheen::bench
