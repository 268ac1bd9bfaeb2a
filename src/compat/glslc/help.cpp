#include "compat/glslc/command_line.h"
#include "support/format.h"

namespace sheen::glslc {

Help help() {
  return {"sheen-glslc [OPTION]... FILE...",
          "Compile GLSL or HLSL to SPIR-V, with glslc's command line",
          {{"Output",
            {{"-o FILE", "The output, or - for standard output (default: a.spv)"},
             {"-c", "Compile each input to NAME.spv"},
             {"-S", "Compile each input to assembly, NAME.spvasm"},
             {"-E", "Only preprocess, to standard output"},
             {"-mfmt=bin|num|c", "Write binary, a list of hex numbers, or a C initialiser"},
             {"-O, -Os, -O0", "Optimise for speed, for size, or not at all (the default)"},
             {"-g", "Emit lines and sources, and keep names when optimising"},
             {"--target-env=ENV", "vulkan1.0 (the default) to vulkan1.4, or opengl"},
             {"--target-spv=VERSION", "spv1.0 to spv1.6 (default: the newest that ENV requires)"}}},
           {"Source",
            {{"-fshader-stage=STAGE", "The stage, such as frag, of the files that follow, or of - for standard input"},
             {"-DNAME[=VALUE]", "Define a macro (default: empty)"},
             {"-I FOLDER", "Look here for #include files"},
             {"-std=VERSION", "Override #version, as in 450core or 310es"},
             {"-x glsl|hlsl", "The language of the files that follow (default: HLSL only if named .hlsl)"},
             {"-flimit='NAME N ...'", "Set resource limits"},
             {"-flimit-file FILE", "Read them from a file"},
             {"--show-limits", "Print their names and defaults"},
             {"-fnan-clamp", "Make min, max and clamp prefer the operand that is not NaN"},
             {"-finvert-y", "Negate y wherever a statement assigns the whole of gl_Position"},
             {"-fhlsl-offsets", "Pack blocks by HLSL's rules"}}},
           {"Bindings",
            {{"-fauto-bind-uniforms", "Give bindings to resources without one"},
             {"-fauto-map-locations", "Give locations to inputs and outputs without one"},
             {"-fKIND-binding-base [STAGE] N",
              "Add N to the bindings of a KIND: sampler, texture, image, ubo, cbuffer, ssbo or uav"},
             {"-fhlsl-iomap", "Tell those kinds apart as HLSL does"},
             {"-fauto-combined-image-sampler", "Make each texture a combined sampler, and drop the samplers"},
             {"-fpreserve-bindings", "Keep the unused descriptors that -O and -Os remove"}}},
           {"HLSL",
            {{"-fentry-point=NAME", "The function to compile in the files that follow (default: main)"},
             {"-fresource-set-binding [STAGE] REGISTER SET BINDING...", "Place the resources of these registers"},
             {"-fhlsl-16bit-types", "Give half and the min16 types 16 bits"},
             {"-fhlsl-functionality1", "Record semantics and counters, with SPV_GOOGLE_hlsl_functionality1"}}},
           {"Sheen's own", {{"--front-end=NAME", "Compile only with sheen, or only with glslang"}}},
           {"Dependencies",
            {{"-M, -MM", "Only print a Make rule"},
             {"-MD", "Compile, and write the rule to OUTPUT.d"},
             {"-MF FILE", "Write the rule here"},
             {"-MT TARGET", "Name its target"}}},
           {"Messages",
            {{"-w", "Drop warnings"},
             {"-Werror", "Make them errors"},
             {"-h, --help", "Print this help"},
             {"--version", "Print the version"}}}}};
}

std::string version_text() {
  return formatted(
      "shaderc v2026.3\nThis is sheen-glslc {}, not glslc. It takes the command line of the version named first.\n",
      version());
}

}  // namespace sheen::glslc
