# sheen_headers: Sheen's own include folders, and the header libraries, which are all that the core needs.

include(FetchContent)

set(header_libraries "")
add_library(sheen_headers INTERFACE)
target_include_directories(sheen_headers INTERFACE include src ${PROJECT_BINARY_DIR})

# Looks for `header`, which versions that are too old lack, or else fetches the library. Its own CMake is not run, so
# a parent project may have targets and options of the same names. SHEEN_NAME_INCLUDE_DIR is the result, or a local copy.
function(sheen_use_headers name header repository tag)
  find_path(SHEEN_${name}_INCLUDE_DIR ${header} DOC "The folder that holds ${header}")
  if(NOT SHEEN_${name}_INCLUDE_DIR)
    FetchContent_Declare(sheen_${name} GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON
                         SOURCE_SUBDIR none)
    FetchContent_MakeAvailable(sheen_${name})
    FetchContent_GetProperties(sheen_${name} SOURCE_DIR fetched)
    set(SHEEN_${name}_INCLUDE_DIR ${fetched}/include)
    set(SHEEN_${name}_INCLUDE_DIR ${fetched}/include PARENT_SCOPE)
  endif()
  set(header_libraries ${header_libraries} ${name} PARENT_SCOPE)
  target_include_directories(sheen_headers SYSTEM INTERFACE ${SHEEN_${name}_INCLUDE_DIR})
endfunction()

# The versions are those of environment.yml.
sheen_use_headers(CLI11           CLI/ExtraValidators.hpp  CLIUtils/CLI11           v2.7.2)
sheen_use_headers(FAST_FLOAT      fast_float/constexpr_feature_detect.h fastfloat/fast_float v8.1.0)
sheen_use_headers(FMT             fmt/base.h               fmtlib/fmt               12.1.0)
sheen_use_headers(JSON            nlohmann/json.hpp        nlohmann/json            v3.12.0)
sheen_use_headers(SPIRV_HEADERS   spirv/unified1/NonSemanticShaderDebugInfo.h KhronosGroup/SPIRV-Headers vulkan-sdk-1.4.350.0)
sheen_use_headers(UNORDERED_DENSE ankerl/stl.h             martinus/unordered_dense v4.8.1)
