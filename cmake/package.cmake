# The libraries, the public headers, and what find_package(sheen), FetchContent and pkg-config need.

include(CMakePackageConfigHelpers)

function(sheen_export_library target name)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME sheen EXPORT_NAME ${name} LINKER_LANGUAGE CXX)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
  list(TRANSFORM linked_libraries REPLACE ".+" "$<TARGET_FILE_DIR:\\0>" OUTPUT_VARIABLE library_folders)
  target_link_directories(${target} INTERFACE ${library_folders})  # for the C++ library that they need
  add_library(sheen::${name} ALIAS ${target})
  install(TARGETS ${target} EXPORT sheen ARCHIVE DESTINATION lib LIBRARY DESTINATION lib RUNTIME DESTINATION bin)
endfunction()

set(parts ${folder_targets})
list(REMOVE_ITEM parts sheen_programs)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(sheen_library STATIC ${objects})
add_dependencies(sheen_library ${parts})
sheen_export_library(sheen_library sheen)
target_include_directories(sheen_library INTERFACE $<BUILD_INTERFACE:${generated}/include>)
target_compile_features(sheen_library INTERFACE cxx_std_20)
target_link_libraries(sheen_library INTERFACE ${system_libraries} ${linked_libraries})
if(plugins)
  # They are looked for in the folder `sheen` of each folder of libraries.
  target_link_options(sheen_library INTERFACE
    $<BUILD_INTERFACE:LINKER:-rpath,${PROJECT_BINARY_DIR}/lib> $<INSTALL_INTERFACE:LINKER:-rpath,$<INSTALL_PREFIX>/lib>)
endif()
list(TRANSFORM linked_libraries REPLACE ".+" " $<TARGET_LINKER_FILE:\\0> -L$<TARGET_FILE_DIR:\\0> -Wl,-rpath,$<TARGET_FILE_DIR:\\0>" OUTPUT_VARIABLE link_flags)
list(TRANSFORM system_libraries REPLACE "^[^-].*" "-l\\0" OUTPUT_VARIABLE system_flags)
list(TRANSFORM system_flags PREPEND " ")
string(CONCAT link_flags ${system_flags} ${link_flags})
set(c_library sheen)
if(WIN32)
  set(c_library sheen-c)  # there, an import library would take the static library's name
endif()
configure_file(cmake/sheen.pc.in sheen.pc.in @ONLY)
file(GENERATE OUTPUT sheen.pc INPUT ${PROJECT_BINARY_DIR}/sheen.pc.in)
configure_file(cmake/sheen-c.pc.in sheen-c.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/sheen.pc ${PROJECT_BINARY_DIR}/sheen-c.pc DESTINATION lib/pkgconfig)

include(cmake/sheen_add_shaders.cmake)
if(EMSCRIPTEN)
  return()  # it has no shared libraries, and its package is for npm
endif()

# libsheen.so exports only the C API.
add_library(sheen_shared SHARED ${objects})
add_dependencies(sheen_shared ${parts})
sheen_export_library(sheen_shared c)
target_link_libraries(sheen_shared PRIVATE ${system_libraries} ${linked_libraries})
sheen_export_only(sheen_shared ${PROJECT_SOURCE_DIR}/src/api/c/exports.map)
set_target_properties(sheen_shared PROPERTIES
  SOVERSION 1
  ARCHIVE_OUTPUT_NAME ${c_library}
  PDB_NAME ${c_library}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  INSTALL_RPATH $ORIGIN)
sheen_link_runtime(sheen_shared LINKER:-z,defs)
set_property(TARGET sheen_shared APPEND PROPERTY BUILD_RPATH $ORIGIN)

include(cmake/drop_in_libraries.cmake)

install(DIRECTORY include/sheen ${generated}/include/sheen DESTINATION include)
write_basic_package_version_file(sheenConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT sheen NAMESPACE sheen:: FILE sheenTargets.cmake DESTINATION lib/cmake/sheen)
list(TRANSFORM linked_packages REPLACE ".+" "find_dependency(\\0)")
list(JOIN linked_packages "\n" find_linked_packages)
configure_file(cmake/sheenConfig.cmake.in sheenConfig.cmake @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/sheenConfig.cmake ${PROJECT_BINARY_DIR}/sheenConfigVersion.cmake DESTINATION lib/cmake/sheen)

install(FILES cmake/sheen_add_shaders.cmake DESTINATION lib/cmake/sheen)

if(NOT WIN32 AND (CMAKE_CROSSCOMPILING_EMULATOR OR NOT CMAKE_CROSSCOMPILING))
  include(cmake/manuals.cmake)
endif()
include(cmake/distribution.cmake)
