// AmberScript's acceleration structures, and what only ray-tracing pipelines have.

#include <utility>

#include "execute/scripts/amber_parser.h"

namespace sheen::script {

// On one line, or on several up to an END. `names` are in the order of their bits.
uint32_t AmberParser::parse_flags(std::initializer_list<std::string_view> names) {
  const uint32_t start = in_.line();
  const bool is_block = in_.at_end();
  uint32_t flags = 0;
  while (is_block ? !in_.take_end("FLAGS", start) : !in_.at_end() && in_.peek() != "END")
    flags |= in_.at_number() ? in_.count("a flag") : 1U << in_.choice(names);
  return flags;
}

run::Geometry AmberParser::parse_geometry() {
  const uint32_t start = in_.line();
  run::Geometry geometry{.is_boxes = in_.choice({"TRIANGLES", "AABBS"}) == 1};
  while (!in_.take_end("GEOMETRY", start)) {
    if (in_.take("FLAGS")) {
      geometry.flags = parse_flags({"OPAQUE", "NO_DUPLICATE_ANY_HIT"});
    } else {
      geometry.numbers.push_back(static_cast<float>(in_.real("a coordinate")));
    }
  }
  const size_t each = geometry.is_boxes ? 6 : 9;
  if (geometry.numbers.empty() || geometry.numbers.size() % each != 0) {
    in_.reject_line(start, formatted("each {} needs {} numbers, and there are {}",
                                     geometry.is_boxes ? "box" : "triangle", each, geometry.numbers.size()));
  }
  return geometry;
}

run::Instance AmberParser::parse_instance() {
  constexpr uint32_t most_index = 0xFFFFFF;
  const uint32_t start = in_.line();
  run::Instance instance{models_.find(in_)};
  while (!in_.take_end("BOTTOM_LEVEL_INSTANCE", start)) {
    switch (in_.choice({"INDEX", "OFFSET", "MASK", "FLAGS", "TRANSFORM"})) {
      case 0: instance.custom_index = in_.count("an index", 0, most_index); break;
      case 1: instance.record_offset = in_.count("an offset", 0, most_index); break;
      case 2: instance.mask = in_.count("a mask", 0, 0xFF); break;
      case 3:
        instance.flags =
            parse_flags({"TRIANGLE_FACING_CULL_DISABLE", "TRIANGLE_FLIP_FACING", "FORCE_OPAQUE", "FORCE_NO_OPAQUE",
                         "FORCE_OPACITY_MICROMAP_2_STATE", "DISABLE_OPACITY_MICROMAPS"});
        break;
      default:
        for (float& number : instance.transform) {
          in_.next_statement();
          number = static_cast<float>(in_.real("one of a transform's 12 numbers"));
        }
        if (!in_.take_end("TRANSFORM", start)) in_.reject_unexpected("END");
    }
  }
  return instance;
}

void AmberParser::parse_acceleration_structure() {
  if (in_.choice({"BOTTOM_LEVEL", "TOP_LEVEL"}) == 1) {
    run::Scene& scene = script_.scenes.emplace_back();
    scenes_.add(in_) = &scene;
    while (!in_.take_end("ACCELERATION_STRUCTURE", statement_line_)) {
      in_.expect("BOTTOM_LEVEL_INSTANCE");
      scene.instances.push_back(parse_instance());
    }
    return;
  }
  run::Model& model = script_.models.emplace_back();
  models_.add(in_) = &model;
  while (!in_.take_end("ACCELERATION_STRUCTURE", statement_line_)) {
    in_.expect("GEOMETRY");
    model.push_back(parse_geometry());
    if (model.back().is_boxes != model.front().is_boxes)
      in_.reject_line(statement_line_, "an acceleration structure cannot hold both triangles and boxes");
  }
}

void AmberParser::parse_shader_group(NamedPipeline& named) {
  RayLayout& rays = *named.pipeline->rays;
  named.groups.add(in_) = static_cast<uint32_t>(rays.groups.size());
  RayLayout::Group& group = rays.groups.emplace_back();
  while (!in_.at_end()) {
    const NamedShader shader = shaders_.find(in_);
    if (!shader.ray_source) in_.reject("a group takes only ray-tracing shaders");
    if (std::exchange(group[*shader.ray_source->ray_stage], shader.ray_source))
      in_.reject("the group already has a shader of this stage");
    const bool is_general = group[RayGeneration] || group[Miss] || group[Callable];
    if (is_general && std::ranges::count(group, nullptr) != RayStageCount - 1)
      in_.reject("only intersection, any-hit and closest-hit shaders can share a group");
  }
}

bool AmberParser::parse_ray_setting(std::string_view keyword, NamedPipeline& named) {
  RayLayout& rays = *named.pipeline->rays;
  if (keyword == "SHADER_GROUP") {
    parse_shader_group(named);
  } else if (keyword == "SHADER_BINDING_TABLE") {
    const uint32_t start = in_.line();
    std::vector<run::ShaderRecord>& table = named.tables.add(in_);
    while (!in_.take_end(keyword, start)) table.push_back({named.groups.find(in_)});
  } else if (keyword == "USE_LIBRARY") {
    constexpr size_t most_groups = 1 << 16;
    do {
      const NamedPipeline& library = pipelines_.find(in_);
      if (&library == &named || !library.pipeline->rays) in_.reject("a library is another ray-tracing pipeline");
      if (rays.groups.size() + library.pipeline->rays->groups.size() > most_groups)
        in_.reject("the pipeline has more than the limit of {} shader groups", most_groups);
      in_.spend_on_copy(library.pipeline->rays->groups);
      const auto first = static_cast<uint32_t>(rays.groups.size());
      for (const auto& [name, index] : library.groups.things) named.groups.things.emplace(name, first + index);
      rays.groups.insert(rays.groups.end(), library.pipeline->rays->groups.begin(),
                         library.pipeline->rays->groups.end());
    } while (!in_.at_end());
  } else if (keyword == "MAX_RAY_RECURSION_DEPTH") {
    rays.recursion_depth = in_.count("a depth", 0, 31);
  } else if (keyword == "MAX_RAY_PAYLOAD_SIZE" || keyword == "MAX_RAY_HIT_ATTRIBUTE_SIZE") {
    in_.count("a size in bytes");
  } else if (keyword == "FLAGS") {
    parse_flags({"LIBRARY"});  // libraries are compiled as part of what uses them
  } else {
    return false;
  }
  return true;
}

run::ShaderTables AmberParser::parse_tables(NamedPipeline& named) {
  constexpr std::array<std::optional<RayStage>, 4> stages{RayGeneration, Miss, std::nullopt, Callable};
  run::ShaderTables tables;
  while (!in_.at_number()) {
    const size_t region = in_.choice({"RAYGEN", "MISS", "HIT", "CALL"});
    tables.regions[region] = named.tables.find(in_);
    in_.spend_on_copy(tables.regions[region]);
    for (const run::ShaderRecord& record : tables.regions[region]) {
      const RayLayout::Group& group = named.pipeline->rays->groups[*record.group];
      const bool fits = stages[region] ? group[*stages[region]] != nullptr
                                       : !group[RayGeneration] && !group[Miss] && !group[Callable];
      if (!fits) in_.reject("this table holds a group of another kind");
    }
  }
  if (tables.regions[run::ShaderTables::RayGenerations].empty())
    in_.reject_unexpected("RAYGEN and a table with a group");
  return tables;
}

}  // namespace sheen::script
