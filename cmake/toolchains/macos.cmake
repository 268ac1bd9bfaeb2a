# For macOS on ARM, with zig, which brings clang, libc++ and the system's headers. Nothing here can run the result.
set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_PROCESSOR arm64)
find_program(ZIG zig REQUIRED)
set(CMAKE_CXX_COMPILER ${ZIG} c++ -target aarch64-macos.13.0)
set(CMAKE_CXX_FLAGS_INIT -fno-sanitize=undefined)  # zig turns it on in unoptimised builds
set(CMAKE_CXX_ARCHIVE_CREATE "\"${ZIG}\" ar qcs --format=darwin <TARGET> <OBJECTS>")
set(CMAKE_CXX_ARCHIVE_FINISH "")
# zig has no install_name_tool, so nothing may need changing when it is installed.
set(CMAKE_INSTALL_NAME_TOOL false)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_BUILD_WITH_INSTALL_NAME_DIR ON)
set(SHEEN_LINKS_WITH_ZIG ON)
