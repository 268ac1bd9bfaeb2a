// A shader held in Sheen's IR, to run passes on and to look into.
#pragma once

#include <array>
#include <functional>

#include "sheen/compile.h"
#include "sheen/ir.h"
#include "sheen/specialize.h"

namespace sheen {

// The first error sticks: after it a Module holds nothing and does nothing, so a caller need only check at the end.
// One that was moved from holds an error too. Each Module is for one thread at a time, and shares nothing with any
// other.
class Module {
 public:
  // These take what `compile` takes. Of the options, `format`, `level`, `passes`, `keep_unknown`, `verify`,
  // `time_passes` and `print_after` are ignored, and `validate` applies to the input and to what is written.
  static Module read(std::string_view path, std::string_view input, const Options& options = {});
  static Module read_file(const std::string& path, const Options& options = {});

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

  // The constants stay symbolic. Unknown names and ids are treated as by PreparedModule::specialize.
  void set_spec_defaults(std::span<const SpecValue> values);

  // These return whether anything changed. If `optimise` would make the module illegal, it warns and undoes its work,
  // and every Node becomes null.
  bool optimise(Level level = Level::Speed);
  bool run(const std::vector<std::string>& passes);

  // Empty after an error. Writing SPIR-V may restructure the exits that it cannot express.
  std::string write(Format format = Format::Spirv);

  struct Entry {
    std::string name;
    std::string_view stage;  // an execution model, such as "GLCompute"
    ir::Node function;
    std::array<ir::Node, 3> workgroup_size;  // constants, or null if the stage has none
    std::vector<ir::Node> modes;             // execution modes: `enumerant(0)` names each, and its parameters follow
    std::vector<ir::Node> variables;         // its interface
  };
  std::vector<Entry> entry_points();
  std::vector<ir::Node> functions() const;
  // Types, constants and variables.
  std::vector<ir::Node> globals() const;

 private:
  explicit Module(std::unique_ptr<ir::State> state);
  ir::State& state() const;

  mutable std::unique_ptr<ir::State> state_;  // null after a move, until it is next used
};

}  // namespace sheen
