cmake_minimum_required(VERSION 3.25)
project(relctl VERSION 0.1.0 LANGUAGES CXX)

option(RELCTL_TESTS "Build the property tests" OFF)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
add_compile_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -D_GLIBCXX_ASSERTIONS)
add_link_options(LINKER:--as-needed,--gc-sections)

find_package(Boost 1.88 CONFIG REQUIRED COMPONENTS filesystem process)
find_package(LIEF 0.17 CONFIG REQUIRED)
find_package(OpenSSL 3 REQUIRED COMPONENTS Crypto)
find_package(Threads REQUIRED)
find_package(ZLIB REQUIRED)
foreach(package CLI11 fmt libdeflate nlohmann_json tomlplusplus yaml-cpp zlib-ng zstd)
    find_package(${package} CONFIG REQUIRED)
endforeach()
find_library(LZ4_LIBRARY lz4 REQUIRED)
# Only tar and gzip are used, and the shared library would bring a dozen others. --gc-sections drops the rest.
find_library(ARCHIVE_LIBRARY libarchive.a REQUIRED)

add_subdirectory(src)

add_executable(relctl src/main.cpp)
target_link_libraries(relctl PRIVATE relctl_cli)
install(TARGETS relctl)
install(FILES recipes/schema.json DESTINATION share/relctl)

if(RELCTL_TESTS)
    add_subdirectory(tests/native)
endif()
