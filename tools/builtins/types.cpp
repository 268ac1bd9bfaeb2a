#include "types.h"

#include <algorithm>
#include <optional>

namespace builtins {
namespace {

using Spellings = std::map<std::string, std::string>;

const Spellings bases = {{"bool", "Bool"},         {"int8", "Int8"},           {"uint8", "Uint8"},
                         {"int16", "Int16"},       {"uint16", "Uint16"},       {"int", "Int"},
                         {"uint", "Uint"},         {"int64", "Int64"},         {"uint64", "Uint64"},
                         {"float16", "Float16"},   {"float", "Float"},         {"double", "Double"},
                         {"bfloat16", "BFloat16"}, {"floate5m2", "FloatE5M2"}, {"floate4m3", "FloatE4M3"}};
const Spellings vectors = {{"vec", "Float"}, {"ivec", "Int"}, {"uvec", "Uint"}};
const Spellings shaped_kinds = {{"sampler", "SampledTexture"},
                                {"texture", "Texture"},
                                {"image", "Image"},
                                {"subpass", "SubpassInput"},
                                {"attachment", "Attachment"}};
const Spellings whole_kinds = {{"void", "Void"},
                               {"function", "Void"},
                               {"any", "Error"},
                               {"array", "Array"},
                               {"string", "String"},
                               {"coopmat", "CooperativeMatrix"},
                               {"coopmatNV", "CooperativeMatrixNV"},
                               {"tensorLayout", "TensorLayout"},
                               {"tensorView", "TensorView"},
                               {"accelerationStructureEXT", "AccelerationStructure"},
                               {"rayQueryEXT", "RayQuery"},
                               {"hitObjectEXT", "HitObject"},
                               {"hitObjectNV", "HitObjectNV"}};
const Spellings passings = {{"const", "Const"}, {"out", "Out"}, {"inout", "InOut"}, {"ref", "Pointer"}};
const Spellings precisions = {{"lowp", "Low"}, {"mediump", "Medium"}, {"highp", "High"}};
const Spellings dims = {{"1D", "D1"},     {"2D", "D2"},     {"3D", "D3"},
                        {"Cube", "Cube"}, {"Rect", "Rect"}, {"Buffer", "Buffer"}};

const std::string& meaning(const Spellings& spellings, const std::string& word) {
  if (!spellings.contains(word)) throw std::runtime_error("unknown type '" + word + "'");
  return spellings.at(word);
}

std::optional<Shape> parse_shape(std::string word) {
  const auto strip = [&](const std::string& suffix) {
    if (!word.ends_with(suffix)) return false;
    word.resize(word.size() - suffix.size());
    return true;
  };
  Shape shape;
  shape.shadow = strip("Shadow");
  shape.arrayed = strip("Array");
  shape.multisampled = strip("MS");
  if (!dims.contains(word)) return std::nullopt;
  shape.dim = dims.at(word);
  return shape;
}

int size_for(const Shape& shape, const std::string& word) {
  if (word[0] >= '1' && word[0] <= '4') return std::stoi(word);
  const bool is_cube = shape.dim == "Cube";
  int spatial = is_cube || shape.dim == "D3" ? 3 : 2;
  if (shape.dim == "D1" || shape.dim == "Buffer") spatial = 1;
  const int coords = spatial + (shape.arrayed ? 1 : 0);
  if (word == "dims") return spatial;
  if (word == "coords") return coords;
  if (word == "packed") return shape.shadow ? std::clamp(coords + 1, 3, 4) : coords;
  if (word == "projected") return shape.shadow ? 4 : spatial + 1;
  if (word == "address") return is_cube ? 3 : coords;
  if (word == "size") return is_cube ? coords - 1 : coords;
  if (word == "texel") return shape.shadow ? 1 : 4;
  throw std::runtime_error("unknown size '" + word + "'");
}

void read_numeric(Tokens& tokens, const std::string& word, const Shape& shape, Parameter& type) {
  if (const std::string stem = word.substr(0, word.size() - 1); vectors.contains(stem)) {
    type.base = vectors.at(stem);
    type.rows = word.back() - '0';
  } else {
    type.base = meaning(bases, word);
  }
  if (tokens.accept("<")) {
    if (tokens.accept("long")) {
      tokens.expect(">");
      type.kind = "LongVector";
      return;
    }
    type.rows = size_for(shape, tokens.next());
    if (tokens.accept(",")) {
      type.columns = type.rows;
      type.rows = size_for(shape, tokens.next());
    }
    tokens.expect(">");
  }
  type.kind = type.rows > 1 ? "Vector" : "Scalar";
  if (type.columns > 1) type.kind = "Matrix";
  if (tokens.accept("[")) {
    type.length = std::stoi(tokens.next());
    tokens.expect("]");
  }
}

}  // namespace

Shape find_shape(const Strings& signature) {
  for (const std::string& token : signature) {
    if (const std::optional<Shape> shape = parse_shape(token)) return *shape;
  }
  return {};
}

bool has_property(const Shape& shape, const std::string& property) {
  if (property == "mips") return shape.dim != "Rect" && shape.dim != "Buffer" && !shape.multisampled;
  if (property == "samples") return shape.multisampled;
  if (property == "crowded") return shape.shadow && size_for(shape, "coords") == 4;
  throw std::runtime_error("unknown property '" + property + "'");
}

Parameter read_type(Tokens& tokens, const Shape& shape) {
  Parameter type;
  if (passings.contains(tokens.peek())) type.passing = passings.at(tokens.next());
  if (precisions.contains(tokens.peek())) type.precision = precisions.at(tokens.next());
  const std::string word = tokens.next();
  if (whole_kinds.contains(word)) {
    type.kind = whole_kinds.at(word);
  } else if (shaped_kinds.contains(word)) {
    type.kind = shaped_kinds.at(word);
    tokens.expect("<");
    type.base = meaning(bases, tokens.next());
    tokens.expect(",");
    if (!parse_shape(tokens.next())) throw std::runtime_error("unknown shape of a " + word);
    type.shape = shape;
    tokens.expect(">");
  } else {
    read_numeric(tokens, word, shape, type);
  }
  return type;
}

size_t class_of(const Parameter& parameter) {
  if (parameter.base.starts_with("Int")) return 1;
  if (parameter.base.starts_with("Uint")) return 2;
  return parameter.base == "Bool" ? 3 : 0;
}

}  // namespace builtins
