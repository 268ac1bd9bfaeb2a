#include "passes/raytracing/fuse/code.h"

#include "ir/annotations.h"
#include "passes/raytracing/stage.h"

namespace sheen::rt {

void Code::fill(Id block, Id label, const Body& body) {
  const Id outside = position();
  move_to(block);
  if (body) body();
  if (!shader()[terminator_of(shader(), block)].has(Trait::Terminator)) exit(label);
  move_to(outside);
}

void Code::when(Id condition, const Body& then, const Body& otherwise) {
  const Id construct = make_if(condition);
  fill(then_block(shader()[construct]), construct, then);
  fill(else_block(shader()[construct]), construct, otherwise);
}

void Code::choose(Id selector, const std::vector<Case>& cases) {
  if (cases.empty()) return;
  std::vector<Id> blocks;
  for (const Case& one : cases) {
    std::vector<uint32_t> literals{0};
    for (const uint32_t value : one.values) literals.insert(literals.end(), {value, 0});
    blocks.push_back(new_block({}, literals));
  }
  blocks.push_back(new_block({}, {1}));
  const Id construct = make_construct(Op::Switch, selector, blocks, {0});
  for (size_t index = 0; index < cases.size(); ++index) fill(blocks[index], construct, cases[index].body);
  fill(blocks.back(), construct, nullptr);
}

void Code::repeat(const std::function<void(Id loop)>& body) {
  const Id loop = make_loop({}, {0});
  const Id block = body_of(shader(), loop);
  fill(block, block, [&] { body(loop); });
}

Id make_procedure(Shader& shader, std::string_view name, const std::function<void(Code&)>& body) {
  const Id block = shader.create(Op::Block);
  Code code(shader, block);
  body(code);
  code.emit(Op::Return);
  const Id function = add_function(shader, void_type(shader), {}, block);
  set_name(shader, function, name);
  return function;
}

}  // namespace sheen::rt
