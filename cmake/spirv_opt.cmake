# sheen-spirv-opt, which takes spirv-opt's command line.
