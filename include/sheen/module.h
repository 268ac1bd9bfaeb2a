// A shader held in Sheen's IR, to run passes on and to look into.
#pragma once

#include <array>
#include <functional>

#include "sheen/compile.h"
#include "sheen/ir.h"
#include "sheen/specialize.h"
#include "sheen/summary.h"
#include "sheen/types.h"

namespace sheen {
namespace ir {

class Code;  // these two are in sheen/code.h
class Value;

struct Descriptor {
  uint32_t set = 0;
  uint32_t binding = 0;
};

}  // namespace ir

// The first error sticks: after it a Module holds nothing and does nothing, so a caller need only check at the end.
// One that was moved from holds an error too. Each Module is for one thread at a time, and shares nothing with any
// other.
class Module {
 public:
  // These take what `compile` takes. Of the options, `format`, `level`, `passes`, `keep_unknown`, `verify`,
  // `time_passes` and `print_after` are ignored, and `validate` applies to the input and to what is written.
  static Module read(std::string_view path, std::string_view input, const Options& options = {});
  static Module read_file(const std::string& path, const Options& options = {});

  // An empty module, of the newest SPIR-V that Options::target_env admits. Messages call it `name`.
  static Module create(std::string_view name = "module", const Options& options = {});

  Module(Module&& other) noexcept;
  Module& operator=(Module&& other) noexcept;
  ~Module();

  bool ok() const;
  // Warnings, then one error unless ok.
  const std::vector<Diagnostic>& diagnostics() const;
  // Makes an error of the caller's own, at the source location of an instruction if it has one.
  void fail(ir::Node place, std::string_view message);

  // A pass is called on each function, and returns whether it changed anything. What it throws becomes the error.
  using Pass = std::function<bool(Module&, ir::Node function)>;
  // Lets `run` name it, for this Module. No other pass may have that name.
  void add_pass(std::string name, Pass pass);

  // Declares a capability such as "Int64", or an extension such as "SPV_KHR_shader_clock", beyond those that `write`
  // finds the code to need.
  void require(std::string_view feature);
  void require(ir::Capability capability);

  // The constants stay symbolic. Unknown names and ids are treated as by PreparedModule::specialize.
  void set_spec_defaults(std::span<const SpecValue> values);

  // These return whether anything changed. If `optimise` would make the module illegal, it warns and undoes its work,
  // and every Node becomes null.
  bool optimise(Level level = Level::Speed);
  bool run(const std::vector<std::string>& passes);
  // What `run` has moved where since the last call, as JSON (docs/reference/formats.md). Empty after an error.
  std::string take_moves();

  // Empty after an error. Writing SPIR-V may restructure the exits that it cannot express.
  // After most edits (docs/reference/editing.md), Khronos' validator checks the SPIR-V, unless Sheen was built or
  // installed without it. A module that was valid and no longer is becomes an error.
  std::string write(Format format = Format::Spirv);
  // Saves the time of that check, for edits that are known to be right.
  void trust_edits();

  struct Entry {
    std::string name;
    std::string_view stage;  // an execution model, such as "GLCompute"
    ir::Node function;
    std::array<ir::Node, 3> workgroup_size;  // constants, or null if the stage has none
    std::vector<ir::Node> modes;             // execution modes: `enumerant(0)` names each, and its parameters follow
    std::vector<ir::Node> variables;         // its interface
    ir::ExecutionModel model{};
  };
  std::vector<Entry> entry_points();
  // What the code of each uses, as it is now.
  std::vector<EntrySummary> summaries();
  std::vector<ir::Node> functions() const;
  // Types, constants and variables.
  std::vector<ir::Node> globals() const;

  ir::Types types() const;
  // A scalar, or a vector with this value in each component.
  ir::Node constant(ir::Node type, const ir::Value& number);
  ir::Node add_spec_constant(std::string_view name, ir::Node type, uint32_t spec_id, const ir::Value& default_number);

  // Each of these gives a variable. An entry point lists those that it uses, without being asked.
  ir::Node add_variable(std::string_view name, ir::StorageClass storage, ir::Node type);
  ir::Node add_input(std::string_view name, ir::Node type, uint32_t location);
  ir::Node add_output(std::string_view name, ir::Node type, uint32_t location);
  // The module's variable for a built-in, which is declared if need be. A few, such as Position, are outputs unless
  // `storage` says otherwise. Those with no one type, such as ClipDistance, need add_variable and a decoration.
  ir::Node built_in(ir::BuiltIn which, std::optional<ir::StorageClass> storage = {});
  // These three take a struct, and hold a copy of it that has offsets and strides. A buffer may be an array of structs,
  // which is an array of descriptors.
  ir::Node add_buffer(std::string_view name, ir::Node type, ir::Descriptor place,
                      ir::Layout layout = ir::Layout::Std430);
  ir::Node add_uniform_buffer(std::string_view name, ir::Node type, ir::Descriptor place,
                              ir::Layout layout = ir::Layout::Std140);
  ir::Node add_push_constants(std::string_view name, ir::Node type, ir::Layout layout = ir::Layout::Std430);
  // An image, a sampler or an acceleration structure, or an array of them.
  ir::Node add_resource(std::string_view name, ir::Node type, ir::Descriptor place);
  // The first above all that the module has.
  uint32_t unused_descriptor_set() const;

  // `body` builds its code. A function whose result is Types::nothing returns at its end.
  ir::Node add_function(std::string_view name, ir::Node result, const std::vector<ir::Member>& parameters,
                        const std::function<void(ir::Code&)>& body);

  // A fragment shader gets OriginUpperLeft, and a compute, task or mesh shader a workgroup of one invocation.
  void add_entry_point(ir::ExecutionModel model, ir::Node function, std::string_view name = "main");
  void rename_entry_point(const Entry& entry, std::string_view name);
  // Its function stays.
  void remove_entry_point(const Entry& entry);
  // It takes the place of an earlier mode of its kind.
  void set_execution_mode(ir::Node function, ir::ExecutionMode mode, const std::vector<ir::Word>& parameters = {});
  void remove_execution_mode(ir::Node function, ir::ExecutionMode mode);
  // Numbers or specialisation constants. Code that has the old size as a constant keeps it.
  void set_workgroup_size(ir::Node function, const ir::Value& x, const ir::Value& y, const ir::Value& z);

 private:
  explicit Module(std::unique_ptr<ir::State> state);
  ir::State& state() const;

  mutable std::unique_ptr<ir::State> state_;  // null after a move, until it is next used
};

}  // namespace sheen
