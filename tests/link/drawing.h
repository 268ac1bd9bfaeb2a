// Generated inputs for one draw with any graphics pipeline, and the pictures that the draw leaves.
#pragma once

#include <deque>
#include <map>

#include "execute/device/ray_tracing.h"
#include "execute/device/reflection.h"
#include "execute/interpreter/type_table.h"

namespace sheen::test {

inline constexpr uint32_t picture_size = 48;
inline constexpr uint32_t vertex_size = 512;  // 16 bytes for each location

// A module with one entry point.
run::ComputeShader shader_of(const std::string& module);

class Drawing {
 public:
  struct Target {
    run::Descriptor image;
    uint32_t channels = 0;  // a bit for each that the shader has
  };
  struct InputAttachment {
    uint32_t set;
    uint32_t binding;
    run::Descriptor image;
  };
  enum class Look : uint8_t { Empty, Flat, Varied };

  // The stages come in the pipeline's order. The seed changes only what the memory holds.
  Drawing(std::span<const run::Reflection> stages, uint32_t seed);
  Drawing(const Drawing&) = delete;
  Drawing& operator=(const Drawing&) = delete;

  // Once it is drawn.
  Look look() const;

  std::deque<run::Memory> memory;
  run::Dispatch work;
  std::map<uint32_t, Target> targets;                     // by location
  std::map<uint32_t, InputAttachment> input_attachments;  // by index
  run::Descriptor depth;
  std::map<uint32_t, run::Numeric> attributes;  // by location
  run::Memory* vertices = nullptr;
  uint32_t vertex_count = 0;
  uint32_t corners = 3;  // of each primitive that the first stages take

 private:
  double real(double least, double most);
  uint32_t integer();
  run::Descriptor make_image(const std::string& format, const run::ImageShape& shape);
  run::Descriptor random_image(const Shader& shader, const Inst& type);
  void add_resource(const run::Reflection& stage, const run::cpu::TypeTable& types, const run::Resource& resource);
  void fill(const Shader& shader, const run::cpu::TypeTable& types, run::Memory& buffer, Id type, uint64_t offset = 0,
            MatrixLayout layout = {});
  void add_interface(const Shader& shader);
  void add_vertices();

  uint32_t seed_;
  uint64_t counter_;
  run::Model model_{{.numbers = {-1, -1, 0.5F, 1, -1, 0.5F, 0, 1, 0.5F}}};
  run::Scene scene_{{{&model_}}};
};

}  // namespace sheen::test
