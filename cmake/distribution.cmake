# What lets an installation stand alone: copies of the plug-ins' libraries, their licences, and the packages of CPack.

install(CODE "if(POLICY CMP0207)\n  cmake_policy(SET CMP0207 NEW)\nendif()")
# The Vulkan loader belongs with the system's drivers. Libraries in the system's folders stay there.
install(RUNTIME_DEPENDENCY_SET plugin_libraries
  PRE_EXCLUDE_REGEXES "^libvulkan\\."
  POST_EXCLUDE_REGEXES "^(/usr)?/lib[0-9]*/"
  LIBRARY DESTINATION lib/sheen)
# CMake strips only what it built, and nine tenths of conda's C++ library is debug information.
install(CODE "set(strip \"${CMAKE_STRIP}\")")
install(CODE [[
  file(GLOB runtime "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}/lib/sheen/libstdc++.so.*.*")
  if(runtime AND CMAKE_INSTALL_DO_STRIP)
    execute_process(COMMAND ${strip} --strip-debug ${runtime} COMMAND_ERROR_IS_FATAL ANY)
  endif()
]])

set(documents share/doc/sheen)
install(FILES LICENSE RENAME copyright DESTINATION ${documents})
install(FILES README.md CHANGELOG.md CONTRIBUTING.md DESTINATION ${documents})
install(DIRECTORY docs DESTINATION ${documents})

# The packages that are compiled in or copied. A conda environment knows where their licences were unpacked.
cmake_path(SET environment NORMALIZE ${SHEEN_FMT_INCLUDE_DIR}/..)
set(unlicensed "")
foreach(package cli11 embree fast_float fmt glslang libpng libvulkan-headers libzlib nlohmann_json spirv-headers
                spirv-tools tbb unordered_dense)
  file(GLOB record ${environment}/conda-meta/${package}-[0-9]*.json)
  set(source "")
  if(record)
    file(STRINGS ${record} line REGEX "\"extracted_package_dir\"" LIMIT_COUNT 1)
    string(REGEX REPLACE ".*\"extracted_package_dir\": *\"([^\"]*)\".*" "\\1" source "${line}")
  endif()
  # A copy, since conda's cache may be emptied at any time.
  set(copy ${PROJECT_BINARY_DIR}/licences/${package})
  if(source AND EXISTS ${source}/info/licenses)
    file(COPY ${source}/info/licenses/ DESTINATION ${copy})
  elseif(NOT EXISTS ${copy})
    list(APPEND unlicensed ${package})
  endif()
endforeach()
install(DIRECTORY ${PROJECT_BINARY_DIR}/licences DESTINATION ${documents} OPTIONAL)
install(FILES ${environment}/share/licenses/libstdc++/RUNTIME.LIBRARY.EXCEPTION /usr/share/common-licenses/GPL-3
        DESTINATION ${documents}/licences/gcc OPTIONAL)

if(NOT PROJECT_IS_TOP_LEVEL)
  return()
elseif(unlicensed)
  message(STATUS "CPack is off: no conda environment has the licences of ${unlicensed} (docs/guide/install.md)")
  file(REMOVE ${PROJECT_BINARY_DIR}/CPackConfig.cmake)
  return()
endif()

execute_process(COMMAND getconf GNU_LIBC_VERSION OUTPUT_VARIABLE libc)
string(REGEX MATCH "[0-9.]+" libc "${libc}")

set(CPACK_GENERATOR TGZ DEB)
set(CPACK_PACKAGE_FILE_NAME sheen-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Fast shader compiler: GLSL or SPIR-V in, optimised SPIR-V out")
set(CPACK_PACKAGE_DESCRIPTION "Sheen compiles, optimises, specialises and runs Vulkan shaders. It has drop-in\nreplacements for glslc, glslang and spirv-opt, and libraries for C and C++.")
set(CPACK_PACKAGE_CONTACT "The Sheen project")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6 (>= ${libc})")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libvulkan1")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${PROJECT_BINARY_DIR}/triggers)
file(CONFIGURE OUTPUT triggers CONTENT "activate-noawait ldconfig\n")
include(CPack)
