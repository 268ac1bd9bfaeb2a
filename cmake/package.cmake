# libsheen.a, the public headers, and what find_package(sheen) and pkg-config need.

include(CMakePackageConfigHelpers)

add_library(sheen_library STATIC
  $<TARGET_OBJECTS:sheen_core> $<TARGET_OBJECTS:sheen_driver> $<TARGET_OBJECTS:sheen_run> $<TARGET_OBJECTS:sheen_executor>)
set_target_properties(sheen_library PROPERTIES OUTPUT_NAME sheen EXPORT_NAME sheen LINKER_LANGUAGE CXX)
target_compile_features(sheen_library INTERFACE cxx_std_20)
target_include_directories(sheen_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:include>)
target_link_libraries(sheen_library INTERFACE -pthread ${CMAKE_DL_LIBS})
# The plug-ins are looked for in the folder `sheen` of each folder of libraries.
target_link_options(sheen_library INTERFACE $<INSTALL_INTERFACE:LINKER:-rpath,$<INSTALL_PREFIX>/lib>)

write_basic_package_version_file(sheenConfigVersion.cmake COMPATIBILITY SameMajorVersion)
configure_file(cmake/sheen.pc.in sheen.pc @ONLY)

install(TARGETS sheen_library EXPORT sheen ARCHIVE DESTINATION lib)
install(DIRECTORY include/sheen DESTINATION include)
install(EXPORT sheen NAMESPACE sheen:: FILE sheenConfig.cmake DESTINATION lib/cmake/sheen)
install(FILES ${PROJECT_BINARY_DIR}/sheenConfigVersion.cmake DESTINATION lib/cmake/sheen)
install(FILES ${PROJECT_BINARY_DIR}/sheen.pc DESTINATION lib/pkgconfig)
