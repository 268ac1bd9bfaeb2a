// Compiles files, one or many.
#pragma once

#include <functional>
#include <span>

#include "sheen/compile.h"

namespace sheen {

// Two paths, either of which may be "-" for the standard stream.
struct Job {
  std::string input;
  std::string output;
  // For `compile_file` and `run_batch`. If it is not empty, the output is a header for C and C++ that defines the
  // module as an array of this name. It replaces no file but the header of a shader.
  std::string array{};
  // For the same two. If it is not empty, Result::moves is written to this path, together with the output.
  std::string moves{};
};

// The format that a path's extension asks for. SPIR-V is the default.
Format format_for(std::string_view output_path);

// Replaces the output atomically, and only on success. Result::output is left empty. A reproducer is saved
// beside the output, with ".repro.sir" added to its name.
Result compile_file(const Job& job, const Options& options = {});

struct Batch {
  std::vector<Job> jobs;
  std::vector<Diagnostic> errors;  // about inputs that got no job
};

// Gives each input file, and each shader under an input folder, an output path of its own under `output_folder`, and
// creates the folders that those paths need.
Batch prepare_batch(std::span<const std::string> inputs, const std::string& output_folder,
                    Format format = Format::Spirv);

// The same with a header for each output, such as "post/blur.comp.h", and a distinct name for each array.
Batch prepare_header_batch(std::span<const std::string> inputs, const std::string& output_folder);
// A valid identifier for any name: "post/blur.comp.h" gives "post_blur_comp_spv".
std::string array_name_for(std::string_view header);

// Runs every job, whether or not others fail, and returns whether all succeeded. `threads` counts the caller's; 0 means
// one for each core. `report` must not throw. It is called on one job at a time, in the jobs' order, from any thread.
bool run_batch(std::span<const Job> jobs, const Options& options, unsigned threads,
               const std::function<void(const Job&, const Result&)>& report);

// Compiles GLSL once for each combination of `axes`, which are like "NAME=a,b,c". The job's output is a JSON manifest,
// and each distinct module goes beside it; see docs/guide/build-systems.md. No file is replaced unless all compile and
// can be written. Each distinct message is given once, so there may be several errors.
Result compile_permutations(const Job& job, std::span<const std::string> axes, const Options& options = {},
                            unsigned threads = 0);

}  // namespace sheen
