# What every folder uses, precompiled once.
file(GENERATE OUTPUT common.cpp CONTENT "")
add_library(relctl_common STATIC "${CMAKE_CURRENT_BINARY_DIR}/common.cpp")
target_include_directories(relctl_common PUBLIC .)
target_compile_definitions(relctl_common PUBLIC RELCTL_VERSION="${PROJECT_VERSION}" _GLIBCXX_USE_CXX11_ABI=1)
target_link_libraries(relctl_common PUBLIC Boost::filesystem fmt::fmt nlohmann_json::nlohmann_json Threads::Threads)
target_precompile_headers(relctl_common PRIVATE
    <boost/filesystem/directory.hpp> <boost/filesystem/operations.hpp> <fmt/format.h> <nlohmann/json.hpp>
    <condition_variable> <functional> <map> <optional> <set> <span>)

# One library for each folder. A folder includes only from those before it; `./dev lint` checks that.
function(add_layer name)
    cmake_parse_arguments(LAYER "" "" "USES;KEEPS" ${ARGN})
    file(GLOB sources CONFIGURE_DEPENDS "${name}/*.cpp")
    add_library(relctl_${name} STATIC ${sources})
    list(TRANSFORM LAYER_USES PREPEND relctl_)
    target_link_libraries(relctl_${name} PUBLIC ${LAYER_USES} PRIVATE ${LAYER_KEEPS})
    if(NOT CMAKE_DISABLE_PRECOMPILE_HEADERS)
        target_precompile_headers(relctl_${name} REUSE_FROM relctl_common)
    endif()
endfunction()

add_layer(base USES common KEEPS Boost::process OpenSSL::Crypto)
add_layer(cache USES base)
add_layer(config USES base KEEPS yaml-cpp::yaml-cpp)
add_layer(cuda USES config)
add_layer(binary USES cuda KEEPS LIEF::LIEF zstd::libzstd_shared ${LZ4_LIBRARY})
add_layer(archive USES base KEEPS libdeflate::libdeflate_shared zlib-ng::zlib ${ARCHIVE_LIBRARY} ZLIB::ZLIB iconv)
add_layer(wheel USES archive cache config)
add_layer(policy USES binary wheel)
add_layer(recipe USES policy KEEPS tomlplusplus::tomlplusplus)
add_layer(check USES recipe)
add_layer(engine USES wheel)
add_layer(vendor USES engine policy)
add_layer(sources USES engine)
add_layer(build USES check recipe sources vendor)
add_layer(release USES build)
add_layer(repair USES release)
add_layer(verify USES release KEEPS ${CMAKE_DL_LIBS})
add_layer(tune USES build)
add_layer(setup USES verify)
add_layer(report USES repair setup tune)
add_layer(cli USES report KEEPS CLI11::CLI11)

file(GLOB embedded CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}"
    ../policies/*.yaml ../containers/*.* ../python/*.py ../scripts/get-micromamba ../recipes/github.yml ../recipes/schema.json)
list(TRANSFORM embedded PREPEND "${PROJECT_SOURCE_DIR}/" OUTPUT_VARIABLE embedded_paths)
add_custom_command(OUTPUT embedded.cpp
    COMMAND ${CMAKE_COMMAND} "-DROOT=${PROJECT_SOURCE_DIR}" "-DFILES=${embedded}" -DOUTPUT=embedded.cpp
            -P "${PROJECT_SOURCE_DIR}/cmake/embed.cmake"
    DEPENDS ${embedded_paths} ../cmake/embed.cmake
    VERBATIM)
target_sources(relctl_config PRIVATE embedded.cpp)
