# The libraries, the public headers, and what find_package(sheen), FetchContent and pkg-config need.

include(CheckCXXSymbolExists)
include(CMakePackageConfigHelpers)

function(sheen_export_library target name)
  set_target_properties(${target} PROPERTIES OUTPUT_NAME sheen EXPORT_NAME ${name} LINKER_LANGUAGE CXX)
  target_include_directories(${target} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
  add_library(sheen::${name} ALIAS ${target})
  install(TARGETS ${target} EXPORT sheen ARCHIVE DESTINATION lib LIBRARY DESTINATION lib)
endfunction()

set(parts sheen_core sheen_driver sheen_run sheen_executor sheen_compat)
list(TRANSFORM parts REPLACE ".+" "$<TARGET_OBJECTS:\\0>" OUTPUT_VARIABLE objects)
add_library(sheen_library STATIC ${objects})
add_dependencies(sheen_library ${parts})
sheen_export_library(sheen_library sheen)
target_compile_features(sheen_library INTERFACE cxx_std_20)
target_link_libraries(sheen_library INTERFACE -pthread ${CMAKE_DL_LIBS})
# The plug-ins are looked for in the folder `sheen` of each folder of libraries.
target_link_options(sheen_library INTERFACE
  $<BUILD_INTERFACE:LINKER:-rpath,${PROJECT_BINARY_DIR}/lib> $<INSTALL_INTERFACE:LINKER:-rpath,$<INSTALL_PREFIX>/lib>)
configure_file(cmake/sheen.pc.in sheen.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/sheen.pc DESTINATION lib/pkgconfig)

# libsheen.so exports only the C API and has the C++ library inside. With every other symbol local, objects that were
# compiled for a position-independent executable will do, so nothing is compiled twice.
check_cxx_symbol_exists(__PIC__ "" SHEEN_COMPILER_MAKES_PIC)
if(TARGET sheen_whole)
  # Under other flags they may not: an assertion names `stderr`, which only true position-independent code can reach.
  if(NOT (SHEEN_COMPILER_MAKES_PIC AND PROJECT_IS_TOP_LEVEL AND CMAKE_BUILD_TYPE STREQUAL "Release"))
    set_target_properties(${parts} PROPERTIES POSITION_INDEPENDENT_CODE ON)
  endif()
  set(exports ${PROJECT_SOURCE_DIR}/src/api/c/exports.map)
  add_library(sheen_shared SHARED src/api/c/shared_library.cpp $<TARGET_OBJECTS:sheen_compat>)
  sheen_export_library(sheen_shared c)
  target_link_libraries(sheen_shared PRIVATE sheen_driver)
  target_link_options(sheen_shared PRIVATE
    -static-libstdc++ -static-libgcc LINKER:--version-script=${exports},--gc-sections,-z,defs,-z,text)
  set_target_properties(sheen_shared PROPERTIES
    SOVERSION 1
    LINK_DEPENDS ${exports}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
    BUILD_WITH_INSTALL_RPATH ON
    INSTALL_RPATH $ORIGIN)
  configure_file(cmake/sheen-c.pc.in sheen-c.pc @ONLY)
  install(FILES ${PROJECT_BINARY_DIR}/sheen-c.pc DESTINATION lib/pkgconfig)
endif()

install(DIRECTORY include/sheen DESTINATION include)
write_basic_package_version_file(sheenConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT sheen NAMESPACE sheen:: FILE sheenTargets.cmake DESTINATION lib/cmake/sheen)
install(FILES cmake/sheenConfig.cmake ${PROJECT_BINARY_DIR}/sheenConfigVersion.cmake DESTINATION lib/cmake/sheen)

include(cmake/sheen_add_shaders.cmake)
install(FILES cmake/sheen_add_shaders.cmake DESTINATION lib/cmake/sheen)

include(cmake/manuals.cmake)
include(cmake/distribution.cmake)

if(NOT PROJECT_IS_TOP_LEVEL)
  set(BUILD_TESTING OFF)  # the parent's option is about its own tests
endif()
