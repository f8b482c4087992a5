# What every folder uses, precompiled once.
file(GENERATE OUTPUT common.cpp CONTENT "")
add_library(relctl_common STATIC "${CMAKE_CURRENT_BINARY_DIR}/common.cpp")
target_include_directories(relctl_common PUBLIC 1-plan 2-build 3-check 4-release cli lib)
target_compile_definitions(relctl_common PUBLIC RELCTL_VERSION="${PROJECT_VERSION}" _GLIBCXX_USE_CXX11_ABI=1)
target_link_libraries(relctl_common PUBLIC Boost::filesystem fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
target_precompile_headers(relctl_common PRIVATE
    <boost/filesystem/directory.hpp> <boost/filesystem/operations.hpp> <fmt/format.h> <nlohmann/json.hpp>
    <condition_variable> <functional> <map> <optional> <set> <span>)

# One library for each folder, which includes name without its group.
# USES names every folder that it includes from, which scripts/lint.py checks,
# and each must stand above it. LINKS names the libraries that its sources keep to themselves.
function(add_folder group folder)
    cmake_parse_arguments(FOLDER "" "" "USES;LINKS" ${ARGN})
    string(REPLACE / _ name relctl_${folder})
    file(GLOB sources CONFIGURE_DEPENDS "${group}/${folder}/*.cpp")
    add_library(${name} STATIC ${sources})
    list(TRANSFORM FOLDER_USES REPLACE / _)
    list(TRANSFORM FOLDER_USES PREPEND relctl_)
    target_link_libraries(${name} PUBLIC relctl_common ${FOLDER_USES} PRIVATE ${FOLDER_LINKS})
    # A folder is compiled and linted as one unit: most of a file's time goes on the same templates.
    set_target_properties(${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
        target_precompile_headers(${name} REUSE_FROM relctl_common)
    endif()
endfunction()

# The code that protoc generates.
file(GLOB protocols CONFIGURE_DEPENDS 2-build/remote/*.proto)
add_library(relctl_protocols STATIC ${protocols})
set(generated "${CMAKE_CURRENT_BINARY_DIR}/protocols")
file(MAKE_DIRECTORY "${generated}")
protobuf_generate(TARGET relctl_protocols APPEND_PATH PROTOC_OUT_DIR "${generated}")
protobuf_generate(TARGET relctl_protocols APPEND_PATH PROTOC_OUT_DIR "${generated}" LANGUAGE grpc
    GENERATE_EXTENSIONS .grpc.pb.h .grpc.pb.cc PLUGIN "protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>")
target_include_directories(relctl_protocols SYSTEM PUBLIC "${generated}")
target_link_libraries(relctl_protocols PUBLIC gRPC::grpc++)
target_compile_options(relctl_protocols PRIVATE -w)
set_target_properties(relctl_protocols PROPERTIES UNITY_BUILD ON)

# These hold the heavy headers, and stay units of their own.
set_source_files_properties(lib/base/patterns.cpp lib/base/process.cpp cli/commands/parser.cpp lib/formats/elf/dynamic.cpp lib/packaging/pyproject.cpp
    2-build/stages/caller.cpp 2-build/remote/server.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

add_folder(lib base LINKS Boost::process OpenSSL::Crypto)
add_folder(lib yaml USES base LINKS yaml-cpp::yaml-cpp)
add_folder(lib cache USES base)
add_folder(lib lock USES base)
add_folder(lib helpers USES base cache)
add_folder(lib formats/zip USES base LINKS libdeflate::libdeflate_shared zlib-ng::zlib)
add_folder(lib formats/tar USES base LINKS ${ARCHIVE_LIBRARY} ZLIB::ZLIB iconv)
add_folder(lib formats/elf USES base LINKS LIEF::LIEF)
add_folder(lib formats/pe USES base LINKS LIEF::LIEF)
add_folder(lib gpu USES base yaml LINKS ${CMAKE_DL_LIBS})
add_folder(lib formats/fatbin USES base formats/elf gpu LINKS libdeflate::libdeflate_shared zstd::libzstd_shared ${LZ4_LIBRARY})
add_folder(lib platform USES base yaml formats/elf)
add_folder(lib packaging USES base cache formats/zip LINKS tomlplusplus::tomlplusplus)
add_folder(3-check artifact USES base formats/zip formats/tar formats/elf formats/pe gpu formats/fatbin packaging)
add_folder(3-check dependencies USES base yaml formats/zip formats/pe platform packaging artifact)
add_folder(3-check rules USES base yaml gpu platform packaging artifact dependencies)
add_folder(lib secrets USES base formats/zip formats/tar formats/elf formats/fatbin)
add_folder(1-plan recipe USES base yaml gpu packaging artifact dependencies rules)
add_folder(1-plan plan USES base lock platform packaging dependencies rules secrets recipe)
add_folder(2-build engine USES base cache lock helpers formats/tar secrets)
add_folder(2-build toolchain USES base yaml cache lock helpers packaging engine)
add_folder(3-check check USES base cache formats/elf gpu packaging artifact dependencies rules plan toolchain)
add_folder(2-build vendor USES base helpers formats/zip platform packaging artifact dependencies toolchain)
add_folder(3-check repair USES base cache platform packaging artifact dependencies rules check vendor)
add_folder(2-build sources USES base cache helpers engine)
add_folder(1-plan survey USES base yaml gpu packaging dependencies recipe sources)
add_folder(2-build compilers USES base)
add_folder(2-build stages USES base cache secrets sources compilers LINKS Boost::process)
add_folder(1-plan pipeline USES base plan survey stages)
add_folder(2-build remote USES base cache formats/tar sources compilers stages LINKS relctl_protocols)
add_folder(2-build compile USES base cache lock helpers formats/elf formats/fatbin packaging artifact dependencies secrets plan engine
    toolchain sources survey compilers stages)
add_folder(2-build cores USES base cache lock formats/elf platform packaging artifact dependencies rules recipe plan check vendor engine
    toolchain sources stages remote compile)
add_folder(3-check trial USES base cache helpers formats/elf gpu platform packaging artifact dependencies rules plan
    check engine toolchain sources compile)
add_folder(4-release merge USES base formats/elf formats/fatbin platform packaging artifact engine toolchain vendor)
add_folder(4-release release USES base cache formats/tar formats/elf gpu packaging artifact rules secrets
    plan check engine toolchain sources stages compile cores trial merge)
add_folder(4-release site USES base gpu platform packaging artifact dependencies rules check sources)
add_folder(cli output USES base gpu artifact rules check stages pipeline)
add_folder(cli commands USES base cache helpers gpu packaging rules recipe plan check repair engine toolchain
    sources survey pipeline compile cores trial release site output LINKS CLI11::CLI11)

file(GLOB embedded CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
    ../policies/*.yaml ../containers/*.* ../python/*.py ../scripts/get-micromamba ../recipes/git*.yml ../web/*.*)
list(TRANSFORM embedded PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT embedded.cpp
    COMMAND ${CMAKE_COMMAND} "-DROOT=${PROJECT_SOURCE_DIR}" "-DFILES=${embedded}" -DOUTPUT=embedded.cpp
            -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
    DEPENDS ${embedded_paths} ../cmake/embed.cmake
    VERBATIM)
target_sources(relctl_base PRIVATE embedded.cpp)
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/embedded.cpp" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
