#include "compat/glslang/command_line.h"

namespace sheen::glslang_cli {

Help help() {
  return {
      "sheen-glslang [OPTION]... FILE...",
      "Compile or check GLSL and HLSL, with glslang's command line",
      {{"Files",
        {{"FILE", "Named like a.frag, a.frag.glsl or a.frag.hlsl; or a .conf file of resource limits"},
         {"-S STAGE", "vert, tesc, tese, geom, frag, comp, task, mesh, rgen, rint, rahit, rchit, rmiss or rcall"},
         {"--stdin", "Read standard input; it needs -S"},
         {"-D", "The inputs are HLSL"}}},
       {"What to do (default: only check each file, by OpenGL's rules)",
        {{"-V", "Compile and link for Vulkan, to STAGE.spv"},
         {"-G", "The same for OpenGL"},
         {"--client CLIENT", "vulkan100 for -V, or opengl100 for -G"},
         {"--target-env ENV", "vulkan1.0 to vulkan1.4, or opengl; and spirv1.0 to spirv1.6"},
         {"-l", "Check, and link the files together"},
         {"-E", "Only preprocess, to standard output"}}},
       {"Output",
        {{"-o FILE", "The module's file"},
         {"-x", "Write it as hexadecimal numbers"},
         {"--vn, --variable-name NAME", "Write it as a C header with an array"},
         {"--depfile FILE", "Write a Make rule"},
         {"-O, -Os, -Od", "Optimise for speed, for size, or not even to make HLSL valid"},
         {"-g, -g0", "Emit lines and sources, or strip even names"},
         {"-gV, -gVS", "Emit NonSemantic debug information, without or with the source"},
         {"--spirv-val", "Run Khronos' validator"},
         {"--spirv-dis, -H", "Also print the assembly, in the standard form or in glslang's"}}},
       {"Source",
        {{"-DNAME[=VALUE], --define-macro NAME[=VALUE]", "Define a macro (default: empty)"},
         {"-UNAME, --undef-macro NAME", "Undefine one"},
         {"-PTEXT, --preamble-text TEXT", "Read this after #version"},
         {"-IFOLDER", "Look here for #include files"},
         {"-e, --entry-point NAME", "HLSL's function, or the new name of the source entry point"},
         {"--source-entrypoint NAME", "The function that -e renames; in GLSL, main"},
         {"--glsl-version VERSION", "Override the number of #version"},
         {"-d", "Without #version, assume 110 and not ES 100"},
         {"-R", "Allow loose uniforms, atomic counters and gl_VertexID in Vulkan"},
         {"-r, --relaxed-errors", "Allow some mistakes"},
         {"--invert-y", "Negate the y of the position"},
         {"--nan-clamp", "Make min, max and clamp prefer the operand that is not NaN"},
         {"--discard-is-terminate", "In SPIR-V 1.6, make discard terminate and not demote"},
         {"--no-storage-format", "Give HLSL's images no format"},
         {"--keep-uncalled", "Keep functions that nothing calls"}}},
       {"Linking",
        {{"--lto", "Drop outputs that the next stage does not read"},
         {"--validate-io", "Check that an earlier stage writes each input"},
         {"--no-link", "Make a library that exports its functions"}}},
       {"Bindings",
        {{"--amb, --auto-map-bindings", "Give bindings to resources without one"},
         {"--aml, --auto-map-locations", "Give locations to inputs and outputs without one"},
         {"--shift-KIND-binding [STAGE] N [SET]...",
          "Add N to the bindings of a KIND: sampler, texture, image, ubo, cbuffer, ssbo, uav, combined-sampler or as"},
         {"--resource-set-binding [STAGE] [NAME] SET [BINDING]...", "Place all resources, or the named ones"},
         {"--auto-sampled-textures", "Make each texture a combined sampler, and drop the samplers"},
         {"--bindings-per-resource-type", "Number each kind of resource apart"},
         {"--relax-set-binding-limits", "Allow larger sets and bindings"},
         {"-uNAME:LOCATION", "Place one of OpenGL's uniforms, with --aml"},
         {"--uniform-base N", "The first location for the others"},
         {"--set-default-uniform-block NAME SET BINDING", "With -R, the block of the loose uniforms"},
         {"--set-atomic-counter-block NAME SET", "With -R, the blocks of the counters"},
         {"--set-block-backing NAME KIND", "With -R, make a block a uniform, buffer or push_constant"}}},
       {"HLSL",
        {{"--hlsl-iomap", "Tell the kinds of resource apart by their registers"},
         {"--hlsl-offsets", "Pack GLSL's blocks by HLSL's rules too"},
         {"--hlsl-enable-16bit-types", "Give half and the min16 types 16 bits"},
         {"--hlsl-dx9-compatible", "Take Direct3D 9's samplers and semantics"},
         {"--hlsl-dx-position-w", "Give SV_Position the w of Direct3D"},
         {"--flatten-uniform-arrays", "Split arrays of textures and samplers"},
         {"-fhlsl_functionality1", "Record semantics and counters"}}},
       {"Messages",
        {{"--quiet", "Do not name each file"},
         {"-s", "Print no messages"},
         {"-w, --suppress-warnings", "Print no warnings"},
         {"-C", "Make glslang go on after an error, as Sheen always does"},
         {"--error-column", "Give each message a column"},
         {"--absolute-path", "Give it an absolute path"},
         {"--enhanced-msgs", "Make glslang's messages easier to read"}}},
       {"Information",
        {{"-q", "Print glslang's reflection, as the --reflect flags shape it"},
         {"-i", "Print glslang's syntax tree"},
         {"--dump-builtin-symbols", "Print glslang's built-in symbols"},
         {"-c", "Print the default .conf file"},
         {"-h, --help", "Print this help"},
         {"-v, --version", "Print the versions"}}}}};
}

// Builds take the first number, or what follows the second colon.
std::string version_text() {
  return formatted(
      "Glslang Version: {0}\n"
      "ESSL Version: OpenGL ES GLSL 3.20 Sheen {1}\n"
      "GLSL Version: 4.60 Sheen {1}\n"
      "SPIR-V Version 0x00010600, Revision 1\n"
      "GL_KHR_vulkan_glsl version 100\n"
      "This is sheen-glslang {1}, not glslang. It takes the command line of the version named first.\n",
      followed_version, version());
}

}  // namespace sheen::glslang_cli
