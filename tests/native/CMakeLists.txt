find_package(GTest CONFIG REQUIRED)
find_library(RAPIDCHECK_LIBRARY rapidcheck REQUIRED)

add_executable(properties properties.cpp)
target_link_libraries(properties PRIVATE relctl_check GTest::gtest_main ${RAPIDCHECK_LIBRARY})
# libarchive's own program is the second reader.
find_program(BSDTAR bsdtar REQUIRED)
target_compile_definitions(properties PRIVATE BSDTAR="${BSDTAR}")

add_executable(fuzz fuzz.cpp)
target_link_libraries(fuzz PRIVATE relctl_cores relctl_site)
if(RELCTL_FUZZ)
    target_compile_definitions(fuzz PRIVATE RELCTL_LIBFUZZER)
    target_link_options(fuzz PRIVATE -fsanitize=fuzzer)
endif()

add_executable(units units.cpp stages.cpp kernels.cpp machines.cpp)
target_link_libraries(units PRIVATE relctl_cores GTest::gtest_main)

add_executable(packaging packaging.cpp)
target_link_libraries(packaging PRIVATE relctl_packaging)
