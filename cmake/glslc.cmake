# sheen-glslc, which takes glslc's command line.
