# libshaderc and glslang's C interface (docs/guide/drop-in-libraries.md). They are no part of libsheen, so a program
# may link that beside the real ones. Each has a folder of headers, which only its own users have on their path.

# Other projects know it as sheen::NAME.
function(sheen_export_drop_in target name headers folder)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    LINKER_LANGUAGE CXX
    ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  target_include_directories(${target} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/sheen/${headers}> $<INSTALL_INTERFACE:include/sheen/${headers}>)
  add_library(sheen::${name} ALIAS ${target})
  string(REGEX REPLACE "^lib$" bin dll_folder ${folder})
  install(TARGETS ${target} EXPORT sheen ARCHIVE DESTINATION ${folder} LIBRARY DESTINATION ${folder} RUNTIME DESTINATION ${dll_folder})
endfunction()

function(sheen_install_pkg_config template name folder)
  configure_file(cmake/${template}.pc.in ${name}.pc.in @ONLY)
  file(GENERATE OUTPUT ${name}.pc INPUT ${PROJECT_BINARY_DIR}/${name}.pc.in)
  install(FILES ${PROJECT_BINARY_DIR}/${name}.pc DESTINATION ${folder}/pkgconfig)
endfunction()

# libshaderc has the names of the real one, so it stays out of the folders that the loader searches.
set(shaderc_folder lib/sheen/libshaderc)
file(GLOB shaderc_sources CONFIGURE_DEPENDS src/compat/shaderc/*.cpp)
add_library(sheen_shaderc_objects OBJECT ${shaderc_sources})
target_link_libraries(sheen_shaderc_objects PRIVATE sheen_compat)
target_include_directories(sheen_shaderc_objects PRIVATE include/sheen/libshaderc)

add_library(sheen_shaderc SHARED $<TARGET_OBJECTS:sheen_shaderc_objects> ${objects})
add_dependencies(sheen_shaderc ${parts})
sheen_export_drop_in(sheen_shaderc shaderc libshaderc ${shaderc_folder})
target_link_libraries(sheen_shaderc PRIVATE ${system_libraries} ${linked_libraries})
sheen_export_only(sheen_shaderc ${PROJECT_SOURCE_DIR}/src/compat/shaderc/exports.map)
# Through lib, it finds the plug-ins.
set_target_properties(sheen_shaderc PROPERTIES OUTPUT_NAME shaderc_shared SOVERSION 1 INSTALL_RPATH "$ORIGIN/../..;$ORIGIN/..")
sheen_link_runtime(sheen_shaderc LINKER:-z,defs)
set_property(TARGET sheen_shaderc APPEND PROPERTY BUILD_RPATH $ORIGIN/../..)

add_library(sheen_shaderc_combined STATIC $<TARGET_OBJECTS:sheen_shaderc_objects> ${objects})
add_dependencies(sheen_shaderc_combined ${parts})
sheen_export_drop_in(sheen_shaderc_combined shaderc_combined libshaderc ${shaderc_folder})
set_target_properties(sheen_shaderc_combined PROPERTIES OUTPUT_NAME shaderc_combined)
foreach(property INTERFACE_LINK_LIBRARIES INTERFACE_LINK_OPTIONS INTERFACE_LINK_DIRECTORIES)
  get_property(value TARGET sheen_library PROPERTY ${property})
  set_property(TARGET sheen_shaderc_combined PROPERTY ${property} ${value})
endforeach()

# Distributions rename libshaderc_shared to libshaderc, and shaderc's own build has a static library of that name.
set(other_names "")
if(is_elf)
  set(other_names libshaderc.so.1:libshaderc_shared.so.1 libshaderc.so:libshaderc_shared.so.1 libshaderc.a:libshaderc_combined.a)
elseif(APPLE)
  set(other_names libshaderc.1.dylib:libshaderc_shared.1.dylib libshaderc.dylib:libshaderc_shared.1.dylib libshaderc.a:libshaderc_combined.a)
endif()
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${shaderc_folder})
foreach(pair IN LISTS other_names)
  string(REGEX MATCH "(.*):(.*)" pair ${pair})
  file(CREATE_LINK ${CMAKE_MATCH_2} ${PROJECT_BINARY_DIR}/${shaderc_folder}/${CMAKE_MATCH_1} SYMBOLIC)
  install(FILES ${PROJECT_BINARY_DIR}/${shaderc_folder}/${CMAKE_MATCH_1} DESTINATION ${shaderc_folder})
endforeach()

set(shaderc_libraries "-Wl,-rpath,\${libdir} -lshaderc_shared")
sheen_install_pkg_config(shaderc shaderc ${shaderc_folder})
set(shaderc_libraries "-Wl,-rpath,\${libdir}/../.. -lshaderc_combined -lstdc++ -lm${link_flags}")
sheen_install_pkg_config(shaderc shaderc_combined ${shaderc_folder})
sheen_install_pkg_config(shaderc shaderc_static ${shaderc_folder})

# glslang's C interface is a thin layer over libsheen. It cannot have the real library's name, which the plug-in loads.
add_library(sheen_glslang_c_objects OBJECT src/compat/glslang_c/c_interface.cpp)
target_include_directories(sheen_glslang_c_objects PRIVATE include)

add_library(sheen_glslang_api SHARED $<TARGET_OBJECTS:sheen_glslang_c_objects>)
sheen_export_drop_in(sheen_glslang_api glslang_api libglslang lib)
target_link_libraries(sheen_glslang_api PUBLIC sheen_shared)
sheen_export_only(sheen_glslang_api ${PROJECT_SOURCE_DIR}/src/compat/glslang_c/exports.map)
set_target_properties(sheen_glslang_api PROPERTIES OUTPUT_NAME sheen-glslang-api SOVERSION 1 INSTALL_RPATH $ORIGIN)
sheen_link_runtime(sheen_glslang_api LINKER:-z,defs)

add_library(sheen_glslang_api_static STATIC $<TARGET_OBJECTS:sheen_glslang_c_objects>)
sheen_export_drop_in(sheen_glslang_api_static glslang_api_static libglslang lib)
target_link_libraries(sheen_glslang_api_static PUBLIC sheen_library)
set_target_properties(sheen_glslang_api_static PROPERTIES OUTPUT_NAME sheen-glslang-api-static)

sheen_install_pkg_config(sheen-glslang-api sheen-glslang-api lib)
