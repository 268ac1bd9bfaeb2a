// random_pipelines: checks that generated ray-tracing pipelines do the same as they are, split, fused with inlining and
// fused with a stack (docs/internals/assurance.md).
#include <cstdio>

#include "execute/interpreter/cpu_device.h"
#include "execute/scripts/glsl_module.h"
#include "execute/scripts/ray_pipeline.h"
#include "external/spirv_tools/spirv_tools.h"
#include "programs/common/arguments.h"
#include "programs/common/messages.h"
#include "random/flow_generator.h"
#include "random/glsl_generator.h"
#include "random/trial.h"

namespace sheen::test {
namespace {

constexpr uint32_t launch_size = 6;
constexpr uint32_t recursion_depth = 2;

// Only the ray generation shader calls freely. The others spend `fuel`, which keeps the tree of calls small.
constexpr const char* declarations = R"(#extension GL_EXT_ray_tracing : require
struct Load { uint depth; uint value; vec2 pair; uint list[2]; bool flag; };
layout(binding = 5) uniform accelerationStructureEXT scene;
layout(binding = 6) buffer Counts { uint calls; uint fuel[]; };
layout(shaderRecordEXT) buffer Record { uint tag; uint tags[3]; };
const uint ray_flags[8] = uint[](0u, 0u, 0u, 1u, 2u, 4u, 8u, 16u);
#define SPEND(depth) (depth < 2u && fuel[id] > 0u && fuel[id]-- > 0u)
#define TRACE(n, m, payload) calls_made(); traceRayEXT(scene, ray_flags[(n) & 7u], 0xFFu, (m) & 1u, 1u, (m) >> 1 & 1u, \
    vec3(float((n) >> 3 & 3u) + 0.25, 0.25, 0), 0.5, vec3(0, 0, 1), 8.0, payload)
#define CALL(n, payload) calls_made(); executeCallableEXT((n) % 3u, payload)
#define DIGEST(load) (load.value + load.list[load.value & 1u] + uint(load.pair.y) + uint(load.flag))
void calls_made() { atomicAdd(calls, 1u); }
)";

constexpr const char* load_form = "Load(DEPTH + 1u, $a, vec2($b & 3u, 1), uint[2]($b, $n), $p)";

std::vector<std::string> forms_for(RayStage stage, bool callables_nest) {
  const std::string ray = formatted("{{\nuint $N = $c;\nray = {};\nTRACE($N, $N >> 5, 1);\n", load_form);
  const std::string call = formatted("{{\nuint $N = $c;\ndata = {};\nCALL($N, 2);\n", load_form);
  const std::string guard = stage == RayGeneration ? "" : "if (SPEND(DEPTH)) ";
  std::vector<std::string> forms{"$o += tag + tags[$n % 3u];\n"};
  if (stage != RayGeneration && stage != Intersection) {
    forms.insert(forms.end(), {"incoming.value = incoming.value * 3u + $a;\n", "$o ^= DIGEST(incoming);\n",
                               "incoming.list[$n & 1u] += $a;\nincoming.flag = $p;\n"});
  }
  if (stage == RayGeneration || stage == ClosestHit || stage == Miss) {
    forms.insert(forms.end(), {guard + ray + "$o += DIGEST(ray);\n}\n", guard + ray + "}\n",
                               guard + ray + "data = ray;\nCALL($N, 2);\n$o += ray.list[1] - data.value;\n}\n"});
  }
  if (stage == ClosestHit || stage == Miss)
    forms.push_back(guard + "{\nuint $N = $a;\n++incoming.depth;\nTRACE($N, $N >> 5, 0);\n--incoming.depth;\n}\n");
  if (stage != Intersection && stage != AnyHit && (stage != Callable || callables_nest))
    forms.insert(forms.end(), {guard + call + "$o += DIGEST(data);\n}\n", guard + call + "$d = data.value;\n}\n"});
  if (stage != RayGeneration && stage != Callable)
    forms.emplace_back(
        "$o += floatBitsToUint(gl_RayTmaxEXT) + floatBitsToUint(gl_WorldRayOriginEXT.x) + gl_IncomingRayFlagsEXT;\n");
  if (stage == Intersection || stage == AnyHit || stage == ClosestHit)
    forms.emplace_back(
        "$o += uint(gl_InstanceID + 3 * gl_PrimitiveID + 9 * gl_GeometryIndexEXT) + uint(gl_ObjectToWorldEXT[3][$n % "
        "3u]);\n");
  if (stage == AnyHit || stage == ClosestHit)
    forms.emplace_back("$o ^= gl_HitKindEXT + floatBitsToUint(attributes[$n & 1u]);\n");
  if (stage == AnyHit)
    forms.insert(forms.end(), {"if ($p) ignoreIntersectionEXT;\n", "if ($p && $q) terminateRayEXT;\n"});
  if (stage == Intersection)
    forms.insert(
        forms.end(), 3,
        "attributes = vec2($a & 7u, $b & 3u);\n$o += uint(reportIntersectionEXT(float($n % 10u), $b & 15u));\n");
  return forms;
}

std::string glsl_for(RayStage stage, uint64_t seed, bool callables_nest) {
  GlslDialect dialect{.workgroup = false, .invocation = "gl_LaunchIDEXT.x", .declarations = declarations};
  const auto declare = [&](bool wanted, const char* line) { dialect.declarations += wanted ? line : ""; };
  declare(stage == RayGeneration, "#define DEPTH 0u\n");
  declare(stage != RayGeneration, "#define DEPTH incoming.depth\n");
  declare(stage == AnyHit || stage == ClosestHit || stage == Miss,
          "layout(location = 0) rayPayloadInEXT Load incoming;\n");
  declare(stage == Callable, "layout(location = 0) callableDataInEXT Load incoming;\n");
  declare(stage == RayGeneration || stage == ClosestHit || stage == Miss,
          "layout(location = 1) rayPayloadEXT Load ray;\n");
  declare(stage != Intersection && stage != AnyHit, "layout(location = 2) callableDataEXT Load data;\n");
  declare(stage == Intersection || stage == AnyHit || stage == ClosestHit, "hitAttributeEXT vec2 attributes;\n");
  for (const std::string& form : forms_for(stage, callables_nest))
    dialect.statements.push_back(
        {12, [form](GlslGenerator& generator) { return generator.statement(form, glsl_type("uint")); }});
  return render(GlslGenerator(seed * RayStageCount + stage, std::move(dialect)).program());
}

void replace_all(std::string& text, std::string_view old, std::string_view with) {
  for (size_t at = text.find(old); at != std::string::npos; at = text.find(old, at + with.size()))
    text.replace(at, old.size(), with);
}

// Control flow that GLSL cannot express, as a ray generation shader in which every addition comes with a call. A
// variable pointer cannot outlive a call, so programs that have them are passed over.
std::string assembly_for(uint64_t seed) {
  std::string text;
  for (Random random(seed); text.empty() || text.find("VariablePointers") != std::string::npos;)
    text = render(generate_flow(random.word(), random.percent(50)));
  const std::pair<const char*, const char*> changes[] = {
      {"Version: 1.3", "Version: 1.4"},
      {"OpMemoryModel", "OpCapability RayTracingKHR\nOpExtension \"SPV_KHR_ray_tracing\"\nOpMemoryModel"},
      {"GLCompute %main \"main\"", "RayGenerationKHR %main \"main\" %data %private %in %out %alias"},
      {"OpExecutionMode %main LocalSize 16 1 1\n", ""},
      {"LocalInvocationIndex", "LaunchIdKHR"},
      {"%index = OpVariable %p_input Input",
       "%uvec3 = OpTypeVector %uint 3\n%p_launch = OpTypePointer Input %uvec3\n%index = OpVariable %p_launch Input\n"
       "%p_data = OpTypePointer CallableDataKHR %uint\n%data = OpVariable %p_data CallableDataKHR"},
      {"OpLoad %uint %index", "OpCompositeExtract %uint r9 0"},
      {"\n%id", "\nr9 = OpLoad %uvec3 %index\n%id"},
      {"r0 = OpIAdd", "OpStore %data r1\nOpExecuteCallableKHR %c3 %data\nr1 = OpLoad %uint %data\nr0 = OpIAdd"},
      {"r1 = OpIAdd", "OpStore %data r2\nOpExecuteCallableKHR %c3 %data\nr1 = OpIAdd"},
      {"r2 = OpIAdd", "OpStore %data r3\nOpExecuteCallableKHR %c3 %data\nr0 = OpLoad %uint %data\nr2 = OpIAdd"},
      {"r3 = OpIAdd", "OpStore %data r0\nOpExecuteCallableKHR %c3 %data\nr2 = OpLoad %uint %data\nr3 = OpIAdd"},
  };
  for (const auto& [old, replacement] : changes) replace_all(text, old, replacement);
  return flow_to_assembly(text);
}

constexpr const char* word_callable = R"(#version 460
#extension GL_EXT_ray_tracing : require
layout(binding = 6) buffer Counts { uint calls; };
layout(location = 0) callableDataInEXT uint word;
void main() { word = word * 3u + 1u; atomicAdd(calls, 1u); })";

// Rays go up z at x = 0.25, 1.25, 2.25 and 3.25. The last meets nothing.
struct World {
  World() {
    scene.instances = {{.model = &triangles}, {.model = &boxes, .record_offset = 3}};
    scene.instances[1].transform[11] = 1;
    for (uint32_t region = 0; const std::vector<int>& groups :
                              std::vector<std::vector<int>>{{0}, {1, -1}, {2, 3, -1, 4, 5}, {6, 6, -1, 7}}) {
      for (const int group : groups) {
        const auto tag = static_cast<char>(16 * region + tables.regions[region].size());
        tables.regions[region].push_back(
            {group < 0 ? std::nullopt : std::optional<uint32_t>(group), run::Memory(8, tag) + "abcdefgh"});
      }
      ++region;
    }
  }

  run::Model triangles{{.numbers = {0, 0, 2, 2, 0, 2, 0, 2, 2, 0, 0, 4, 0, 1, 4, 1, 0, 4}},
                       {.flags = run::Geometry::opaque, .numbers = {0, 0, 6, 0, 2, 6, 2, 0, 6}}};
  run::Model boxes{{.is_boxes = true, .numbers = {1, 0, 0, 3, 1, 6, 2, 0, 1, 3, 1, 2}}};
  run::Scene scene;
  run::ShaderTables tables;
};

class Pipelines {
 public:
  explicit Pipelines(bool print) : print_(print) {}

  // The first difference or error, if there is one.
  std::optional<std::string> check(uint64_t seed) {
    const char* way = "as it is";
    try {
      const run::RayPipeline pipeline = generate(seed);
      const std::vector<uint32_t> expected = run(seed, pipeline, RayTracing::Native, {});
      calls += expected.back();
      with_calls += expected.back() > 0 ? 1 : 0;
      const Options options{.level = seed % 4 == 1 ? Level::Off : Level::Speed,
                            .validate = seed % 7 == 0,
                            .check_passes = seed % 31 == 0};
      const auto differs = [&](const char* name, RayTracing how, uint32_t budget) {
        way = name;
        return run(seed, pipeline, how, options, {.inline_budget = budget}) != expected;
      };
      if (differs("split", RayTracing::Split, 0) || differs("fused", RayTracing::Fuse, 30000) ||
          differs("fused with a stack", RayTracing::Fuse, 0))
        return formatted("{}: the results differ", way);
    } catch (const CompileError& error) {
      return formatted("{}: {}", way, error.what());
    }
    return std::nullopt;
  }

  uint64_t calls = 0;
  uint64_t with_calls = 0;

 private:
  run::RayShader compile(RayStage stage, const std::string& source) const {
    const std::string extension(stage_info(stage).extension);
    if (print_) std::printf("// %s\n%s\n", extension.c_str(), source.c_str());
    std::vector<Diagnostic> warnings;
    const std::string module =
        source.starts_with(';') ? assemble_spirv(source, "")
                                : compile_glsl("random." + extension, source + '\n', find_target_env(""), {}, warnings);
    return {extension,
            {.words = script::words_of(module), .constants = {{0, 6}}, .execution_model = run::execution_model(stage)}};
  }

  // The front end takes the longest, so only two stages are the seed's own, and the others come from a pool.
  run::RayPipeline generate(uint64_t seed) {
    Random random(seed);
    const bool callables_nest = random.percent(25);
    const uint32_t own_stage = random.pick(std::array{Intersection, AnyHit, ClosestHit, ClosestHit, Miss, Callable});
    run::RayPipeline pipeline{.recursion_depth = recursion_depth};
    pipeline.shaders.push_back(
        compile(RayGeneration, random.percent(25) ? assembly_for(seed) : glsl_for(RayGeneration, seed, false)));
    for (const RayStage stage : {Intersection, AnyHit, ClosestHit, Miss, Callable}) {
      const uint64_t number = stage == own_stage ? seed : random.below(8);
      const auto make = [&] { return compile(stage, glsl_for(stage, number, callables_nest)); };
      run::RayShader& pooled = pool_[{stage, number % 8, callables_nest}];
      if (stage != own_stage && pooled.name.empty()) pooled = make();
      pipeline.shaders.push_back(stage == own_stage ? make() : pooled);
    }
    pipeline.shaders.push_back(word_callable_);
    const std::vector<std::vector<RayStage>> groups{
        {RayGeneration}, {Miss},    {AnyHit, ClosestHit}, {ClosestHit}, {Intersection, AnyHit, ClosestHit},
        {Intersection},  {Callable}};
    for (const std::vector<RayStage>& stages : groups) {
      run::RayGroup& group = pipeline.groups.emplace_back();
      for (const RayStage stage : stages) group[stage] = stage;
    }
    pipeline.groups.emplace_back()[Callable] = RayStageCount;
    return pipeline;
  }

  // The output, and then the number of calls.
  std::vector<uint32_t> run(uint64_t seed, const run::RayPipeline& pipeline, RayTracing way, const Options& options,
                            const rt::FuseSettings& settings = {}) {
    Buffers buffers(seed);
    run::Memory counts(size_t{4} * (1 + launch_size), 0);
    for (size_t at = 4; at < counts.size(); at += 4) counts[at] = 12;
    run::Dispatch work = buffers.bind();
    work.bindings.push_back({0, 5, DescriptorKind::AccelerationStructure, {{.scene = &world_.scene}}});
    work.bindings.push_back({.binding = 6, .elements = {{.memory = &counts}}});
    work.groups = {launch_size, 1, 1};
    work.tables = &world_.tables;
    script::Context context{sheen::compile};
    script::load_ray_pipeline(*device_, pipeline, way, options, context, settings)->dispatch(work);
    return script::words_of(buffers.output + counts.substr(0, 4));
  }

  bool print_;
  World world_;
  std::unique_ptr<run::Device> device_ = run::make_cpu_device({.subgroup_size = 8, .threads = 1});
  run::RayShader word_callable_ = compile(Callable, word_callable);
  std::map<std::tuple<RayStage, uint64_t, bool>, run::RayShader> pool_;
};

int run_seeds(std::span<char*> words) {
  std::string first = "0";
  std::string count = "100";
  bool print = false;
  cli::Arguments arguments("random_pipelines", "Run generated pipelines as they are, split and fused", words);
  arguments.option("--first", "SEED", first, "The first seed (0)");
  arguments.option("--count", "N", count, "How many seeds (100)");
  arguments.flag("--print", print, "Print the shaders too");
  arguments.parse();
  const uint64_t start = first == "0" ? 0 : cli::parse_count("--first", "seeds", first);
  const unsigned seeds = cli::parse_count("--count", "seeds", count);

  Pipelines pipelines(print);
  unsigned failed = 0;
  for (uint64_t seed = start; seed < start + seeds; ++seed) {
    const std::optional<std::string> failure = pipelines.check(seed);
    if (!failure) continue;
    std::puts(formatted("seed {}: {}", seed, *failure).c_str());
    std::fflush(stdout);
    ++failed;
  }
  std::puts(formatted("{} agreed, {} failed; {} made calls, {} in all", seeds - failed, failed, pipelines.with_calls,
                      pipelines.calls)
                .c_str());
  return failed == 0 && pipelines.calls > 0 ? 0 : cli::exit_failure;
}

}  // namespace
}  // namespace sheen::test

int main(int count, char** words) {
  return sheen::cli::exit_status_of([&] { return sheen::test::run_seeds({words + 1, words + count}); });
}
