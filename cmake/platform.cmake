# Chooses the files of src/platform for the target's system.

set(system_folders posix generic)
if(WIN32)
  set(system_folders windows)
elseif(CMAKE_SYSTEM_NAME MATCHES "^(Linux|Android)$")
  set(system_folders posix linux)
endif()
list(TRANSFORM system_folders REPLACE ".+" "src/platform/\\0/*.cpp" OUTPUT_VARIABLE patterns)
file(GLOB system_sources CONFIGURE_DEPENDS ${patterns})
list(FILTER system_sources EXCLUDE REGEX "/plugin\\.cpp$")
target_sources(sheen_platform PRIVATE ${system_sources})
if(WIN32)
  target_compile_definitions(sheen_platform PRIVATE UNICODE NOMINMAX= WIN32_LEAN_AND_MEAN)
endif()

# What a program needs in order to link with the library.
set(system_libraries "")
if(NOT WIN32 AND NOT APPLE AND NOT EMSCRIPTEN)
  set(system_libraries -pthread)
endif()
if(plugins)
  target_sources(sheen_platform PRIVATE src/platform/linux/plugin.cpp)
  list(APPEND system_libraries ${CMAKE_DL_LIBS})
endif()
target_link_libraries(sheen_platform PUBLIC ${system_libraries})

# Only the programs have workers, so the library never forks.
if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  target_sources(sheen_programs PRIVATE src/platform/workers/processes.cpp)
else()
  target_sources(sheen_programs PRIVATE src/platform/workers/threads.cpp)
endif()
