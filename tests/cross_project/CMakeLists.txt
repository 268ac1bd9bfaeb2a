# A project for another system, built against an unpacked package. scripts/cross does that.
cmake_minimum_required(VERSION 3.25)
project(game LANGUAGES C CXX)
enable_testing()
find_package(sheen REQUIRED)

add_executable(game game.c)
target_link_libraries(game PRIVATE sheen::c sheen::shaderc)
sheen_add_shaders(game shaders/red.frag EMBED)
add_test(NAME shared_libraries COMMAND game)

set(examples ${CMAKE_CURRENT_SOURCE_DIR}/../../examples)
add_executable(clamp_outputs ${examples}/custom_pass/clamp_outputs.cpp)
target_link_libraries(clamp_outputs PRIVATE sheen::sheen $<$<BOOL:${MINGW}>:-static>)
add_test(NAME static_library COMMAND clamp_outputs ${examples}/tint.frag)

if(WIN32)
  add_custom_command(TARGET game POST_BUILD COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_RUNTIME_DLLS:game> . COMMAND_EXPAND_LISTS VERBATIM)
endif()

add_test(NAME programs COMMAND ${CMAKE_COMMAND} "-Demulator=${CMAKE_CROSSCOMPILING_EMULATOR}"
         -Dsheen=$<TARGET_FILE:sheen::program> -P ${CMAKE_CURRENT_SOURCE_DIR}/../programs/programs_test.cmake)
