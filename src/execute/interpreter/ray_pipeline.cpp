// A shader that has been split keeps nothing across a call but its payloads, its record and the part of its frame that
// it claimed, so that the checks find any value that the split has lost.

#include <chrono>

#include "execute/device/module_words.h"
#include "execute/interpreter/binder.h"
#include "execute/interpreter/checks.h"
#include "execute/interpreter/ray_ops.h"
#include "ir/annotations.h"

namespace sheen::run::cpu {
namespace {

using spv::BuiltIn;
using enum spv::RayFlagsMask;

constexpr uint32_t deepest_call = 256;

struct Scalar {
  uint64_t bits;
  bool defined;
};
using Scalars = SmallVector<Scalar>;

Scalars read_rows(const Subgroup& group, const Global& global) {
  Scalars scalars;
  for (Row row = global.row; scalars.size() < group.workgroup->program.types[global.type].rows; ++row)
    scalars.push_back({group.row(row)[0], !has_lane(group.undefined[row], 0)});
  return scalars;
}

// Rows beyond the scalars become undefined.
void write_rows(Subgroup& group, const Global& global, const Scalars& scalars) {
  for (uint32_t index = 0; index < group.workgroup->program.types[global.type].rows; ++index) {
    const Scalar scalar = index < scalars.size() ? scalars[index] : Scalar{0, false};
    group.set(global.row + index, 0, scalar.bits, scalar.defined);
  }
}

bool is_incoming(Mode mode) { return mode == Mode::IncomingRayPayloadKHR || mode == Mode::IncomingCallableDataKHR; }

struct Stage {
  Stage(const RayShader& source, const Options& options)
      : shader(read_module(source.code.words)), frame_words(source.frame_words) {
    auto entry_point = std::ranges::find(shader.entry_points, find_entry_point(shader, source.code));
    for (size_t piece = 0; piece <= frame_words.size(); ++piece)
      pieces.push_back(decode(shader, *entry_point++, source.code.constants, options));
    for (const Id global : shader.globals) {
      if (!source.frame.empty() && name_of(shader, global) == source.frame) frame = global;
      built_ins[global] = static_cast<BuiltIn>(decoration_value(shader, global, spv::Decoration::BuiltIn).value_or(0));
    }
  }

  Shader shader;
  std::vector<uint32_t> frame_words;
  std::deque<Program> pieces;
  Id frame;
  SideTable<BuiltIn> built_ins;
};

struct Record {
  const RayGroup* group = nullptr;
  uint64_t address = 0;
};

// A ray that is under way.
struct Flight {
  Traversal traversal;
  Scalars* payload = nullptr;
  Record record;       // of the candidate
  Scalars attributes;  // of the committed hit
  uint32_t hit_kind = 0;
  bool stopped = false;
};

// One run of a shader.
struct Invocation {
  RayStage stage;
  Record record;
  Scalars* payload = nullptr;
  Flight* flight = nullptr;
  std::optional<Hit> hit;
  float t = 0;
  uint32_t hit_kind = 0;
  Scalars attributes;
  Op ending = Op::Return;

  const Stage* shader = nullptr;
  uint32_t piece = 0;
  Id lent;  // the payload of the last call
  Scalars lent_scalars;
  Scalars frame;
};

Invocation on_triangle(RayStage stage, Flight& flight, Record record, const Hit& hit) {
  Invocation invocation{stage, record, flight.payload, &flight, hit, hit.t, hit.is_front ? 0xFEU : 0xFFU};
  for (const uint32_t word : answer_of(hit.barycentrics)) invocation.attributes.push_back({word, true});
  return invocation;
}

class Launch final : public RayHost {
 public:
  Launch(const RayPipeline& source, const std::deque<Stage>& stages, const Dispatch& work)
      : source_(source),
        stages_(stages),
        work_(work),
        tables_(*work.tables, 0, 16, 16),
        binder_(stages.front().pieces.front(), work, nullptr),
        resources_(binder_.resources()),
        table_address_(address_of_region(resources_.regions.size())) {
    resources_.regions.push_back({.bytes = tables_.bytes.data(), .size = tables_.bytes.size()});
    resources_.probe = &probe_;
    resources_.ray_host = this;
    probe_.on_start = [this](Subgroup& group) { give_inputs(group); };
    probe_.on_finish = [this](const Subgroup& group) { take_outputs(group); };
  }

  void run_all() {
    const Record record = find_record(ShaderTables::RayGenerations, 0);
    const auto [width, height, depth] = work_.groups;
    for (uint64_t index = 0; index < uint64_t{width} * height * depth; ++index) {
      id_ = {static_cast<uint32_t>(index % width), static_cast<uint32_t>(index / width % height),
             static_cast<uint32_t>(index / width / height)};
      run({RayGeneration, record});
    }
  }

  void serve(Subgroup& group, const Step& step) override {
    Invocation& caller = *active_.back();
    const auto& [rows, payload] = step.get<RayOperands>();
    if (step.op == Op::ReportIntersectionKHR) return report(group, step, caller);
    if (!payload) {
      caller.ending = step.op;
      group.state = Subgroup::State::Finished;
      return;
    }
    if (active_.size() == deepest_call) fault(group, step, 0, formatted("calls nest more than {} deep", deepest_call));
    const Global& variable = *std::ranges::find(group.workgroup->program.globals, payload, &Global::variable);
    caller.lent = payload;
    caller.lent_scalars = read_rows(group, variable);
    if (step.op == Op::TraceRayKHR) {
      trace(group, step, caller.lent_scalars);
    } else {
      run({Callable, find_record(ShaderTables::Callables, word_operand(group, step, 0, rows[0])),
           &caller.lent_scalars});
    }
    write_rows(group, variable, caller.lent_scalars);
  }

  std::vector<std::string> printed;

 private:
  // What lies outside its table counts as a null group, as in a fused pipeline.
  Record find_record(ShaderTables::Region region, uint32_t index) const {
    const std::vector<ShaderRecord>& records = work_.tables->regions[region];
    if (index >= records.size() || !records[index].group) return {};
    const PackedTables::Region& packed = tables_.regions[region];
    return {&source_.groups[*records[index].group], table_address_ + packed.offset + index * packed.stride + 16};
  }

  // Returns how it ended.
  Op run(Invocation invocation) {
    if (invocation.record.group == nullptr || !(*invocation.record.group)[invocation.stage]) return Op::Return;
    const Stage& shader = stages_[*(*invocation.record.group)[invocation.stage]];
    invocation.shader = &shader;
    active_.push_back(&invocation);
    do {
      const Program& program = shader.pieces[invocation.piece];
      std::unique_ptr<Workgroup>& workgroup = workgroups_[{&program, active_.size()}];
      if (!workgroup) {
        resources_.addresses = binder_.addresses_for(program);
        workgroup = std::make_unique<Workgroup>(program, resources_);
      }
      workgroup->run(id_);
      for (std::string& line : std::exchange(workgroup->printed, {})) printed.push_back(std::move(line));
    } while (invocation.piece != 0);
    active_.pop_back();
    return invocation.ending;
  }

  Answer built_in(const Invocation& invocation, BuiltIn which) const {
    if (which == BuiltIn::LaunchIdKHR) return Answer(id_);
    if (which == BuiltIn::LaunchSizeKHR) return Answer(work_.groups);
    if (invocation.flight == nullptr || invocation.piece != 0) return {};
    if (which == BuiltIn::RayTmaxKHR) return answer_of({&invocation.t, 1});
    if (which == BuiltIn::HitKindKHR) return answer_of(invocation.hit_kind);
    return invocation.flight->traversal.describe(which, invocation.hit);
  }

  void give_inputs(Subgroup& group) const {
    Invocation& invocation = *active_.back();
    const Program& program = group.workgroup->program;
    for (const Global& global : program.globals) {
      if (global.mode == Mode::Input) {
        set_answer(group, global.row, program.types[global.type].rows, 0,
                   built_in(invocation, invocation.shader->built_ins.get(global.variable)));
      } else if (global.mode == Mode::ShaderRecordBufferKHR) {
        group.fill(global.row, invocation.record.address);
      } else if (is_incoming(global.mode) && invocation.payload != nullptr) {
        write_rows(group, global, *invocation.payload);
      } else if (global.mode == Mode::HitAttributeKHR && invocation.piece == 0) {
        write_rows(group, global, invocation.attributes);
      } else if (global.variable == invocation.shader->frame) {
        write_rows(group, global, invocation.frame);
      } else if (lies_in_rows(global.mode) && global.mode != Mode::Private) {
        write_rows(group, global, global.variable == invocation.lent ? invocation.lent_scalars : Scalars());
      }
    }
    invocation.lent = {};
  }

  void take_outputs(const Subgroup& group) const {
    Invocation& invocation = *active_.back();
    invocation.piece = 0;
    for (const Global& global : group.workgroup->program.globals) {
      if (is_incoming(global.mode) && invocation.payload != nullptr) {
        const Scalars scalars = read_rows(group, global);
        std::copy_n(scalars.begin(), std::min(scalars.size(), invocation.payload->size()), invocation.payload->begin());
      } else if (global.variable == invocation.shader->frame && invocation.lent) {
        invocation.frame = read_rows(group, global);
        invocation.piece = static_cast<uint32_t>(invocation.frame[0].bits);
        invocation.frame.resize(invocation.shader->frame_words.at(invocation.piece - 1));
      }
    }
  }

  void trace(const Subgroup& group, const Step& step, Scalars& payload) {
    if (rays_ == source_.recursion_depth)
      fault(group, step, 0, formatted("rays nest deeper than the pipeline's recursion depth of {}", rays_));
    const std::span<const Row> rows = step.get<RayOperands>().rows;
    const auto bits = [&](size_t index, uint32_t mask) { return word_operand(group, step, 0, rows[index]) & mask; };
    Flight flight{.payload = &payload};
    Traversal& traversal = flight.traversal;
    start_ray(traversal, group, step, 0, rows, rows.subspan(6));
    const auto record_of = [&](const Hit& hit) {
      return find_record(ShaderTables::Hits, traversal.record_offset(hit) + hit.geometry * bits(4, 0xF) + bits(3, 0xF));
    };
    ++rays_;
    while (!flight.stopped && traversal.proceed()) {
      const Hit hit = *traversal.candidate();
      flight.record = record_of(hit);
      if (hit.is_box) {
        run({Intersection, flight.record, nullptr, &flight, hit, traversal.closest()});
      } else {
        decide(flight, on_triangle(AnyHit, flight, flight.record, hit));
      }
    }
    const std::optional<Hit>& hit = traversal.committed();
    if (!hit) {
      run({Miss, find_record(ShaderTables::Misses, bits(5, 0xFFFF)), &payload, &flight, hit, traversal.ray().t_max});
    } else if (!traversal.ray().has(SkipClosestHitShaderKHR)) {
      run(hit->is_box ? Invocation{ClosestHit, record_of(*hit), &payload, &flight, hit, hit->t, flight.hit_kind,
                                   flight.attributes}
                      : on_triangle(ClosestHit, flight, record_of(*hit), *hit));
    }
    --rays_;
  }

  // Returns whether the hit is accepted.
  bool decide(Flight& flight, const Invocation& any_hit) {
    const RayGroup* group = any_hit.record.group;
    const bool fits = group != nullptr && (*group)[Intersection].has_value() == any_hit.hit->is_box;
    const Op ending = any_hit.hit->is_opaque || !fits ? Op::Return : run(any_hit);
    if (ending == Op::IgnoreIntersectionKHR) return false;
    flight.traversal.commit(any_hit.t);
    flight.hit_kind = any_hit.hit_kind;
    flight.attributes = any_hit.attributes;
    flight.stopped = ending == Op::TerminateRayKHR || flight.traversal.ray().has(TerminateOnFirstHitKHR);
    return true;
  }

  void report(Subgroup& group, const Step& step, const Invocation& intersection) {
    const std::vector<Row>& rows = step.get<RayOperands>().rows;
    const std::vector<Global>& globals = group.workgroup->program.globals;
    Flight& flight = *intersection.flight;
    Invocation any_hit{AnyHit, flight.record, flight.payload, &flight, intersection.hit};
    any_hit.t = float_operand(group, step, 0, rows[0]);
    any_hit.hit_kind = word_operand(group, step, 0, rows[1]);
    if (const auto found = std::ranges::find(globals, Mode::HitAttributeKHR, &Global::mode); found != globals.end())
      any_hit.attributes = read_rows(group, *found);
    const bool in_range = any_hit.t >= flight.traversal.ray().t_min && any_hit.t <= flight.traversal.closest();
    group.set(step.result, 0, in_range && decide(flight, any_hit) ? 1 : 0);
    if (flight.stopped) group.state = Subgroup::State::Finished;
    for (const Global& global : globals) {
      if (intersection.shader->built_ins.get(global.variable) == BuiltIn::RayTmaxKHR)
        group.set(global.row, 0, std::bit_cast<uint32_t>(flight.traversal.closest()));
    }
  }

  const RayPipeline& source_;
  const std::deque<Stage>& stages_;
  const Dispatch& work_;
  PackedTables tables_;
  Binder binder_;
  Resources resources_;
  uint64_t table_address_;
  Probe probe_;
  std::map<std::pair<const Program*, size_t>, std::unique_ptr<Workgroup>> workgroups_;  // by depth
  std::array<uint32_t, 3> id_{};
  std::vector<Invocation*> active_;
  uint32_t rays_ = 0;
};

class CpuRayPipeline final : public ComputePipeline {
 public:
  CpuRayPipeline(const RayPipeline& source, const Options& options) : source_(source) {
    for (const RayShader& shader : source.shaders) stages_.emplace_back(shader, options);
  }

  Outcome dispatch(const Dispatch& work) override {
    Launch launch(source_, stages_, work);
    const auto start = std::chrono::steady_clock::now();
    try {
      launch.run_all();
    } catch (Fault& fault) {
      fault.printed = std::move(launch.printed);
      throw;
    }
    return {std::move(launch.printed), std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()};
  }

 private:
  RayPipeline source_;
  std::deque<Stage> stages_;
};

}  // namespace

std::unique_ptr<ComputePipeline> load_ray_pipeline(const RayPipeline& source, Options options) {
  options.subgroup_size = 1;
  return std::make_unique<CpuRayPipeline>(source, options);
}

}  // namespace sheen::run::cpu
