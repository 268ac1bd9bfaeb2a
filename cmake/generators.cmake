# The programs in tools/ that the build runs. A cross build takes them from a second build, for the build machine.

set(generators "")
set(host_build ${PROJECT_BINARY_DIR}/host)

function(sheen_add_generator name)
  if(CMAKE_CROSSCOMPILING)
    add_executable(${name} IMPORTED)
    set_target_properties(${name} PROPERTIES IMPORTED_LOCATION ${host_build}/tools/${name}${CMAKE_HOST_EXECUTABLE_SUFFIX})
    add_dependencies(${name} sheen_host_build)
  else()
    add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
    target_link_libraries(${name} PRIVATE sheen_headers)
    target_compile_options(${name} PRIVATE ${compile_quickly})
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/tools>)
  endif()
  set(generators ${generators} ${name} PARENT_SCOPE)
endfunction()

# Call it after the last sheen_add_generator.
function(sheen_build_generators_for_host)
  set(SHEEN_HOST_CXX_COMPILER "" CACHE FILEPATH "The build machine's own C++ compiler, if CMake's choice will not do")
  set(arguments -DSHEEN_OPTIONAL_LIBRARIES=OFF -DBUILD_TESTING=OFF -DCMAKE_BUILD_TYPE=Debug
                -DCMAKE_MAKE_PROGRAM=${CMAKE_MAKE_PROGRAM} -DCMAKE_CXX_COMPILER_LAUNCHER=${CMAKE_CXX_COMPILER_LAUNCHER})
  if(SHEEN_HOST_CXX_COMPILER)
    list(APPEND arguments -DCMAKE_CXX_COMPILER=${SHEEN_HOST_CXX_COMPILER})
  endif()
  foreach(library IN LISTS header_libraries)
    list(APPEND arguments -DSHEEN_${library}_INCLUDE_DIR=${SHEEN_${library}_INCLUDE_DIR})
  endforeach()
  # What chose the target's toolchain must not choose this one.
  set(for_host CXX CXXFLAGS LDFLAGS CMAKE_TOOLCHAIN_FILE SDKROOT IPHONEOS_DEPLOYMENT_TARGET)
  list(TRANSFORM for_host PREPEND --unset=)
  set(cmake ${CMAKE_COMMAND} -E env ${for_host} ${CMAKE_COMMAND})
  list(TRANSFORM generators REPLACE ".+" ${host_build}/tools/\\0${CMAKE_HOST_EXECUTABLE_SUFFIX} OUTPUT_VARIABLE programs)
  include(ExternalProject)
  ExternalProject_Add(sheen_host_build
    SOURCE_DIR ${PROJECT_SOURCE_DIR}
    BINARY_DIR ${host_build}
    CONFIGURE_COMMAND ${cmake} -G ${CMAKE_GENERATOR} --log-level=WARNING ${arguments} <SOURCE_DIR>
    BUILD_COMMAND ${cmake} --build . --target ${generators}
    BUILD_ALWAYS ON
    BUILD_BYPRODUCTS ${programs}
    INSTALL_COMMAND "")
endfunction()
