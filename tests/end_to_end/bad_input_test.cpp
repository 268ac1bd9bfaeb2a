// Damaged and oversized input, through the fuzzers' own entry points (docs/internals/assurance.md).

#include "end_to_end/shell.h"
#include "external/spirv_tools/spirv_tools.h"
#include "fuzz/targets.h"

namespace sheen::test {
namespace {

struct BadInput {
  std::string text;
  std::string refusal;  // a part of the message, or empty if the input must be accepted
};

void replay(std::string (*target)(std::string_view), const std::vector<BadInput>& inputs) {
  for (const auto& [text, refusal] : inputs) {
    SCOPED_TRACE(text.substr(0, 400));
    const std::string message = target(text);
    EXPECT_TRUE(holds(message, refusal));
    EXPECT_EQ(message.empty(), refusal.empty()) << message;
  }
}

// `pattern` for each number up to `count`, which is {0} in it. {1} is the next.
std::string numbered(int count, std::string_view pattern) {
  std::string text;
  for (int index = 0, next = 1; index < count; ++index, ++next)
    text += format_arguments(pattern, fmt::make_format_args(index, next));
  return text;
}

// Bars part the text into capabilities, annotations, declarations and code. Semicolons are comments, as ever.
std::string try_assembly(std::string_view parts) {
  std::string text = "OpCapability Shader\n";
  for (const char* next : {
           " OpMemoryModel Logical GLSL450 OpEntryPoint GLCompute %main \"main\" OpExecutionMode %main LocalSize 1 1 "
           "1 ",
           " %void = OpTypeVoid %signature = OpTypeFunction %void %bool = OpTypeBool %true = OpConstantTrue %bool"
           " %uint = OpTypeInt 32 0 %one = OpConstant %uint 1 %float = OpTypeFloat 32 %half = OpConstant %float 0.5"
           " %private = OpTypePointer Private %uint %global = OpVariable %private Private ",
           " %main = OpFunction %void None %signature %entry = OpLabel ",
           " OpReturn OpFunctionEnd",
       }) {
    const size_t bar = std::min(parts.find('|'), parts.size());
    text.append(parts.substr(0, bar)).append(next);
    parts.remove_prefix(std::min(bar + 1, parts.size()));
  }
  return fuzz::try_spirv(assemble_spirv(text, "spv1.3"));
}

TEST(BadInputs, Spirv) {
  const std::string image =
      "||%vec4 = OpTypeVector %float 4 %image = OpTypeImage %float 1D 0 0 0 1 Unknown %texture = OpUndef %image|";
  const auto names_later = [](std::string_view op) {
    return formatted(
        "%notes = OpExtInstImport \"NonSemantic.Notes\"||%note = {} %void %notes 1 %later"
        " %later = OpVariable %private Private|OpStore %later %one",
        op);
  };
  const std::string lone =
      "OpCapability LongVectorEXT||%vec1 = OpTypeVector %float 1 %vec2 = OpTypeVector %float 2"
      "|%lone = OpCompositeConstruct %vec1 %half ";
  const std::string stores_to_uniform =
      "%s = OpTypeStruct %uint %uint %whole = OpTypePointer Uniform %s %part = OpTypePointer Function %uint"
      " %block = OpVariable %whole Uniform|%member = OpAccessChain %part %block %one OpStore %member %one";
  const auto nested_types = [](int depth) {
    return "||%t0 = OpTypeInt 32 1 " + numbered(depth, "%t{1} = OpTypeArray %t{0} %one ");
  };
  replay(try_assembly,
         {
             {"OpCapability Kernel", "OpenCL kernel, which is out of scope"},
             {"%std = OpExtInstImport \"OpenCL.std\"", "OpenCL kernel, which is out of scope"},
             {"||%nothing = OpTypePointer Function %void|%unused = OpVariable %nothing Function", ""},
             {"||%nothing = OpTypePointer Function %void|%v = OpVariable %nothing Function OpCopyMemory %v %v",
              "cannot copy void"},
             {"|||%local = OpVariable %private Private", "must have the storage class Function"},
             {"|OpDecorate %s Block|" + stores_to_uniform, "a uniform block cannot be written"},
             {"|OpDecorate %s BufferBlock|" + stores_to_uniform, ""},
             {names_later("OpExtInst"), ""},
             {names_later("OpExtInstWithForwardRefsKHR"), ""},
             {lone + "%x = OpVectorShuffle %vec1 %lone %lone 1", ""},
             {lone + "%x = OpVectorShuffle %vec1 %lone %lone 66", "have no component 66"},
             {lone + "%x = OpVectorShuffle %vec1 %lone %lone 0 1", "a vector of 2 components"},
             {lone + "%x = OpCompositeConstruct %vec1 %half %half", "it gives 2 components for 1"},
             {lone + "%x = OpFNegate %vec2 %lone", "must be vec2<f32>"},
             {"|OpDecorate %uint Binding 0", "Binding cannot decorate %"},
             {"|OpDecorate %one SpecId 0", "SpecId cannot decorate %"},
             {"|OpMemberDecorate %s 0 Block|%s = OpTypeStruct %uint", "Block cannot decorate a member of %"},
             {"|OpExecutionModeId %main LocalSizeId %one %one %global", "must be constants or types"},
             {"|OpDecorateId %global CounterBuffer %main", "a constant, a type or a global variable"},
             {"||%import = OpFunction %void None %signature OpFunctionEnd", "the function has no body"},
             {"||%stray = OpLabel", "cannot stand outside a function"},
             {"||%none = OpUndef !0", "id %0 is outside the bound"},
             {"|||%none = OpUndef %signature", "the result type must be the type of a value"},
             {"||OpTypeForwardPointer %p PhysicalStorageBuffer %p = OpTypePointer PhysicalStorageBuffer %signature",
              "must be a type of values"},
             {"||%sum = OpSpecConstantOp %uint IAdd %one %half", "IAdd: operand 2 must be a scalar 32-bit integer"},
             {"OpCapability Int64||%long = OpTypeInt 64 0|OpBranch %first"
              " %second = OpLabel OpSelectionMerge %end None OpSwitch %wide %end !1 %end !2 %end"
              " %first = OpLabel %wide = OpUConvert %long %one OpBranch %second %end = OpLabel",
              "is not defined before this use"},
             {"|OpName %global !0xFF000061", ""},  // a string ends at its first zero byte
             {image + "%texel = OpImageFetch %vec4 %texture %one Lod %one", ""},
             {image + "%texel = OpImageFetch %vec4 %texture %one Lod %half", "operand 3 must be a scalar integer"},
             {nested_types(1023), ""},
             {nested_types(1024), "types nest deeper than the limit of 1023"},
             {numbered(1024, "OpCapability Shader "), "limit of 1024 capabilities"},
             {"|" + numbered(1025, "OpName %global \"{0}\" "), "limit of 1024 names and decorations"},
             {"|" + numbered(400, "OpDecorate %g Offset {0} ") + "%g = OpDecorationGroup OpGroupDecorate %g" +
                  numbered(400, " %global"),
              "limit of 100000 decorations"},
             {"|||" +
                  numbered(3100, "OpSelectionMerge %m{0} None OpBranchConditional %true %t{0} %m{0} %t{0} = OpLabel ") +
                  numbered(3100, "OpUnreachable %m{0} = OpLabel "),
              "control flow nests deeper than the limit"},
         });
}

TEST(BadInputs, Sir) {
  replay([](std::string_view text) { return fuzz::try_sir(formatted("sir 1\n{}", text)); },
         {
             {"fn @main() {" + numbered(3100, "scope {{"), "constructs nest deeper than the limit of 3069"},
             {"@t0 = u32\n" + numbered(1024, "@t{1} = array<@t{0}, 1u>\n"), "types nest deeper than the limit"},
         });
}

TEST(BadInputs, Glsl) {
  replay(fuzz::try_glsl,
         {
             {"void main() {" + numbered(2000, "if (true) {{"), "statements nest deeper than the limit"},
             {numbered(2000, "struct S{0} {{"), "nests deeper than the limit"},
             {"void main() { int a" + numbered(2000, "[1]"), "nests deeper than the limit"},
         });
}

TEST(BadInputs, Scripts) {
  const std::string too_much = "more than the limit of 1 MiB";
  replay([](std::string_view text) { return fuzz::try_script(formatted("#!amber\n{}", text)); },
         {
             {numbered(2, "BUFFER b{0} DATA_TYPE uint32 SIZE 100000 FILL 0\n"), ""},
             {"IMAGE a FORMAT R8_UNORM WIDTH 4 HEIGHT 4 FILL 0\nBUFFER b FORMAT R32G32B32A32_SFLOAT\nCOPY a TO b\n"
              "EXPECT b IDX 3 3 SIZE 1 1 EQ_RGB 0 0 0",
              "'b' is not an image"},
             {"SAMPLER\u00A0s", "no-break space"},
             {numbered(3, "BUFFER b{0} DATA_TYPE uint32 SIZE 100000 FILL 0\n"), too_much},
             {"STRUCT s STRIDE 500000\nuint8 a\nEND\nBUFFER b DATA_TYPE s DATA 1 2 3 END", too_much},
             {"STRUCT s0\nuint8 a\nEND\n" + numbered(19, "STRUCT s{1}\ns{0} a\ns{0} b\nEND\n"), too_much},
             {"SHADER miss m GLSL\nEND\nPIPELINE ray_tracing p0\nSHADER_GROUP g m\nEND\n" +
                  numbered(40, "PIPELINE ray_tracing p{1}\nUSE_LIBRARY p{0} p{0}\nEND\n"),
              too_much},
         });
  replay(fuzz::try_script, {{"[test]\nssbo 0 600000\nssbo 1 600000", too_much}});
}

TEST(BadInputs, PipelineDescriptions) {
  replay(fuzz::try_pipeline, {
                                 {numbered(100, "["), "nests more than 16 deep"},
                                 {"[" + numbered(20000, "{0},"), "limit of 16384 values"},
                                 {R"({"sheen_pipeline": 1, "internal error": 0})", "the key internal error is unknown"},
                             });
}

TEST(StoredFormats, PipelineDescriptionVersion1) {
  const PipelineDescription description =
      parse_pipeline_description(read_file(SHEEN_TESTS_DIR "/ray_tracing/version_1.json"), "folder/");
  const rt::FuseSettings& settings = description.settings;
  std::string seen = formatted("{} {} {} {} {} {}x{}x{}\n", settings.recursion_depth, settings.inline_budget,
                               settings.stack_bytes.value(), settings.descriptor_set.value(), settings.first_binding,
                               settings.workgroup_size[0], settings.workgroup_size[1], settings.workgroup_size[2]);
  for (const PipelineDescription::Source& shader : description.shaders) {
    seen += formatted("{} {} '{}'", shader.name, shader.path, shader.entry_point);
    for (const std::string& define : shader.defines) seen += formatted(" {}", define);
    for (const rt::SpecValue& constant : shader.constants) seen += formatted(" {}={}", constant.id, *constant.number);
    seen += '\n';
  }
  for (const rt::Group& group : description.groups) {
    for (const std::optional<uint32_t>& shader : group) seen += shader ? formatted("{}", *shader) : "-";
    seen += ' ';
  }
  EXPECT_EQ(seen, R"(3 500 1024 5 7 16x4x1
camera folder/all.spv 'trace' 0=6 1=-0.5 2=1
sky folder/sky.rmiss ''
ball folder/surface.rchit '' ROUND LAYERS=2
sphere folder/shapes/sphere.rint ''
cut folder/cut.rahit ''
métal /library/métal.rcall ''
0----- ----1- -342-- ------ -----5 )");
}

}  // namespace
}  // namespace sheen::test
