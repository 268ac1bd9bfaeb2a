include(${CMAKE_CURRENT_LIST_DIR}/sheenTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/sheen_add_shaders.cmake)
